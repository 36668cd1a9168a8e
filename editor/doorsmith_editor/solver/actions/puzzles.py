"""Blocks, and the other weights that can lie on a plate."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from doorsmith.mechanics.switches.plate import sensitive_part
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith_editor.solver.actions import interactions
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.plate_latches import contested_latches
from doorsmith_editor.solver.model.world import SolverWorld

_MOST_ARRANGEMENTS, _MOST_CELLS = 60_000, 64 * 64
PUZZLE = "@puzzle"
"""Stands for the scene's blocks, as the name in a `done` fact."""

Push = tuple[int, str]
"""A block's cell, and a direction."""


def weights_in(world: SolverWorld, scene: SolverScene, budget: Budget) -> Iterator[PlayerAction]:
    """A plate that a block or another body might reach may go down or up at any time."""
    blocks = [entity for entity in scene.entities.values() if entity.parts.pushable]
    for block in (block for block in blocks if scene.has_listener(block, "pushed")):
        yield PlayerAction("push", scene.id, partial(_push, block), None, block)
    for plate in (entity for entity in scene.plates if entity.parts.plate and entity.parts.plate.by != "player"):
        weights = blocks if plate.parts.plate and plate.parts.plate.by == "blocks" else scene.entities.values()
        if weight := next((each for each in weights if may_lie_on(each, plate)), None):
            text = f"{weight.title} may come to lie on {plate.title}, or leave it"
            assumption = scene.assume(text, plate, Chance.UNLIKELY)
            run = partial(_load_or_unload, plate, assumption)
            yield PlayerAction("weight", scene.id, run, ("wait 30",), plate, automatic=assumption)
    for latch, plates in contested_latches(world, scene).items():
        text = f"{plates[0].title} takes its latch back a tick after something else sets it"
        why = scene.assume(text, plates[0], remedy="Give the plate a latch of its own.")
        yield PlayerAction("weight", scene.id, partial(_override, latch, plates), ("wait 2",), plates[0], automatic=why)
    yield from _solutions(world, scene, [block for block in blocks if not block.spawned], budget)


def _override(latch: str, plates: Sequence[SolverEntity], game: RuleInterpreter) -> None:
    require((is_on := interactions.weighed(latch, plates, game)) != game.latch(latch))
    game.set_latch(latch, is_on)


def may_lie_on(weight: SolverEntity, plate: SolverEntity) -> bool:
    is_heavy = weight is not plate and (weight.is_solid or weight.parts.follow is not None)
    return is_heavy and (weight.is_mobile or plate.is_mobile or weight.box.overlaps(sensitive_part(plate.box)))


def _push(block: SolverEntity, game: RuleInterpreter) -> None:
    require(game.is_active(block))
    game.assume(game.scene.assume(f"{block.title} may be pushed", block, Chance.UNLIKELY))
    game.emit("pushed", block)


def _load_or_unload(plate: SolverEntity, assumption: Assumption, game: RuleInterpreter) -> None:
    game.assume(assumption)
    interactions.set_weight(plate, game, "loaded", not game.read("loaded", plate))


def _solutions(
    world: SolverWorld, scene: SolverScene, blocks: Sequence[SolverEntity], budget: Budget
) -> Iterator[PlayerAction]:
    """Pushes for a tour to try: onto all the plates; or where there are too few blocks for that, onto any one."""
    plates = [entity for entity in scene.plates if entity.parts.plate and entity.parts.plate.by != "player"]
    if not (blocks and plates) or scene.model.movement == "platformer" or scene.walls.size > _MOST_CELLS:
        return
    board = _Board(world, scene, blocks)
    for wanted in [plates] if len(blocks) >= len(plates) else [[plate] for plate in plates]:
        if (pushes := board.solve(wanted, budget)) is not None:
            yield PlayerAction("puzzle", scene.id, partial(_load, wanted), board.steps(pushes), point=board.start)


def _load(plates: Sequence[SolverEntity], game: RuleInterpreter) -> None:
    require(not game.memory.read(done := ("done", game.scene.id, PUZZLE)))
    game.memory.write(done, True)
    game.assume(
        game.scene.assume("the blocks have to be pushed onto the plates, and may then be in the way", plates[0])
    )
    for plate in plates:
        interactions.set_weight(plate, game, "loaded", True)


