"""The `play` command."""

import json
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from doorsmith.banks.build import Build
from doorsmith.banks.compiler import Compiler
from doorsmith.banks.export import export_folder, open_export
from doorsmith.core.files import read_bytes
from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.model.project import read_project
from doorsmith.model.tour import read_tour
from doorsmith.run import Run
from doorsmith.testing.bot import follow_tour
from doorsmith_editor.analysis.checks import checked_build
from doorsmith_editor.analysis.survey import Survey
from doorsmith_editor.cli.projects import problem_data


def play(options: Namespace) -> int:
    if not options.headless:
        from doorsmith.qt.player import play_in_window

        return play_in_window(*_builds(options.game, options.scene))
    report: dict[str, Any] = {"ok": False, "ticks": 0, "scene": None, "player": None, "hash": None, "events": []}
    try:
        steps = read_tour(read_bytes(options.tour), str(options.tour))
        run = Run(_builds(options.game, options.scene)[0])
        try:
            follow_tour(run, steps, str(options.tour))
        finally:
            report |= _outcome(run)
            run.close()
        report["ok"] = True
    except InputError as error:
        report["problems"] = list(map(problem_data, error.problems))
        raise
    finally:
        if options.json:
            print(json.dumps(report))
    if not options.json:
        print(f"The tour passed: {report['ticks']} ticks, ending in {report['scene']}. State hash {report['hash']}")
    return 0


def _outcome(run: Run) -> dict[str, Any]:
    stage = run.stage
    return {
        "ticks": stage.state.tick,
        "scene": stage.scene_id,
        "player": stage.player.position,
        "hash": run.state_hash(),
        "events": list(run.log),
    }


def _builds(path: Path, scene: str | None) -> tuple[Build, Callable[[], Build]]:
    """What to play, and how to get the whole game."""
    if folder := export_folder(path):
        whole = open_export(folder)
        return _one_bank(whole, scene, folder) if scene else whole, lambda: whole
    project = read_project(path)
    survey, compiler = Survey(project), Compiler(project)
    only = project.find_scene(scene) if scene else None
    return checked_build(survey, compiler, only), lambda: checked_build(survey, compiler)


def _one_bank(whole: Build, scene: str, folder: Path) -> Build:
    names = {entry.id: entry.name for entry in whole.banks}
    if (entry := whole.entry(scene)) is None:
        message = f"there is no scene {scene!r}{suggestion(scene, [*names, *names.values()])}"
        raise InputError(Problem("unknown-scene", str(folder), "", message))
    del names[entry.id]
    return replace(whole, banks=[replace(entry, index=0)], left_out=names)
