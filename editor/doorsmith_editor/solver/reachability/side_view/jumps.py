"""Finding input for one step: first the jumps that a person would try, and then the bot's search."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, product

from doorsmith.core.input import DASH, Action, Controls
from doorsmith.core.loop import TICK
from doorsmith.navigation.forecast import Moment
from doorsmith.navigation.jump_search import find_inputs
from doorsmith.navigation.routes import Pause
from doorsmith.physics.box import Box, Point
from doorsmith.physics.platformer import PlatformerState, has_momentum, wall_beside
from doorsmith_editor.solver.reachability.side_view.footholds import Foothold
from doorsmith_editor.solver.reachability.side_view.trials import LONGEST_JUMP, Course, Effort, Jump, Trial

_SEARCH_TRIES = 800
_QUICK_SEARCH_TRIES = 250
_RUN_UP = 2.0
_OUTSIDE = 0.08
"""How far beside a ledge the player rises, so as not to hit its underside."""
_TAKEOFF_DISTANCES = (1.5, 0.5, 3.0)
_SHORT_OF_THE_END = 0.35
_SHORT_HOLD = 5
_LEADS = (25, 45, 0, 70)
"""Ticks before a platform is nearest, at which to set off."""
_JUMP = frozenset[Action](["jump"])
_DASH = frozenset[Action]([DASH])
_NONE = frozenset[Action]()


def try_jumps(course: Course, start: Moment | None, most: int, pause: Pause, skipped: int = 0) -> Iterator[Trial]:
    """Those that succeed: from `start`, or else from rest anywhere on the course's source."""
    for jump in islice(_in_the_air(course, start) if start else _from_the_source(course), skipped, most):
        pause()
        if has_succeeded(trial := play(course, jump)):
            yield trial


