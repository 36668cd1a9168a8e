"""The game's logic with time and distance left out: what rules, actions and timelines do to the facts.

It follows the runtime step for step. Where it cannot know what happens, it asks `memory` to try each possibility.
"""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from doorsmith.mechanics.doors.door import lock_latch
from doorsmith.mechanics.story.rules import once_latch
from doorsmith.model import actions as act
from doorsmith.model.base import PLAYER, SELF
from doorsmith.model.rules import Rule
from doorsmith.model.things import own_latch
from doorsmith.model.timeline import MoveStep, PanStep, Step, Timeline, WaitStep
from doorsmith.worlds.zones import is_gated
from doorsmith_editor.solver.assumptions import Assumption, Chance, worse
from doorsmith_editor.solver.model.arrivals import GAME_OVER, Arrival, OpenPage, arrival_at
from doorsmith_editor.solver.model.facts import CHECKPOINT, WON, Fact, Facts
from doorsmith_editor.solver.model.memory import Memory, require
from doorsmith_editor.solver.model.state import EventData, StateReader
from doorsmith_editor.solver.model.world import SolverEntity, SolverScene, SolverWorld

_MOST_EVENTS, _MOST_SCENE_CHANGES = 100, 8


class Travel(NamedTuple):
    scene: str
    at: str | None = None
    takes: str | None = None
    unlocks: str | None = None
    restart: bool = False
    reenter: bool = False


