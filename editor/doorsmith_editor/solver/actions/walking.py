"""What happens as the player walks, or is set down, into and out of areas."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Literal

from doorsmith_editor.solver.actions import hazards, interactions
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Chance
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverScene
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.reachability.lattice import Reach
from doorsmith_editor.solver.reachability.regions import Area


def walk(
    scene: SolverScene, entered: Sequence[Area], left: Sequence[Area], was_in_harm: Sequence[Area] | Literal[False]
) -> PlayerAction:
    """`was_in_harm` gives the hazards where it starts.

    One who is in harm's way already loses nothing by going on: if they die, they come back somewhere safe.
    """

    def run(game: RuleInterpreter) -> None:
        require(not any(game.blocks(area.entity) for area in entered if area.kind == "solid"))
        supports = [area.entity for area in entered if area.kind == "support"]
        require(not supports or any(map(game.is_solid, supports)))
        require(not hazards.bars_the_way((area.entity for area in entered), game))
        for area in left:
            _step_out(area, game)
        for area in entered:
            if area.kind != "hazard" or not any(hazards.is_dangerous(each.entity, game) for each in was_in_harm or ()):
                _step_in(area, game)

    first = next((area for area in entered if area.kind in ("touch", "plate")), None)
    steps = () if first is None else (_step_onto(first),)
    return PlayerAction("walk", scene.id, run, steps, first.entity if first else None)


def landing(scene: SolverScene, covering: Sequence[Area], lasting: Collection[Area]) -> PlayerAction:
    """The first tick after an arrival."""

    def run(game: RuleInterpreter) -> None:
        for area in lasting:
            if area not in covering:
                _step_out(area, game)
        for area in covering:
            if not (area.kind == "touch" and area in lasting and game.read("inside", area.entity)):
                _step_in(area, game, on_arrival=True)

    return PlayerAction("landing", scene.id, run, ("wait 2",))


def step_on_and_off(area: Area, game: RuleInterpreter) -> None:
    require(game.is_active(area.entity))
    _step_in(area, game)
    game.end_tick()
    _step_out(area, game)


def appear_action(scene: SolverScene, area: Area) -> PlayerAction:
    """An area comes or goes while the player stands there."""

    def run(game: RuleInterpreter) -> None:
        is_active = game.is_active(area.entity)
        require(is_active != bool(game.read("pressed" if area.kind == "plate" else "inside", area.entity)))
        if is_active:
            _step_in(area, game)
        else:
            _step_out(area, game)
            game.write("pressed", area.entity, False)

    why = scene.assume(f"{area.entity.title} comes or goes while the player stands there", area.entity)
    return PlayerAction("landing", scene.id, run, ("wait 2",), area.entity, automatic=why)


def stay_actions(scene: SolverScene, area: Area) -> Iterator[PlayerAction]:
    """For a lasting area where the player's position is not followed: they may stay in it for any time."""
    entity = area.entity
    stays = scene.assume(f"the player may do other things while they are on {entity.title}", entity, Chance.UNLIKELY)

    def step_in(game: RuleInterpreter) -> None:
        require(game.is_active(entity))
        game.assume(stays)
        _step_in(area, game)

    steps = (_step_onto(area),)
    reach = None if entity.is_mobile else Reach(0.009, sideways=0)
    if area.kind == "plate" and not entity.is_mobile:
        yield PlayerAction("touch", scene.id, partial(step_on_and_off, area), steps, entity, reach)
    yield PlayerAction("touch", scene.id, step_in, steps, entity, reach)
    yield PlayerAction("touch", scene.id, partial(_step_out, area), (), entity, automatic=stays)


def _step_onto(area: Area) -> str:
    return f"goto {area.box.x:g},{area.box.y:g}" if area.kind == "plate" else f"use {area.entity.tour_name}"


def _step_in(area: Area, game: RuleInterpreter, on_arrival: bool = False) -> None:
    entity = area.entity
    if area.kind == "touch":
        interactions.enter(entity, game, on_arrival)
    elif area.kind == "plate":
        interactions.set_weight(entity, game, "pressed", True)
    elif area.kind == "hazard":
        hazards.step_into(entity, game)


def _step_out(area: Area, game: RuleInterpreter) -> None:
    if area.kind == "touch":
        interactions.leave(area.entity, game)
    elif area.kind == "plate":
        interactions.set_weight(area.entity, game, "pressed", False)
