"""The `play` command."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from doorsmith.audio import open_device
from doorsmith.banks.build import Build
from doorsmith.banks.compiler import Compiler
from doorsmith.banks.export import export_folder, open_export
from doorsmith.core.files import read_bytes
from doorsmith.core.problems import InputError, Problem
from doorsmith.core.random_source import stable_hash
from doorsmith.model.project import read_project
from doorsmith.model.tour import read_tour
from doorsmith.recordings import replay
from doorsmith.recordings.recording import read_recording
from doorsmith.run import Run, print_notice
from doorsmith.save import FileStorage
from doorsmith.testing.bot import follow_tour
from doorsmith_editor.analysis.checks import checked_build
from doorsmith_editor.analysis.survey import Survey
from doorsmith_editor.cli.projects import problem_data
from doorsmith_editor.project.naming import slug
from doorsmith_resources import FOLDER


def play(options: Namespace) -> int:
    if options.replay:
        return _replay(options)
    return _follow_tour(options) if options.headless else _open_window(options)


def _open_window(options: Namespace) -> int:
    import platformdirs

    from doorsmith.qt.player import play_in_window

    build, whole_game = _builds(options.game, options.scene)
    # Two games whose names differ only in letters that a file name drops must not share their saves.
    name = f"{slug(build.game.name)}-{stable_hash(0, build.game.name):014x}"
    saves = options.saves or platformdirs.user_data_path("doorsmith", appauthor=False) / "saves" / name
    return play_in_window(
        Run(build, storage=FileStorage(saves), open_output=open_device, title=not options.scene),
        whole_game,
        FOLDER / "icon.png",
    )


def _follow_tour(options: Namespace) -> int:
    with _reporting(options, "The tour passed") as report:
        steps = read_tour(read_bytes(options.tour), str(options.tour))
        storage = FileStorage(options.saves) if options.saves else None
        with _watching(Run(_builds(options.game, options.scene)[0], storage=storage), report) as run:
            follow_tour(run, steps, str(options.tour))
    return 0


def _replay(options: Namespace) -> int:
    file = str(options.replay)
    with _reporting(options, "The replay matches the recording") as report:
        report["differs_at"] = None
        recording = read_recording(read_bytes(options.replay), file)
        build = _builds(options.game, recording.only)[0]
        try:
            replay.try_opening(build, recording, file)
            tape = replay.begin(build, recording)
            with _watching(tape.run, report):
                try:
                    for _ in replay.catch_up(tape, len(recording.beats)):
                        if tape.difference:
                            break
                    else:
                        replay.check_ending(tape)
                finally:
                    report["differs_at"] = tape.difference and tape.difference.tick
        except InputError as error:
            raise InputError(*(replace(each, file=each.file or file) for each in error.problems)) from None
        if tape.difference:
            raise InputError(Problem("replay-differs", file, "", replay.verdict(tape)))
    return 0


@contextmanager
def _reporting(options: Namespace, success: str) -> Iterator[dict[str, Any]]:
    report: dict[str, Any] = {"ok": False, "ticks": 0, "scene": None, "player": None, "hash": None, "events": []}
    try:
        # Whatever scripts write goes to standard error, so that standard output is the report alone.
        with redirect_stdout(sys.stderr):
            yield report
        report["ok"] = True
    except InputError as error:
        report["problems"] = list(map(problem_data, error.problems))
        raise
    finally:
        if options.json:
            print(json.dumps(report))
    if not options.json:
        print(f"{success}: {report['ticks']} ticks, ending in {report['scene']}. State hash {report['hash']}")


@contextmanager
def _watching(run: Run, report: dict[str, Any]) -> Iterator[Run]:
    """Report how the run ends, and close it."""
    with run:
        run.stage.notices.on("*", print_notice)
        try:
            yield run
        finally:
            report |= {"ticks": run.game.tick, "scene": run.stage.scene_id, "events": list(run.log)}
            if not run.director.between_scenes:
                report |= {"player": run.game.player.position, "hash": run.state_hash()}


def _builds(path: Path, scene: str | None) -> tuple[Build, Callable[[], Build]]:
    """What to play, and how to get the whole game."""
    if folder := export_folder(path):
        whole = open_export(folder)
        return whole.only(scene) if scene else whole, lambda: whole
    project = read_project(path)
    survey, compiler = Survey(project), Compiler(project)
    only = project.find_scene(scene) if scene else None
    return checked_build(survey, compiler, only), lambda: checked_build(survey, compiler)
