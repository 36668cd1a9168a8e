"""The `solve` command."""

import json
import sys
from argparse import Namespace
from contextlib import redirect_stdout

from doorsmith.banks.compiler import Compiler
from doorsmith.core.problems import InputError
from doorsmith.model.project.project import read_project
from doorsmith_editor.analysis.checks.run import checked_build
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.solver.assumptions import Assumption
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
    with redirect_stdout(sys.stderr):  # what scripts write must not spoil the JSON
        verdict = solve(build, options.seconds, tours=tours_of(project.files), run_scripts=options.run_scripts)
    print(json.dumps(verdict.as_data()) if options.json else _in_words(verdict))
    return 0 if verdict.is_fine else 1


def _in_words(verdict: Verdict) -> str:
    def indented(tour: str | None) -> list[str]:
        return (
            [f"    {line}" for line in tour.splitlines()[1:]] if tour else ["    (A noted passage on it has no input.)"]
        )

    lines = [verdict.headline]
    if verdict.winnable:
        lines += ["", "A way to win:", *indented(verdict.tour)]
    for trap in verdict.traps:
        lines += ["", f"Trap: {trap.message}", *indented(trap.tour)]
    lists = {
        "In doubt:": list(map(str, verdict.doubts)),
        "Never reached:": [each.message for each in verdict.first_unreached],
        "Taken on trust:": verdict.trusted,
    }
    for heading, notes in lists.items():
        lines += ["", heading, *(f"  - {note}" for note in notes)] if notes else []
    return "\n".join(lines)
