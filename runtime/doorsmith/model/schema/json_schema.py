"""The names that models have in the published JSON Schemas."""

from pydantic.json_schema import GenerateJsonSchema

_PUBLISHED = {"GameModel": "Game", "RuleTiles": "TileChoice"}
"""By class name, where the two differ. Other programs generate code from the published names, so they never change."""


class PublishedNames(GenerateJsonSchema):
    """A schema generator that lists each definition under its published name."""

    def normalize_name(self, name: str) -> str:
        return super().normalize_name(_PUBLISHED.get(name, name))
