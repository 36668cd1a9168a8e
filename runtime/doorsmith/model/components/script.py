"""The component that attaches a script to an entity."""

from pydantic import Field, JsonValue

from doorsmith.model.schema.base import Model, ProjectPath


class Script(Model):
    """A Behaviour attached to an entity."""

    class_: ProjectPath = Field(alias="class")
    """The file and the class, as in scripts/rat.py:Rat."""
    props: dict[str, JsonValue] = {}
    """Values for the class's annotated fields."""
