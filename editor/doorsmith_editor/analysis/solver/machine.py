"""The game's logic with time and distance left out: what rules, actions and timelines do to the facts.

It follows the kits step for step, and the tests hold the two together by playing the solver's tours.
"""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from doorsmith.kits.ground import Point
from doorsmith.kits.rules import once_latch
from doorsmith.model import actions as act
from doorsmith.model.base import PLAYER
from doorsmith.model.expressions import ExpressionError
from doorsmith.model.rules import Rule
from doorsmith.model.things import own_latch
from doorsmith.model.timeline import MoveStep, Timeline, WaitStep
from doorsmith_editor.analysis.logic_faults import parsed
from doorsmith_editor.analysis.solver.cast import Cast, Piece, Room
from doorsmith_editor.analysis.solver.facts import WON, Facts
from doorsmith_editor.analysis.solver.memory import Impossible, Memory

_MOST_EVENTS, _MOST_JOURNEYS = 300, 8
_GUESSES = {"distance": "0", "sees": "true", "time": "large", "health": "full"}

Arrival = tuple[str, Piece | Point]
"""A scene, and the piece or the point that the player is set down at."""


class Journey(NamedTuple):
    scene: str
    at: str | None = None
    takes: str | None = None
    unlocks: str | None = None
    restart: bool = False