class RuleInterpreter(StateReader):
    def __init__(self, world: SolverWorld, facts: Facts, memory: Memory, scene: str) -> None:
        super().__init__(world, facts, memory, scene)
        self.pending: Travel | None = None
        self.arrival: Arrival | OpenPage | None = None
        self.assumption: Assumption | None = None
        self.steps: list[str] = []
        """What a tour must do once the action is begun: the answers to give, and the time to let pass."""
        self.had_cutscene = False
        self._events: deque[tuple[EventData, list[tuple[Rule, str, SolverEntity | None]]]] = deque()
        self._deferred: deque[Callable[[], object]] = deque()
        self._timelines: deque[tuple[Fact, int]] = deque()
        self._started: set[Fact] = set()
        self._is_hearing = False
        self._events_heard = 0
        self._is_game_over = False

    @property
    def has_more_to_do(self) -> bool:
        """Whether something waits for a dialogue to end."""
        return bool(self._timelines or self.arrival or self._is_game_over)

    def assume(self, assumption: Assumption | None) -> None:
        self.assumption = worse(self.assumption, assumption)

    def set_flag(self, kind: str, entity: SolverEntity, value: Any = True) -> None:
        self.memory.write((kind, entity.scene, entity.id), value)

    # Entities

    def defer(self, work: Callable[[], object]) -> None:
        """Until the end of the tick, as the runtime does with what makes or ends an entity."""
        self._deferred.append(work)

    def remove(self, entity: SolverEntity) -> None:
        if entity.archetype in self.facts.counted_archetypes and not self.exists(entity):
            return
        for child in (
            (each for each in self.scene.entities.values() if each.parent is entity) if entity.parts.children else ()
        ):
            self.remove(child)
        if entity.spawned and not entity.parent:
            self.memory.add(("spawned", entity.scene, entity.id), -1)
        else:
            self.set_flag("gone", entity)
        self._count(entity, -1)

    def spawn(self, archetype: str, at: str | None, me: SolverEntity | None, count: int = 1) -> None:
        scene = self.scene
        entity = scene.entities.get(scene.spawn_site(archetype, at, me).entity_id)
        if entity is None:
            if archetype in self.world.build.archetypes:
                self.assume(scene.assume(f"a spawned thing spawns {archetype!r} in turn", me, Chance.UNMODELLED))
            return
        if self.world.game.limits.fixed_pool:
            full = scene.assume(f"the fixed pool may have no room for {archetype!r}", me)
            if self.memory.choose([full, full._replace(chance=Chance.UNLIKELY)]):
                return
        members = [each for each in scene.entities.values() if each.id.startswith(f"{entity.id}/")]
        if any(map(_has_own_state, (entity, *members))) and (count > 1 or self.exists(entity)):
            self.assume(scene.assume(f"several {archetype!r} are spawned at one spot", me, Chance.UNMODELLED))
        self.memory.add(("spawned", entity.scene, entity.id), count)
        for member in (entity, *members):
            self._renew(member)
            self._count(member, count)
            for latch in _own_latches(member):  # in the runtime each spawn has a new id
                self.memory.write(("latch", latch), False)

    def hurt(self, entity: SolverEntity, damage: int, by: str | None) -> None:
        """`damage` is what gets through its armour."""
        assert entity.parts.health is not None
        survives = self.scene.assume(f"{entity.title} is hurt, and its health is not followed", entity)
        is_lethal = damage >= entity.parts.health.most or self.memory.choose([survives, _unlikely(survives)])
        if is_lethal:
            self.kill(entity, by, damage)
        else:
            self.emit("hurt", entity, amount=damage, by=by)

    def kill(self, entity: SolverEntity, by: str | None, damage: Any) -> None:
        if entity.id not in self.dying:
            self.dying.add(entity.id)
            self.emit("hurt", entity, amount=damage, by=by)
            self.defer(partial(self._die, entity, by))

    def hurt_player(self, damage: Any, by: str | None, is_lethal: bool) -> None:
        if PLAYER in self.dying:
            return
        self.dying.update([PLAYER] * is_lethal)
        self.emit("hurt", self.world.player_entity, amount=damage, by=by)
        if is_lethal:
            self.defer(partial(self.emit, "death", self.world.player_entity, by=by))
            self.defer(self._respawn)

    # Rules

    def emit(
        self, name: str, subject: SolverEntity | None = None, heard_in: SolverScene | None = None, **data: Any
    ) -> None:
        scene, player = heard_in or self.scene, self.world.player_entity
        lists = [(self.world.game.rules, "", subject), (scene.model.rules, scene.id, subject)]
        if subject:
            data |= {"entity": subject.id, "archetype": subject.archetype}
        for owner in [subject] if subject else () if name == "scene.left" else (player, *scene.listeners):
            own = owner.parts.rules or ()
            if any(rule.on == name for rule in own) and (subject or owner is player or self.is_active(owner)):
                lists.append((own, PLAYER if owner is player else f"{scene.id}/{owner.id}", owner))
        rules = [(rule, home, me) for rules, home, me in lists for rule in rules if rule.on == name]
        self._events.append((data, [listed for listed in rules if self.facts.matters(listed[0])]))
        if not self._is_hearing:
            self._hear()

    def run(self, actions: Iterable[act.Action], me: SolverEntity | None, event: EventData | None = None) -> None:
        for action in actions:
            if not self.facts.is_for_show(action):
                self._on_game(action, me, event)
                self._on_scene(action, me)

    def win(self) -> None:
        is_heard = "game.won" in self.scene.heard or self.scene.listeners or self.world.player.rules
        is_new = is_heard and not self.memory.read(WON)
        self.memory.write(WON, True)
        if is_new:
            self.emit("game.won")

    # Time

    def begin_game(self) -> None:
        self._arrive(Travel(self.scene.id))
        self.memory.write(("latch", f"scene:{self.scene.id}"), True)
        self.emit("game.start")
        self._announce_entry(first=True)

    def end_tick(self) -> None:
        """For an action that goes on afterwards. The goal may be met for just this moment."""
        self._flush()
        goal = self.world.game.goal
        if goal and (self.memory.writes or self.memory.adds) and WON not in self.memory.writes and self.holds(goal):
            self.win()

    def settle(self) -> None:
        """Go on until no move is pending, and no timeline can go on without the player."""
        self._travel()
        while self._timelines:
            self._play(*self._timelines.popleft())
            self._travel()
        if self._is_game_over:
            self.end_tick()
            self.arrival = self.arrival if self.memory.writes.get(WON) else GAME_OVER

    def resume_timeline(self, cursor: Fact) -> None:
        index = self.memory.read(cursor)
        require(index is not None and self._has_its_owner(cursor))
        step = self._timeline(cursor).steps[index : index + 1]
        self.steps.append(f"wait {round(sum(map(_seconds, step)) * 60) + 2}")
        self._started.add(cursor)
        self._play(cursor, index, has_waited=True)

    def _flush(self) -> None:
        while self._deferred:
            self._deferred.popleft()()

    def _hear(self) -> None:
        self._is_hearing = True
        while self._events:
            data, rules = self._events.popleft()
            self._events_heard += bool(rules)
            if self._events_heard > _MOST_EVENTS:
                self.assume(self.scene.assume("rules set each other off again and again", None, Chance.UNMODELLED))
                continue
            for rule, home, me in rules:
                spent = ("latch", once_latch(home, rule)) if rule.once else None
                if not (spent and self.memory.read(spent)) and self.holds(rule.where, me, data):
                    if spent:
                        self.memory.write(spent, True)
                    self.run(rule.do, me, data)
        self._is_hearing = False

    def _die(self, entity: SolverEntity, by: str | None) -> None:
        drops = []
        for drop in entity.parts.health.drops if entity.parts.health else ():
            text = f"{entity.title} drops {drop.archetype!r} only by chance"
            luck = self.scene.assume(text, entity, remedy="A drop with a chance of 1 is certain.")
            if drop.chance == 1 or (drop.chance and self.memory.choose([luck, luck]) == 0):
                drops.append(drop)
        self.remove(entity)
        self.emit("death", entity, by=by)
        self.dying.discard(entity.id)
        for drop in drops:
            self.spawn(drop.archetype, SELF, entity, drop.count)

    def _respawn(self) -> None:
        self.end_tick()
        settings, memory = self.world.game.respawn, self.memory
        if settings.at == "never" or not self.has(settings.costs):
            self._is_game_over = True
            self.emit("game.over")
            return
        if settings.costs:
            memory.add(("item", settings.costs), -1)
        checkpoint = memory.read(CHECKPOINT) if settings.at == "checkpoint" else None
        scene, at = checkpoint or (self.scene.id, memory.read(("entrance", self.scene.id)))
        self.pending = Travel(scene, at, reenter=True)
        self.dying.discard(PLAYER)
        self.steps.append("wait 70")
        self.emit("respawn")

    # Changing scene

    def _travel(self) -> None:
        self._flush()
        for _ in range(_MOST_SCENE_CHANGES):
            if self.pending is None:
                return
            self.end_tick()
            travel, old, self.pending = self.pending, self.scene, None
            leaves = travel.restart or travel.reenter or travel.scene != old.id
            if leaves:
                self._leave(old, forgets=travel.restart or old.model.revisit == "reset")
            self.scene = self.world.scenes[travel.scene]
            if leaves:
                self._rebuild_zones()
            self._arrive(travel)
            if leaves:
                self._enter(old)
            self._flush()
        self.assume(self.scene.assume("rules change the scene again and again", None, Chance.UNMODELLED))
        self.pending = None

    def _leave(self, scene: SolverScene, forgets: bool) -> None:
        self.memory.write(("entrance", scene.id), None)
        for sensor in scene.sensors:
            self.set_flag("inside", sensor, False)
        if forgets:
            self.memory.reset(scene.id)
            self._timelines = deque(each for each in self._timelines if each[0][1] != scene.id)

    def _arrive(self, travel: Travel) -> None:
        if travel.takes:
            self.memory.add(("item", travel.takes), -1)
        if travel.unlocks:
            self.memory.write(("latch", travel.unlocks), True)
        self.memory.write(("entrance", self.scene.id), travel.at)
        self.place_player(self._target(travel.at, None) or self.scene.spawn_point)

    def _target(self, name: str | None, me: SolverEntity | None) -> SolverEntity | tuple[float, float] | None:
        place = self.scene.model.places.get(name or "")
        return place or next(filter(self.exists, self.scene.named(name or "", me)), None)

    def place_player(self, target: SolverEntity | tuple[float, float]) -> None:
        if isinstance(target, SolverEntity) and target.displaceable and self.flag("moved", target):
            self.arrival = Arrival(self.scene.id, ())
        else:
            self.arrival = arrival_at(self.world, self.scene, target, self.blocks)

    def _enter(self, old: SolverScene) -> None:
        visit = ("latch", f"scene:{self.scene.id}")
        first = "first" in self.facts.event_fields and not self.memory.read(visit)
        self.memory.write(visit, True)
        self.emit("scene.left", heard_in=old, scene=old.id)
        self._announce_entry(first)

    def _announce_entry(self, first: bool) -> None:
        scene = self.scene
        self._fill_zones()
        self.emit("scene.entered", scene=scene.id, first=first)
        for entity in scene.plates:
            if (plate := entity.parts.plate) and not plate.stays:
                self.write_plate_latch(entity)

    def plate_is_down(self, entity: SolverEntity) -> bool:
        return bool(self.flag("pressed", entity) or self.flag("loaded", entity)) and self.is_active(entity)

    def write_plate_latch(self, entity: SolverEntity) -> None:
        """A latch that several plates share is on while any of them is down."""
        latches = {
            each: own_latch(each.scene, each.id, plate) for each in self.scene.plates if (plate := each.parts.plate)
        }
        sharing = [each for each, latch in latches.items() if latch == latches[entity]]
        fact = ("latch", latches[entity])
        stays = any(each.parts.plate and each.parts.plate.stays for each in sharing) and self.memory.read(fact)
        self.memory.write(fact, bool(stays) or any(map(self.plate_is_down, sharing)))

    def _rebuild_zones(self) -> None:
        """The runtime forgets what became of the things of a zone that is due to fill."""
        model = self.scene.model
        for zone in model.zones:
            if zone.visit == "every" or (is_gated(zone, model) and not self.memory.read(self._filled(zone.id))):
                for member in self._members(zone.id):
                    self._renew(member)
                    self._write_population(member, is_full=True)

    def _fill_zones(self) -> None:
        model = self.scene.model
        for zone in (zone for zone in model.zones if is_gated(zone, model)):
            is_due = zone.visit == "every" or not self.memory.read(self._filled(zone.id))
            if not is_due and model.revisit != "reset":
                continue
            fills = is_due and self.holds(zone.when)
            if fills:
                self.memory.write(self._filled(zone.id), True)
            for member in self._members(zone.id):
                self._write_population(member, is_full=fills)
                if member.parent is None:
                    self.set_flag("off" if fills else "gone", member, not fills)

    def _filled(self, zone: str) -> Fact:
        return "latch", f"zone:{self.scene.id}/{zone}"

    def _members(self, zone: str) -> list[SolverEntity]:
        return [entity for entity in self.scene.entities.values() if entity.zone == zone]

    def _write_population(self, member: SolverEntity, is_full: bool) -> None:
        if member.archetype and member.archetype in self.facts.counted_archetypes:
            fact = ("population", member.scene, member.archetype, member.zone)
            self.memory.write(fact, self.facts.first(fact) if is_full else 0)

    def _renew(self, entity: SolverEntity) -> None:
        for kind in ("gone", "done", "off", "moved"):
            self.set_flag(kind, entity, self.facts.first((kind, entity.scene, entity.id)))

    def _count(self, entity: SolverEntity, change: int) -> None:
        if entity.archetype and entity.archetype in self.facts.counted_archetypes:
            self.memory.add(("population", entity.scene, entity.archetype, entity.zone), change)

    # Timelines

    def _timeline(self, cursor: Fact) -> Timeline:
        _, home, name, _ = cursor
        return (self.world.scenes[home].model if home else self.world.game).timelines[name]

    def _has_its_owner(self, cursor: Fact) -> bool:
        owner = self._timeline(cursor).owner
        me = self.scene.entities.get(cursor[3])
        return owner in (None, PLAYER) or any(map(self.is_active, self.scene.named(owner or "", me)))

    def _start_timeline(self, name: str, me: SolverEntity | None) -> None:
        home = self.scene.id if name in self.scene.model.timelines else ""
        cursor = ("timeline", home, name, me.id if me else "")
        if (home or name in self.world.game.timelines) and self.memory.read(cursor) is None:
            self.memory.write(cursor, 0)
            if cursor not in self._started:  # one that starts itself again goes on as an action of its own
                self._started.add(cursor)
                self._timelines.append((cursor, 0))

    def _play(self, cursor: Fact, start: int, has_waited: bool = False) -> None:
        """Until it ends, pauses, or waits while the player is free. The cursor holds the step that is next."""
        timeline, home = self._timeline(cursor), cursor[1]
        self.had_cutscene |= timeline.holds_player or any(isinstance(step, act.SayAction) for step in timeline.steps)
        if not has_waited:
            self.end_tick()
            self.steps += [] if timeline.holds_player else ["wait 2"]
        for index, step in enumerate(timeline.steps[start:], start):
            self.memory.write(cursor, index)
            if self.pending:
                self._travel()
            if home not in ("", self.scene.id) or self.memory.read(cursor) is None or not self._has_its_owner(cursor):
                return
            me = self.world.player_entity if cursor[3] == PLAYER else self.scene.entities.get(cursor[3])
            if isinstance(step, MoveStep):
                self._begin_move(step, me)
            if _seconds(step) or isinstance(step, act.SayAction):
                self.end_tick()
            if _seconds(step) and not timeline.holds_player and not (has_waited and index == start):
                return
            if isinstance(step, MoveStep) and step.move == PLAYER and (target := self._target(step.to, me)):
                self.place_player(target)
            if index == len(timeline.steps) - 1:
                self.memory.write(cursor, None)  # it has ended before its last action, which can start it again
            self.run([step], me)
        if not timeline.steps:
            self.memory.write(cursor, None)
        self.emit("timeline.ended", timeline=cursor[2])

    def _begin_move(self, step: MoveStep, me: SolverEntity | None) -> None:
        for mover in (movers := self.scene.named(step.move, me)):
            if len(movers) == 1 or self.exists(mover):
                self.set_flag("moved", mover)
                return

    # Actions

    def _on_game(self, action: act.Action, me: SolverEntity | None, event: EventData | None) -> None:
        memory = self.memory
        match action:
            case act.TravelAction() if action.travel in self.world.scenes:
                self.pending = Travel(action.travel, action.at)
            case act.RestartAction():
                self.pending = Travel(self.scene.id, memory.read(("entrance", self.scene.id)), restart=True)
            case act.GiveAction():
                memory.add(("item", action.give), action.count)
            case act.TakeAction():
                memory.add(("item", action.take), -action.count)
            case act.LatchAction():
                latch = ("latch", action.latch)
                memory.write(latch, not memory.read(latch) if action.to == "opposite" else action.to == "on")
            case act.SetAction() if (value := self.value(action.to, me, event)) is not None:
                memory.write(("variable", action.set), value)
            case act.TimerAction():
                memory.write(("timer", action.timer), action.seconds > 0)
            case act.EmitAction():
                self.emit(action.emit)
            case act.WinAction():
                self.win()
            case act.ScreenAction(screen="game over"):
                self._is_game_over = True
            case act.TimelineAction():
                self._start_timeline(action.timeline, me)

    def _on_scene(self, action: act.Action, me: SolverEntity | None) -> None:
        scene = self.scene
        is_player = {PLAYER, self.world.game.player, *[SELF] * (me is self.world.player_entity)}.__contains__
        by = me.id if me else None
        me = me if me and me.scene == scene.id else None
        match action:
            case act.SpawnAction():
                self.defer(partial(self.spawn, action.spawn, action.at, me))
            case act.DestroyAction():
                self.defer(partial(self._destroy, scene.named(action.destroy, me), action.destroy))
            case act.ActivateAction() if is_player(action.activate):
                self.assume(scene.assume("an action switches the player off or on", me, Chance.UNMODELLED))
            case act.ActivateAction():
                for entity in scene.named(action.activate, me):
                    is_off = not self.flag("off", entity) if action.to == "opposite" else action.to == "off"
                    self.set_flag("off", entity, is_off)
            case act.HurtAction():
                self._hurt(action.amount, scene.named(action.hurt, me), is_player(action.hurt), by)

    def _destroy(self, entities: list[SolverEntity], name: str) -> None:
        is_archetype = entities is self.scene.instances.get(name)
        if is_archetype and not any(entity.parts.children for entity in entities):
            for entity in entities:  # all at once, with no need to ask which are there
                is_counted = entity.spawned and not entity.parent
                self.set_flag("spawned" if is_counted else "gone", entity, 0 if is_counted else True)
                self._write_population(entity, is_full=False)
        else:
            for entity in filter(self.exists, entities):
                self.remove(entity)

    def _hurt(self, amount: int, entities: list[SolverEntity], player_too: bool, by: str | None) -> None:
        if player_too and (health := self.world.player.health) and amount > health.armour:
            damage = amount - health.armour
            survives = self.scene.assume("an action hurts the player, whose health is not followed")
            is_lethal = damage >= health.most or self.memory.choose([survives, _unlikely(survives)])
            self.hurt_player(damage, by, bool(is_lethal))
        for entity in entities:
            if (health := entity.parts.health) and amount > health.armour and self.exists(entity):
                self.hurt(entity, amount - health.armour, by)


def _seconds(step: Step) -> float:
    """Roughly how long a step takes."""
    match step:
        case WaitStep():
            return step.wait
        case PanStep():
            return step.seconds
        case MoveStep():
            return 5
    return 0


def _own_latches(entity: SolverEntity) -> list[str]:
    parts = entity.parts
    latches = [once_latch(f"{entity.scene}/{entity.id}", rule) for rule in parts.rules or () if rule.once]
    if parts.door and parts.door.consumes and not parts.door.lock:
        latches.append(lock_latch(entity.scene, entity.id, parts.door))
    return latches


def _has_own_state(entity: SolverEntity) -> bool:
    """Whether two of it at one spot could differ in a way that the facts cannot hold."""
    parts = entity.parts
    used_up = parts.chest or (parts.harvest and parts.harvest.remains)
    used_child = entity.parent and (parts.pickup or parts.harvest or parts.health)
    return bool(used_up or used_child or _own_latches(entity))


def _unlikely(assumption: Assumption) -> Assumption:
    return assumption._replace(chance=Chance.UNLIKELY)
