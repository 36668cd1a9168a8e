"""The `play` command."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from doorsmith.audio import open_device
from doorsmith.banks.build import Build
from doorsmith.banks.compiler import Compiler
from doorsmith.banks.export import export_folder, open_export
from doorsmith.core.files import read_bytes
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project import read_project
from doorsmith.recordings import replay
from doorsmith.recordings.recording import read_recording
from doorsmith.run import Run
from doorsmith.save import FileStorage
from doorsmith.scenes.save_folder import save_folder
from doorsmith.testing.reports import report_tour, reporting, watching
from doorsmith_editor.analysis.checks import checked_build
from doorsmith_editor.analysis.survey import Survey
from doorsmith_editor.project.naming import slug
from doorsmith_resources import FOLDER


def play(options: Namespace) -> int:
    if options.replay:
        return _replay(options)
    if not options.headless:
        return _open_window(options)
    report_tour(lambda: _builds(options.game, options.scene)[0], options.tour, options.saves, options.json)
    return 0


def _open_window(options: Namespace) -> int:
    import platformdirs

    from doorsmith.qt.player import play_in_window

    build, whole_game = _builds(options.game, options.scene)
    parent = platformdirs.user_data_path("doorsmith", appauthor=False) / "saves"
    saves = options.saves or save_folder(parent, build.game, slug)
    return play_in_window(
        Run(build, storage=FileStorage(saves), open_output=open_device, title=not options.scene),
        whole_game,
        FOLDER / "icon.png",
    )


def _replay(options: Namespace) -> int:
    file = str(options.replay)
    with reporting("The replay matches the recording", options.json) as report:
        report["differs_at"] = None
        recording = read_recording(read_bytes(options.replay), file)
        build = _builds(options.game, recording.only)[0]
        try:
            replay.try_opening(build, recording, file)
            tape = replay.begin(build, recording)
            with watching(tape.run, report):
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


def _builds(path: Path, scene: str | None) -> tuple[Build, Callable[[], Build]]:
    """What to play, and how to get the whole game."""
    if folder := export_folder(path):
        whole = open_export(folder)
        return whole.only(scene) if scene else whole, lambda: whole
    project = read_project(path)
    survey, compiler = Survey(project), Compiler(project)
    only = project.find_scene(scene) if scene else None
    return checked_build(survey, compiler, only), lambda: checked_build(survey, compiler)
