"""A script's class as the runtime sees it: its fields and the hooks that it overrides."""

import inspect
from collections import deque
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, Generic, TypeVar

from doorsmith.core.problems import suggestion
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.script_fields import field_kind, item_kind, type_mismatch
from doorsmith.scenes.codec import ValueCodec
from doorsmith.scenes.state import Data
from doorsmith.scripting.base import Behaviour, SceneSystem, ScriptBase, System, WorldSystem
from doorsmith.scripting.context import ScriptContext
from doorsmith.scripting.game import Game

S = TypeVar("S", bound=ScriptBase)
_BASE_CLASSES = (ScriptBase, Behaviour, System, SceneSystem, WorldSystem)
_WRAPPERS = {"Vec": "$vec", "tuple": "$tuple", "set": "$set", "Handle": "$entity"}


class ScriptClass(Generic[S]):
    """A script's class, inspected. Making one raises `TypeError` if the class could not work as its author meant."""

    def __init__(self, kind: type, base: type[S], reference: str) -> None:
        if not issubclass(kind, base):
            raise TypeError(f"{kind.__name__} is listed as a {base.__name__}, so it must extend that class")
        self.kind: type[S] = kind
        self.reference = reference
        self.file = reference.rpartition(":")[0]
        known = [name for name, _ in inspect.getmembers(base, inspect.isfunction) if not name.startswith("_")]
        self.hooks = frozenset(name for name in known if getattr(kind, name) is not getattr(base, name))
        for hook in sorted(self.hooks - {"on_scene_load"}):
            if inspect.iscoroutinefunction(getattr(kind, hook)) or inspect.isgeneratorfunction(getattr(kind, hook)):
                raise TypeError(f"{kind.__name__}.{hook} would never run: only on_scene_load may be async")
        try:
            inspect.signature(kind).bind()
        except TypeError:
            raise TypeError(f"{kind.__name__}.__init__ is given no arguments; use annotated fields for them") from None
        self.fields: dict[str, str] = {}
        """The kind of each, by name."""
        for ancestor in reversed(kind.__mro__):
            for name, annotation in inspect.get_annotations(ancestor).items() if ancestor not in _BASE_CLASSES else ():
                text = annotation.__name__ if type(annotation) is type else str(annotation)
                if found := field_kind(name, text):
                    self.fields[name] = found
        inherited = {name: value for each in reversed(kind.__mro__) for name, value in vars(each).items()}
        self.shared: dict[str, object] = {
            name: value
            for name, value in inherited.items()
            if _is_mutable(value) and not name.startswith(("__", "_abc"))
        }
        """The class's own attributes that an instance can change in place."""


class ScriptInstance(Generic[S]):
    """The engine's record of one script object, with the values that its fields began with."""

    def __init__(
        self,
        of: ScriptClass[S],
        key: str,
        game: Game,
        context: ScriptContext,
        props: Mapping[str, Any],
        members: Mapping[str, object],
    ) -> None:
        """`key` names it in a save. Raises what its `__init__` raises, and `TypeError` for a property that misfits."""
        self.of = of
        self.key = key
        self.hooks = of.hooks
        self.codec: ValueCodec = context.run.codec
        self.given = members
        """The members that the engine set."""
        self.initial_state: Any = None
        """What its first hooks made, for `ScriptMemory`."""
        self.script = script = object.__new__(of.kind)
        vars(script).update(members, game=game, _script_context=context)
        self._registrations = context.run.registrations
        self._registrations.add_owner(script)
        try:
            self._set_up(props)
        except BaseException:
            self.end()
            raise

    @property
    def entity_id(self) -> str | None:
        return getattr(self.given.get("entity"), "id", None)

    def call(self, hook: str, *arguments: object) -> Any:
        return self._registrations.call_as(self.script, getattr(self.script, hook), *arguments)

    def end(self) -> None:
        """Its listeners and damage stages end too."""
        self._registrations.end_owner(self.script)

    def _set_up(self, props: Mapping[str, Any]) -> None:
        of = self.of
        script = self.script
        self.call("__init__")
        self._initial = {name: self._encoded(name) for name in of.fields if hasattr(script, name)}
        for name, value in props.items():
            if name not in of.fields:
                raise TypeError(f"{of.kind.__name__} has no annotated field {name!r}{suggestion(name, of.fields)}")
            if wanted := type_mismatch(kind := of.fields[name], value):
                raise TypeError(f"the property {name!r} of {of.kind.__name__} should be {wanted}, not {value!r}")
            self._initial[name] = _encoded_property(kind, value)
        self.restore({})  # gives each instance its own copy of a list or a dict
        vars(script)["_field_names"] = frozenset(of.fields)

    def to_data(self, skip_handles: bool = False) -> Data:
        """The fields that differ from their first values."""
        fields = (name for name, kind in self.of.fields.items() if not (skip_handles and "Handle" in kind))
        now = {name: self._encoded(name) for name in fields if hasattr(self.script, name)}
        return {name: value for name, value in now.items() if name not in self._initial or value != self._initial[name]}

    def restore(self, data: Data) -> None:
        values = self._initial | {name: value for name, value in data.items() if name in self.of.fields}
        members = vars(self.script)
        for name in self.of.fields:
            if name not in values:
                members.pop(name, None)
            # A list that is already right is kept, since a hook may have handed it to someone.
            elif name not in members or self._encoded(name) != values[name]:
                members[name] = self.codec.decode(values[name])

    def _encoded(self, name: str) -> Any:
        what = f"the field {name!r} of {self.of.kind.__name__}"
        return self.codec.encode(getattr(self.script, name), what, self.entity_id, self.of.file)


def _is_mutable(value: object) -> bool:
    if callable(value) or hasattr(value, "__get__") or isinstance(value, Enum | Model):
        return False
    return isinstance(value, list | set | dict | deque) or hasattr(value, "__dict__")


def _encoded_property(kind: str, value: Any) -> Any:
    """A value from a project's file, as the codec would have stored it."""
    if value is None:
        return None
    if item := item_kind(kind):
        return [_encoded_property(item, each) for each in value]
    return float(value) if kind == "float" else {_WRAPPERS[kind]: value} if kind in _WRAPPERS else value


def saved_fields(instances: Sequence[ScriptInstance[Any]], saved: Mapping[str, Data]) -> list[Data]:
    """Each script's saved fields. They follow a class to another file, or to another name if it has them all."""
    keys = {instance.key for instance in instances}
    unclaimed = {key: fields for key, fields in saved.items() if key not in keys}

    def inherited(of: ScriptClass[Any]) -> Data:
        for key, fields in unclaimed.items():
            file, _, name = key.partition("#")[0].rpartition(":")
            if name == of.kind.__name__ or (file == of.file and fields.keys() <= of.fields.keys()):
                return unclaimed.pop(key)
        return {}

    return [saved[each.key] if each.key in saved else inherited(each.of) for each in instances]


def keys_for(references: list[str]) -> list[str]:
    """Each reference, numbered where it is listed more than once."""
    return [f"{each}#{count}" if (count := references[:at].count(each)) else each for at, each in enumerate(references)]
