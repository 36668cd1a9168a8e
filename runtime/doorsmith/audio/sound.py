"""A sound, ready to mix."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

SAMPLE_RATE = 44_100
"""Frames a second, for every sound and for the mixer."""

Samples = NDArray[np.float32]


class SoundError(Exception):
    """A sound cannot be used. The message names it and says why."""


class Sound:
    """Samples from -1 to 1 at `SAMPLE_RATE`, shaped (frames,) or (frames, 2). They are copied.

    Raises `SoundError` if they are empty, not finite, or of another shape.
    """

    def __init__(self, samples: ArrayLike, name: str = "sound") -> None:
        frames = np.array(samples, dtype=np.float32)
        if frames.ndim == 1:
            frames = np.broadcast_to(frames[:, None], (len(frames), 2))
        if frames.ndim != 2 or frames.shape[1] != 2:
            raise SoundError(f"{name}: samples must be shaped (frames,) or (frames, 2), not {frames.shape}")
        if not len(frames):
            raise SoundError(f"{name}: there is no sound in it")
        if not np.isfinite(frames).all():
            raise SoundError(f"{name}: some of its samples are not numbers")
        frames.flags.writeable = False  # the device thread reads it
        self.name = name
        self.length = len(frames)
        """In frames."""
        self._samples = frames

    @property
    def samples(self) -> Samples:
        """Read-only, shaped (frames, 2)."""
        return self._samples

    @property
    def seconds(self) -> float:
        return self.length / SAMPLE_RATE


class LazySound(Sound):
    """One whose length is known, and whose samples are made when they are first read."""

    def __init__(self, length: int, name: str, decode: Callable[[], Sound]) -> None:
        self.name = name
        self.length = length
        self._decode = decode

    @cached_property
    def samples(self) -> Samples:
        decoded = self._decode().samples[: self.length]
        samples = np.pad(decoded, ((0, self.length - len(decoded)), (0, 0)))
        samples.flags.writeable = False
        return samples
