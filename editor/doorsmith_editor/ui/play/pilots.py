"""What can play the game in the designer's place."""

from typing import Protocol

from doorsmith.core.loop import TickClock
from doorsmith.model.tour import Step
from doorsmith.run import Run
from doorsmith.testing.bot import tour_beats

_READING_SECONDS = 1.2


class Pilot(Protocol):
    @property
    def caption(self) -> str:
        """What it is doing."""

    def advance(self, seconds: float) -> bool:
        """Play for one frame. False once it has finished. Raises `InputError` if it failed."""


class Pace:
    """Holds a pilot to the game's own speed, and leaves each page of dialogue up for long enough to read."""

    def __init__(self, run: Run) -> None:
        self._run, self._clock = run, TickClock()
        self._page: object = None
        self._read_for = 0.0

    def beats_due(self, seconds: float) -> int:
        run = self._run
        if run.paused or (run.holding and not run.failure):
            run.frame(seconds)
            return 0
        if not run.stage.covered:
            return self._clock.advance(seconds)
        self._read_for = self._read_for + seconds if run.stage.stack.top is self._page else 0
        self._page = run.stage.stack.top
        return int(self._read_for >= _READING_SECONDS)

    @property
    def interrupted(self) -> bool:
        return self._run.holding or self._run.stage.covered


class TourPilot:
    def __init__(self, run: Run, steps: list[Step], title: str) -> None:
        self._title, self._step = title, steps[0]
        self._beats, self._pace = tour_beats(run, steps, title), Pace(run)

    @property
    def caption(self) -> str:
        return f"{self._title}, line {self._step.line}: {self._step.verb} {self._step.argument}"

    def advance(self, seconds: float) -> bool:
        for _ in range(self._pace.beats_due(seconds)):
            if (step := next(self._beats, None)) is None:
                return False
            self._step = step
            if self._pace.interrupted:
                break
        return True
