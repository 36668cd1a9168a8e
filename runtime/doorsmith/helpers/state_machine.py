"""A finite state machine, with timed transitions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from doorsmith.core.durations import to_flicks
from doorsmith.core.problems import UnknownName
from doorsmith.core.scheduler import Scheduler, Timer

_MAX_CHAIN = 1000


@dataclass(frozen=True)
class StateHooks:
    """One state's callbacks."""

    enter: Callable[[], object] | None
    update: Callable[[float], object] | None
    exit: Callable[[], object] | None


class StateMachine:
    """Add states, then `transition` to the first. Only `transition_after` needs the scheduler."""

    def __init__(self, scheduler: Scheduler | None = None) -> None:
        self._scheduler = scheduler
        self._states: dict[str, StateHooks] = {}
        self._state: str | None = None
        self._timer: Timer | None = None
        self._wanted: list[str | None] = []  # at most one: the last request wins
        self._changing = False

    @property
    def state(self) -> str | None:
        """None before the first transition, and after `stop`."""
        return self._state

    def add(
        self,
        name: str,
        *,
        enter: Callable[[], object] | None = None,
        update: Callable[[float], object] | None = None,
        exit: Callable[[], object] | None = None,
    ) -> None:
        """Define a state. Raises `ValueError` if the name is taken."""
        if name in self._states:
            raise ValueError(f"there is already a state {name!r}; give this one another name")
        self._states[name] = StateHooks(enter, update, exit)

    def update(self, dt: float) -> None:
        """Call the current state's `update`. Raises `RuntimeError` in no state, `ValueError` for a negative time."""
        to_flicks(dt)
        if self._state is None:
            raise RuntimeError("the machine is in no state; call transition(name) first")
        if (update := self._states[self._state].update) is not None:
            update(dt)

    def transition(self, name: str) -> None:
        """Exit the current state, drop any timed transition, and enter this one, even if it is the same.

        From an `enter` or `exit` hook, it waits for the change under way. Raises `ValueError` for an unknown state,
        and `RuntimeError` if hooks keep asking for changes without end.
        """
        self.check_defined(name)
        self._change(name)

    def transition_after(self, seconds: float, name: str) -> None:
        """Transition later, unless the state changes first. It replaces an earlier timed transition.

        Raises `RuntimeError` without a scheduler, and `ValueError` for an unknown state or a negative time.
        """
        if self._scheduler is None:
            raise RuntimeError("transition_after needs a scheduler; make the machine with StateMachine(scheduler)")
        self.check_defined(name)
        timer = self._scheduler.call_later(seconds, partial(self._change, name))
        self._drop_timer()
        self._timer = timer

    def stop(self) -> None:
        """Exit the current state, if any, and drop any timed transition."""
        self._change(None)

    def check_defined(self, name: str) -> None:
        """Raises `ValueError` if no state has this name."""
        if name not in self._states:
            raise UnknownName("state", name, self._states)

    def _change(self, name: str | None) -> None:
        self._wanted = [name]
        if self._changing:
            return
        self._changing = True
        try:
            for _ in range(_MAX_CHAIN):
                self._swap(self._wanted.pop())
                if not self._wanted:
                    return
            raise RuntimeError(f"hooks keep changing state around {self._state!r}; use transition_after in one of them")
        finally:
            self._changing = False

    def _swap(self, name: str | None) -> None:
        if self._state is not None and (leave := self._states[self._state].exit) is not None:
            leave()
        self._drop_timer()
        self._state = name
        if name is not None and (enter := self._states[name].enter) is not None:
            enter()

    def _drop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
