"""Running the scripts on entities, and saving the components that scripts define."""

import dataclasses
from collections.abc import Iterable, Sequence
from functools import partial

from doorsmith.core.events import Event
from doorsmith.core.incremental import IncrementalTask, batches, yield_after
from doorsmith.ecs.entity import Entity
from doorsmith.model.components.entity import COMPONENTS
from doorsmith.model.components.script import Script
from doorsmith.scenes.state import Data
from doorsmith.scripting.base import Behaviour
from doorsmith.scripting.classes import ScriptClass, ScriptInstance, keys_for, saved_fields
from doorsmith.scripting.context import ScriptContext
from doorsmith.scripting.game import Game
from doorsmith.scripting.loader import ScriptLoader
from doorsmith.scripting.memory.members import initial_state

_Instance = ScriptInstance[Behaviour]
_BUILT_IN = frozenset(COMPONENTS.values())
_ENTITY_EVENTS = {
    "on_use": "use",
    "on_trigger_enter": "trigger.enter",
    "on_trigger_stay": "trigger.stay",
    "on_trigger_exit": "trigger.exit",
}


class BehaviourRunner:
    """Creates Behaviours and calls their hooks: in the order of the entities, and within one of its scripts."""

    def __init__(self, game: Game, context: ScriptContext, loader: ScriptLoader) -> None:
        self._game = game
        self._context = context
        self._loader = loader
        self._world = context.run.world
        self._faults = context.run.faults
        self._codec = context.run.codec
        self._registrations = context.run.registrations
        self._classes: dict[str, ScriptClass[Behaviour]] = {}
        self._by_entity: dict[Entity, list[_Instance]] = {}
        self._unstarted: dict[_Instance, None] = {}
        self._started: set[_Instance] = set()
        self._enabled: set[_Instance] = set()
        self._starting = False
        """While true, no `on_enable` is called, because some scripts have yet to start."""
        self._by_step_hook: dict[str, dict[_Instance, None]] = {"fixed_update": {}, "update": {}, "on_draw_hud": {}}
        for name in ("enabled", "disabled"):
            self._world.events.on(name, lambda event: self._sync_enabled(self._by_entity.get(event["entity"], ())))
        self._world.events.on("destroying", lambda event: self._destroy(event["entities"]))

    @property
    def scripted(self) -> Iterable[Entity]:
        """The entities that have scripts, in the order of their creation."""
        return self._by_entity.keys()

    @property
    def instances(self) -> list[_Instance]:
        return [instance for instances in self._by_entity.values() for instance in instances]

    def bind(self, entity: Entity, scripts: Sequence[Script]) -> None:
        for script, key in zip(scripts, keys_for([script.class_ for script in scripts]), strict=True):
            self._faults.call(self._bind, entity, script, key, entity=entity.id, file=script.class_.rpartition(":")[0])

    def start(self) -> IncrementalTask[None]:
        waiting = list(self._unstarted)
        self._starting = True
        for batch in batches(waiting):
            due = [instance for instance in batch if instance in self._unstarted]
            for instance in due:
                del self._unstarted[instance]
            self._started.update(due)
            self._call_hook(due, "start")
            yield from yield_after(batch)
        self._starting = False
        self._sync_enabled(waiting)
        for instance in waiting:
            instance.initial_state = initial_state(instance, self._registrations)

    def step(self, hook: str, argument: object) -> None:
        """Call `fixed_update`, `update` or `on_draw_hud` on the active ones. The caller holds the phase."""
        if not self._by_step_hook[hook]:
            return
        call = self._faults.call
        enabled = self._enabled
        registrations = self._registrations
        for instance in list(self._by_step_hook[hook]):
            if instance in enabled:
                script = registrations.running = instance.script  # inlined from `ScriptInstance.call`, for speed
                call(getattr(script, hook), argument, entity=script.entity.id, file=instance.of.file)
        registrations.running = None

    def may_use(self, hook: str) -> bool:
        return bool(self._by_step_hook[hook])

    def to_data(self, entity: Entity) -> Data:
        instances = self._by_entity.get(entity, ())
        data = {}
        if fields := {each.key: found for each in instances if (found := each.to_data(each in self._unstarted))}:
            data["scripts"] = fields
        if custom := dict(
            filter(None, (self._component_data(entity, each) for each in self._custom_components(entity)))
        ):
            data["components"] = custom
        return data

    def restore(self, entity: Entity, data: Data) -> None:
        if instances := self._by_entity.get(entity):
            for instance, fields in zip(instances, saved_fields(instances, data.get("scripts", {})), strict=True):
                instance.restore(fields)
        wanted = data.get("components", {})
        for component in self._custom_components(entity):
            if self._loader.reference_to(type(component)) not in wanted:
                self._world.remove(entity, type(component))
        for reference, fields in wanted.items():
            self._faults.call(self._restore_component, entity, reference, fields, entity=entity.id)

    def _bind(self, entity: Entity, script: Script, key: str) -> None:
        with self._world.phase("a script's __init__"):
            if script.class_ not in self._classes:
                kind = self._loader.find_class(script.class_)
                self._classes[script.class_] = ScriptClass(kind, Behaviour, script.class_)
            members = {"entity": entity, "handle": entity.handle}
            instance = ScriptInstance(
                self._classes[script.class_], key, self._game, self._context, script.props, members
            )
        self._by_entity.setdefault(entity, []).append(instance)
        self._unstarted[instance] = None
        if entity.get(instance.of.kind) is None:
            self._world.add(entity, instance.script)  # so that get() and queries find it by its class
        for hook in instance.hooks & self._by_step_hook.keys():
            self._by_step_hook[hook][instance] = None
        for hook in sorted(instance.hooks & _ENTITY_EVENTS.keys()):
            relay = partial(self._forward_event, instance, hook)  # owned by no script, whichever is running
            self._registrations.call_as(None, entity.events.on, _ENTITY_EVENTS[hook], relay)

    def _forward_event(self, instance: _Instance, hook: str, event: Event) -> None:
        if instance in self._enabled:
            self._call_hook([instance], hook, *event.data.values())

    def _sync_enabled(self, instances: Iterable[_Instance]) -> None:
        for instance in instances:
            if instance in self._started and (active := instance.script.entity.active) != (instance in self._enabled):
                if active and self._starting:
                    continue
                (self._enabled.add if active else self._enabled.remove)(instance)
                self._call_hook([instance], "on_enable" if active else "on_disable")

    def _destroy(self, entities: list[Entity]) -> None:
        instances = [instance for entity in entities for instance in self._by_entity.pop(entity, ())]
        enabled, started = (
            [instance for instance in instances if instance in group] for group in (self._enabled, self._started)
        )
        for instance in instances:
            self._enabled.discard(instance)
            self._started.discard(instance)
            for listed in (self._unstarted, *self._by_step_hook.values()):
                listed.pop(instance, None)
        self._call_hook(enabled, "on_disable")
        self._call_hook(started, "on_destroy")
        for instance in instances:
            instance.end()

    def _call_hook(self, instances: Iterable[_Instance], hook: str, *arguments: object) -> None:
        if wanted := [instance for instance in instances if hook in instance.hooks]:
            with self._world.phase(hook):
                for instance in wanted:
                    self._faults.call(
                        instance.call, hook, *arguments, entity=instance.script.entity.id, file=instance.of.file
                    )

    def _custom_components(self, entity: Entity) -> list[object]:
        own = {id(instance.script) for instance in self._by_entity.get(entity, ())}
        return [
            each for kind, each in entity.record.components.items() if kind not in _BUILT_IN and id(each) not in own
        ]

    def _component_data(self, entity: Entity, component: object) -> tuple[str, Data] | None:
        kind = type(component)
        reference = self._loader.reference_to(type(component))
        if reference is None or not dataclasses.is_dataclass(component) or isinstance(component, Behaviour):
            cause = f"the component {kind.__name__} cannot be saved; make it a plain dataclass at the top of a script"
            self._faults.note(TypeError(cause), entity.id, (reference or "").rpartition(":")[0])
            return None
        names = [field.name for field in dataclasses.fields(component)]
        return reference, {
            n: self._codec.encode(getattr(component, n), f"{kind.__name__}.{n}", entity.id) for n in names
        }

    def _restore_component(self, entity: Entity, reference: str, fields: Data) -> None:
        try:
            kind = self._loader.find_class(reference)
        except LookupError:
            return  # its class has been deleted since the save
        known = {field.name: field.init for field in dataclasses.fields(kind)}
        values = {name: self._codec.decode(value) for name, value in fields.items() if name in known}
        # One that is there is filled in place, since a script may have kept it.
        component: object = entity.get(kind) or kind(**{name: value for name, value in values.items() if known[name]})
        for name, value in values.items():
            object.__setattr__(component, name, value)
        self._world.add(entity, component)
