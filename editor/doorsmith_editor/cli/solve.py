"""The `solve` command."""

import json
from argparse import Namespace

from doorsmith.banks.compiler import Compiler
from doorsmith.core.problems import InputError
from doorsmith.model.project import read_project
from doorsmith_editor.analysis.checks import checked_build
from doorsmith_editor.analysis.solver.verdict import Verdict, solve
from doorsmith_editor.analysis.survey import Survey


def solve_project(options: Namespace) -> int:
    try:
        project = read_project(options.project)
        build = checked_build(Survey(project), Compiler(project))
    except InputError as error:
        if options.json:
            undecided = Verdict(None, "Undecided: the project has errors.").as_data()
            print(json.dumps(undecided | {"problems": [problem.data() for problem in error.problems]}))
        raise
    verdict = solve(build, options.seconds)
    print(json.dumps(verdict.as_data()) if options.json else _in_words(verdict))
    return 0 if verdict.is_fine else 1


def _in_words(verdict: Verdict) -> str:
    def indented(tour: str | None) -> list[str]:
        return [f"    {line}" for line in tour.splitlines()[1:]] if tour else ["    (The bot cannot show this.)"]

    lines = [verdict.reason]
    if verdict.winnable:
        lines += ["", "A way to win:", *indented(verdict.tour)]
    for trap in verdict.traps:
        lines += ["", f"Trap: {trap.message}", *indented(trap.tour)]
    lost = {each.scene for each in verdict.unreached if each.kind == "scene"}
    never = [each.message for each in verdict.unreached if each.kind == "scene" or each.scene not in lost]
    for heading, notes in (("Never reached:", never), ("Taken for granted:", verdict.unknown)):
        lines += ["", heading, *(f"  - {note}" for note in notes)] if notes else []
    return "\n".join(lines)
