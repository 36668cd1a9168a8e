"""The flights that a walker's settings give, found by running the game's own controller in empty space."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from doorsmith.core.input import DASH, Controls
from doorsmith.core.loop import TICK
from doorsmith.model.components.abilities import Abilities
from doorsmith.model.components.movement import Walker
from doorsmith.model.components.platforms import Spring
from doorsmith.physics import platformer, platforms
from doorsmith.physics.box import Box, Point
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.platformer import COYOTE_TICKS, NO_ABILITIES, PlatformerState

_SIDE = 1 << 14
_OPEN_AIR = CollisionMap(np.broadcast_to(np.False_, (_SIDE, _SIDE)))
_START = Box(_SIDE / 2, _SIDE / 2, 0.375, 0.375)
_MOST_TICKS = 1200
_TAP_TICKS = 4


class Arc(NamedTuple):
    title: str
    points: list[Point]
    """One for each tick, in tiles from the takeoff, until it is back at that height. y points down."""

    @property
    def height(self) -> float:
        return abs(min(y for _, y in self.points))

    @property
    def length(self) -> float:
        return abs(self.points[-1][0])

    @property
    def seconds(self) -> float:
        return (len(self.points) - 1) * TICK


@lru_cache(maxsize=16)
def jump_arcs(walker: Walker, abilities: Abilities) -> list[Arc]:
    """Running jumps: a tap, a full one, and then with each ability used at the top of the jump before."""
    running = PlatformerState(_START, walker.speed, coyote_ticks=COYOTE_TICKS)
    air_jump, dash = abilities.air_jump, abilities.dash if abilities.dash and abilities.dash.in_air else None
    arcs = [
        Arc("Tap", _fly(running, walker, NO_ABILITIES, held_ticks=_TAP_TICKS)),
        Arc("Jump", _fly(running, walker, NO_ABILITIES)),
    ]
    if air_jump:
        arcs.append(Arc("Air jump", _fly(running, walker, Abilities(air_jump=air_jump))))
    if dash:
        arcs.append(Arc("Dash", _fly(running, walker, Abilities(dash=dash))))
    if air_jump and dash:
        arcs.append(Arc("Both", _fly(running, walker, Abilities(air_jump=air_jump, dash=dash))))
    return arcs


@lru_cache(maxsize=16)
def spring_arc(walker: Walker, spring: Spring, way: int) -> Arc:
    """With the stick held one way: -1 or 1."""
    state = PlatformerState(_START, walker.speed * way)
    thrown = platforms.bounce(state, _START, spring, walker.gravity) or state
    return Arc("Spring", _fly(thrown, walker, NO_ABILITIES, way, held_ticks=0))


def _fly(
    state: PlatformerState, walker: Walker, abilities: Abilities, way: int = 1, held_ticks: int = _MOST_TICKS
) -> list[Point]:
    points = [(0.0, 0.0)]
    for tick in range(_MOST_TICKS):
        held = frozenset(["jump"] if tick < held_ticks else [])
        pressed = held if tick == 0 else frozenset()
        if tick and state.vy >= 0:
            can_jump = abilities.air_jump and state.air_jumps < abilities.air_jump.count
            pressed = held if can_jump else frozenset([DASH])
        state = platformer.step(state, Controls((way, 0), held, pressed), walker, _OPEN_AIR, abilities)
        x, y = state.box.x - _START.x, state.box.y - _START.y
        if y > 0:
            before_x, before_y = points[-1]
            return [*points, (before_x + (x - before_x) * before_y / (before_y - y), 0.0)]
        points.append((x, y))
    return points
