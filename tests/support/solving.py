"""Solving a test's game."""

from doorsmith.run import Run
from doorsmith_editor.solver.solving import solve
from support.games import walk


def solved(game, **settings):
    """Each of its tours is played too."""
    build = game.build()
    verdict = solve(build, **settings)
    if verdict.tour:
        with walk(Run(build), verdict.tour) as run:
            assert run.context.state.won
    for trap in (trap for trap in verdict.traps if trap.tour):
        with walk(Run(build), trap.tour) as run:
            assert (run.context.scene_id, run.context.state.won) == (trap.scene, False)
    return verdict


def answers(game):
    verdict = solved(game)
    return verdict.winnable, verdict.can_get_stuck
