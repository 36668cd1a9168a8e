"""What the next tick would bring in a platformer scene, to the player and the platforms. Creatures stand still."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from doorsmith.core.input import Controls
from doorsmith.core.loop import TICK
from doorsmith.ecs.vec import new_tuple
from doorsmith.model.components.abilities import Abilities
from doorsmith.model.components.movement import Walker
from doorsmith.model.components.platforms import Crumble, Spring
from doorsmith.physics import platformer, platforms
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.paths import Timetable
from doorsmith.physics.platformer import PlatformerState

LONGEST_BURST = 6
"""Ticks for which one `Surroundings` holds."""
_MOST_PHASES = 2000
_MARGIN = 0.1
"""How far the player keeps from a danger."""


class Platform(NamedTuple):
    """A body that moves, crumbles, throws, or is one-way."""

    box: Box
    """At the start of its path."""
    extent: Box
    """All that it ever covers."""
    solid: bool
    one_way: bool
    is_danger: bool
    timetable: Timetable | None
    is_allowed: bool
    """The value of its mover's condition."""
    crumble: Crumble | None
    spring: Spring | None


class Phase(NamedTuple):
    """The state of a platform."""

    clock: int
    crumble_ticks: int


class Moment(NamedTuple):
    player: PlatformerState
    phases: tuple[Phase, ...] = ()


class Surroundings(NamedTuple):
    """What is near enough to matter for a few ticks."""

    level: CollisionMap
    dangers: list[Box]
    platforms: list[int]


