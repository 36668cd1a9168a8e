"""Playing a mixer through the machine's sound device."""

import atexit
import os
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from doorsmith.audio.mixer import Mixer
from doorsmith.audio.output import Output, SilentOutput, check_seconds
from doorsmith.audio.sound import SAMPLE_RATE

_PERIOD_MS = 25  # the callback needs the GIL, so much shorter periods crackle while the game is busy
_STALL_SECONDS = 0.25


def open_device(mixer: Mixer) -> Output | None:
    """Start playing on the default device, or return None if there is none. The caller closes it."""
    try:
        import miniaudio
    except ImportError:
        return None

    fake_backends = (miniaudio.Backend.NULL, miniaudio.Backend.CUSTOM)
    enabled = miniaudio.get_enabled_backends()
    # One at a time: given several, miniaudio settles on the first that loads, even if it has no device.
    for backend in miniaudio.Backend:
        if backend in enabled and backend not in fake_backends:
            with suppress(miniaudio.MiniaudioError), _quiet_stderr():
                return DeviceOutput(mixer, backend)
    return None


class DeviceOutput:
    """A device that pulls samples on its own thread. Raises `miniaudio.MiniaudioError` if it cannot start."""

    def __init__(self, mixer: Mixer, backend: Any) -> None:
        import miniaudio

        self._mixer = mixer
        self._silent_output = SilentOutput(mixer)
        self._pulls = self._pulls_seen = 0
        self._waited = 0.0
        self._device = miniaudio.PlaybackDevice(
            miniaudio.SampleFormat.FLOAT32, 2, SAMPLE_RATE, _PERIOD_MS, backends=[backend]
        )
        feed = self._feed()
        next(feed)
        try:
            self._device.start(feed)
        except miniaudio.MiniaudioError:
            self._device.close()
            raise
        atexit.register(self.close)  # a device left running would call into an interpreter that has ended

    def advance(self, seconds: float) -> None:
        check_seconds(seconds)
        pulls = self._pulls
        self._waited = self._waited + seconds if pulls == self._pulls_seen else 0.0
        self._pulls_seen = pulls
        # Unplugged headphones must not hang a transition that is waiting for its voices.
        if self._waited >= _STALL_SECONDS or not self._device.running:
            self._silent_output.advance(seconds)

    def close(self) -> None:
        atexit.unregister(self.close)
        self._device.close()
        self._silent_output.close()

    def _feed(self) -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            self._pulls += 1
            frames = yield self._mixer.mix(frames).tobytes()


@contextmanager
def _quiet_stderr() -> Iterator[None]:
    """ALSA prints dozens of lines from C while it looks for a card."""
    with ExitStack() as undo:
        if sys.platform == "linux":
            with suppress(OSError):  # there may be no stderr
                saved = os.dup(2)
                undo.callback(os.close, saved)
                sink = os.open(os.devnull, os.O_WRONLY)
                undo.callback(os.close, sink)
                undo.callback(os.dup2, saved, 2)
                os.dup2(sink, 2)
        yield
