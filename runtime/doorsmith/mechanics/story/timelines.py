"""Running timelines. All that one has to remember is in its cursor, which is part of the state."""

import math
from itertools import pairwise

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.base.live import LiveGame, ticks_in
from doorsmith.mechanics.movement.bodies import collision_map_for, falls, head_for, walk
from doorsmith.mechanics.story import bookmarks
from doorsmith.mechanics.story.actions import run_current
from doorsmith.model.logic.actions import Action, MoveStep, PanStep, SayAction, WaitStep
from doorsmith.model.logic.flow import TIMED, ActionStack, RunawayError, branches
from doorsmith.model.logic.timeline import Timeline
from doorsmith.navigation.routes import route_to
from doorsmith.physics.box import Box, Point
from doorsmith.scenes.context import Actor, RunContext
from doorsmith.scenes.savegames.upgrade.progress import STEP_PROGRESS
from doorsmith.scenes.state import Data

_SPARE_TICKS = 45
_MOST_ROUTE_NODES = 40_000
_UNNAMED = Timeline.model_construct(holds_player=False)
"""The settings of a list that is waiting. Its cursor has a `source`, which says where its actions are."""


def start_timeline(context: RunContext, name: str, me: Actor | None) -> bool:
    """It takes its first step in the next tick. Gives False if there is no such timeline."""
    scene = context.scene_id if context.current and name in context.scene.model.timelines else None
    if scene is None and name not in context.build.game.timelines:
        return False
    cursor = {"name": name, "scene": scene, "self": me and me.id}
    if not any(cursor.items() <= running.items() for running in context.state.timelines):
        context.state.timelines.append(cursor | {"at": me and list(me.position), "step": 0})
    return True


