"""How a game spells its links between maps, and the links that an import's record keeps."""

from typing import Literal

from doorsmith.model.schema.base import Model

Unit = Literal["tiles", "pixels", "tiles-up", "pixels-up"]
"""What coordinates count. With "up", y counts from the bottom of the map."""
LinkTrigger = Literal["touch", "use"]


class LinkRule(Model):
    """Says which objects are doors, and where their properties say that they lead."""

    kind: str | None = None
    """The type of its objects, which is empty for those that have none. Any type if not given."""
    pattern: str
    """As in `dest_map={map}; dest_x={x}; dest_y={y}`. See `links.patterns`."""
    unit: Unit | None = None
    """Guessed from where the coordinates fall if not given."""
    on: LinkTrigger | None = None
    """Guessed for each object if not given."""
    enabled: bool = True
    """If not, its objects are not links, and no other rule is guessed for them."""
    guessed: bool = False
    """A guessed rule gives way to a fuller guess when the files are imported again."""


class StoredLink(Model):
    """A door that names a map, kept so that a later import of that map can complete it."""

    level: str
    """The source id of the level that it is in."""
    entity: str
    map: str
    at: str | None = None
    point: tuple[float, float] | None = None
    unit: Unit | None = None
