"""Pushing blocks onto plates."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from doorsmith.kits.ground import Box, Ground
from doorsmith.model.base import DIRECTIONS
from doorsmith.model.things import own_latch
from doorsmith_editor.analysis.solver.budget import Budget
from doorsmith_editor.analysis.solver.cast import Cast, Piece, Room
from doorsmith_editor.analysis.solver.deeds import Deed
from doorsmith_editor.analysis.solver.machine import Machine
from doorsmith_editor.analysis.solver.memory import Impossible

_MOST_ARRANGEMENTS, _MOST_CELLS = 60_000, 64 * 64
PUZZLE = "@puzzle"
"""Stands for the scene's blocks, as the name in a `done` fact."""

Push = tuple[int, str]
"""A block's cell, and a direction."""


def puzzles_in(cast: Cast, room: Room, budget: Budget) -> Iterator[Deed]:
    """Covering all the plates; or where there are too few blocks for that, any one of them."""
    blocks = [piece for piece in room.pieces.values() if piece.parts.pushable and not piece.spawned]
    plates = [piece for piece in room.pieces.values() if piece.parts.plate and piece.parts.plate.by != "player"]
    if not (blocks and plates):
        return
    keeps = room.model.revisit == "keep"
    caveat = "; a block that is pushed into a corner there stays so, which is not looked into" if keeps else ""
    for wanted in [plates] if len(blocks) >= len(plates) else [[plate] for plate in plates]:
        board = (
            _Board(cast, room, blocks)
            if room.model.movement != "platformer" and room.bank.blocked.size <= _MOST_CELLS
            else None
        )
        pushes, is_sure = board.solve(wanted, budget) if board else (None, False)
        if board and pushes is not None:
            assumes = f"Its blocks are assumed to be pushed straight onto the plates{caveat}" if keeps else ""
            yield Deed(
                "puzzle", room.model.id, partial(_press, wanted), board.steps(pushes), None, board.start, assumes
            )
        elif not is_sure:
            assumes = f"Its blocks are assumed to be able to reach the plates{caveat}"
            yield Deed("puzzle", room.model.id, partial(_press, wanted), None, blocks[0], None, assumes)


def _press(plates: Sequence[Piece], machine: Machine) -> None:
    if machine.memory.read(done := ("done", machine.room.model.id, PUZZLE)):
        raise Impossible
    machine.memory.write(done, True)
    for piece in plates:
        assert piece.parts.plate is not None
        machine.memory.write(("latch", own_latch(piece.scene, piece.id, piece.parts.plate)), True)
        machine.emit("switched", piece, on=True)


class _Board:
    """Sets of cells are the bits of a number, with a spare column so that no shift wraps round."""

    def __init__(self, cast: Cast, room: Room, blocks: Sequence[Piece]) -> None:
        height, width = room.bank.blocked.shape
        self._stride: int = width + 1
        self._ways: dict[str, int] = {name: dy * self._stride + dx for name, (dx, dy) in DIRECTIONS.items()}
        self._blocks = {self._cell(block.box): block for block in blocks}
        others = [piece for piece in room.pieces.values() if piece.active and not (piece.spawned or piece in blocks)]
        solids = [piece.box for piece in others if piece.is_solid and not piece.parts.brain]
        self._is_fixed = not any(piece.is_solid and (piece.parts.follow or piece.parts.health) for piece in others)
        doors = [(piece.box, door.on) for piece in others if (door := piece.parts.door)]

        def cells_fitting(body: Box, boxes: list[Box]) -> int:
            ground = Ground(room.bank.blocked, np.array(boxes, float))
            spots = (body.at((x + 0.5, y + 0.5)) for y in range(height) for x in range(width))
            return sum(1 << self._cell(spot) for spot in spots if ground.fits(spot))

        self._walkable = cells_fitting(cast.body, solids + [box for box, on in doors if on == "touch"])
        self._slidable = cells_fitting(blocks[0].box, solids + [box for box, _ in doors])
        ground = Ground(room.bank.blocked, np.array(solids + [block.box for block in blocks], float))
        self.start = ground.nearest_free(cast.body.at(room.spawn_point)) or room.spawn_point

    def solve(self, plates: Sequence[Piece], budget: Budget) -> tuple[list[Push] | None, bool]:
        """The fewest pushes, and whether the answer is sure."""
        goal, blocks = sum({1 << self._cell(plate.box) for plate in plates}), sum(1 << cell for cell in self._blocks)
        first = (blocks, self._reach(1 << self._cell(Box(*self.start, 0, 0)), blocks))
        came_from: dict[tuple[int, int], tuple[tuple[int, int], Push] | None] = {first: None}
        waiting, useful = deque([first]), self._useful(goal) if len(plates) == len(self._blocks) else self._slidable
        while waiting and len(came_from) < _MOST_ARRANGEMENTS:
            budget.check()
            blocks, reach = here = waiting.popleft()
            if blocks & goal == goal:
                pushes = []
                while before := came_from[here]:
                    here, push = before
                    pushes.append(push)
                return pushes[::-1], True
            for name, way in self._ways.items():
                movable = blocks & _shifted(reach, way) & _shifted(useful & ~blocks, -way)
                while movable:
                    block, movable = movable & -movable, movable & (movable - 1)
                    moved = blocks ^ block | _shifted(block, way)
                    if (after := (moved, self._reach(block, moved))) not in came_from:
                        came_from[after] = here, (block.bit_length() - 1, name)
                        waiting.append(after)
        return None, not waiting and self._is_fixed

    def steps(self, pushes: Sequence[Push]) -> tuple[str, ...]:
        blocks, steps = dict(self._blocks), []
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
        stride, free = self._stride, self._walkable & ~blocks
        while (wider := cells | (cells << 1 | cells >> 1 | cells << stride | cells >> stride) & free) != cells:
            cells = wider
        return cells

    def _cell(self, box: Box) -> int:
        return max(math.floor(box.y), 0) * self._stride + max(math.floor(box.x), 0)


def _shifted(cells: int, by: int) -> int:
    return cells << by if by > 0 else cells >> -by
