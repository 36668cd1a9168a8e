"""The uses of gear that the solver has no model of. Each is an action, so it counts only once it can happen."""

from collections.abc import Iterator
from functools import partial

from doorsmith.mechanics.base.declarations import ToTheSolver
from doorsmith.model.components.combat import Blast, Projectile
from doorsmith.model.components.entity import Components
from doorsmith.model.components.items import Liftable
from doorsmith.model.components.movement import Body
from doorsmith.model.scene.geometry import Geometry
from doorsmith_editor.solver.actions.gear.using import hurts_the_player, require_usable, title_of
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene, mechanics_of
from doorsmith_editor.solver.model.facts import FactTable
from doorsmith_editor.solver.model.weapons import Weapon, damage_upgrades
from doorsmith_editor.solver.model.world import SolverWorld

_FOLLOWED = (Body, Blast, Projectile, Liftable)


def unmodelled_in(world: SolverWorld, facts: FactTable, scene: SolverScene) -> Iterator[PlayerAction]:
    found: list[tuple[str, SolverEntity | None, Weapon | None]] = [
        (f"all that the blast of {each.title} may do", each, None)
        for each in scene.entities.values()
        if each.parts.blast
    ]
    if _hears_tiles_break(world, facts, scene):
        found.append(("rules that hear a tile break", None, None))
    for weapon in world.weapons:
        if "amount" in facts.event_fields and damage_upgrades(world.game, weapon):
            found.append(("rules that read the amount of an upgraded hit", None, weapon))
        if weapon.item and (what := _of_an_item(world, facts, scene, weapon)):
            found.append((f"{what} {title_of(world, weapon)}", None, weapon))
    for what, entity, needed in found:
        why = scene.assume(f"the solver has no model of {what}", entity, Chance.UNMODELLED)
        yield PlayerAction("item", scene.id, partial(_do_the_unknown, needed, why), None)


def _hears_tiles_break(world: SolverWorld, facts: FactTable, scene: SolverScene) -> bool:
    own = (rule for each in (world.player_entity, *scene.listeners) for rule in each.parts.rules or ())
    rules = (*world.game.rules, *scene.model.rules, *own)
    if not any(rule.on == "tile.broken" and facts.matters(rule) for rule in rules):
        return False
    unbroken = next(entry for entry in world.build.banks if entry.id == scene.id).load()
    return any(each.breakable for each in Geometry(unbroken.tilemap, world.build.tilesets, scene.model).kinds)


def _of_an_item(world: SolverWorld, facts: FactTable, scene: SolverScene, weapon: Weapon) -> str | None:
    attack, blast, projectile = weapon.attack, weapon.blast, weapon.shot.projectile
    health, thrown = world.player.health, weapon.placed.liftable
    is_heard = blast and not facts.heard_events.isdisjoint(("blast", "lifted", "thrown"))
    is_counted = not facts.counted_archetypes.isdisjoint((weapon.use.places, attack and attack.shoots))
    stays = (
        (weapon.placed.body and weapon.placed.body.solid)
        or (thrown and not blast)
        or (projectile and projectile.leaves)
    )
    unknown = {
        "what is made by": _has_logic(weapon.placed) or _has_logic(weapon.shot) or is_heard or is_counted or stays,
        "bouncing on a blow of": scene.is_side_view and attack and attack.bounce,
        "being thrown by the blast of": scene.is_side_view
        and (blast and health and hurts_the_player(world, weapon) and blast.knockback * health.recoil),
    }
    return next((what for what, is_here in unknown.items() if is_here), None)


def _has_logic(parts: Components) -> bool:
    kinds = (mechanic for mechanic, _ in mechanics_of(parts) if mechanic.component not in _FOLLOWED)
    is_known_to_others = parts.rules or parts.children or parts.tags or parts.scripts
    return bool(is_known_to_others) or any(mechanic.solver is not ToTheSolver.NOTHING for mechanic in kinds)


def _do_the_unknown(weapon: Weapon | None, why: Assumption, game: RuleInterpreter) -> None:
    if weapon:
        require_usable(weapon, game)
    game.assume(why)
