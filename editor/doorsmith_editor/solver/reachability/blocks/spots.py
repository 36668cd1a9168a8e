"""The spots at which a block can lie, and the slides between them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from doorsmith.mechanics.switches.plate import sensitive_part
from doorsmith.model.schema.base import DIRECTIONS, Facing
from doorsmith.physics.box import SKIN, Box, Point
from doorsmith.physics.collision_map import CollisionMap
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.reachability.blocks.floor import Floor, Points

_HAND = 0.005
"""Half the width of what has to touch a block, in the middle of the player's side."""


class Weighing(NamedTuple):
    """A block comes onto a plate, or leaves it."""

    plate: SolverEntity
    is_on: bool


@dataclass(eq=False)
class Spot:
    """Blocks of one size share their spots, so arrangements that only swap them are one."""

    number: int
    box: Box
    block: SolverEntity | None
    """Set for one that rules tell from the others."""
    covered: Points
    """Where the player cannot be, while a block is here."""
    plates: frozenset[SolverEntity]
    slides: "list[Slide]" = field(default_factory=list)


@dataclass(eq=False)
class Slide:
    direction: Facing
    end: Spot
    stance: Box
    """The centres from which the player might push. On a grid it is one point."""
    sources: Points
    bot_points: Points
    """Those by which the bot comes up to the block. With none, it cannot push it."""
    obstacles: tuple[SolverEntity, ...]
    """The gates and doors that stop it while they are there."""
    weighings: list[tuple[float, Weighing]]
    """Each after a share of the way."""


class Spots:
    def __init__(
        self,
        scene: SolverScene,
        floor: Floor,
        body: Box,
        fixed: Sequence[Box],
        passing: Sequence[SolverEntity],
        plates: Sequence[SolverEntity],
    ) -> None:
        """`fixed` always stop a block, and the `passing` entities do at times."""
        self._scene = scene
        self._floor = floor
        self._body = body
        self._ground = CollisionMap(scene.bank.blocked, fixed)
        self._passing = passing
        self._plates = plates
        self._on_grid = scene.model.movement == "grid"
        self._known: dict[tuple[Box, SolverEntity | None], Spot] = {}
        self._free = sum(floor.regions.values())

    def of(self, block: SolverEntity, point: Point) -> Spot:
        return self._spot(block.box.at(point), block if self._scene.has_listener(block, "pushed") else None)

    def reachable_from(self, start: Spot) -> list[Spot]:
        """If no other block were in the way. It fills in their slides."""
        found = [start]
        seen = {start}
        for spot in found:
            spot.slides = spot.slides or list(self._slides(spot))
            found += (fresh := [each.end for each in spot.slides if each.end not in seen])
            seen.update(fresh)
        return found

    def _spot(self, box: Box, block: SolverEntity | None) -> Spot:
        box = box.at((round(box.x, 6), round(box.y, 6)))
        if (box, block) not in self._known:
            # On a grid, no step into its cell is begun.
            whole_steps = Box(box.x, box.y, 1 - self._body.half_width, 1 - self._body.half_height)
            covered = self._floor.overlapping(whole_steps if self._on_grid else box)
            plates = frozenset(each for each in self._plates if box.overlaps(sensitive_part(each.box)))
            self._known[box, block] = Spot(len(self._known), box, block, covered, plates)
        return self._known[box, block]

    def _slides(self, spot: Spot) -> Iterator[Slide]:
        box = spot.box
        for name, (dx, dy) in DIRECTIONS.items():
            there = box.shifted(dx, dy)
            flush = box.half_width + self._body.half_width if dx else box.half_height + self._body.half_height
            near, far = (1.0, 1.0) if self._on_grid else (flush, max(flush, 1.0))
            across = (0.0, 0.0) if self._on_grid else (box.half_width + _HAND, box.half_height + _HAND)
            stance = Box(box.x - dx * near, box.y - dy * near, across[0] * abs(dy), across[1] * abs(dx))
            if not (self._ground.fits(there) and (sources := self._floor.inside(stance) & self._free)):
                continue
            middle, half = (near + far) / 2, (far - near) / 2
            run_up = self._floor.inside(Box(box.x - dx * middle, box.y - dy * middle, half * abs(dx), half * abs(dy)))
            obstacles = tuple(each for each in self._passing if each.box.overlaps(there))
            weighings = list(_weighings(box, (dx, dy), self._plates))
            yield Slide(name, self._spot(there, spot.block), stance, sources, run_up, obstacles, weighings)


def _weighings(box: Box, way: Point, plates: Iterable[SolverEntity]) -> Iterator[tuple[float, Weighing]]:
    axis = int(way[0] == 0)
    for plate in plates:
        part = sensitive_part(plate.box)
        ahead = (part[axis] - box[axis]) * way[axis]
        half = part[2 + axis] + box[2 + axis] - SKIN
        if box.gaps(part)[1 - axis] < -SKIN:
            changes = ((ahead - half, True), (ahead + half, False))
            yield from ((share, Weighing(plate, is_on)) for share, is_on in changes if 0 <= share <= 1)
