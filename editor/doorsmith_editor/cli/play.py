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
from doorsmith.host import desktop_host
from doorsmith.model.project.project import read_project
from doorsmith.presentation.languages.language_choice import offered_language
from doorsmith.recordings import replay
from doorsmith.recordings.recording import read_recording
from doorsmith.run import Run
from doorsmith.save import FileStorage
from doorsmith.scenes.savegames.folder import options_folder, save_folder
from doorsmith.testing.reports import report_tour, reported_run, reporting
from doorsmith_editor.analysis.checks.run import checked_build
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.languages.compile import with_languages
from doorsmith_editor.project.document.naming import slug
from doorsmith_resources import FOLDER


def play(options: Namespace) -> int:
    if options.replay:
        return _replay(options)
    if not options.headless:
        return _open_window(options)
    report_tour(lambda: _headless_build(options, options.scene), options.tour, options.saves, options.json)
    return 0


def _headless_build(options: Namespace, scene: str | None) -> Build:
    """Nothing is shown, so the language only has to exist."""
    build = _builds(options.game, scene)[0]
    offered_language(build, options.language)
    return build


def _open_window(options: Namespace) -> int:
    import platformdirs

    from doorsmith.backends.qt.game_window import play_in_window

    build, whole_game = _builds(options.game, options.scene)
    language = offered_language(build, options.language)
    parent = platformdirs.user_data_path("doorsmith", appauthor=False) / "saves"
    saves = options.saves or save_folder(parent, build.game, slug)
    player_options = FileStorage(options_folder(saves, is_default=options.saves is None))
    host = desktop_host(FileStorage(saves), open_device, options_storage=player_options)
    return play_in_window(Run(build, host=host, title=not options.scene), whole_game, FOLDER / "icon.png", language)


def _replay(options: Namespace) -> int:
    file = str(options.replay)
    with reporting("The replay matches the recording", options.json) as report:
        report["differs_at"] = None
        recording = read_recording(read_bytes(options.replay), file)
        build = _headless_build(options, recording.only)
        try:
            replay.check_start_state(build, recording, file)
            recorder = replay.start_recorded_run(build, recording)
            with reported_run(recorder.run, report):
                try:
                    for _ in replay.catch_up(recorder, len(recording.steps)):
                        if recorder.difference:
                            break
                    else:
                        replay.check_ending(recorder)
                finally:
                    report["differs_at"] = recorder.difference and recorder.difference.tick
        except InputError as error:
            raise InputError(*(replace(each, file=each.file or file) for each in error.problems)) from None
        if recorder.difference:
            raise InputError(Problem("replay-differs", file, "", replay.describe_desync(recorder)))
    return 0


def _builds(path: Path, scene: str | None) -> tuple[Build, Callable[[], Build]]:
    """The build to play, and a function that builds the whole game."""
    if folder := export_folder(path):
        game = open_export(folder)
        return game.only(scene) if scene else game, lambda: game
    project = read_project(path)
    index = ProjectIndex(project)
    compiler = Compiler(project)
    only = project.find_scene(scene) if scene else None
    build = with_languages(checked_build(index, compiler, only), project)
    return build, lambda: with_languages(checked_build(index, compiler), project)
