"""One use of an item: what it takes, and what it does whatever it hits."""

import math
from typing import Any

from doorsmith.model.components.combat import Health
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.weapons import Weapon, damage_upgrades, slots_for
from doorsmith_editor.solver.model.world import SolverWorld


def title_of(world: SolverWorld, weapon: Weapon) -> str:
    return f"the {world.item_title(weapon.item)}" if weapon.item else "the player's attack"


def hurts_the_player(world: SolverWorld, weapon: Weapon) -> bool:
    blast, health = weapon.blast, world.player.health
    return bool(blast and health and blast.hurts != "others" and health.suffered(blast.damage, blast.kind))


def require_held(weapon: Weapon, game: RuleInterpreter) -> None:
    require(game.has(weapon.item) and game.has(weapon.attack.needs if weapon.attack else None))


def require_usable(weapon: Weapon, game: RuleInterpreter) -> None:
    require_held(weapon, game)
    require(game.has_at_least(weapon.use.ammo, weapon.use.cost))
    require(game.holds(weapon.use.when, game.world.player_entity))
    if weapon.item and not _can_always_be_equipped(game.world, weapon.item):
        text = f"{title_of(game.world, weapon)} may not be in its slot, which has no action that changes the item"
        game.assume(game.scene.assume(text))


def use_once(weapon: Weapon, game: RuleInterpreter) -> None:
    require_usable(weapon, game)
    for item, count in weapon.ammunition.items():
        game.memory.add(("item", item), -count)
    if weapon.item:
        game.run(weapon.use.do, game.world.player_entity)
        game.emit("item.used", item=weapon.item)


def damage_now(weapon: Weapon, health: Health, game: RuleInterpreter) -> int:
    """With the upgrades that the player holds. Of those that are counted only so far, it takes that many."""
    bonus = 0
    for item, by, every in damage_upgrades(game.world.game, weapon):
        count: Any = game.memory.read(("item", item))
        if not game.memory.whole and count == game.facts.values(("item", item))[-1]:
            more = game.scene.assume(f"the player may hold more than {count} of {item!r}, and so hit harder")
            count += game.memory.choose([None, more]) * (health.most + health.armour) * every
        bonus += by * (count // every)
    return weapon.damage_to(health, bonus)


def uses_to_kill(damage: int, health: Health) -> int:
    return math.ceil(health.most / damage)


def _can_always_be_equipped(world: SolverWorld, item: str) -> bool:
    game = world.game
    for slot in (slot for slot in game.slots if slot.action in slots_for(game, item)):
        rivals = (name for name in game.items if name != item and slot.action in slots_for(game, name))
        if slot.next or game.screens.inventory or not any(rivals):
            return True
    return False