class TimelineSystem:
    def __init__(self, game: LiveGame) -> None:
        self._game = game
        self._context = game.context

    @property
    def cutscene(self) -> bool:
        """Whether a timeline that holds the player is running here."""
        return bool(self._context.state.timelines) and any(each.holds_player for _, each in self._running_here())

    def camera_point(self) -> Point | None:
        """Where a timeline has turned the camera, if one has."""
        for cursor, _ in reversed(self._running_here()) if self._context.state.timelines else ():
            if (pan := cursor.get("camera")) and pan["scene"] == self._context.scene_id:
                share = min(1, (self._context.state.tick - pan["start"]) / max(1, pan["ticks"]))
                start, end = Vec(*pan["from"]), Vec(*pan["to"])
                return start + (end - start) * float(share * share * (3 - 2 * share))
        return None

    def step(self) -> None:
        state = self._context.state
        if not state.timelines:
            return
        # One that the designer has removed since a save is forgotten.
        state.timelines[:] = [c for c in state.timelines if self._is_elsewhere(c) or self._definition(c)]
        for cursor, timeline in self._running_here():
            self._advance(cursor, timeline)

    def _advance(self, cursor: Data, timeline: Timeline) -> None:
        context = self._context
        state = self._context.state
        if state.tick < cursor.get("until", 0):
            return
        me = context.actor(cursor["self"]) or (Actor(cursor["self"], Vec(*cursor["at"])) if cursor["self"] else None)
        event = cursor.get("event")
        is_named = "source" not in cursor
        stack, is_same_step = bookmarks.stack_of(context, cursor, timeline.steps)
        if not is_same_step:
            _forget_progress(cursor)
        has_ended = False
        try:
            while step := stack.current():
                takes_time = isinstance(step, TIMED) or (is_named and isinstance(step, SayAction))
                if (is_named and (state.pending or state.talk)) or (takes_time and not self._is_over(step, cursor, me)):
                    _note_place(cursor, stack)
                    return
                _forget_progress(cursor)
                if takes_time:
                    stack.advance()
                    continue
                # It has ended before its last action, so that this can start it again, or leave the scene for good.
                if has_ended := stack.is_last and not branches(step, context.build.game.routines):
                    state.timelines.remove(cursor)
                run_current(self._game, stack, step, me, event)
        except RunawayError as error:
            context.report(str(error))
        if not has_ended:
            state.timelines.remove(cursor)
        if is_named:
            context.events.emit("timeline.ended", timeline=cursor["name"])

    def _is_over(self, step: Action, cursor: Data, me: Actor | None) -> bool:
        context = self._context
        tick = self._context.state.tick
        match step:
            case WaitStep():
                return bool(tick >= cursor.setdefault("until", tick + ticks_in(step.wait)))
            case SayAction() if not cursor.get("said"):
                cursor["said"] = True
                speaker = step.speaker and context.words(step.speaker, me=cursor["self"], kind="speaker")
                text = context.words(step.say, me=cursor["self"], kind="dialogue")
                context.state.talk = {"text": text, "speaker": speaker}
                return False
            case PanStep() if "until" not in cursor and (point := context.point(step.pan, me)):
                ends = {"from": list(self.camera_point() or context.player.position), "to": list(point)}
                cursor["camera"] = ends | {"scene": context.scene_id, "start": tick, "ticks": ticks_in(step.seconds)}
                cursor["until"] = tick + ticks_in(step.seconds)
                return bool(tick >= cursor["until"])
            case PanStep():
                return bool(tick >= cursor.get("until", 0))
            case MoveStep():
                mover = next(iter(context.entities(step.move, me)), None)
                goal = context.target(step.to, me)
                return mover is None or goal is None or self._has_arrived(mover, goal, step.speed, cursor)
        return True

    def _has_arrived(self, mover: Entity, goal: Entity | Vec, speed: float, cursor: Data) -> bool:
        context = self._context
        if "route" not in cursor:
            cursor["route"] = [list(point) for point in self._route(mover, goal)]
            length = 0.0
            for a, b in pairwise([mover.position, *cursor["route"]]):  # `sum` rounds differently from Python 3.12 on
                length += math.dist(a, b)
            cursor["ticks_left"] = ticks_in(length / speed) + len(cursor["route"]) + _SPARE_TICKS
        route = cursor["route"]
        while route and not head_for(context, mover, route[0], speed):
            del route[0]
        cursor["ticks_left"] -= 1
        if route and cursor["ticks_left"] < 0:
            mover.position = collision_map_for(context, mover).nearest_free(Box.of(mover).at(route[-1])) or route[-1]
            walk(context, mover, 0, 0)
            return True
        return not route

    def _route(self, mover: Entity, goal: Entity | Vec) -> list[Point]:
        me = Box.of(mover)
        level = collision_map_for(self._context, mover)
        end = goal.position if isinstance(goal, Entity) else goal
        if falls(self._context, mover):
            gap = me.half_width + Box.of(goal).half_width + 0.25 if isinstance(goal, Entity) else 0
            return [(end.x - math.copysign(gap, end.x - me.x), end.y)]
        corners = route_to(level, me, Box.of(goal) if isinstance(goal, Entity) else goal, _MOST_ROUTE_NODES)
        return [end] if corners is None else corners if isinstance(goal, Entity) else [*corners, end]

    def _running_here(self) -> list[tuple[Data, Timeline]]:
        """Those whose scene, and whose owner if they name one, are here."""
        context = self._context
        found = []
        for cursor in context.state.timelines:
            timeline = None if self._is_elsewhere(cursor) else self._definition(cursor)
            owners = (
                context.entities(timeline.owner, context.actor(cursor["self"])) if timeline and timeline.owner else None
            )
            if timeline and (owners is None or any(owner.active for owner in owners)):
                found.append((cursor, timeline))
        return found

    def _is_elsewhere(self, cursor: Data) -> bool:
        return cursor["scene"] not in (None, self._context.scene_id)

    def _definition(self, cursor: Data) -> Timeline | None:
        if "source" in cursor:
            return _UNNAMED
        home = self._context.scene.model if cursor["scene"] else self._context.build.game
        return home.timelines.get(cursor["name"])


def _note_place(cursor: Data, stack: ActionStack) -> None:
    frames = stack.frames
    if "source" not in cursor:
        cursor["step"] = frames[0].step
        frames = frames[1:]
    cursor.pop("inside", None)
    if frames:
        cursor["inside"] = bookmarks.to_data(frames)


def _forget_progress(cursor: Data) -> None:
    for key in STEP_PROGRESS:
        cursor.pop(key, None)
