"""Rules for the usual layouts of edge-and-corner sheets, and for Wang sets."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from doorsmith.model.map.terrain_set import (
    ANY,
    EMPTY,
    NEAREST,
    PatternRule,
    RuleGroup,
    RuleTiles,
    TerrainArt,
    TerrainSet,
    TerrainValue,
)
from doorsmith_editor.project.painting.cell_shapes import Cell

NEIGHBOUR_OFFSETS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
"""The neighbours, clockwise from the north. A tile's mask has a bit for each that it joins, the lowest first."""
_ALL = 255
_VARIANT_WEIGHT = 0.15


@dataclass(frozen=True)
class TerrainPreset:
    """A standard layout of an auto-tile sheet."""

    title: str
    kind: Literal["patch", "edges", "corners", "blob"]
    masks: Sequence[Sequence[int | None]]
    """Each tile's neighbour mask, laid out as on the sheet."""

    @property
    def size(self) -> Cell:
        return len(self.masks[0]), len(self.masks)

    def tiles(self) -> list[tuple[int, int, int]]:
        return [(x, y, mask) for y, row in enumerate(self.masks) for x, mask in enumerate(row) if mask is not None]


_PATCH = ((28, 124, 112, 247, 223), (31, 255, 241, 253, 127), (7, 199, 193, 255, 255))
_BLOB = (
    (16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112),
    (17, 21, 85, 81, 29, 127, 253, 113, 31, 119, None, 245),
    (1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241),
    (0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193),
)
_CORNER_SHEET = ((32, 10, 168, 40), (136, 42, 170, 162), (2, 130, 138, 160), (None, 8, 34, 128))
PRESETS = {
    "block": TerrainPreset("5 × 3 block", "patch", _PATCH),
    "patch": TerrainPreset("3 × 3 patch", "patch", [row[:3] for row in _PATCH]),
    "edges": TerrainPreset("16 edge tiles, 4 × 4", "edges", [row[:4] for row in _BLOB]),
    "corners": TerrainPreset("16 corner tiles, 4 × 4", "corners", _CORNER_SHEET),
    "blob": TerrainPreset("47-tile blob, 12 × 4", "blob", _BLOB),
    "single": TerrainPreset("One tile", "patch", ((_ALL,),)),
}


def pattern_of(tests: Mapping[Cell, str]) -> tuple[str, ...]:
    """The smallest pattern that holds these tests, which are keyed by their offset from the centre."""
    radius = max(
        (abs(distance) for offset_xy, test in tests.items() if test != ANY for distance in offset_xy), default=0
    )
    span = range(-radius, radius + 1)
    return tuple(" ".join(tests.get((x, y), ANY) for x in span) for y in span)


def preset_rules(preset: TerrainPreset, value: str, corner: Cell) -> list[PatternRule]:
    """The rules for a preset's block of tiles, whose top left on the sheet is `corner`."""
    choices: dict[int, list[RuleTiles]] = {}
    for x, y, mask in preset.tiles():
        choice = RuleTiles(tiles=((corner[0] + x, corner[1] + y),))
        choices[mask] = [*choices[mask], choice.changed(weight=_VARIANT_WEIGHT)] if mask in choices else [choice]
    # A patch's rules test only for missing neighbours, so those that miss most come first. Every shape gets a tile.
    return [
        PatternRule(pattern=pattern_of(_tests(preset, mask, value)), choices=tuple(choices[mask]), outside=NEAREST)
        for mask in sorted(choices, key=int.bit_count)
    ]


def _tests(preset: TerrainPreset, mask: int, value: str) -> dict[Cell, str]:
    def test(bit: int) -> str:
        return value if mask >> bit & 1 else f"!{value}"

    if preset.kind == "corners":
        return {(min(x, 0), min(y, 0)): test(bit) for bit, (x, y) in enumerate(NEIGHBOUR_OFFSETS) if bit % 2}
    tests = {(0, 0): value}
    for bit, offset_xy in enumerate(NEIGHBOUR_OFFSETS):
        matters = bit % 2 == 0 or (preset.kind != "edges" and mask >> bit - 1 & mask >> (bit + 1) % 8 & 1)
        if matters and not (preset.kind == "patch" and mask >> bit & 1):
            tests[offset_xy] = test(bit)
    return tests


def wang_terrain(
    name: str,
    tileset: str,
    tile_size: Cell,
    values: Sequence[TerrainValue],
    tiles: Iterable[tuple[Sequence[str | None], RuleTiles]],
) -> TerrainSet:
    """A terrain whose id is `name`, from tiles that each have eight values, in the order of `NEIGHBOUR_OFFSETS`.

    If the tiles have values only at their corners, so has the grid: cell x, y is the top left corner of tile x, y.
    Otherwise it is twice as fine: cell 2x + 1, 2y + 1 is the middle of tile x, y, with its sides and corners round it.
    """
    choices: dict[tuple[str | None, ...], list[RuleTiles]] = {}
    for colours, choice in tiles:
        if any(colours):
            choices.setdefault(tuple(colours), []).append(choice)
    used = [bit for bit in range(8) if any(any(colours[bit % 2 :: 2]) for colours in choices)]
    fine = 0 in used
    rules = []
    width, height = tile_size
    for colours, found in choices.items():
        offsets = {
            bit: NEIGHBOUR_OFFSETS[bit]
            if fine
            else (max(NEIGHBOUR_OFFSETS[bit][0], 0), max(NEIGHBOUR_OFFSETS[bit][1], 0))
            for bit in used
        }
        pattern = pattern_of({offset_xy: colours[bit] or EMPTY for bit, offset_xy in offsets.items()})
        rule = PatternRule(pattern=pattern, choices=tuple(found))
        rules.append(rule.changed(every=(2, 2), phase=(1, 1)) if fine else rule)
    grid = (max(1, width // 2), max(1, height // 2)) if fine else tile_size
    half = grid[0] // 2, grid[1] // 2
    offset = (half[0] - grid[0], half[1]) if fine else half
    art = TerrainArt(id="tiles", tileset=tileset, offset=offset, groups=(RuleGroup(name="Tiles", rules=tuple(rules)),))
    return TerrainSet(id=name, grid=grid, offset=(-half[0], -half[1]), values=tuple(values), art=(art,))
