"""Playing input on the real controller, and telling whether that gets somewhere and touches nothing else."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from doorsmith.core.input import Controls
from doorsmith.core.loop import TICK
from doorsmith.navigation.forecast import LONGEST_BURST, Forecast, Moment, Phase, Platform
from doorsmith.navigation.routes import Pause
from doorsmith.physics import platforms
from doorsmith.physics.box import Box, Point
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.platformer import COYOTE_TICKS, PlatformerState
from doorsmith_editor.solver.reachability.lattice import Reach
from doorsmith_editor.solver.reachability.side_view.footholds import Foothold, Footholds
from doorsmith_editor.solver.reachability.side_view.level import Kit, Mark

LONGEST_JUMP = 900
"""In ticks."""
_CLEARANCE = 0.02
_MOST_TICKS_TO_STOP = 120
_AT_REST = 1e-3


class Effort(NamedTuple):
    pause: Pause
    searches: int
    """With 0 only a few plain jumps are tried, with 1 a short search too, and with 2 everything."""


class Goal(NamedTuple):
    """To come within reach of a thing, or to come to rest on a foothold, or the one and then the other."""

    ends_on: Collection[Foothold] = ()
    """The first is aimed at. If there are none, it ends as the thing is reached."""
    thing: tuple[Box, Reach] | None = None
    entity: str | None = None
    """The thing's, whose marks may be touched."""
    anew: bool = False
    """Whether the player must first be out of its reach."""


class Jump(NamedTuple):
    """Run `way` as far as `takeoff`, and then steer for `aim`."""

    start: Moment
    way: int
    takeoff: float
    """An x. If the ledge ends sooner, the jump comes at the last moment."""
    aim: Point | Foothold
    """A foothold is a platform, which may move."""
    hold: int = LONGEST_JUMP
    """Ticks for which Jump is held. With 0 the player only walks off, or drops through."""
    rises_beside: bool = False
    air_jumps_late: bool = False
    """Whether they come on falling back to the takeoff's height, which goes further, or at the top."""


class Trial:
    """One try. It fails for good once the player touches what they should not."""

    def __init__(self, course: "Course", start: Moment) -> None:
        self.course = course
        self.moment = start
        self.path: list[Point] = [start.player.box[:2]]
        self.jump: Jump | None = None
        """None if a search found its input."""
        self.takeoff_tick = 0
        self.has_failed = False
        self.has_reached = course.goal.thing is None
        self.used: set[str] = set()
        """The abilities that changed its course."""
        self._was_away = not course.goal.anew
        self.passives: set[str] = set()
        """The abilities that would have changed its course unasked, if the player had them."""
        self._near = course.forecast.around(start)
        self._marks = course.marks_near(start)
        self._inside = {mark for mark in self._marks if self.player.box.overlaps(mark.box.grown(_CLEARANCE))}
        self._entered = {mark for mark in self._inside if not (course.goal.anew and mark.entity == course.goal.entity)}

    @property
    def player(self) -> PlatformerState:
        return self.moment.player

    @property
    def is_over(self) -> bool:
        return self.has_failed or (self.has_reached and not self.course.goal.ends_on)

    def step(self, controls: Controls) -> None:
        course = self.course
        if len(self.path) % LONGEST_BURST == 0:
            self._near = course.forecast.around(self.moment)
            self._marks = course.marks_near(self.moment)
        before = self.player
        if (after := course.forecast.step(self.moment, controls, self._near)) is None:
            self.has_failed = True
            return
        self.moment = after
        box = after.player.box
        self.path.append(box[:2])
        if not self.has_reached and (thing := course.goal.thing):
            is_near = thing[1].covers(box, thing[0])
            self.has_reached = is_near and self._was_away
            self._was_away |= not is_near
        now = after.player
        if now.air_jumps or now.dash_ticks or now.wall_ticks or before.wall_ticks or now.locked_ticks:
            # Only the lock on the stick shows a jump off a wall that was met in the same tick.
            is_on_wall = now.wall_sliding or (before.wall_ticks and controls.pressed) or now.locked_ticks
            states = {"air_jump": now.air_jumps, "dash": now.dash_ticks, "wall_jump": is_on_wall}
            self.used.update(name for name, is_on in states.items() if is_on)
        is_leaning = controls.move[0] and abs(box.x - before.box.x) < abs(after.player.vx) * TICK / 2 + 1e-9
        if not (before.coyote_ticks or now.climbing) and (is_leaning or controls.pressed):
            self.passives.add("wall_jump")
        if course.level.has_water and course.level.map.surface_in(box).water:
            self.passives.add("swim")
            self.used.update(["swim"] if course.forecast.abilities.swim else [])
        self.has_failed |= course.is_harmful(box) or self._touches_too_much(box)

    def standing_on(self) -> Foothold | None:
        player = self.player
        if not player.on_ground:
            return None
        for foothold in self.course.rides:
            box = self.course.box_of(foothold, self.moment)
            if platforms.stands_on(player.box, player.vy, box):
                return foothold
        return self.course.footholds.at(player.box[:2])

    def stop(self) -> Foothold | None:
        """Let go, and give where the player comes to rest."""
        for _ in range(_MOST_TICKS_TO_STOP):
            player = self.player
            if self.has_failed or (player.on_ground and abs(player.vx) < _AT_REST and not player.dash_ticks):
                break
            is_at_a_ladders_top = player.climbing and self.course.footholds.at(player.box[:2])
            self.step(Controls((0, -1)) if is_at_a_ladders_top else Controls())
        return None if self.has_failed or abs(self.player.vx) >= _AT_REST else self.standing_on()

    def _touches_too_much(self, box: Box) -> bool:
        """What may be touched may be so once."""
        inside = {mark for mark in self._marks if box.overlaps(mark.box.grown(_CLEARANCE))}
        fresh = inside - self._inside
        self._inside = inside
        is_too_much = not (fresh <= self.course.allowed and fresh.isdisjoint(self._entered))
        self._entered |= fresh
        return is_too_much


