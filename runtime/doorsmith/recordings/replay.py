"""Beginning a recorded run, playing a recording again, and rewinding."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from doorsmith.banks.build import Build
from doorsmith.core.loop import TICK
from doorsmith.core.problems import InputError, Problem
from doorsmith.host import Host, desktop_host
from doorsmith.recordings.recorder import RecordedSaves, Recorder
from doorsmith.recordings.recording import Recording
from doorsmith.run import Run
from doorsmith.scenes.faults import ScriptError
from doorsmith.scenes.start_options import StartOptions

_LOAD_TIMEOUT = 20.0
_SKIP_FADE_SECONDS = 10.0


def start_recorded_run(build: Build, recording: Recording, host: Host | None = None) -> Recorder:
    """A new run at a recording's start, with its own saves. They replace the host's storage. Raises `InputError`."""
    return _new_recorder(build, recording, recording.opening, recording.saves, host)


def rewind_run(recorder: Recorder, step: int, host: Host | None = None) -> Recorder:
    """A new run at the last keyframe before a step, or else at the start. `catch_up` takes it the rest of the way."""
    recording = recorder.recording.until(len(recorder.recording.steps))
    start = max((each for each in recorder.keyframes if each <= step), default=0)
    if keyframe := recorder.keyframes.get(start):
        new = _new_recorder(
            recorder.run.context.build, recording, StartOptions(state=keyframe.state), keyframe.saves, host
        )
    else:
        new = start_recorded_run(recorder.run.context.build, recording, host)
    recording.final_hash = recorder.recording.final_hash
    if keyframe:
        new.run.log.extend(islice(recorder.run.log, keyframe.logged))
        new.run.context.controls = keyframe.controls
    new.position = start
    new.trail = list(recorder.trail)
    new.keyframes = dict(recorder.keyframes)
    new.saves.consulted = recorder.saves.consulted
    return new


def catch_up(recorder: Recorder, step: int) -> Iterator[None]:
    """Replay up to a step, and to the end of any transition there. It yields after each frame.

    Script errors are skipped, as they were when it was recorded. Raises `InputError` if the game cannot go on.
    """
    run = recorder.run
    since = time.monotonic()
    last = recorder.position
    recorder.replaying = True
    while recorder.position < step or ((run.holding or run.saving.busy) and not run.failure):
        try:
            replay_frame(recorder)
        except ScriptError:
            if run.context.faults.halted:
                raise
            run.paused = False
        if recorder.position != last:
            since = time.monotonic()
            last = recorder.position
        elif time.monotonic() - since > _LOAD_TIMEOUT:
            raise replay_error(
                f"{run.director.transition.destination} was still loading after {_LOAD_TIMEOUT:.0f} seconds"
            )
        yield
    recorder.replaying = False


def replay_frame(recorder: Recorder) -> None:
    """The next step, or else a frame of the transition that holds it up. Raises `InputError`."""
    run = recorder.run
    if run.holding and not run.failure:
        run.frame(_SKIP_FADE_SECONDS)
        return
    if run.saving.busy and not run.failure:
        time.sleep(0.0005)
        run.frame(0)
        return
    step = recorder.recording.steps[recorder.position]
    if run.failure and not (step.order == "retry" or (step.order == "back" and run.director.transition.can_go_back)):
        recorder.mark_desync()
        raise replay_error(f"{run.director.transition.destination} could not be loaded: {run.failure}")
    if step.order in ("retry", "back") and not run.failure:
        recorder.mark_desync()
        recorder.on_command(step.order, "")
    elif step.order:
        run.command(step.order, step.slot)
        run.frame(0)
    else:
        recorder.step_allowed = True
        try:
            run.frame(step.screen if step.screen is not None and run.context.covered else TICK)
        finally:
            recorder.step_allowed = False


def check_ending(recorder: Recorder) -> None:
    """At a recording's end, compare the whole state."""
    if (expected := recorder.recording.final_hash) and recorder.recorded_so_far().final_hash != expected:
        recorder.mark_desync(by_state_hash=True)


def describe_desync(recorder: Recorder) -> str:
    """Where a replay differs, in words; or nothing if it does not."""
    made_by = recorder.recording.made_by
    note = f" (it was recorded by Doorsmith {made_by})" if made_by else ""
    return f"{recorder.difference}{note}" if recorder.difference else ""


def _new_recorder(
    build: Build, recording: Recording, start: StartOptions, saves: dict[str, bytes], host: Host | None
) -> Recorder:
    scene = start.scene if start.state is None else start.state.get("scene", "")
    if scene is not None and scene not in [entry.id for entry in build.banks]:
        raise replay_error(f"it begins in the scene {scene!r}, which is not part of this game")
    storage = RecordedSaves(saves)
    run = Run(build, host=replace(host or desktop_host(), storage=storage), start_options=start)
    run.mechanics.brains.crowds.may_share_routes = recording.shares_routes
    return Recorder(run, storage, recording)


def check_start_state(build: Build, recording: Recording, file: str) -> None:
    """Raises `InputError` if a file's starting state is not one that this game can take up."""
    if recording.opening.state is None:
        return
    recorder = start_recorded_run(build, recording.until(0))
    try:
        for _ in catch_up(recorder, 0):
            pass
        recorder.recorded_so_far()
        with suppress(ScriptError):
            recorder.run.frame(TICK)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"the starting state is damaged ({type(error).__name__}: {error})"
        raise InputError(Problem("bad-recording", file, "opening.state", cause)) from None
    finally:
        with suppress(Exception):  # a run that half began may not end well either
            recorder.run.close()


def replay_error(cause: str) -> InputError:
    return InputError(Problem("replay-failed", "", "", cause))
