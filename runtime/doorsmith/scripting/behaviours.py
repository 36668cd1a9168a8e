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
from doorsmith.scripting.memory.members import started

_Bound = ScriptInstance[Behaviour]
_BUILT_IN = frozenset(COMPONENTS.values())
_ENTITY_EVENTS = {
    "on_use": "use",
    "on_trigger_enter": "trigger.enter",
    "on_trigger_stay": "trigger.stay",
    "on_trigger_exit": "trigger.exit",
}


class BehaviourRunner:
    """Each pass goes in the order of the entities, and within one in the order of its scripts."""

    def __init__(self, game: Game, context: ScriptContext, modules: ScriptLoader) -> None:
        self._game = game
        self._context = context
        self._modules = modules
        self._world = context.run.world
        self._faults = context.run.faults
        self._codec = context.run.codec
        self._registrations = context.run.registrations
        self._classes: dict[str, ScriptClass[Behaviour]] = {}
        self._on: dict[Entity, list[_Bound]] = {}
        self._unstarted: dict[_Bound, None] = {}
        self._started: set[_Bound] = set()
        self._enabled: set[_Bound] = set()
        self._holding_back = False
        """While true, no `on_enable` is called, because some scripts have yet to start."""
        self._stepped: dict[str, dict[_Bound, None]] = {"fixed_update": {}, "update": {}}
        for name in ("enabled", "disabled"):
            self._world.events.on(name, lambda event: self._follow_switch(self._on.get(event["entity"], ())))
        self._world.events.on("destroying", lambda event: self._destroy(event["entities"]))

    @property
    def scripted(self) -> Iterable[Entity]:
        """The entities that have scripts, in the order of their creation."""
        return self._on.keys()

    @property
    def instances(self) -> list[_Bound]:
        return [bound for bounds in self._on.values() for bound in bounds]

    def bind(self, entity: Entity, scripts: Sequence[Script]) -> None:
        for script, key in zip(scripts, keys_for([script.class_ for script in scripts]), strict=True):
            self._faults.call(self._bind, entity, script, key, entity=entity.id, file=script.class_.rpartition(":")[0])

    def start(self) -> IncrementalTask[None]:
        waiting, self._holding_back = list(self._unstarted), True
        for batch in batches(waiting):
            due = [bound for bound in batch if bound in self._unstarted]
            for bound in due:
                del self._unstarted[bound]
            self._started.update(due)
            self._pass(due, "start")
            yield from yield_after(batch)
        self._holding_back = False
        self._follow_switch(waiting)
        for bound in waiting:
            bound.started = started(bound, self._registrations)

    def step(self, hook: str, dt: float) -> None:
        """Call `fixed_update` or `update` on the active ones. The caller holds the phase."""
        call, enabled = self._faults.call, self._enabled
        registrations = self._registrations
        for bound in list(self._stepped[hook]):
            if bound in enabled:
                script = registrations.running = bound.script  # as `Instance.call` does, which is slower
                call(getattr(script, hook), dt, entity=script.entity.id, file=bound.of.file)
        registrations.running = None

    def to_data(self, entity: Entity) -> Data:
        bounds, data = self._on.get(entity, ()), {}
        if fields := {each.key: found for each in bounds if (found := each.to_data(each in self._unstarted))}:
            data["scripts"] = fields
        if custom := dict(filter(None, (self._component_data(entity, each) for each in self._custom(entity)))):
            data["components"] = custom
        return data

    def restore(self, entity: Entity, data: Data) -> None:
        if bounds := self._on.get(entity):
            for bound, fields in zip(bounds, saved_fields(bounds, data.get("scripts", {})), strict=True):
                bound.restore(fields)
        wanted = data.get("components", {})
        for component in self._custom(entity):
            if self._modules.reference_to(type(component)) not in wanted:
                self._world.remove(entity, type(component))
        for reference, fields in wanted.items():
            self._faults.call(self._restore_component, entity, reference, fields, entity=entity.id)

    def _bind(self, entity: Entity, script: Script, key: str) -> None:
        with self._world.phase("a script's __init__"):
            if script.class_ not in self._classes:
                kind = self._modules.find_class(script.class_)
                self._classes[script.class_] = ScriptClass(kind, Behaviour, script.class_)
            members = {"entity": entity, "handle": entity.handle}
            bound = ScriptInstance(self._classes[script.class_], key, self._game, self._context, script.props, members)
        self._on.setdefault(entity, []).append(bound)
        self._unstarted[bound] = None
        if entity.get(bound.of.kind) is None:
            self._world.add(entity, bound.script)  # so that get() and queries find it by its class
        for hook in bound.hooks & self._stepped.keys():
            self._stepped[hook][bound] = None
        for hook in sorted(bound.hooks & _ENTITY_EVENTS.keys()):
            relay = partial(self._relay, bound, hook)  # the engine's, whichever script is running
            self._registrations.call_as(None, entity.events.on, _ENTITY_EVENTS[hook], relay)

    def _relay(self, bound: _Bound, hook: str, event: Event) -> None:
        if bound in self._enabled:
            self._pass([bound], hook, *event.data.values())

    def _follow_switch(self, bounds: Iterable[_Bound]) -> None:
        for bound in bounds:
            if bound in self._started and (active := bound.script.entity.active) != (bound in self._enabled):
                if active and self._holding_back:
                    continue
                (self._enabled.add if active else self._enabled.remove)(bound)
                self._pass([bound], "on_enable" if active else "on_disable")

    def _destroy(self, entities: list[Entity]) -> None:
        bounds = [bound for entity in entities for bound in self._on.pop(entity, ())]
        enabled, started = ([bound for bound in bounds if bound in group] for group in (self._enabled, self._started))
        for bound in bounds:
            self._enabled.discard(bound)
            self._started.discard(bound)
            for listed in (self._unstarted, *self._stepped.values()):
                listed.pop(bound, None)
        self._pass(enabled, "on_disable")
        self._pass(started, "on_destroy")
        for bound in bounds:
            bound.end()

    def _pass(self, bounds: Iterable[_Bound], hook: str, *arguments: object) -> None:
        if wanted := [bound for bound in bounds if hook in bound.hooks]:
            with self._world.phase(hook):
                for bound in wanted:
                    self._faults.call(bound.call, hook, *arguments, entity=bound.script.entity.id, file=bound.of.file)

    def _custom(self, entity: Entity) -> list[object]:
        own = {id(bound.script) for bound in self._on.get(entity, ())}
        return [
            each for kind, each in entity.record.components.items() if kind not in _BUILT_IN and id(each) not in own
        ]

    def _component_data(self, entity: Entity, component: object) -> tuple[str, Data] | None:
        kind, reference = type(component), self._modules.reference_to(type(component))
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
            kind = self._modules.find_class(reference)
        except LookupError:
            return  # its class has been deleted since the save
        known = {field.name: field.init for field in dataclasses.fields(kind)}
        values = {name: self._codec.decode(value) for name, value in fields.items() if name in known}
        # One that is there is filled in place, since a script may have kept it.
        component: object = entity.get(kind) or kind(**{name: value for name, value in values.items() if known[name]})
        for name, value in values.items():
            object.__setattr__(component, name, value)
        self._world.add(entity, component)