class Forecast:
    def __init__(
        self,
        start: Moment,
        level: CollisionMap,
        walker: Walker,
        abilities: Abilities,
        all_platforms: Sequence[Platform] = (),
        dangers: Sequence[Box] = (),
        is_harmful: Callable[[Box], bool] | None = None,
    ) -> None:
        """`level` has no body that is among the platforms. `is_harmful` tells of the dangers that are not boxes."""
        self.start = start
        self.level = level
        self.walker = walker
        self.abilities = abilities
        self.platforms = all_platforms
        # A player who begins right beside a danger, as on coming out of a door, has only to get no nearer.
        self._dangers = [box.grown(min(_MARGIN, max(*box.gaps(start.player.box), 0))) for box in dangers]
        self._is_harmful = is_harmful
        self._phases_after: dict[tuple[Phase, ...], tuple[Phase, ...]] = {}
        self._is_plain = platformer.steers_by_input_alone(walker, abilities, level)
        self._steered_before: dict[object, tuple[object, ...]] = {}
        fastest = max(walker.speed, abilities.dash.speed if abilities.dash else 0, walker.fall_speed)
        self.reach = 1 + fastest * LONGEST_BURST * TICK
        """How far the player can get in one burst, unless they are thrown."""

    def around(self, moment: Moment) -> Surroundings:
        box, vx, vy = moment.player[:3]
        reach = max(self.reach, 1 + max(abs(vx), abs(vy)) * LONGEST_BURST * TICK)
        return Surroundings(
            self.level.near(box, reach),
            [each for each in self._dangers if each.distance(box) < reach],
            [index for index, each in enumerate(self.platforms) if each.extent.distance(box) < reach],
        )

    def box_of(self, index: int, phase: Phase) -> Box | None:
        """None while it has crumbled away."""
        platform = self.platforms[index]
        if platform.crumble and platforms.is_gone(platform.crumble, phase.crumble_ticks):
            return None
        return platform.box.shifted(*platform.timetable.offset_at(phase.clock)) if platform.timetable else platform.box

    def is_in_danger(self, moment: Moment, near: Surroundings) -> bool:
        box = moment.player.box
        for danger in near.dangers:
            if box.overlaps(danger):
                return True
        for index in near.platforms:
            moving = self.platforms[index].is_danger and self.box_of(index, moment.phases[index])
            if moving and box.overlaps(moving.grown(_MARGIN)):
                return True
        return bool(self._is_harmful and self._is_harmful(box))

    def step(self, moment: Moment, controls: Controls, near: Surroundings) -> Moment | None:
        """None if the player would be crushed. The order is that of a run's tick."""
        walker = self.walker
        if not near.platforms:
            state = self._steered(moment.player, controls, near.level)
            state = platformer.move(
                state, walker.gravity, near.level, platformer.drops_through(controls), walker.fall_speed
            )
            return new_tuple(Moment, (state, self._next_phases(moment.phases)))
        boxes = {index: box for index in near.platforms if (box := self.box_of(index, moment.phases[index]))}
        state = moment.player
        state = platformer.steer(state, controls, walker, self._level(near, boxes, state.box), self.abilities)
        phases = list(self._next_phases(moment.phases))
        for index in near.platforms:
            platform, before = self.platforms[index], boxes.pop(index, None)
            is_firm = platform.solid or platform.one_way
            is_ridden = bool(is_firm and before and platforms.stands_on(state.box, state.vy, before))
            if is_ridden:
                phases[index] = _next_phase(platform, moment.phases[index], is_ridden)
            if (after := self.box_of(index, phases[index])) is None:
                continue
            if is_firm and before and before != after:
                level = self._level(near, boxes, state.box)
                state = state._replace(box=_carried(state.box, before, after, is_ridden, platform.one_way, level))
            if platform.solid and before != after and state.box.overlaps(after):
                return None
            boxes[index] = after
        dropping = platformer.drops_through(controls)
        level = self._level(near, boxes, state.box, one_way=not dropping)
        state = platformer.move(state, walker.gravity, level, dropping, walker.fall_speed)
        for index, box in boxes.items():
            if spring := self.platforms[index].spring:
                state = platforms.bounce(state, box, spring, walker.gravity) or state
        return Moment(state, tuple(phases))

    def _steered(self, state: PlatformerState, controls: Controls, level: CollisionMap) -> PlatformerState:
        """A search meets the same speeds and input in many places, and mostly the place makes no difference."""
        if not self._is_plain or state.climbing or state.coasting or controls.move[1]:
            return platformer.steer(state, controls, self.walker, level, self.abilities)
        key = state[1:], controls.move, controls.held, controls.pressed
        if (rest := self._steered_before.get(key)) is None:
            rest = self._steered_before[key] = platformer.steer(state, controls, self.walker, level, self.abilities)[1:]
        return new_tuple(PlatformerState, state[:1] + rest)

    def _next_phases(self, phases: tuple[Phase, ...]) -> tuple[Phase, ...]:
        """With no platform ridden."""
        if (found := self._phases_after.get(phases)) is None:
            if len(self._phases_after) > _MOST_PHASES:
                self._phases_after.clear()
            found = self._phases_after[phases] = tuple(map(_next_phase, self.platforms, phases))
        return found

    def _level(self, near: Surroundings, boxes: dict[int, Box], player: Box, one_way: bool = True) -> CollisionMap:
        level = near.level
        firm = [
            box
            for index, box in boxes.items()
            if self.platforms[index].solid
            or (one_way and self.platforms[index].one_way and platforms.is_above(player, box))
        ]
        if not firm:
            return level
        return CollisionMap(level.blocked, [*level.boxes, *firm], level.platforms, level.ladders, level.geometry)


def _next_phase(platform: Platform, phase: Phase, is_ridden: bool = False) -> Phase:
    clock, ticks = phase
    if crumble := platform.crumble:
        ticks = platforms.next_crumble_ticks(crumble, ticks, is_ridden, is_occupied=False)
    if platform.timetable and not (crumble and platforms.is_gone(crumble, ticks)):
        clock = platform.timetable.next_clock(clock, platform.is_allowed, is_ridden)
    return Phase(clock, ticks)


def _carried(box: Box, platform: Box, end: Box, is_riding: bool, one_way: bool, level: CollisionMap) -> Box:
    for axis in (0, 1):
        step = end[axis] - platform[axis]
        if push := step if is_riding else platforms.push_from(platform, step, axis, box, one_way):
            box = platforms.shoved(box, push, axis, level)
        platform = platforms.moved_along(platform, step, axis)
    return box
