"""Where a solid creature can be in a scene that is seen from above, and what it can shut."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.ecs.columns import Floats
from doorsmith.mechanics.ai.ai_movement import COMPASS, THINK_TICKS
from doorsmith.model.components.brain import State
from doorsmith.model.scene.tilemap import Mask
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.physics.box import SKIN, Box
from doorsmith.worlds.masks import label_regions
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.reachability.lattice import Lattice

_STEP = 0.25
"""Between the positions that are tried, in tiles."""
_SHARES_OF_THE_RADIUS = (0.2, 0.4, 0.6, 0.8, 0.95)
_MOST_POINTS_TRIED = 5000


class CreatureRange(NamedTuple):
    creature: SolverEntity
    centres: Box
    """It holds every point that the creature's centre can get to."""
    habit: Literal["paces", "comes home"] | None
    """What it goes on doing whatever the player does."""

    @property
    def swept(self) -> Box:
        """All that it may cover."""
        box, centres = self.creature.box, self.centres
        return Box(centres.x, centres.y, box.half_width + centres.half_width, box.half_height + centres.half_height)

    @property
    def core(self) -> Box:
        """A body that overlaps this overlaps the creature, wherever that is. Its size may be negative."""
        box, centres = self.creature.box, self.centres
        return Box(centres.x, centres.y, box.half_width - centres.half_width, box.half_height - centres.half_height)

    def lasting_boxes(self) -> Iterator[Box]:
        """For one with a habit: boxes that hold it wherever it may stay for ever, as when the player is in its way."""
        if self.habit == "comes home":
            yield self.creature.box
            return
        x, y, across, down = self.centres
        count = math.ceil(2 * max(across, down) / _STEP) or 1
        _, _, half_width, half_height = self.creature.box
        for share in ((2 * at + 1) / count - 1 for at in range(count)):
            yield Box(x + share * across, y + share * down, half_width + across / count, half_height + down / count)

    def fills_a_corridor(self, lattice: Lattice, axis: int) -> bool:
        """Whether its range can be entered only from its two ends along an axis, and has no room to pass."""
        window, core = lattice.overlapping(self.swept), lattice.overlapping(self.core)
        beside = np.zeros_like(lattice.free)
        across = slice(max(window[axis].start - 1, 0), window[axis].stop + 1)
        beside[(across, window[1]) if axis == 0 else (window[0], across)] = True
        beside[(core[0], slice(None)) if axis == 0 else (slice(None), core[1])] = False
        return not (beside & lattice.free).any()


def range_of(
    scene: SolverScene, creature: SolverEntity, fixed: Sequence[Box], can_be_turned: bool
) -> CreatureRange | None:
    """None for one that leaves the ground, or stands in a wall."""
    states = creature.parts.brain.states if creature.parts.brain else ()
    if any(state.sway or state.acts in ("hop", "crawl") for state in states):
        return None
    home = creature.box
    moving = [state for state in states if state.acts != "idle"]
    keeps_its_way = not (can_be_turned or any(state.faces for state in states))
    paces = keeps_its_way and all(_is_pacing(creature, state) for state in moving)
    wanders = all(state.acts == "wander" for state in moving)
    far = float(max(scene.walls.shape))
    if paces:
        limit = Box(home.x, home.y, *(far * abs(each) for each in DIRECTIONS[creature.facing]))
    else:  # a short walk goes on until it thinks again
        reach = max(state.radius + state.speed * THINK_TICKS * TICK for state in moving) if wanders else far
        limit = Box(home.x, home.y, reach, reach)
    corners = [Box(limit.x + sign * limit.half_width, limit.y + sign * limit.half_height, 0, 0) for sign in (-1, 0, 1)]
    lattice = Lattice(scene.bank.blocked, home, [*fixed, *corners])
    lattice.clear(fixed, on_grid=False)
    inside = (np.abs(lattice.ys - home.y) <= limit[3] + SKIN)[:, None] & (
        np.abs(lattice.xs - home.x) <= limit[2] + SKIN
    )
    parts = label_regions(lattice.free & inside)
    if not (start := lattice.around(home[:2])) or not parts[start[0]]:
        return None
    own: Mask = parts == parts[start[0]]
    xs, ys = lattice.xs[own.any(axis=0)].tolist(), lattice.ys[own.any(axis=1)].tolist()
    centres = Box((xs[0] + xs[-1]) / 2, (ys[0] + ys[-1]) / 2, (xs[-1] - xs[0]) / 2, (ys[-1] - ys[0]) / 2)
    is_steady = len(states) == 1 and states[0].speed > 0
    if is_steady and wanders and _always_comes_home(lattice, own, home, states[0].radius):
        return CreatureRange(creature, centres, "comes home")
    return CreatureRange(creature, centres, "paces" if is_steady and paces else None)


def _is_pacing(creature: SolverEntity, state: State) -> bool:
    return state.acts == "patrol" and not (state.route or creature.parts.path)


def _always_comes_home(lattice: Lattice, own: Mask, home: Box, radius: float) -> bool:
    """Whether from each point two straight walks lead home, by way of a spot that it may choose."""

    def is_clear(starts: Floats, end: Floats) -> Mask:
        shares = np.linspace(0, 1, math.ceil(3 * radius / _STEP) + 1)[:, None, None]
        x, y = np.moveaxis(starts + (end - starts) * shares, 2, 0)
        rows = lattice.ys.searchsorted(y + SKIN) - 1, lattice.ys.searchsorted(y - SKIN)
        columns = lattice.xs.searchsorted(x + SKIN) - 1, lattice.xs.searchsorted(x - SKIN)
        corners = [
            lattice.free[row.clip(0, len(lattice.ys) - 1), column.clip(0, len(lattice.xs) - 1)]
            for row in rows
            for column in columns
        ]
        return np.asarray(np.all(corners, axis=(0, 1)))

    rows, columns = np.nonzero(own)
    if len(rows) > _MOST_POINTS_TRIED:
        return False
    points = np.stack([lattice.xs[columns], lattice.ys[rows]], axis=1)
    centre = np.array(home[:2])
    spots = (centre + np.array(way) * radius * share for share in _SHARES_OF_THE_RADIUS for way in COMPASS)
    for spot in (centre, *spots):
        if len(points) and is_clear(centre[None], spot)[0]:
            points = points[~is_clear(points, spot)]
    return not len(points)