class Machine:
    def __init__(self, cast: Cast, facts: Facts, memory: Memory, scene: str) -> None:
        self.cast, self.facts, self.memory, self.room = cast, facts, memory, cast.rooms[scene]
        self.pending: Journey | None = None
        self.arrival: Arrival | None = None
        self.assumed: list[str] = []
        self.is_playable = True
        self.steps: list[str] = []
        """What a tour must do once the deed is begun: the answers to give, and the time to let pass."""
        self._events: deque[tuple[dict[str, Any], list[tuple[Rule, str, Piece | None]]]] = deque()
        self._timelines: deque[tuple[Timeline, Room | None, Piece | None]] = deque()
        self._started: set[int] = set()
        self._hearing, self._heard = False, 0

    # Looking

    def exists(self, piece: Piece) -> bool:
        if piece.parent and not self.exists(piece.parent):
            return False
        if piece.spawned and not piece.parent:
            return bool(self.memory.read(("spawned", piece.scene, piece.id)))
        return not self.memory.read(("gone", piece.scene, piece.id))

    def is_active(self, piece: Piece) -> bool:
        if not self.exists(piece) or (piece.parent and not self.is_active(piece.parent)):
            return False
        if (follow := piece.parts.follow) and follow.present != "always":
            return self._follows(piece) == (follow.present == "while on")
        return not self.memory.read(("off", piece.scene, piece.id))

    def blocks(self, piece: Piece) -> bool:
        if not self.is_active(piece) or self.memory.read(("moved", piece.scene, piece.id)):
            return False
        if (follow := piece.parts.follow) and follow.solid != "as its body":
            return self._follows(piece) == (follow.solid == "while on")
        return piece.is_solid

    def has(self, item: str | None) -> bool:
        return item is None or self.memory.read(("item", item)) > 0

    def holds(self, condition: str | None, me: Piece | None = None, event: Mapping[str, Any] | None = None) -> bool:
        return condition is None or bool(self._value(condition, me, event))

    def goal_is_met(self) -> bool:
        return bool(self.memory.read(WON)) or (self.cast.game.goal is not None and self.holds(self.cast.game.goal))

    # Changing

    def remove(self, piece: Piece) -> None:
        if piece.spawned and not piece.parent:
            self.memory.add(("spawned", piece.scene, piece.id), -1)
        else:
            self.memory.write(("gone", piece.scene, piece.id), True)
        self._count(piece, -1)

    def spawn(self, archetype: str, at: str | None, me: Piece | None, count: int = 1) -> None:
        if piece := self.room.pieces.get(self.room.spawn_site(archetype, at, me)[0]):
            self.memory.add(("spawned", piece.scene, piece.id), count)
            self._count(piece, count)

    def kill(self, piece: Piece) -> None:
        for drop in piece.parts.health.drops if piece.parts.health else ():
            if drop.chance == 1:
                self.spawn(drop.archetype, "@self", piece, drop.count)
        self.remove(piece)
        self.emit("death", piece, by=PLAYER)

    def emit(self, name: str, subject: Piece | None = None, heard_in: Room | None = None, **data: Any) -> None:
        room = heard_in or self.room
        lists = [(self.cast.game.rules, "", subject), (room.model.rules, room.model.id, subject)]
        if subject:
            data |= {"entity": subject.id, "archetype": subject.archetype}
        elif name != "scene.left":
            lists.append((self.cast.player.rules or (), PLAYER, None))
        for owner in [subject] if subject else room.listeners if name != "scene.left" else ():
            if any(rule.on == name for rule in owner.parts.rules or ()) and (subject or self.is_active(owner)):
                lists.append((owner.parts.rules or (), f"{room.model.id}/{owner.id}", owner))
        self._events.append(
            (data, [(rule, home, me) for rules, home, me in lists for rule in rules if rule.on == name])
        )
        if not self._hearing:
            self._hear()

    def run(self, actions: Iterable[act.Action], me: Piece | None, event: Mapping[str, Any] | None = None) -> None:
        for action in actions:
            self._on_game(action, me, event)
            self._on_scene(action, me)

    def begin_game(self) -> None:
        self._arrive(Journey(self.room.model.id))
        self.memory.write(("latch", f"scene:{self.room.model.id}"), True)
        self.emit("game.start")
        self.emit("scene.entered", scene=self.room.model.id, first=True)

    def settle(self) -> None:
        """Go on until no move is pending, and no timeline is running."""
        self._travel()
        while self._timelines:
            self._play(*self._timelines.popleft())
            self._travel()

    def _hear(self) -> None:
        self._hearing = True
        while self._events and self._heard < _MOST_EVENTS:
            data, rules = self._events.popleft()
            self._heard += bool(rules)
            for rule, home, me in rules:
                spent = ("latch", once_latch(home, rule)) if rule.once else None
                if not (spent and self.memory.read(spent)) and self.holds(rule.where, me, data):
                    if spent:
                        self.memory.write(spent, True)
                    self.run(rule.do, me, data)
        self._hearing = False

    def _travel(self) -> None:
        memory = self.memory
        for _ in range(_MOST_JOURNEYS):
            journey, old = self.pending, self.room
            if journey is None or journey.scene not in self.cast.rooms:
                break
            # The goal may be met for just this moment. At any other, the search itself looks at it.
            if (memory.writes or memory.adds) and self.cast.game.goal and self.holds(self.cast.game.goal):
                memory.write(WON, True)
            self.pending, leaves = None, journey.restart or journey.scene != old.model.id
            if journey.restart or (leaves and old.model.revisit == "reset"):
                memory.reset(old.model.id)
            self.room = self.cast.rooms[journey.scene]
            self._arrive(journey)
            if leaves:
                self._enter(old)
        self.pending = None

    def _enter(self, old: Room) -> None:
        scene, visit = self.room.model.id, ("latch", f"scene:{self.room.model.id}")
        rules = (
            *self.cast.game.rules,
            *self.room.model.rules,
            *(r for p in self.room.listeners for r in p.parts.rules or ()),
        )
        asked = any(rule.on == "scene.entered" and "first" in rule.model_dump_json() for rule in rules)
        first = asked and not self.memory.read(visit)
        self.memory.write(visit, True)
        self.emit("scene.left", heard_in=old, scene=old.model.id)
        self.emit("scene.entered", scene=scene, first=first)
        for piece in self.room.pieces.values() if self.room.model.revisit == "reset" else ():
            if (plate := piece.parts.plate) and not plate.stays:
                self.memory.write(("latch", own_latch(scene, piece.id, plate)), False)

    def _arrive(self, journey: Journey) -> None:
        room = self.room
        if journey.takes:
            self.memory.add(("item", journey.takes), -1)
        if journey.unlocks:
            self.memory.write(("latch", journey.unlocks), True)
        place = room.model.places.get(journey.at or "")
        piece = None if place else next(filter(self.exists, room.named(journey.at or "")), None)
        self.arrival = room.model.id, place or piece or room.spawn_point

    def _play(self, timeline: Timeline, home: Room | None, me: Piece | None) -> None:
        if not timeline.holds_player and (seconds := sum(s.wait for s in timeline.steps if isinstance(s, WaitStep))):
            self.assumed.append("The player is assumed to wait for a timeline that does not hold them")
            self.steps.append(f"wait {round(seconds * 60) + len(timeline.steps) + 1}")
        elif not timeline.holds_player:
            self.steps.append("wait 2")
        for step in timeline.steps:
            if home not in (None, self.room):
                self.assumed.append("What is left of a timeline after it leaves its scene is taken not to matter")
                return
            if isinstance(step, MoveStep) and step.move == PLAYER:
                self._arrive(Journey(self.room.model.id, step.to))
            elif isinstance(step, MoveStep):
                for piece in self.room.named(step.move, me)[:1]:
                    self.memory.write(("moved", piece.scene, piece.id), True)
            self.run([step], me)
            self._travel()

    def _on_game(self, action: act.Action, me: Piece | None, event: Mapping[str, Any] | None) -> None:
        memory = self.memory
        match action:
            case act.TravelAction():
                self.pending = Journey(action.travel, action.at)
            case act.RestartAction():
                self.pending = Journey(self.room.model.id, restart=True)
            case act.GiveAction():
                memory.add(("item", action.give), action.count)
            case act.TakeAction():
                memory.add(("item", action.take), -action.count)
            case act.LatchAction():
                latch = ("latch", action.latch)
                memory.write(latch, not memory.read(latch) if action.to == "opposite" else action.to == "on")
            case act.SetAction() if (value := self._value(action.to, me, event)) is not None:
                memory.write(("variable", action.set), value)
            case act.TimerAction():
                memory.write(("timer", action.timer), action.seconds > 0)
            case act.EmitAction():
                self.emit(action.emit)
            case act.WinAction():
                memory.write(WON, True)
            case act.ScreenAction(screen="game over"):
                raise Impossible  # an end that the designer meant is no trap
            case act.TimelineAction():
                own = self.room.model.timelines.get(action.timeline)
                timeline = own or self.cast.game.timelines.get(action.timeline)
                if timeline and id(timeline) not in self._started:
                    self._started.add(id(timeline))
                    self._timelines.append((timeline, self.room if own else None, me))

    def _on_scene(self, action: act.Action, me: Piece | None) -> None:
        room, memory = self.room, self.memory
        match action:
            case act.SpawnAction():
                self.spawn(action.spawn, action.at, me)
            case act.DestroyAction() if len(pieces := room.named(action.destroy, me)) > 1:
                for piece in pieces:  # all at once, with no need to ask which are there
                    memory.write(("spawned" if piece.spawned else "gone", piece.scene, piece.id), not piece.spawned)
                memory.write(("population", room.model.id, action.destroy), 0)
            case act.DestroyAction():
                for piece in filter(self.exists, room.named(action.destroy, me)):
                    self.remove(piece)
            case act.ActivateAction():
                for off in (("off", piece.scene, piece.id) for piece in room.named(action.activate, me)):
                    memory.write(off, not memory.read(off) if action.to == "opposite" else action.to == "off")
            case act.HurtAction():
                for piece in room.named(action.hurt, me):
                    if (
                        (health := piece.parts.health)
                        and action.amount - health.armour >= health.most
                        and self.exists(piece)
                    ):
                        self.kill(piece)

    def _count(self, piece: Piece, change: int) -> None:
        if piece.archetype and piece.archetype in self.facts.counted:
            self.memory.add(("population", piece.scene, piece.archetype), change)

    def _follows(self, piece: Piece) -> bool:
        follow = piece.parts.follow
        assert follow is not None
        latched = self.memory.read(("latch", follow.latch)) if follow.latch else bool(follow.when)
        return bool(latched) and self.holds(follow.when, piece)

    def _value(self, text: str, me: Piece | None, event: Mapping[str, Any] | None) -> Any:
        try:
            return expression.evaluate(self._functions(me), event) if (expression := parsed(text)) else None
        except (ExpressionError, RecursionError):
            return None

    def _functions(self, me: Piece | None) -> dict[str, Callable[..., Any]]:
        read, room = self.memory.read, self.room

        def guess(function: str, value: Any) -> Any:
            self.assumed.append(f"{function}() is assumed to be {_GUESSES[function]}")
            return value

        def most_health(name: str) -> int:
            parts = (
                self.cast.player
                if name == PLAYER
                else next((p.parts for p in room.named(name) if self.exists(p)), None)
            )
            return parts.health.most if parts and parts.health else 0

        return {
            "player": lambda: PLAYER,
            "self": lambda: me.id if me else None,
            "scene": lambda: room.model.id,
            "visited": lambda name: read(("latch", f"scene:{name}")),
            "latch": lambda name: read(("latch", name)),
            "var": lambda name: read(("variable", name)),
            "has": self.has,
            "count": lambda name: read(("item", name)),
            "alive": lambda name: name == PLAYER or (name in room.pieces and self.exists(room.pieces[name])),
            "active": lambda name: name == PLAYER or any(map(self.is_active, room.named(name)[:1])),
            "population": lambda name: read(("population", room.model.id, name)),
            "prop": lambda name: ((me.parts if me else self.cast.player).props or {}).get(
                name, room.model.props.get(name)
            ),
            "max_health": most_health,
            "health": lambda name: guess("health", most_health(name)),
            "distance": lambda _: guess("distance", 0),
            "sees": lambda _: guess("sees", True),
            "time": lambda: guess("time", 1e6),
        }
