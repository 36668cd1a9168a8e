"""All that gear can do in one scene."""

import math
from collections.abc import Iterator
from functools import partial

from doorsmith_editor.solver.actions.gear import targets
from doorsmith_editor.solver.actions.gear.hits import hits_by
from doorsmith_editor.solver.actions.gear.hooks import fetches_by, pulls_by
from doorsmith_editor.solver.actions.gear.throws import blasts_in, throws_in, throws_of
from doorsmith_editor.solver.actions.gear.unmodelled import unmodelled_in
from doorsmith_editor.solver.actions.gear.using import (
    hurts_the_player,
    require_held,
    title_of,
    use_once,
)
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.facts import FactTable
from doorsmith_editor.solver.model.tile_gates import TileGate
from doorsmith_editor.solver.model.weapons import Weapon, slots_for
from doorsmith_editor.solver.model.world import SolverWorld

_REST = 0.25


def gear_in(world: SolverWorld, facts: FactTable, scene: SolverScene) -> Iterator[PlayerAction]:
    for weapon in world.weapons:
        yield from hits_by(world, scene, weapon)
        if weapon.item:
            yield from _plain_uses(world, scene, weapon)
            yield from pulls_by(world, scene, weapon)
            yield from fetches_by(world, scene, weapon)
            yield from throws_of(world, scene, weapon)
    yield from throws_in(world, facts, scene)
    yield from blasts_in(scene)
    yield from _breaking_by_others(scene)
    yield from unmodelled_in(world, facts, scene)


def _plain_uses(world: SolverWorld, scene: SolverScene, weapon: Weapon) -> Iterator[PlayerAction]:
    """Those that hit nothing, or the player."""
    assert weapon.item
    rest = round((weapon.attack.rest if weapon.attack else _REST) * 60) + 2
    steps: tuple[str, ...] = (f"equip {weapon.item}", f"hold {slots_for(world.game, weapon.item)[0]} 1", f"wait {rest}")
    if weapon.placed.blast and not scene.is_side_view:  # the bot then keeps clear of it
        steps = (f"apply {weapon.item} to @player",)
    yield PlayerAction("waste" if weapon.ammunition else "item", scene.id, partial(use_once, weapon), steps)
    if hurts_the_player(world, weapon):
        for kind in ("hurt", "death"):
            yield PlayerAction(kind, scene.id, partial(_blow_up, weapon, kind == "death"), None)


def _blow_up(weapon: Weapon, is_lethal: bool, game: RuleInterpreter) -> None:
    """It asks for no ammunition, so that it need not be tried at every count."""
    require_held(weapon, game)
    text = f"the player may {'die in' if is_lethal else 'be hurt by'} the blast of {title_of(game.world, weapon)}"
    game.assume(game.scene.assume(text, None, Chance.UNLIKELY))
    game.hurt_player(game.between(1, math.inf, "the amount of a hit"), None, is_lethal)


def _breaking_by_others(scene: SolverScene) -> Iterator[PlayerAction]:
    attackers = [(each, attack.kind) for each in scene.entities.values() if (attack := each.parts.attack)]
    for gate in (each for each in scene.entities.values() if isinstance(each, TileGate)):
        if attacker := next((each for each, kind in attackers if gate.is_broken_by(kind)), None):
            why = scene.assume(f"an attack of {attacker.title} may break {gate.title}", attacker, Chance.UNLIKELY)
            yield PlayerAction("hazard", scene.id, partial(_break, gate, why), ("wait 120",), gate)


def _break(gate: SolverEntity, why: Assumption, game: RuleInterpreter) -> None:
    game.assume(why)
    targets.finish(gate, 0, game)
