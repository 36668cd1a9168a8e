"""Which objects a save can hold, and the names by which it refers to those that it need not."""

import json
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from enum import Enum
from types import FunctionType
from typing import Any, NamedTuple

from doorsmith.audio import Voice
from doorsmith.core.pipeline import Pipeline
from doorsmith.core.random_source import RandomSource
from doorsmith.core.scheduler import ManualScheduler, ScheduledCall
from doorsmith.core.script_code import SCRIPTS
from doorsmith.helpers import EventQueue, Focus, Gauge, ListBox, QueuedEvent, Sequence, StateMachine, Tween
from doorsmith.helpers.state_machine import StateHooks
from doorsmith.model.components.entity import COMPONENTS
from doorsmith.scenes.registrations import function_name
from doorsmith.scenes.savegames.manager import SaveFuture
from doorsmith.scenes.scene_audio import silent_voice
from doorsmith.scenes.stack import Screen
from doorsmith.scripting.base import Behaviour, ScriptBase
from doorsmith.scripting.classes import ScriptInstance
from doorsmith.scripting.game import Game
from doorsmith.scripting.loader import ScriptLoader

LISTS: dict[str, type] = {kind.__name__: kind for kind in (list, set, deque)}
DICTS: dict[str, type] = {kind.__name__: kind for kind in (dict, OrderedDict, Counter, defaultdict)}
_TYPES: tuple[type, ...] = (int, float, str, list, set, dict, *COMPONENTS.values())
"""Those that a `defaultdict` or a query may name."""


class HelperAttributes(NamedTuple):
    """Which attributes of a helper class are saved, separated by spaces. Saves hold these names."""

    kind: type
    progress: str
    settings: str = ""
    """Those that an edited script may have given other values."""


HELPERS = {
    "Gauge": HelperAttributes(Gauge, "_elapsed", "_length"),
    "Tween": HelperAttributes(Tween, "_progress _cancelled", "_start _end _ease _on_complete"),
    "Sequence": HelperAttributes(Sequence, "_steps _in_hand _done _cancelled", "_on_complete"),
    "StateMachine": HelperAttributes(StateMachine, "_state _timer _wanted _changing _scheduler", "_states"),
    "StateHooks": HelperAttributes(StateHooks, "enter update exit"),
    "EventQueue": HelperAttributes(EventQueue, "_events dropped", "_capacity"),
    "QueuedEvent": HelperAttributes(QueuedEvent, "kind value source"),
    "Focus": HelperAttributes(Focus, "_items _place"),
    "ListBox": HelperAttributes(ListBox, "entries disabled selected", "name"),
    "Pipeline": HelperAttributes(Pipeline, "_stages"),
    "RandomSource": HelperAttributes(RandomSource, "_state _guard"),
    "ManualScheduler": HelperAttributes(ManualScheduler, "_now _scheduled _waiting _firing _guard"),
    "ScheduledCall": HelperAttributes(ScheduledCall, "_peers key callback chain"),
}
_HELPER_NAMES = {helper.kind: name for name, helper in HELPERS.items()}


class StandIn(NamedTuple):
    """A class whose instances cannot be saved, and what a load gives a script in place of one."""

    kind: type
    make: Callable[[], object]


def _finished_future() -> Future[None]:
    future = Future[None]()
    future.set_result(None)
    return future


STAND_INS = {"Voice": StandIn(Voice, silent_voice), "_Outcome": StandIn(SaveFuture, _finished_future)}
_STORED_NAMES = _HELPER_NAMES | {stand_in.kind: name for name, stand_in in STAND_INS.items()}
"""The names that saves hold. They stay as they are when a class is renamed or moved."""


def type_name(value: object, loader: ScriptLoader) -> str:
    if isinstance(value, FunctionType):
        return f"function {function_name(value)}"
    return _STORED_NAMES.get(kind := type(value)) or loader.reference_to(kind) or kind.__name__


def is_plain_class(kind: type, loader: ScriptLoader) -> bool:
    """Whether it is at the top of a script, and all that an instance holds is in its `__dict__`."""
    if loader.reference_to(kind) is None or issubclass(kind, ScriptBase | Enum):
        return False
    foreign = [each for each in kind.__mro__ if not loader.defines(each) and each not in (object, Screen)]
    return all(each.__module__ in ("abc", "typing") for each in foreign) and not getattr(kind, "__slots__", None)


class KnownObjects:
    """Objects that a loaded game has by itself, such as its scripts. A name is JSON data."""

    def __init__(self, game: Game, loader: ScriptLoader, instances: Iterable[ScriptInstance[Any]]) -> None:
        self._known = list(_known(game, loader, instances))
        self._names = {id(value): name for name, value in reversed(self._known)}
        self._by_name: dict[str, object] | None = None

    def name(self, value: object) -> list[Any] | None:
        return self._names.get(id(value))

    def find(self, name: list[Any]) -> object:
        """Raises `KeyError`."""
        if self._by_name is None:
            self._by_name = {json.dumps(name): value for name, value in self._known}
        return self._by_name[json.dumps(name)]


def _known(
    game: Game, loader: ScriptLoader, instances: Iterable[ScriptInstance[Any]]
) -> Iterator[tuple[list[Any], object]]:
    scene = game.scene
    yield from [(["game"], game), (["scene"], scene), (["scene", "scheduler"], scene.scheduler)]
    yield from ((["game", name], getattr(game, name)) for name in ("world", "random", "variables", "latches", "damage"))
    yield from ((["scene", name], getattr(scene, name)) for name in ("random", "assets", "places", "props"))
    yield from ((["option", name], value) for name, value in game.options.items())
    yield from ((["type", kind.__name__], kind) for kind in _TYPES)
    for instance in instances:
        name = ["script", {"$entity": instance.entity_id}, instance.key]
        members = vars(instance.script)
        yield name, instance.script
        yield from (([*name, field], members[field]) for field in instance.of.fields if field in members)
        yield from (([*name, "resources", key], value) for key, value in members.get("resources", {}).items())
    for file, variable, value in loader.globals():
        # Not a function from elsewhere, or a doctored save could have it called.
        if not callable(value) or loader.defines(value):
            yield ["global", file, variable], value
    for entity in game.world:
        for kind, component in entity.record.components.items():
            if not isinstance(component, Behaviour) and loader.defines(kind):
                yield ["component", {"$entity": entity.id}, kind.__name__], component


def may_call(owner: object, name: str) -> bool:
    """Whether a save may hold this method."""
    function = getattr(getattr(owner, name, None), "__func__", None)
    if not isinstance(function, FunctionType) or name.startswith("__"):
        return False
    if function.__code__.co_filename.startswith(SCRIPTS) or type(owner) in _HELPER_NAMES:
        return True
    return type(owner).__module__.startswith("doorsmith.") and not name.startswith("_")
