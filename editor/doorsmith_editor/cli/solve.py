"""The `solve` command."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout

from doorsmith.banks.compiler import Compiler
from doorsmith.core.problems import InputError
from doorsmith.model.project.project import read_project
from doorsmith_editor.analysis.checks.run import checked_build
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.mends.edits import Mend
from doorsmith_editor.solver.mends.trying import find_mends, hand_made_in
from doorsmith_editor.solver.report.verdict import Verdict
from doorsmith_editor.solver.solving import solve, tours_of


def solve_project(options: Namespace) -> int:
    try:
        project = read_project(options.project)
        build = checked_build(ProjectIndex(project), Compiler(project))
    except InputError as error:
        if options.json:
            undecided = Verdict(doubts=[Assumption("The project has errors.")]).as_data()
            print(json.dumps(undecided | {"problems": [problem.data() for problem in error.problems]}))
        raise
    status = _Status()
    with redirect_stdout(sys.stderr):  # what scripts write must not spoil the JSON
        verdict = solve(
            build,
            options.seconds,
            tours=tours_of(project.files),
            run_scripts=options.run_scripts,
            tell=status,
            on_win=status.note_win,
        )
        status("")
    mends = find_mends(build, hand_made_in(project), verdict, options.seconds, run_scripts=options.run_scripts)
    if options.json:
        with redirect_stdout(sys.stderr):
            found = [{"trap": x.trap, "text": x.text, "outcome": x.outcome} for x in mends] if options.mends else None
        print(json.dumps(verdict.as_data() | {"mends": found}))
    else:
        print(_in_words(verdict, {entry.id: entry.name for entry in build.banks}), flush=True)
        _print_mends(verdict, mends)
    return 0 if verdict.is_fine else 1


class _Status:
    """One line on a terminal, which says what the solver is doing."""

    def __init__(self) -> None:
        self._known = ""
        self._width = 0

    def __call__(self, doing: str) -> None:
        if sys.stderr.isatty():
            text = f"{self._known}{doing}..." if doing else ""
            print(f"\r{text:<{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = len(text)

    def note_win(self, _: Verdict) -> None:
        self._known = "The game can be won. "


def _print_mends(verdict: Verdict, mends: Iterator[Mend]) -> None:
    heading = "\nMends, each tried by solving the game with it:\n"
    while True:
        with redirect_stdout(sys.stderr):
            if (mend := next(mends, None)) is None:
                return
        which = f"For trap {mend.trap + 1}: " if len(verdict.traps) > 1 else ""
        print(f"{heading}  - {which}{mend.text}. {mend.outcome}", flush=True)
        heading = ""


def _in_words(verdict: Verdict, titles: Mapping[str, str]) -> str:
    def indented(tour: str | None) -> list[str]:
        return (
            [f"    {line}" for line in tour.splitlines()[1:]] if tour else ["    (A noted passage on it has no input.)"]
        )

    lines = [verdict.summary]
    for cause in verdict.causes:
        lines += ["", f"{'Cause' if verdict.winnable is False else 'Likely cause'}: {cause.root.text}"]
        lines += (f"    {each.text}" for each in cause.chain)
    if verdict.winnable:
        lines += ["", "A way to win:", *indented(verdict.tour)]
    for trap in verdict.traps:
        lines += ["", f"Trap: {trap.message}", *indented(trap.tour)]
    for intent in verdict.broken_intents:
        lines += ["", f"Broken intent: {intent.message}", *indented(intent.tour)]
    stages = verdict.stages if len(verdict.stages) > 1 else ()
    lists = {
        "Intents:": [each.message for each in verdict.intents if each.holds is not False],
        "Opens up with:": [f"{x.opened_by or 'The start'}: {', '.join(titles[s] for s in x.scenes)}" for x in stages],
        "In doubt:": list(map(str, verdict.doubts)),
        "Never reached:": [each.message for each in verdict.first_unreached],
        "Taken on trust:": verdict.trusted,
    }
    for heading, notes in lists.items():
        lines += ["", heading, *(f"  - {note}" for note in notes)] if notes else []
    return "\n".join(lines)
