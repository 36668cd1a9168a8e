"""A transition's fades and loading overlay. None of it is saved or hashed."""

from collections.abc import Iterator
from typing import TypeVar

from doorsmith.core.incremental import IncrementalTask, run_to_end
from doorsmith.model.game.settings import Transition

T = TypeVar("T")
Frames = Iterator[None]
"""Work that yields once a frame."""


class TransitionState:
    """What to draw of the transition under way. Its generators advance it, one frame for each item."""

    def __init__(self, look: Transition) -> None:
        self.look = look
        """The game's transition, with the current request's overrides."""
        self.darkness = 1.0
        """From 0, no fade, to 1, black. Sound fades with it."""
        self.overlay = False
        self.progress = 0.0
        self.destination = ""
        self.failure: str | None = None
        """Why the scene could not be loaded, while the player is asked what to do."""
        self.can_go_back = False
        self._frame_ms = self._overlay_ms = 0.0

    @property
    def is_cut(self) -> bool:
        return not (self.look.fade_out_ms or self.look.fade_in_ms)

    def note_frame(self, seconds: float) -> None:
        """Call once a frame, before advancing a generator."""
        self._frame_ms = seconds * 1000
        self._overlay_ms = self._overlay_ms + self._frame_ms if self.overlay else 0

    def close(self) -> Frames:
        """Fade out, and show the overlay for at least a frame. A cut does neither."""
        if not self.is_cut:
            yield from self._fade(self.look.fade_out_ms, to_black=True)
            yield from self.wait()

    def wait(self) -> Frames:
        """Let a frame pass, behind the overlay."""
        self.overlay = True
        self.darkness = 1.0
        yield

    def yield_to_overlay(self) -> Frames:
        """Let a frame pass if the overlay is showing."""
        if self.overlay:
            yield

    def spread_if_overlay(self, work: IncrementalTask[T]) -> IncrementalTask[T]:
        """Spread work over frames while the overlay is showing, and otherwise do it at once."""
        return (yield from work) if self.overlay else run_to_end(work)

    def open(self) -> Frames:
        """Hold the overlay for its minimum time, and fade in."""
        self.progress = 1.0
        while self.overlay and not self.is_cut and self._overlay_ms < self.look.overlay_ms:
            yield
        self.overlay = False
        yield from self._fade(self.look.fade_in_ms, to_black=False)

    def _fade(self, length_ms: int, to_black: bool) -> Frames:
        passed = 0.0
        while passed < length_ms:
            self.darkness = passed / length_ms if to_black else 1 - passed / length_ms
            yield
            passed += self._frame_ms
        self.darkness = float(to_black)
