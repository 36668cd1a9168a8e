"""Pressing and releasing input actions, in a game that has rules for that."""

from collections.abc import Iterator
from functools import partial

from doorsmith.core.input import BUILT_IN_ACTIONS
from doorsmith.model.logic.rules import ACTION_PRESSED, ACTION_RELEASED
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverScene
from doorsmith_editor.solver.model.facts import FactTable
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.world import SolverWorld

_LET_GO = "wait 1"  # a tour's `hold` lets go by itself


def presses_in(world: SolverWorld, facts: FactTable, scene: SolverScene) -> Iterator[PlayerAction]:
    """The game's own actions are pressed only by choice. Built-in ones are also pressed as part of other steps."""
    if facts.heard_events.isdisjoint((ACTION_PRESSED, ACTION_RELEASED)):
        return
    for name in world.game.actions:
        yield PlayerAction("press", scene.id, partial(_press, name), (f"hold {name} 1",), input_action=name)
        yield PlayerAction("release", scene.id, partial(_release, name), (_LET_GO,), input_action=name)
    for name in BUILT_IN_ACTIONS:
        why = scene.assume(f"a rule hears the action {name!r}, which the player also presses in ordinary play")
        steps = None if name == "menu" else (f"hold {name} 1", _LET_GO)
        for kind, event in (("press", ACTION_PRESSED), ("release", ACTION_RELEASED)):
            run = partial(_at_any_time, event, name, why)
            yield PlayerAction(kind, scene.id, run, steps, automatic=why, input_action=name)


def _press(name: str, game: RuleInterpreter) -> None:
    if ACTION_RELEASED in game.facts.heard_events:  # or it does not matter whether it is still down
        require(not game.memory.read(("down", name)))
        game.memory.write(("down", name), True)
    game.emit(ACTION_PRESSED, action=name)


def _release(name: str, game: RuleInterpreter) -> None:
    require(game.memory.read(("down", name)))
    game.memory.write(("down", name), False)
    game.emit(ACTION_RELEASED, action=name)


def _at_any_time(event: str, name: str, why: Assumption, game: RuleInterpreter) -> None:
    game.assume(why)
    game.emit(event, action=name)
