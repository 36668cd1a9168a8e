"""Spawn zones: painted areas that fill with creatures from a table."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.schema.base import MAX_SIDE, Boolean, Condition, Integer, Model, Name, RefersTo, Side, UidText

Index = Annotated[Integer, Field(ge=0, le=MAX_SIDE)]
Block = tuple[Index, Index, Side, Side]


class ZoneEntry(Model):
    """One line of a spawn zone's table."""

    archetype: Annotated[Name, RefersTo("archetype")]
    """What is spawned."""
    weight: Annotated[Integer, Field(ge=1, le=1000)] = 1
    """How likely it is, against the weights of the other lines."""


class Zone(Model):
    """An area that fills with things from a table as the player enters the scene."""

    id: Annotated[str, Field(min_length=1, max_length=180)]
    """Unique among the scene's zones. What it spawns is named after it, as in wolves:1."""
    uid: UidText | None = None
    """Its [identity](#identities), which the editor writes when it is renamed."""
    archetypes: tuple[ZoneEntry, ...] = ()
    """Its table: what it can spawn."""
    count: Annotated[Integer, Field(ge=1, le=10_000)] = 3
    """How many it spawns."""
    visit: Literal["first", "every"] = "first"
    """Whether it fills once, or afresh at every visit, in place of what was left."""
    varies: Boolean = False
    """If it fills at every visit: whether its things stand in new places each time."""
    when: Condition = None
    """It fills only on a visit that begins with this expression true."""
    seed: Integer = 0
    """Another number gives another arrangement."""
    area: tuple[Block, ...] = ()
    """Its cells, as rectangles: left, top, width and height."""

    @property
    def identity(self) -> str:
        return self.uid or self.id

    def member_id(self, number: int) -> str:
        return f"{self.id}:{number}"

    def owns(self, entity_id: str) -> bool:
        """Whether an entity was spawned by this zone, or is a child of one that was."""
        return entity_id.startswith(f"{self.id}:") and entity_id[len(self.id) + 1 :].partition("/")[0].isdecimal()
