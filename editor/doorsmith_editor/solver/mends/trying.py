"""Solving a game with each idea, and keeping those that work."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from doorsmith.banks.build import Bank, Build
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.solver.budget import Budget, OutOfBudget
from doorsmith_editor.solver.mends.edits import Edit, Mend
from doorsmith_editor.solver.mends.ideas import HandMade, ideas_for
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.report.verdict import Trap, Verdict
from doorsmith_editor.solver.solving import solve

MOST_MENDS_A_TRAP = 3


def hand_made_in(project: ProjectSource) -> HandMade:
    return {scene.model.id: {each.id for each in scene.model.entities} for scene in project.registered()}


def find_mends(
    build: Build,
    hand_made: HandMade,
    verdict: Verdict,
    seconds: float,
    pause: Callable[[], None] = lambda: None,
    *,
    run_scripts: bool = False,
) -> Iterator[Mend]:
    """One for each trap first, and then others. It stops when the `seconds` are over."""
    budget = Budget(seconds, pause)
    with suppress(OutOfBudget):
        world = SolverWorld(build, budget) if verdict.traps else None

        def mends_of(index: int, trap: Trap) -> Iterator[Mend]:
            for text, edit in ideas_for(world, hand_made, trap) if world else ():
                budget.check()
                after = solve(_with_edit(build, edit), seconds, budget.check, run_scripts=run_scripts)
                if _is_mended(trap, verdict, after):
                    yield Mend(index, text, edit, _outcome(after))

        searches = [mends_of(*each) for each in enumerate(verdict.traps)]
        for search in searches * MOST_MENDS_A_TRAP:
            if mend := next(search, None):
                yield mend


def with_banks(build: Build, banks: Sequence[Bank]) -> Build:
    entries = [replace(x, load=partial(banks.__getitem__, at)) for at, x in enumerate(build.banks)]
    return replace(build, banks=entries)


def _with_edit(build: Build, edit: Edit) -> Build:
    """The other scenes keep their banks, and so their proofs."""
    banks: list[Bank] = [entry.load() for entry in build.banks]
    changed = edit.changed({bank.scene.id: bank.scene for bank in banks})
    banks = [replace(bank, scene=changed[bank.scene.id]) if bank.scene.id in changed else bank for bank in banks]
    return replace(with_banks(build, banks), pool=build.pool + 1)


def _is_mended(trap: Trap, before: Verdict, after: Verdict) -> bool:
    """The search went to its end, and found this trap gone and nothing new wrong."""
    others = {(each.origin, each.entity) for each in before.traps} - {(trap.origin, trap.entity)}
    suspected = (each for each in after.doubts if each.scene is None or each.text.startswith("Perhaps"))
    return (
        after.winnable == before.winnable
        and all((each.origin, each.entity) in others for each in after.traps)
        and all((each.scene, each.entity) in others for each in suspected)
        and len(after.broken_intents) <= len(before.broken_intents)
    )


def _outcome(after: Verdict) -> str:
    if after.traps:
        return f"With it, this trap is gone, which leaves {counted(len(after.traps), 'other')}."
    if after.can_get_stuck is None:
        return "With it, the solver finds no trap, though it cannot prove that there is none."
    return f"With it, {after.headline[0].lower()}{after.headline[1:]}"
