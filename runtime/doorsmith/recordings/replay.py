"""Beginning a recorded run, playing a recording again, and rewinding."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from doorsmith.banks.build import Build
from doorsmith.core.loop import TICK
from doorsmith.core.problems import InputError, Problem
from doorsmith.recordings.recording import Recording
from doorsmith.recordings.tape import Saves, Tape
from doorsmith.run import Run
from doorsmith.scenes.faults import ScriptError
from doorsmith.scenes.opening import Opening

_LONGEST_WAIT = 20.0
_WHOLE_FADE = 10.0


def begin(build: Build, recording: Recording, **settings: Any) -> Tape:
    """A new run at a recording's start, with its own saves. `settings` are those of `Run`. Raises `InputError`."""
    return _tape(build, recording, recording.opening, recording.saves, settings)


def rewound(tape: Tape, beat: int, **settings: Any) -> Tape:
    """A new run at the last keyframe before a beat, or else at the start. `catch_up` takes it the rest of the way."""
    recording = tape.recording.until(len(tape.recording.beats))
    start = max((each for each in tape.keyframes if each <= beat), default=0)
    if keyframe := tape.keyframes.get(start):
        new = _tape(tape.run.stage.build, recording, Opening(state=keyframe.state), keyframe.saves, settings)
    else:
        new = begin(tape.run.stage.build, recording, **settings)
    recording.final_hash = tape.recording.final_hash
    if keyframe:
        new.run.log.extend(islice(tape.run.log, keyframe.logged))
    new.position, new.trail, new.keyframes = start, list(tape.trail), dict(tape.keyframes)
    new.saves.consulted = tape.saves.consulted
    return new


def catch_up(tape: Tape, beat: int) -> Iterator[None]:
    """Replay up to a beat, and to the end of any transition there. It gives way after each frame.

    Scripts' faults are passed over, as whoever played did. Raises `InputError` if the game cannot go on.
    """
    run, since, last = tape.run, time.monotonic(), tape.position
    tape.replaying = True
    while tape.position < beat or ((run.holding or run.saving.busy) and not run.failure):
        try:
            replay_frame(tape)
        except ScriptError:
            if run.stage.faults.halted:
                raise
            run.paused = False
        if tape.position != last:
            since, last = time.monotonic(), tape.position
        elif time.monotonic() - since > _LONGEST_WAIT:
            raise failed(f"{run.director.curtain.destination} was still loading after {_LONGEST_WAIT:.0f} seconds")
        yield
    tape.replaying = False


def replay_frame(tape: Tape) -> None:
    """The next beat, or else a frame of the transition that holds it up. Raises `InputError`."""
    run = tape.run
    if run.holding and not run.failure:
        run.frame(_WHOLE_FADE)
        return
    if run.saving.busy and not run.failure:
        time.sleep(0.0005)
        run.frame(0)
        return
    beat = tape.recording.beats[tape.position]
    if run.failure and not (beat.order == "retry" or (beat.order == "back" and run.director.curtain.can_go_back)):
        tape.differs()
        raise failed(f"{run.director.curtain.destination} could not be loaded: {run.failure}")
    if beat.order in ("retry", "back") and not run.failure:
        tape.differs()
        tape.ordered(beat.order, "")
    elif beat.order:
        run._obey(beat.order, beat.slot)
        run.frame(0)
    else:
        tape.cued = True
        try:
            run.frame(beat.screen if beat.screen is not None and run.stage.covered else TICK)
        finally:
            tape.cued = False


def check_ending(tape: Tape) -> None:
    """At a recording's end, compare the whole state."""
    if (expected := tape.recording.final_hash) and tape.so_far().final_hash != expected:
        tape.differs(only_as_a_whole=True)


def verdict(tape: Tape) -> str:
    """Where a replay differs, in words; or nothing if it does not."""
    made_by = tape.recording.made_by
    note = f" (it was recorded by Doorsmith {made_by})" if made_by else ""
    return f"{tape.difference}{note}" if tape.difference else ""


def _tape(
    build: Build, recording: Recording, opening: Opening, saves: dict[str, bytes], settings: dict[str, Any]
) -> Tape:
    scene = opening.scene if opening.state is None else opening.state.get("scene", "")
    if scene is not None and scene not in [entry.id for entry in build.banks]:
        raise failed(f"it begins in the scene {scene!r}, which is not part of this game")
    storage = Saves(saves)
    return Tape(Run(build, storage=storage, opening=opening, **settings), storage, recording)


def try_opening(build: Build, recording: Recording, file: str) -> None:
    """Raises `InputError` if a file's starting state is not one that this game can take up."""
    if recording.opening.state is None:
        return
    tape = begin(build, recording.until(0))
    try:
        for _ in catch_up(tape, 0):
            pass
        tape.so_far()
        with suppress(ScriptError):
            tape.run.frame(TICK)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"the starting state is damaged ({type(error).__name__}: {error})"
        raise InputError(Problem("bad-recording", file, "opening.state", cause)) from None
    finally:
        with suppress(Exception):  # a run that half began may not end well either
            tape.run.close()


def failed(cause: str) -> InputError:
    return InputError(Problem("replay-failed", "", "", cause))
