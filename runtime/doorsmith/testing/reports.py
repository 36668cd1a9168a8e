"""Playing with no window from a command line, and saying how it went. The editor and shipped games share this."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from doorsmith.banks.build import Build
from doorsmith.core.files import read_bytes
from doorsmith.core.incremental import IncrementalTask
from doorsmith.core.problems import InputError
from doorsmith.host import desktop_host
from doorsmith.model.project.tour import read_tour
from doorsmith.run import Run, print_notice
from doorsmith.save import FileStorage
from doorsmith.testing.bot import follow_tour, iterate_tour


def report_tour(load: Callable[[], Build], tour: Path, saves: Path | None, as_json: bool) -> None:
    """Raises `InputError` if the game does not load or the tour fails, which the JSON then says too."""
    with reporting("The tour passed", as_json) as report:
        steps = read_tour(read_bytes(tour), str(tour))
        with reported_run(Run(load(), host=desktop_host(FileStorage(saves) if saves else None)), report) as run:
            follow_tour(run, steps, str(tour))


def tour_report(run: Run, text: str) -> IncrementalTask[dict[str, Any]]:
    """Play a tour to its end or its first failure, and close the run. Gives what `--json` prints."""
    report = _empty_report()
    with suppress(InputError), _noting_outcome(report), reported_run(run, report):
        for _ in iterate_tour(run, read_tour(text.encode(errors="replace"), "tour"), "tour"):
            yield
    return report


@contextmanager
def reporting(success: str, as_json: bool) -> Iterator[dict[str, Any]]:
    """Gives a report to fill in, and prints it at the end: as JSON, or as a line that starts with `success`."""
    report = _empty_report()
    try:
        # Whatever scripts write goes to standard error, so that standard output is the report alone.
        with _noting_outcome(report), redirect_stdout(sys.stderr):
            yield report
    finally:
        if as_json:
            print(json.dumps(report))
    if not as_json:
        print(f"{success}: {report['ticks']} ticks, ending in {report['scene']}. State hash {report['hash']}")


@contextmanager
def reported_run(run: Run, report: dict[str, Any]) -> Iterator[Run]:
    """Print the run's notices. At the end, add its final state to the report, and close it."""
    with run:
        run.context.notices.on("*", print_notice)
        try:
            yield run
        finally:
            report |= {"ticks": run.game.tick, "scene": run.context.scene_id, "events": list(run.log)}
            if not run.director.between_scenes:
                report |= {"player": run.game.player.position, "hash": run.state_hash()}


def _empty_report() -> dict[str, Any]:
    return {"ok": False, "ticks": 0, "scene": None, "player": None, "hash": None, "events": []}


@contextmanager
def _noting_outcome(report: dict[str, Any]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        report["problems"] = [problem.data() for problem in error.problems]
        raise
    report["ok"] = True
