"""The host, and its two kinds: the desktop's, and one with no threads."""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from doorsmith.audio import Mixer, Output, Sound, decode
from doorsmith.audio.decoding import decode_when_heard
from doorsmith.audio.output import SilentOutput
from doorsmith.host.inline_executor import InlineExecutor
from doorsmith.host.watchdog import AskForTime, NullWatchdog, ThreadWatchdog, Watchdog
from doorsmith.save import MemoryStorage, Storage

OpenOutput = Callable[[Mixer], Output | None]
"""Gives None if there is no sound device."""
DecodeSound = Callable[[bytes, str], Sound]
"""Takes a file's bytes and its path. Raises `SoundError`."""


@dataclass(frozen=True)
class Host:
    """A run starts threads, keeps saves, and decodes and plays sound only through this. Runs may share one."""

    has_threads: bool
    storage: Storage
    open_output: OpenOutput
    decode_sound: DecodeSound
    new_watchdog: Callable[[], Watchdog]
    options_storage: Storage
    """For the player's options, which are kept apart from saves."""
    can_quit: bool
    """Whether menus offer Quit."""

    def new_executor(self, name: str) -> Executor:
        """It does one job at a time, in order: on a thread of this name, or with no threads as each is submitted."""
        return ThreadPoolExecutor(1, name) if self.has_threads else InlineExecutor()


def desktop_host(
    storage: Storage | None = None,
    open_output: OpenOutput = SilentOutput,
    script_seconds: float | None = 10,
    *,
    options_storage: Storage | None = None,
    ask_for_time: AskForTime | None = None,
) -> Host:
    """A storage that is not given is kept in memory.

    Scripts are interrupted after `script_seconds` in one frame, unless `ask_for_time` then gives them longer.
    """
    return Host(
        has_threads=True,
        storage=storage or MemoryStorage(),
        open_output=open_output,
        decode_sound=decode_when_heard if open_output is SilentOutput else decode,
        new_watchdog=NullWatchdog if script_seconds is None else partial(ThreadWatchdog, script_seconds, ask_for_time),
        options_storage=options_storage or MemoryStorage(),
        can_quit=True,
    )


def _decode_as_silence(data: bytes, path: str) -> Sound:
    return Sound([0.0], path)


def threadless_host(
    storage: Storage | None = None,
    open_output: OpenOutput = SilentOutput,
    decode_sound: DecodeSound = _decode_as_silence,
    *,
    options_storage: Storage | None = None,
    can_quit: bool = True,
) -> Host:
    """For a platform with no threads, `ctypes` or miniaudio, such as a browser. Nothing interrupts a stuck script."""
    return Host(
        has_threads=False,
        storage=storage or MemoryStorage(),
        open_output=open_output,
        decode_sound=decode_sound,
        new_watchdog=NullWatchdog,
        options_storage=options_storage or MemoryStorage(),
        can_quit=can_quit,
    )
