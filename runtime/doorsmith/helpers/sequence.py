"""Things done one after another, with waits between."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice

from doorsmith.core.durations import to_flicks

MAX_STEPS = 256


class Sequence:
    """Steps of (seconds to wait, then what to call). Nothing is called before the first `advance`.

    Raises `ValueError` for more than 256 steps or a negative wait. `on_complete` is called once, after the last step.
    """

    def __init__(
        self,
        steps: Iterable[tuple[float, Callable[[], object]]],
        *,
        on_complete: Callable[[], object] | None = None,
    ) -> None:
        self._steps = deque((to_flicks(wait), action) for wait, action in islice(steps, MAX_STEPS + 1))
        if len(self._steps) > MAX_STEPS:
            raise ValueError(f"a sequence has at most {MAX_STEPS} steps; start another from its on_complete")
        if not all(callable(action) for _, action in self._steps):
            raise TypeError("a step is (seconds, function); pass the function without calling it")
        self._on_complete = on_complete
        self._in_hand = 0
        self._done = self._cancelled = False

    @property
    def done(self) -> bool:
        """Whether it reached the end, which a cancelled one never does."""
        return self._done

    @property
    def cancelled(self) -> bool:
        return self._cancelled

    def advance(self, dt: float) -> None:
        """Let time pass, and do every step that falls due. Raises `ValueError` for a negative time.

        A step's error passes through, and that step is not tried again.
        """
        self._in_hand += to_flicks(dt)
        while self._steps and self._steps[0][0] <= self._in_hand:
            wait, action = self._steps.popleft()
            self._in_hand -= wait
            action()
        if not (self._steps or self._done or self._cancelled):
            self._done = True
            if self._on_complete is not None:
                self._on_complete()

    def cancel(self) -> None:
        """Drop the remaining steps, even from within one. Does nothing once it is done."""
        self._cancelled = not self._done
        self._steps.clear()
