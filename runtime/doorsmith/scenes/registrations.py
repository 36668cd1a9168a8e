"""The listeners, damage stages and scheduled calls that scripts have set up, and which script owns each."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import Any, Literal, Protocol

from doorsmith.core.scheduler import ManualScheduler, ScheduledCall
from doorsmith.ecs.entity import Entity

RegistrationKind = Literal["call", "stage", "listener", "scene listener", "entity listener"]
_ENDS_WITH_SCENE: tuple[RegistrationKind, ...] = ("call", "scene listener")


class Cancellable(Protocol):
    @property
    def active(self) -> bool: ...

    def cancel(self) -> None: ...


@dataclass(eq=False)
class Registration:
    """One listener, damage stage or scheduled call."""

    kind: RegistrationKind
    callback: Callable[..., Any]
    handle: Cancellable
    order: int
    event: str = ""
    """For a call, its delay."""
    entity: Entity | None = None
    """The one that is listened to."""

    @property
    def label(self) -> str:
        """Identifies the line of a script that registered it, across runs."""
        function = getattr(self.callback, "func", self.callback)  # a partial's
        return f"{self.kind} {'' if self.kind == 'call' else self.event} {function_name(function)}"


def function_name(function: object) -> str:
    """A name that is the same in every run. Lambdas share theirs, so theirs ends in a checksum of the code."""
    if not (isinstance(function, FunctionType) and function.__name__ == "<lambda>"):
        return getattr(function, "__qualname__", type(function).__name__)
    code = function.__code__
    words = [
        *code.co_names,
        *code.co_freevars,
        *(each for each in code.co_consts if isinstance(each, str | float | int)),
    ]
    return f"{function.__qualname__} {zlib.crc32(ascii(words).encode()):08x}"


class Registrations:
    """Every registration, by owner. An owner is a script, or None for the program and for scripts that have ended."""

    def __init__(self) -> None:
        self.running: object = None
        """The script whose code is being called."""
        self.latest: Registration | None = None
        self._by_owner: dict[int, list[Registration]] = {id(None): []}
        self._count = 0

    def add_owner(self, script: object) -> None:
        self._by_owner[id(script)] = []

    def end_owner(self, script: object) -> None:
        """Cancel a script's registrations, but for those that last until the scene ends."""
        for each in self._by_owner.pop(id(script), ()):
            if each.kind in _ENDS_WITH_SCENE:
                self._append(None, each)
            else:
                each.handle.cancel()

    def owner_of(self, callback: object) -> object:
        """The script whose method it is, or else the one that is running."""
        candidates = getattr(callback, "__self__", None), self.running
        return next((each for each in candidates if each is not None and id(each) in self._by_owner), None)

    def add(
        self,
        owner: object,
        kind: RegistrationKind,
        callback: Callable[..., Any],
        handle: Cancellable,
        event: str = "",
        entity: Entity | None = None,
    ) -> None:
        if id(owner) not in self._by_owner and kind not in _ENDS_WITH_SCENE:
            handle.cancel()  # its script has ended already
        self._count += 1
        self.latest = Registration(kind, callback, handle, self._count, event, entity)
        self._append(owner, self.latest)

    def active(self, owner: object) -> Iterator[Registration]:
        return (each for each in self._by_owner.get(id(owner), ()) if each.handle.active)

    def move_last(self, registration: Registration) -> None:
        self._count += 1
        registration.order = self._count

    def call_as(self, script: object, work: Callable[..., Any], *arguments: object) -> Any:
        """Call a function with `running` set to this script."""
        before = self.running
        self.running = script
        try:
            return work(*arguments)
        finally:
            self.running = before

    def _append(self, owner: object, registration: Registration) -> None:
        listed = self._by_owner.get(id(owner), self._by_owner[id(None)])
        if len(listed).bit_count() == 1:  # only now and then, so that adding many stays linear
            listed[:] = [each for each in listed if each.handle.active]
        listed.append(registration)


class SceneScheduler(ManualScheduler):
    """A scene's scheduler. It registers each call, so that a save can hold it."""

    def __init__(self, guard: Callable[[], None], registrations: Registrations) -> None:
        super().__init__(guard)
        self._registrations = registrations

    def call_later(self, seconds: float, callback: Callable[[], object]) -> ScheduledCall:
        call = super().call_later(seconds, callback)
        registrations = self._registrations
        owner = registrations.owner_of(callback)
        call.callback = lambda: registrations.call_as(owner, callback)
        registrations.add(owner, "call", callback, call, f"{seconds:g}")
        return call