def search(course: Course, start: Moment | None, is_thorough: bool, pause: Pause) -> Trial | None:
    """With the bot's search, which also climbs, swims and uses springs. It cannot aim at a platform that moves."""
    goal = course.goal
    ledges = [each for each in goal.ends_on if each.platform is None]
    if start is None:
        assert course.source is not None
        spots = _inner(course.source.spots)
        if not (aims := [goal.thing[0][:2]] if goal.thing else goal_spots(ledges[:1], spots[len(spots) // 2])):
            return None
        start = course.standing(_nearest(spots, aims[0]))
    trial = Trial(course, start)
    effort = Effort(pause, 1 + is_thorough)
    if goal.thing:
        thing, reach = goal.thing
        _follow_search(trial, thing[:2], lambda box: reach.covers(box, thing), effort)
    if trial.has_reached and not trial.is_over and ledges and trial.standing_on() not in ledges:
        towards = goal_spots(ledges if goal.thing or course.source is None else ledges[:1], trial.player.box[:2])[0]
        _follow_search(trial, towards, partial(_is_well_on, course, ledges), effort)
    return trial if has_succeeded(trial) else None


def has_succeeded(trial: Trial) -> bool:
    if trial.has_failed or not trial.has_reached:
        return False
    return not trial.course.goal.ends_on or trial.stop() in trial.course.goal.ends_on


def goal_spots(ledges: Sequence[Foothold], near: Point) -> list[Point]:
    """The nearest spot of each, the nearest first."""
    return sorted((_nearest(_inner(each.spots), near) for each in ledges), key=lambda spot: math.dist(spot, near))


def play(course: Course, jump: Jump) -> Trial:
    trial = Trial(course, jump.start)
    if jump.start.player.on_ground:
        _run_to_the_takeoff(trial, jump)
    trial.jump, trial.takeoff_tick = jump, len(trial.path) - 1
    height = trial.player.box.y
    has_left = not trial.player.on_ground
    way_back: Point | None = None
    for tick in range(LONGEST_JUMP):
        player = trial.player
        if trial.is_over or (player.on_ground and (has_left or tick > _SHORT_HOLD)):
            break
        has_left |= not player.on_ground
        aim = course.top_of(jump.aim, trial.moment) if isinstance(jump.aim, Foothold) else jump.aim
        if course.goal.thing and trial.has_reached:
            way_back = way_back or goal_spots(list(course.goal.ends_on), player.box[:2])[0]
        trial.step(_in_flight(course, jump, player, way_back or aim, tick, height))
    return trial


def _run_to_the_takeoff(trial: Trial, jump: Jump) -> None:
    for _ in range(LONGEST_JUMP):
        player = trial.player
        is_last_chance = not player.on_ground and (player.coyote_ticks <= 1 or not jump.hold)
        if trial.is_over or is_last_chance or (player.box.x - jump.takeoff) * jump.way >= 0:
            return
        trial.step(Controls((jump.way, 0)))
        if len(trial.path) > 3 and trial.path[-1] == trial.path[-2]:
            return


def _in_flight(course: Course, jump: Jump, player: PlatformerState, aim: Point, tick: int, height: float) -> Controls:
    abilities = course.forecast.abilities
    box = player.box
    is_below = box.y > aim[1] + 1e-6
    beside = (2 * box.half_width + _OUTSIDE) * jump.way if jump.rises_beside and is_below else 0
    offset = aim[0] - beside - box.x
    stick = _tilt(course, player, offset), 0.0
    if tick == 0 and player.coyote_ticks:
        return Controls(stick, _JUMP, _JUMP) if jump.hold else Controls((stick[0], 1.0 if player.on_ground else 0.0))
    if player.rising and player.vy < 0:
        return Controls(stick, _JUMP if tick < jump.hold or player.air_jumps else _NONE)
    if (
        not jump.hold
        and not is_below
        and (player.climbing or player.swimming or (abs(offset) < 0.3 and aim[1] - box.y > 1))
    ):
        return Controls((stick[0], 1.0))
    if player.dash_ticks or player.vy < 0 or not _falls_short(course, player, aim):
        return Controls(stick)
    if abilities.wall_jump and is_below and wall_beside(box, course.forecast.level, player.facing):
        return Controls(stick, _JUMP, _JUMP)
    if abilities.air_jump and player.air_jumps < abilities.air_jump.count:
        is_time = not jump.air_jumps_late or box.y >= height
        return Controls(stick, _JUMP, _JUMP) if is_time else Controls(stick)
    if abilities.dash and player.air_dashes < abilities.dash.in_air and abs(offset) > abilities.dash.distance / 2:
        return Controls(stick, _DASH, _DASH)
    return Controls(stick)


def _falls_short(course: Course, player: PlatformerState, aim: Point) -> bool:
    walker = course.level.walker
    if (drop := aim[1] - player.box.y) < 0:
        return True
    seconds = (math.sqrt(player.vy**2 + 2 * walker.gravity * drop) - player.vy) / walker.gravity
    return abs(aim[0] - player.box.x) > walker.speed * seconds + 0.2


def _tilt(course: Course, player: PlatformerState, offset: float) -> float:
    """Full, until it has to brake."""
    walker = course.level.walker
    if has_momentum(walker) and offset * player.vx > 0:
        rate = (walker.friction or 8 * walker.speed) * max(walker.air_control, 0.05)
        if abs(offset) < player.vx**2 / (2 * rate):
            return 0.0
    return max(-1.0, min(1.0, offset / (walker.speed * TICK)))


def _from_the_source(course: Course) -> Iterator[Jump]:
    source = course.source
    goal = course.goal
    assert source is not None
    middle = source.middle
    if source.platform is not None or (not goal.thing and next(iter(goal.ends_on)).platform is not None):
        yield from _with_platforms(course, source)
        return
    if goal.thing:
        aims = [(goal.thing[0][:2], 0)]
    else:
        spots = next(iter(goal.ends_on)).spots
        inner = _inner(spots)
        aims = [(inner[0], 1), (inner[-1], -1)]
        aims.sort(key=lambda each: math.dist(each[0], _nearest(source.spots, each[0])) - 2 * _faces(source, *each))
        aims.append((_nearest(inner, _nearest(source.spots, _nearest(inner, middle))), 0))
    kinds = [list(_jumps_at(course, source.spots, aim, way)) for aim, way in aims]
    for at in range(max(map(len, kinds))):
        yield from (each[at] for each in kinds if at < len(each))


def _faces(source: Foothold, aim: Point, way: int) -> bool:
    """Whether some of the source lies on the side from which an aim is come at."""
    return (aim[0] - source.spots[0 if way > 0 else -1][0]) * way > 0


def _jumps_at(course: Course, spots: Sequence[Point], aim: Point, side: int, tick: int = 0) -> Iterator[Jump]:
    """`side` is the way that the player is going as they come to the aim's ledge, or 0 for any."""
    inner = _inner(spots)
    nearest = _nearest(inner, aim)
    is_up = aim[1] < nearest[1] - 1e-6
    way = side if side and is_up else 1 if aim[0] > nearest[0] else -1 if aim[0] < nearest[0] else side or 1
    edge = math.inf * way
    last = inner[-1 if way > 0 else 0][0] - way * _SHORT_OF_THE_END

    def jump(takeoff: float, way: int = way, **manner: bool | int) -> Jump:
        reach = min(max(takeoff, inner[0][0]), inner[-1][0])
        run_up = _RUN_UP if has_momentum(course.level.walker) else 0.0
        start = min(inner, key=lambda spot: abs(spot[0] - reach + way * run_up))
        return Jump(course.standing(start, tick, way), way, takeoff, aim, **manner)  # type: ignore[arg-type]

    is_far = abs(aim[0] - nearest[0]) > 2
    if aim[1] > nearest[1] + 1e-6:
        if not side and not is_far:
            yield jump(nearest[0], hold=0)
        yield from (jump(math.inf * each, each, hold=0) for each in (way, -way)[: 1 if is_far else 2])
    if is_far:  # from the last spot, since a hazard may follow it; and then at the last moment
        yield from (jump(each, rises_beside=is_up and bool(side)) for each in (last, edge))
    takeoffs = [aim[0] - way * each for each in _TAKEOFF_DISTANCES] if side else [aim[0], aim[0] - way * 2]
    for takeoff in dict.fromkeys(min(each * way, last * way) * way for each in takeoffs):
        yield jump(takeoff, rises_beside=is_up and bool(side))
    if course.forecast.abilities.air_jump:
        yield jump(edge, air_jumps_late=True)
    if course.forecast.abilities.wall_jump and is_up:
        yield jump(edge if is_far else aim[0] - way)
    yield jump(edge, hold=_SHORT_HOLD)


def _with_platforms(course: Course, source: Foothold) -> Iterator[Jump]:
    """Setting off a little before the platform is nearest."""
    goal = course.goal
    target = None if goal.thing else next(iter(goal.ends_on))
    rides = [each for each in (source, target) if each and each.platform is not None]
    timetables = [course.level.spec.platforms[each.platform or 0].timetable for each in rides]
    if len(rides) == 2 and timetables[0] and timetables[1] and not timetables[0].runs_unasked:
        return  # when it was boarded decides whether the two ever meet
    ticks = max((each.period for each in timetables if each), default=1) * (1 if len(rides) == 1 else 4)

    def spots_of(foothold: Foothold | None, tick: int) -> Sequence[Point]:
        if foothold is None or foothold.platform is None:
            return _inner(foothold.spots) if foothold else [goal.thing[0][:2]] if goal.thing else []
        moment = course.standing((0, 0), tick)
        x, y = course.top_of(foothold, moment)
        return [(x + each * course.box_of(foothold, moment).half_width, y) for each in (-0.8, 0, 0.8)]

    def distance_at(tick: int) -> float:
        here, there = spots_of(source, tick), spots_of(target, tick)
        near = _nearest(there, here[len(here) // 2])
        x, y = _nearest(here, near)
        return abs(near[0] - x) + (2 * (y - near[1]) if y > near[1] else (near[1] - y) / 4)

    best = min(range(0, ticks, max(ticks // 60, 1)), key=distance_at)
    for lead, at in product(_LEADS, range(3)):
        tick = (best - lead) % ticks
        here, there = spots_of(source, tick), spots_of(target, best)
        aim = _nearest(there, here[len(here) // 2])
        side = 0 if target is None or target in rides else 1 if aim == there[0] else -1 if aim == there[-1] else 0
        for jump in islice(_jumps_at(course, here, aim, side, tick), at, at + 1):
            yield jump._replace(aim=target) if target and target in rides else jump


def _in_the_air(course: Course, start: Moment) -> Iterator[Jump]:
    ledges = [each for each in course.goal.ends_on if each.platform is None]
    for aim in goal_spots(ledges, start.player.box[:2])[:3]:
        for is_beside in (False, True):
            way = 1 if aim[0] > start.player.box.x else -1
            yield Jump(start, way, -math.inf * way, aim, hold=0, rises_beside=is_beside)


def _follow_search(trial: Trial, towards: Point, arrived: Callable[[Box], bool], effort: Effort) -> None:
    course = trial.course
    if arrived(trial.player.box):
        return
    dangers = [box for box in course.dangers if not box.overlaps(trial.player.box)]
    is_thorough = effort.searches > 1
    most_tries = _SEARCH_TRIES if is_thorough else _QUICK_SEARCH_TRIES
    forecast = course.forecast_from(trial.moment, dangers, partial(_is_astray, course))
    bursts = find_inputs(forecast, towards, arrived, most_tries, effort.pause, looks_twice=is_thorough)
    trial.has_failed |= bursts is None
    for burst in bursts or ():
        for controls in burst.controls(trial.player.rising):
            if not trial.is_over:
                trial.step(controls)


def _is_astray(course: Course, box: Box) -> bool:
    """Going on from a third ledge would be a step of its own, and searching there is what takes long."""
    if course.is_harmful(box):
        return True
    ledge = course.footholds.at(box[:2])
    return not (ledge is None or ledge is course.source or ledge in course.goal.ends_on or ledge.marks)


def _is_well_on(course: Course, ledges: Sequence[Foothold], box: Box) -> bool:
    """Far enough from its ends that the player can stop."""
    ledge = course.footholds.at(box[:2])
    if ledge is None or ledge not in ledges:
        return False
    inner = _inner(ledge.spots)
    return inner[0][0] - 0.2 <= box.x <= inner[-1][0] + 0.2


def _inner(spots: Sequence[Point]) -> Sequence[Point]:
    """Without the very ends, where there are others."""
    return spots[1:-1] if len(spots) > 2 else spots


def _nearest(spots: Sequence[Point], point: Point) -> Point:
    return min(spots, key=lambda spot: abs(spot[0] - point[0]) + abs(spot[1] - point[1]) / 4)