class Course:
    """A scene as it is for one step: with these abilities, these gates open, and all others shut or not."""

    def __init__(
        self, footholds: Footholds, source: Foothold | None, goal: Goal, kit: Kit, open_gates: frozenset[Mark]
    ) -> None:
        self.footholds = footholds
        self.level = level = footholds.level
        self.goal = goal
        self.source = source
        ends = [*goal.ends_on, *([source] if source else [])]
        own = {mark for each in ends for mark in each.marks}
        bearing = {mark._replace(kind="gate") for mark in own if mark.kind == "support"}
        ignored = {*bearing, *(mark for mark in (*own, *open_gates) if mark.kind == "gate")}
        self.allowed = {*open_gates, *(mark for each in goal.ends_on for mark in each.marks)}
        self.allowed |= {mark for mark in level.spec.marks if mark.entity == goal.entity and mark.kind != "hazard"}
        self._marks = [mark for mark in level.spec.marks if mark not in ignored]
        self._unsure = [each.extent for each in level.spec.platforms if not each.is_allowed or each.is_danger]
        self._indices = [at for at, each in enumerate(level.spec.platforms) if each.is_allowed and not each.is_danger]
        self.platforms: list[Platform] = [level.spec.platforms[at] for at in self._indices]
        self.rides = [each for each in footholds.all if each.platform in self._indices]
        ground = level.map
        solids = [*ground.boxes, *(mark.box for mark in bearing)]
        self._map = CollisionMap(ground.blocked, solids, ground.platforms, ground.ladders, ground.geometry)
        self._abilities = level.abilities(kit)
        self.forecast = self.forecast_from(Moment(PlatformerState(level.body)), (), self.is_harmful)

    def forecast_from(self, start: Moment, dangers: Sequence[Box], is_barred: Callable[[Box], bool]) -> Forecast:
        level = self.level
        return Forecast(start, self._map, level.walker, self._abilities, self.platforms, dangers, is_barred)

    @property
    def dangers(self) -> list[Box]:
        return [mark.box for mark in self._marks if mark not in self.allowed]

    def is_harmful(self, box: Box) -> bool:
        level = self.level
        return box.y > level.map.height or bool(level.harm_at(box)) or any(map(box.overlaps, self._unsure))

    def marks_near(self, moment: Moment) -> list[Mark]:
        box, vx, vy = moment.player[:3]
        reach = max(self.forecast.reach, 1 + max(abs(vx), abs(vy)) * LONGEST_BURST * TICK)
        return [mark for mark in self._marks if mark.box.distance(box) < reach]

    def box_of(self, ride: Foothold, moment: Moment) -> Box:
        at = self._indices.index(ride.platform or 0)
        return self.forecast.box_of(at, moment.phases[at]) or self.platforms[at].box

    def top_of(self, ride: Foothold, moment: Moment) -> Point:
        """Where a rider stands in the middle of a platform."""
        box = self.box_of(ride, moment)
        return box.x, box.y - box.half_height - self.level.body.half_height

    def at_tick(self, player: PlatformerState, tick: int) -> Moment:
        """A platform that waits to be ridden is at its start, unless the player is on it."""
        ridden = self.source.platform if self.source else None

        def clock(index: int, platform: Platform) -> int:
            timetable = platform.timetable
            return tick % timetable.period if timetable and (timetable.runs_unasked or index == ridden) else 0

        return Moment(player, tuple(Phase(clock(*each), 0) for each in zip(self._indices, self.platforms, strict=True)))

    def standing(self, point: Point, tick: int = 0, facing: int = 1) -> Moment:
        return self.at_tick(PlatformerState(self.level.body.at(point), coyote_ticks=COYOTE_TICKS, facing=facing), tick)
