"""One playing of a sound.

The game's thread writes only the volume and `stopped`. The mixer's thread reads those once a block, and writes only
the `Playhead` and `released`, so they need no lock.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from doorsmith.audio.sound import Samples, Sound

Bus = Literal["music", "effects"]
"""A group of voices that has a volume of its own."""

RAMP = 256
"""The frames over which a voice falls silent or comes back: about 6 ms."""


@dataclass(slots=True)
class _VoiceFlags:
    """Shared by a `Voice` and its `Playhead`."""

    stopped: bool = False
    released: bool = False


class Voice:
    """A sound that is playing. `Mixer.play` makes it."""

    __slots__ = ("_flags", "_volume")

    def __init__(self, flags: _VoiceFlags) -> None:
        self._volume = 1.0
        self._flags = flags

    @property
    def volume(self) -> float:
        """1 is as recorded. A change is ramped. Setting it negative or not finite raises `ValueError`."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        if not 0 <= volume < math.inf:
            raise ValueError(f"volume must be 0 or more, where 1 is as recorded, not {volume}")
        self._volume = volume

    @property
    def released(self) -> bool:
        """Whether the mixer has let go: it ended or was stopped, and the mixing side has seen that."""
        return self._flags.released

    def stop(self) -> None:
        """Fall silent over a few milliseconds. Doing so again does nothing."""
        self._flags.stopped = True


class Playhead:
    """The mixing side of a voice."""

    def __init__(self, sound: Sound, volume: float, loop: bool, pan: float, bus: Bus) -> None:
        if not -1 <= pan <= 1:
            raise ValueError(f"pan must be from -1 (left) to 1 (right), not {pan}")
        self._flags = _VoiceFlags()
        self.voice = Voice(self._flags)
        self.voice.volume = volume
        self.sound = sound
        self.loop = loop
        self.pan = pan
        self.bus = bus
        self._balance = np.array([min(1, 1 - pan), min(1, 1 + pan)], np.float32)
        self._position = 0
        self._gain: float | None = None  # at the end of the last block; None until first heard
        self._level = 0  # the place on the ramp, from 0 (silent) to RAMP

    @property
    def stopped(self) -> bool:
        return self._flags.stopped

    def release(self) -> None:
        self._flags.released = True

    def mix_into(self, block: Samples, gain: float, paused: bool) -> None:
        """Add the next frames to a block that is not empty."""
        stopped = self.stopped
        falling = stopped or paused
        frames = min(len(block), self._level) if falling else len(block)
        if not self.loop:
            frames = min(frames, self.sound.length - self._position)
        if frames:
            if self._gain is None:  # a sound keeps its own attack
                self._gain = gain
                self._level = RAMP
            steps = np.arange(1, frames + 1, dtype=np.float32)
            levels = np.minimum(self._level + (-steps if falling else steps), RAMP)
            gains = self._gain + (gain - self._gain) * steps / len(block)
            block[:frames] += self._read(frames) * (gains * levels / RAMP)[:, None] * self._balance
            self._gain = float(gains[-1])
            self._level = int(levels[-1])
            self._move(frames)
        if stopped and not self._level:
            self.release()

    def skip(self, frames: int, paused: bool) -> bool:
        """Move on unheard, so with nothing to ramp. Gives False once it is released."""
        if self._flags.stopped:
            self.release()
        elif not paused:
            self._move(frames)
        return not self._flags.released

    def _read(self, frames: int) -> Samples:
        end = self._position + frames
        if end <= self.sound.length:
            return self.sound.samples[self._position : end]
        return self.sound.samples[np.arange(self._position, end) % self.sound.length]

    def _move(self, frames: int) -> None:
        self._position += frames
        if self.loop:
            self._position %= self.sound.length
        elif self._position >= self.sound.length:
            self.release()
