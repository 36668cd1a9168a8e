"""A terrain's file: the values that can be painted, and the pattern rules that draw them."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from doorsmith.model.map.layers import Depth
from doorsmith.model.map.shapes import Breakable, Surface
from doorsmith.model.map.terrain_values import ANY_WORD, WORD, Word
from doorsmith.model.map.tileset import SheetIndex, Shift
from doorsmith.model.schema.base import Boolean, Colour, FileModel, Integer, Model, Name, Number, RefersTo, TileSide

ANY = "."
PAINTED = "*"
EMPTY = "!*"
NEAREST = "="
_TEST = re.compile(rf"\.|!?(\*|@?{WORD})")

Share = Annotated[Number, Field(ge=0, le=1)]
Period = Annotated[Integer, Field(ge=1, le=4096)]


def _validate_pattern(rows: tuple[str, ...]) -> tuple[str, ...]:
    if len(rows) not in (1, 3, 5, 7, 9) or any(len(row.split()) != len(rows) for row in rows):
        raise ValueError("a pattern is a square of 1, 3, 5, 7 or 9 words a side")
    for word in " ".join(rows).split():
        if not _TEST.fullmatch(word):
            raise ValueError(f"{word[:40]!r} is not a test such as wall, !wall, @group, *, !* or a dot")
    return rows


class TerrainValue(Model):
    """Something to paint, such as wall or water."""

    id: Word
    """What scenes and patterns call it."""
    name: Name | None = None
    """What the editor calls it."""
    colour: Colour = "#8fa3bf"
    """Stands for it in patterns, and on the canvas while it has no art."""
    solid: Boolean = False
    """Whether its cells are walls."""
    platform: Boolean = False
    """In a platformer scene, whether its top edge can be stood on."""
    ladder: Boolean = False
    """In a platformer scene, whether it can be climbed."""
    surface: Surface | None = None
    """What its cells do to whoever is there."""
    breakable: Breakable | None = None
    """Lets an attack, a shot or a blast break its cells, one by one."""
    brush: Annotated[Integer, Field(ge=1, le=8)] = 1
    """The smallest brush that paints it, for art that has no thin pieces."""
    groups: tuple[Word, ...] = ()
    """A pattern can ask for any value of a group."""

    @property
    def title(self) -> str:
        return self.name or self.id


class RuleTiles(Model):
    """One of the things that a rule may draw."""

    model_config = ConfigDict(title="TileChoice")

    tiles: Annotated[tuple[tuple[SheetIndex, SheetIndex], ...], Field(min_length=1, max_length=1024)]
    """Columns and rows. Several are a stamp, laid out as they are on the sheet."""
    weight: Annotated[Number, Field(gt=0)] = 1
    """How likely it is, beside the others."""
    flips: Annotated[str, Field(pattern="^h?v?d?$")] = ""
    """As in a layer's rows."""


class Patches(Model):
    """Perlin noise, which keeps a rule to about half of a scene."""

    scale: Annotated[Number, Field(gt=0, le=100)] = 0.2
    """The smaller, the larger the patches."""
    octaves: Annotated[Integer, Field(ge=1, le=8)] = 2
    """The more, the rougher their edges."""
    seed: Integer = 0
    """Rules with the same seed share their patches."""


