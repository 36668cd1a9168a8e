"""The software mixer."""

import threading

import numpy as np

from doorsmith.audio.sound import Samples, Sound
from doorsmith.audio.voice import Bus, Playhead, Voice


class Mixer:
    """Plays up to `max_voices` sounds at once. It moves only when an output calls `mix` or `skip`, from any thread."""

    def __init__(self, max_voices: int = 32) -> None:
        if max_voices < 1:
            raise ValueError("max_voices must be at least 1")
        self.paused = False
        """While true, voices are silent and keep their places. Stopped ones are still released."""
        self.master_volume = 1.0
        self.bus_volumes: dict[Bus, float] = {"music": 1.0, "effects": 1.0}
        self._max_voices = max_voices
        self._fade = 1.0
        self._heads: list[Playhead] = []
        self._lock = threading.Lock()

    def __len__(self) -> int:
        """The number of voices not yet released."""
        with self._lock:
            return len(self._heads)

    @property
    def fade(self) -> float:
        """Multiplies every volume, and leaves them unchanged. Setting it outside 0 to 1 raises `ValueError`."""
        return self._fade

    @fade.setter
    def fade(self, fade: float) -> None:
        if not 0 <= fade <= 1:
            raise ValueError(f"fade must be from 0 (silent) to 1, not {fade}")
        self._fade = fade

    def play(
        self, sound: Sound, volume: float = 1.0, loop: bool = False, pan: float = 0.0, bus: Bus = "effects"
    ) -> Voice:
        """Start a sound. Raises `ValueError` for a negative volume, or a pan outside -1 (left) to 1 (right).

        When every voice is busy, the oldest that does not loop is stopped. If they all loop, or too many are
        still falling silent, the sound is dropped and its voice comes back already released.
        """
        if not isinstance(sound, Sound):
            raise TypeError(f"play takes a Sound, not a {type(sound).__name__}; make one with decode(data, name)")
        head = Playhead(sound, volume, loop, pan, bus)
        with self._lock:
            if self._make_room(loop):
                self._heads.append(head)
            else:
                head.release()
        return head.voice

    def playheads(self) -> list[Playhead]:
        """The voices not yet released, for an output that plays them by itself."""
        with self._lock:
            return list(self._heads)

    def gain_of(self, playhead: Playhead) -> float:
        """What its samples are multiplied by."""
        return playhead.voice.volume * self.bus_volumes[playhead.bus] * self.master_volume * self._fade

    def mix(self, frames: int) -> Samples:
        """The next samples, shaped (frames, 2) and clipped to -1 to 1. Raises `ValueError` if `frames` is negative."""
        _check_frames(frames)
        block = np.zeros((frames, 2), np.float32)
        if frames:
            with self._lock:
                paused = self.paused
                for head in self._heads:
                    head.mix_into(block, self.gain_of(head), paused)
                self._drop_released()
        return np.clip(block, -1, 1, out=block)

    def skip(self, frames: int) -> None:
        """Move on without making samples, and release every stopped voice. Fails as `mix` does."""
        _check_frames(frames)
        with self._lock:
            for head in self._heads:
                if not head.skip(frames, self.paused):
                    self._drop_released()

    def _make_room(self, loop: bool) -> bool:
        # Music is let past a backlog of effects: losing it would last for the whole scene.
        if len(self._heads) >= (3 if loop else 2) * self._max_voices:
            return False
        playing = [head for head in self._heads if not head.stopped]
        if len(playing) < self._max_voices:
            return True
        oldest = next((head for head in playing if not head.loop), None)
        if oldest:
            oldest.voice.stop()
        return oldest is not None

    def _drop_released(self) -> None:
        self._heads = [head for head in self._heads if not head.voice.released]


def _check_frames(frames: int) -> None:
    if frames < 0:
        raise ValueError(f"frames must be 0 or more, not {frames}")
