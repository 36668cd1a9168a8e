"""The interface of a sound output, and a silent one."""

import math
from typing import Protocol

from doorsmith.audio.mixer import Mixer
from doorsmith.audio.sound import SAMPLE_RATE


class Output(Protocol):
    """Where a mixer's sound goes."""

    def advance(self, seconds: float) -> None:
        """Say how much time has passed, once a frame, paused or not. Raises `ValueError` if it is negative."""

    def close(self) -> None:
        """Let go of the device, and release the stopped voices. Doing so again does nothing."""


class SilentOutput:
    """An output that makes no samples. Sounds still take their time, and any advance releases the stopped ones."""

    def __init__(self, mixer: Mixer) -> None:
        self._mixer = mixer
        self._pending_frames = 0.0

    def advance(self, seconds: float) -> None:
        check_seconds(seconds)
        self._pending_frames += seconds * SAMPLE_RATE
        frames = max(0, round(self._pending_frames))
        self._pending_frames -= frames
        self._mixer.skip(frames)

    def close(self) -> None:
        self._mixer.skip(0)


def check_seconds(seconds: float) -> None:
    if not 0 <= seconds < math.inf:
        raise ValueError(f"seconds must be finite and 0 or more, not {seconds}")