class PatternRule(Model):
    """Draws tiles where the values round a cell fit a pattern."""

    pattern: Annotated[tuple[str, ...], AfterValidator(_validate_pattern)] = (ANY,)
    """Rows of tests: a value, @group, * (anything painted), any of those after ! (not), or a dot (no test)."""
    choices: tuple[RuleTiles, ...] = ()
    """What it draws: one of these, by chance."""
    active: Boolean = True
    """Whether it is used."""
    stop: Boolean = True
    """Whether a cell that it fits is closed to later rules. If not, they draw beneath it."""
    chance: Share = 1
    """The share of the fitting cells that it draws in."""
    flip_x: Boolean = False
    """Whether it is also tried mirrored left to right, with its tiles mirrored."""
    flip_y: Boolean = False
    """The same, top to bottom."""
    outside: Annotated[str, Field(pattern=rf"^(\.|=|{ANY_WORD})$", max_length=80)] | None = None
    """What lies beyond the edge: a value, a dot (nothing) or = (the nearest cell). If not given, tests there fail."""
    every: tuple[Period, Period] = (1, 1)
    """It draws only in every so many columns and rows."""
    phase: tuple[Shift, Shift] = (0, 0)
    """The first of those columns and rows."""
    checker: Literal["none", "horizontal", "vertical"] = "none"
    """Moves every other one of those rows (horizontal) or columns (vertical) by a cell, in place of the phase."""
    pivot: tuple[Share, Share] = (0, 0)
    """The part of a stamp that lies on the cell, from its top left (0, 0) to its bottom right (1, 1)."""
    shift: tuple[Shift, Shift] = (0, 0)
    """Pixels by which its tiles are drawn right and down."""
    jitter_x: tuple[Shift, Shift] = (0, 0)
    """The least and the most pixels added to that by chance, across."""
    jitter_y: tuple[Shift, Shift] = (0, 0)
    """The same, down."""
    opacity: Share = 1
    """From 0, clear, to 1."""
    patches: Patches | None = None
    """Keeps it to patches of noise."""
    seed: Integer = 0
    """Another number gives other luck."""

    def tests(self) -> Iterator[tuple[int, int, str]]:
        """The pattern's tests, each with its x and y offset from the centre cell."""
        radius = len(self.pattern) // 2
        for y, row in enumerate(self.pattern, -radius):
            yield from ((x, y, word) for x, word in enumerate(row.split(), -radius) if word != ANY)


class RuleGroup(Model):
    """Rules that belong together."""

    name: Name
    active: Boolean = True
    """Whether its rules are used."""
    optional: Boolean = False
    """Whether they are used only in the scenes that ask for the group by name."""
    rules: tuple[PatternRule, ...] = ()
    """Tried in order. The first draws on top."""


class TerrainArt(Model):
    """The rules that draw one picture of the values, in as many tile layers as that takes."""

    id: Word
    """Unique in the terrain."""
    name: Name | None = None
    """What its layers are called."""
    tileset: Annotated[Name, RefersTo("tileset")]
    """Where its tiles come from."""
    depth: Depth = "below"
    """The depth that its layers begin with."""
    opacity: Share = 1
    """The opacity that they begin with."""
    grid: tuple[TileSide, TileSide] | None = None
    """Pixels from one cell's art to the next's. As for the values if not given."""
    offset: tuple[Shift, Shift] = (0, 0)
    """Pixels from the values' top left to the art's."""
    corners: Boolean = False
    """Whether each tile is centred on its cell's top left corner, with one more column and row to close the edge."""
    groups: tuple[RuleGroup, ...] = ()
    """Tried in order."""

    @property
    def rules(self) -> list[PatternRule]:
        return [rule for group in self.groups for rule in group.rules]


class TerrainSet(FileModel):
    """Values that share a grid, so that a cell holds one of them, and their art."""

    id: Word
    """Unique in the game."""
    name: Name | None = None
    """What the editor calls it."""
    grid: tuple[TileSide, TileSide] | None = None
    """The size in pixels that its cells begin with in a scene. The scene's tile size if not given."""
    offset: tuple[Shift, Shift] = (0, 0)
    """The offset that they begin with."""
    values: Annotated[tuple[TerrainValue, ...], Field(max_length=1000)] = ()
    art: tuple[TerrainArt, ...] = ()
    """The lowest first."""

    @model_validator(mode="after")
    def _check_unique_ids(self) -> Self:
        for kind, ids in (("values", [each.id for each in self.values]), ("arts", [each.id for each in self.art])):
            if duplicate := next((name for name in ids if ids.count(name) > 1), None):
                raise ValueError(f"two {kind} have the id {duplicate!r}")
        return self

    @property
    def title(self) -> str:
        return self.name or self.id

    def value(self, name: str | None) -> TerrainValue | None:
        return next((each for each in self.values if each.id == name), None)

    def values_matching(self, test: str) -> list[TerrainValue]:
        """The values that a test names, whether or not it begins with !."""
        word = test.removeprefix("!")
        return [each for each in self.values if word in (PAINTED, each.id, *(f"@{name}" for name in each.groups))]
