"""Playing a game from a test, with no window."""

from os import PathLike
from typing import Any, Self

from doorsmith.core.input import Action
from doorsmith.core.loop import TICKS_PER_SECOND
from doorsmith.core.problems import UnknownName
from doorsmith.model.project.tour import read_tour
from doorsmith.run import Run, start_run
from doorsmith.scripting.game import Game
from doorsmith.testing.bot import expect, follow_tour, settle, step_once


class HeadlessRun:
    """Plays a project or an export with no window, as fast as it will go. Use it in a `with` block.

    Each call ends with transitions finished. Each raises `ScriptError` if a script does, and `TourError` if the game
    cannot go on.
    """

    def __init__(self, game: str | PathLike[str], **settings: Any) -> None:
        """The settings are those of `start_run`."""
        self.run: Run = start_run(game, **settings)
        self.game: Game = self.run.game
        try:
            settle(self.run)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wait(self, seconds: float = 0, *, ticks: int = 0) -> None:
        """Let game time pass. With no time, it only applies what is deferred or requested."""
        self.run.frame(0)
        settle(self.run)
        for _ in range(round(seconds * TICKS_PER_SECOND) + ticks):
            step_once(self.run)

    def hold(self, action: Action, seconds: float = 0, *, ticks: int = 0) -> None:
        """Hold an action, or several as in "right+jump", for this long, or with no time for one tick.

        Raises `UnknownName` for an unknown action.
        """
        settle(self.run)  # a transition would discard the press
        devices = self.run.input
        actions = action.split("+")
        if unknown := [each for each in actions if each not in devices.actions]:
            raise UnknownName("action", unknown[0], devices.actions)
        for each in actions:
            devices.press(each)
        try:
            self.wait(seconds, ticks=ticks if seconds or ticks else 1)
        finally:
            for each in actions:
                devices.release(each)

    def expect(self, condition: str) -> None:
        """Raises `TourError`, with the values that the expression reads, unless it is true."""
        self.wait()
        expect(self.run, condition)

    def tour(self, *steps: str) -> None:
        """Carry out steps of a tour, such as "use lamp"."""
        self.wait()
        follow_tour(self.run, read_tour("\n".join(steps).encode(), "tour"), "tour")

    def events(self, name: str) -> list[dict[str, Any]]:
        """The events of this name so far, each with its `tick` and its plain fields."""
        return [event for event in self.run.log if event["name"] == name]

    def close(self) -> None:
        self.run.close()
