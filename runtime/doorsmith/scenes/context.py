"""The state and services that all parts of one run share."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

from doorsmith.assets import AssetManager
from doorsmith.banks.build import Build
from doorsmith.core.events import Event, EventScope, Listener, Subscription
from doorsmith.core.incremental import IncrementalTask, run_to_end
from doorsmith.core.input import Controls
from doorsmith.core.loop import TICK
from doorsmith.core.problems import suggestion
from doorsmith.core.texts import Text
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.roster import Roster
from doorsmith.ecs.vec import Vec
from doorsmith.ecs.world import World
from doorsmith.host import Host
from doorsmith.model.components.tags import Tags, has_tag, tag_in
from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith.model.logic.interpolation import interpolate, key_mark
from doorsmith.model.logic.rules import Rule
from doorsmith.model.schema.base import PLAYER, SELF
from doorsmith.scenes.codec import ValueCodec
from doorsmith.scenes.entities.spawner import Spawner
from doorsmith.scenes.faults import FaultCollector
from doorsmith.scenes.live_scene import LiveScene
from doorsmith.scenes.registrations import Registrations
from doorsmith.scenes.scene_audio import SceneAudio
from doorsmith.scenes.script_hooks import BehaviourHooks, ScriptMemoryHooks, SystemHooks
from doorsmith.scenes.stack import SceneStack
from doorsmith.scenes.state import Data, GameState, SceneChange


class Actor(NamedTuple):
    """The entity that `@self` stands for. It may be gone, so its last position is kept."""

    id: str
    position: Vec
    rules: tuple[Rule, ...] = ()
    tags: Tags | None = None
    archetype: str | None = None


class RunContext:
    """The engine's interface to a run: the world, the state, the scene and the events. Call `attach_scripts` first."""

    player: Entity
    spawner: Spawner
    behaviours: BehaviourHooks
    systems: SystemHooks
    script_memory: ScriptMemoryHooks

    def __init__(self, build: Build, host: Host) -> None:
        self.build = build
        self.host = host
        self.state = GameState(build.game, lambda: self.world.check_writable())
        self.world: World = World(self.state.new_id)
        self._with_tags = Roster(self.world, Tags)
        self.faults = FaultCollector()
        self.codec = ValueCodec(self.world, self.faults)
        self.events = EventScope()
        self.registrations = Registrations()
        self.world.events.on("listening", self._register_entity_listener)
        self.notices = EventScope()
        """For whoever shows the game. `notice` (for the player) and `log` carry `text`; `left_out` a `move`."""
        self.assets = AssetManager(lambda path: self.build.read_asset(path))
        self.sounds = SceneAudio(self.world, self.notices, host)
        self.stack = SceneStack()
        self.controls = Controls()
        self.current: LiveScene | None = None
        """None until the first scene has loaded. During a transition it is the old one, until the new one is built."""
        self.departed: LiveScene | None = None
        """The scene before the current one."""
        self._self_id: str | None = None
        self._just_destroyed: Actor | None = None
        self._expression = cache(Expression)
        self._reported: set[str] = set()
        state = self.state
        world = self.world
        self.functions: dict[str, Callable[..., Any]] = {
            "player": lambda: PLAYER,
            "self": lambda: self._self_id,
            "time": lambda: state.tick * TICK,
            "scene": lambda: self.scene_id,
            "visited": state.visited,
            "latch": state.latches.__contains__,
            "var": lambda name: state.variables.get(name, 0),
            "has": lambda item: state.inventory[item] > 0,
            "count": state.inventory.__getitem__,
            "alive": lambda entity_id: world.find(entity_id) is not None,
            "population": lambda archetype: len(world.instances(archetype)),
            "tagged": lambda tag: len(self.tagged(tag)),
            "has_tag": lambda tag: bool((me := self.actor(self._self_id or PLAYER)) and has_tag(me.tags, tag)),
            "held": lambda action: action in self.controls.held,
            "key": key_mark,
        }

    def attach_scripts(self, behaviours: BehaviourHooks, systems: SystemHooks, memory: ScriptMemoryHooks) -> None:
        """Attach the script runners, which need this context to be constructed, and create the player."""
        self.behaviours = behaviours
        self.systems = systems
        self.script_memory = memory
        self.spawner = Spawner(self.world, self.state, self.codec, self.build, behaviours)
        self.player = self.spawner.make_player({})
        self.world.protect(self.player)

    @cached_property
    def scene(self) -> LiveScene:
        """`set_scene` puts a plain attribute in its place, since a tick reads it so often."""
        raise RuntimeError("no scene has loaded yet; wait for on_scene_enter")

    def set_scene(self, scene: LiveScene) -> None:
        self.scene = self.current = scene

    @property
    def scene_id(self) -> str | None:
        return self.current.id if self.current else None

    @property
    def covered(self) -> bool:
        """Whether a menu or a dialogue is over the scene."""
        return self.stack.depth > 1

    def request(self, change: SceneChange) -> bool:
        """Ask for a scene change as this tick ends. The last request wins. One for an unknown scene is refused."""
        known = [entry.id for entry in self.build.banks]
        if change.scene in self.build.left_out:
            self.notices.emit("left_out", move=change, name=self.build.left_out[change.scene])
        elif change.scene not in known:
            self.notices.emit(
                "notice", text=f"There is no scene {change.scene!r}{suggestion(change.scene, known) or '.'}"
            )
        else:
            self.state.pending = change
            return True
        return False

    def flush(self) -> None:
        """Apply the world's deferred changes. What they raise is collected as faults."""
        if self.world.has_deferred:
            self.faults.attempt(self.world.flush, self.faults.attempt)

    def listen(self, name: str, listener: Listener, owner: Entity | None = None) -> Subscription:
        """Let users' code hear the game's events: systems first, then Behaviours in the order of their entities.

        The order of subscribing would not do, because a load starts the scripts in another order than play did.
        """

        script = self.registrations.owner_of(listener)

        def guarded(event: Event) -> None:
            with self.world.phase("a listener"):
                self.faults.call(
                    self.registrations.call_as, script, listener, event, entity=owner.id if owner else None
                )

        if not callable(listener):
            raise TypeError("a listener is a function that takes the event; pass it without calling it")
        return self.events.on(name, guarded, rank=int(self.world.columns.order[owner.slot]) if owner else 0)

    def tell(self, entity: Entity, name: str, **data: Any) -> None:
        """Emit an event in an entity's own scope."""
        if (scope := entity.record.events) is not None:
            self.faults.call(lambda: scope.emit(name, **data), entity=entity.id)

    def announce(self, entity: Entity, name: str, **data: Any) -> None:
        """Emit an event about an entity: first in its own scope, then in the game's."""
        self.tell(entity, name, **data)
        self.events.emit(name, entity=entity.id, archetype=entity.archetype, **data)

    def destroy_and_announce(self, entity: Entity, name: str, **data: Any) -> None:
        """As `announce`, but destroy the entity before the game's event, so that a rule can count those left."""
        with self.world.phase(name):
            self.tell(entity, name, **data)
        self._just_destroyed = self.actor(entity.id)
        self.world.destroy(entity)
        self.events.emit(name, entity=entity.id, archetype=entity.archetype, **data)
        self._just_destroyed = None

    def actor(self, entity_id: object) -> Actor | None:
        """The live entity with this id, or the one whose destruction is being announced."""
        if isinstance(entity_id, str) and (entity := self.world.find(entity_id)):
            rules = self.spawner.rules.get(entity, ())
            return Actor(entity.id, entity.position, rules, entity.get(Tags), entity.archetype)
        return self._just_destroyed if self._just_destroyed and self._just_destroyed.id == entity_id else None

    def entities(self, name: str, me: Actor | None = None) -> list[Entity]:
        """The entity that `name` names, or else all that have that tag or that archetype."""
        found = self.world.find(me.id if me and name == SELF else name)
        return [found] if found else self._all_of(name)

    def tagged(self, tag: str) -> list[Entity]:
        """The entities that have a tag, be they switched on or off, oldest first."""
        return [entity for entity, tags in self._with_tags.items(inactive_too=True) if tag in tags.names]

    def point(self, name: str | None, me: Actor | None = None) -> Vec | None:
        """The position of what `target` finds."""
        target = self.target(name, me)
        return target.position if isinstance(target, Entity) else target

    def target(self, name: str | None, me: Actor | None = None) -> Vec | Entity | None:
        """The place, the entity or the archetype's first live instance that `name` names in the current scene."""
        if name is None:
            return None
        if name == SELF:
            return me and (self.world.find(me.id) or me.position)
        return self.scene.places.get(name) or self.world.find(name) or next(iter(self._all_of(name)), None)

    def spawn_point(self) -> Vec:
        """Where things appear by default: the scene's spawn, or else its middle."""
        width, height = self.scene.size
        return self.scene.places.get(self.scene.model.spawn or "", Vec(width // 2 + 0.5, height // 2 + 0.5))

    def scene_data(self) -> IncrementalTask[Data]:
        """What play has changed in the current scene, as JSON data."""
        return (yield from self.spawner.scene_data()) | self.scene.to_data()

    def snapshot(self, script_memory: bool = True) -> Data:
        """The whole state, as JSON data."""
        return run_to_end(self.gather_snapshot(script_memory))

    def gather_snapshot(self, script_memory: bool = True) -> IncrementalTask[Data]:
        """`snapshot`, spread over frames."""
        scene = yield from self.scene_data()
        data = self.state.to_data(self.codec)
        if script_memory and (memory := self.script_memory.to_data()):
            data["script_memory"] = memory
        data["stashes"][self.scene.id] = scene
        return data | {"scene": self.scene.id, "player": self.spawner.player_data(), "systems": self.systems.to_data()}

    def evaluate(self, text: str, event: Mapping[str, Any] | None = None, me: str | None = None) -> Any:
        """`me` is the id that `self` stands for. Raises `ExpressionError`."""
        self._self_id = me
        return self._expression(text).evaluate(self.functions, event)

    def value(self, text: str, event: Mapping[str, Any] | None = None, me: str | None = None) -> Any:
        """A faulty expression gives None, and is reported once."""
        try:
            return self.evaluate(text, event, me)
        except ExpressionError as error:
            self.report(str(error))
            return None

    def holds(self, condition: str | None, event: Mapping[str, Any] | None = None, me: str | None = None) -> bool:
        """Whether a condition is true. No condition is true, and a faulty one is false."""
        return condition is None or bool(self.value(condition, event, me))

    def may_hold_here(self, condition: str | None) -> bool:
        """False only for a condition that asks for another scene than the current one."""
        try:
            return condition is None or self._expression(condition).only_in in (None, self.scene_id)
        except ExpressionError:
            return True  # so that `holds` reports it

    def words(self, text: str, event: Mapping[str, Any] | None = None, me: str | None = None, kind: str = "") -> str:
        """A text for the player, with the values of the expressions in its braces. `kind` is its PO context."""
        if isinstance(text, Text):  # the engine's own words
            return text
        return interpolate(text, lambda inside: self.value(inside, event, me), kind)

    def report(self, fault: str) -> None:
        """Show the player a message, once a run."""
        if fault not in self._reported:
            self._reported.add(fault)
            self.notices.emit("notice", text=fault)

    def _all_of(self, name: str) -> list[Entity]:
        return self.tagged(tag) if (tag := tag_in(name)) else self.world.instances(name)

    def _register_entity_listener(self, event: Event) -> None:
        if (owner := self.registrations.owner_of(event["listener"])) is not None:
            listener = event["listener"]
            subscription = event["subscription"]
            self.registrations.add(owner, "entity listener", listener, subscription, event["event"], event["entity"])