class _Board:
    """Sets of cells are the bits of a number, with a spare column so that no shift wraps round."""

    def __init__(self, world: SolverWorld, scene: SolverScene, blocks: Sequence[SolverEntity]) -> None:
        height, width = scene.bank.blocked.shape
        self._stride: int = width + 1
        self._ways: dict[str, int] = {name: dy * self._stride + dx for name, (dx, dy) in DIRECTIONS.items()}
        self._blocks = {self._cell(block.box): block for block in blocks}
        others = [
            entity for entity in scene.entities.values() if entity.active and not (entity.spawned or entity in blocks)
        ]
        solids = [entity.box for entity in others if entity.is_solid and not entity.parts.brain]
        doors = [(entity.box, door.on) for entity in others if (door := entity.parts.door)]

        def cells_fitting(body: Box, boxes: list[Box]) -> int:
            ground = CollisionMap(scene.bank.blocked, np.array(boxes, float))
            spots = (body.at((x + 0.5, y + 0.5)) for y in range(height) for x in range(width))
            return sum(1 << self._cell(spot) for spot in spots if ground.fits(spot))

        self._walkable = cells_fitting(world.body, solids + [box for box, on in doors if on == "touch"])
        self._slidable = cells_fitting(blocks[0].box, solids + [box for box, _ in doors])
        ground = CollisionMap(scene.bank.blocked, np.array(solids + [block.box for block in blocks], float))
        self.start = ground.nearest_free(world.body.at(scene.spawn_point)) or scene.spawn_point

    def solve(self, plates: Sequence[SolverEntity], budget: Budget) -> list[Push] | None:
        """The fewest pushes, or None if it finds none."""
        goal = sum({1 << self._cell(plate.box) for plate in plates})
        blocks = sum(1 << cell for cell in self._blocks)
        first = (blocks, self._reach(1 << self._cell(Box(*self.start, 0, 0)), blocks))
        came_from: dict[tuple[int, int], tuple[tuple[int, int], Push] | None] = {first: None}
        waiting = deque([first])
        useful = self._useful(goal) if len(plates) == len(self._blocks) else self._slidable
        while waiting and len(came_from) < _MOST_ARRANGEMENTS:
            budget.check()
            blocks, reach = here = waiting.popleft()
            if blocks & goal == goal:
                pushes = []
                while before := came_from[here]:
                    here, push = before
                    pushes.append(push)
                return pushes[::-1]
            for name, way in self._ways.items():
                movable = blocks & _shifted(reach, way) & _shifted(useful & ~blocks, -way)
                while movable:
                    block = movable & -movable
                    movable = movable & (movable - 1)
                    moved = blocks ^ block | _shifted(block, way)
                    if (after := (moved, self._reach(block, moved))) not in came_from:
                        came_from[after] = here, (block.bit_length() - 1, name)
                        waiting.append(after)
        return None

    def steps(self, pushes: Sequence[Push]) -> tuple[str, ...]:
        blocks = dict(self._blocks)
        steps = []
        for cell, direction in pushes:
            blocks[cell + self._ways[direction]] = block = blocks.pop(cell)
            steps.append(f"push {block.id} {direction}")
        return tuple(steps)

    def _useful(self, goal: int) -> int:
        """The cells from which a block could still reach a plate."""
        while True:
            wider = goal
            for way in self._ways.values():
                wider |= _shifted(goal, -way) & self._slidable & _shifted(self._walkable, way)
            if wider == goal:
                return goal
            goal = wider

    def _reach(self, cells: int, blocks: int) -> int:
        stride = self._stride
        free = self._walkable & ~blocks
        while (wider := cells | (cells << 1 | cells >> 1 | cells << stride | cells >> stride) & free) != cells:
            cells = wider
        return cells

    def _cell(self, box: Box) -> int:
        return max(math.floor(box.y), 0) * self._stride + max(math.floor(box.x), 0)


def _shifted(cells: int, by: int) -> int:
    return cells << by if by > 0 else cells >> -by
