"""The bot's rides on rafts: one-way movers that cross pits and hazards, seen from above."""

import math
from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.base.live import BotTask
from doorsmith.mechanics.movement.bodies import walker_of
from doorsmith.mechanics.movement.platforms import progress_of, timetable_for
from doorsmith.model.components.path import DrawnPath
from doorsmith.navigation.routes import Pause, find_route
from doorsmith.physics.box import Box, Point
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.paths import Timetable
from doorsmith.scenes.context import RunContext

_WIDEST_STEP = 0.4
"""Tiles between the player's body and a raft's."""
_BOARDING_TICKS = 15
_AT_THE_END = 0.15


class Crossing(NamedTuple):
    raft: Entity
    timetable: Timetable
    start: Box
    end: Box
    landing: Box
    """The player, on the far shore."""


def find_crossing(
    context: RunContext, level: CollisionMap, can_finish_from: Callable[[Box], bool], pause: Pause
) -> tuple[list[Point], Crossing] | None:
    """The first of the fewest crossings that lead to the goal, with the corners of the way to it."""
    unused = list(_crossings(context, level))
    shores: list[tuple[Box, tuple[list[Point], Crossing] | None]] = [(Box.of(context.player), None)]
    for shore, first in shores:
        for crossing in list(unused):
            if (corners := _way_to(crossing.start, shore, level, pause)) is not None:
                unused.remove(crossing)
                shores.append((crossing.landing, first or (corners, crossing)))
                if can_finish_from(crossing.landing):
                    return shores[-1][1]
    return None


def ride(
    context: RunContext, crossing: Crossing, steer: Callable[[float, float], BotTask]
) -> Generator[None, None, bool]:
    """Wait for the raft, and stay on it to the end. False if it never came, or never got there."""
    raft, timetable = crossing.raft, crossing.timetable
    player, scene = context.player, context.current
    is_boarding = False
    for _ in range(2 * timetable.period + _BOARDING_TICKS):
        if context.current is not scene:
            return True
        if not raft.alive:
            break
        box = Box.of(raft)
        if is_boarding and math.dist(box[:2], crossing.end[:2]) < _AT_THE_END:
            return True
        x, y, clock = progress_of(raft, timetable)
        soon = box.at((x, y)).shifted(*timetable.offset_at((clock + _BOARDING_TICKS) % timetable.period))
        is_boarding = is_boarding or max(each.distance(Box.of(player)) for each in (box, soon)) <= _WIDEST_STEP
        offset = raft.position - player.position if is_boarding else Vec(0, 0)
        yield from steer(*offset / max(offset.length, walker_of(player).speed * TICK))
    return False


def _way_to(raft: Box, shore: Box, level: CollisionMap, pause: Pause) -> list[Point] | None:
    return find_route(level, shore, raft[:2], lambda box: box.distance(raft) < _WIDEST_STEP / 2, pause=pause)


def _crossings(context: RunContext, level: CollisionMap) -> Iterator[Crossing]:
    """Between the two ends of each raft's path."""
    me = Box.of(context.player)
    for raft in context.world:
        if raft.active and context.world.columns.one_way[raft.slot] and (timetable := timetable_for(raft)):
            path = raft[DrawnPath]
            first = Box.of(raft).at(progress_of(raft, timetable)[:2])
            last = first.shifted(*path.points[-1])
            for start, end in [(first, last)] if path.ends == "stop" else [(first, last), (last, first)]:
                landing = level.nearest_free(me.at(end[:2]))
                if landing and me.at(landing).distance(end) <= _WIDEST_STEP:
                    yield Crossing(raft, timetable, start, end, me.at(landing))
