"""The one thing that a tour may assume: that the player survives a fight which arithmetic allows."""

from collections.abc import Sequence

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.combat.attack import player_damage
from doorsmith.model.components.brain import Brain
from doorsmith.model.components.combat import Attack, Health
from doorsmith.scenes.context import RunContext
from doorsmith_editor.solver.report.tour_writer import TourLine


def is_a_fair_fight(context: RunContext, foe: Entity) -> bool:
    """Whether it is a creature that the player can hurt now. What neither moves nor attacks is a hazard."""
    health, attack = foe.get(Health), context.player.get(Attack)
    if not (health and (foe.get(Brain) or foe.get(Attack))):
        return False
    inventory = context.state.inventory
    weapons = [(attack, None)] if attack else []
    items = context.build.game.items.items()
    in_hand = [(item.use.attack, name) for name, item in items if item.use and item.use.attack and inventory[name]]
    return any(
        (not weapon.needs or inventory[weapon.needs])
        and health.suffered(player_damage(context, weapon, item), weapon.kind)
        for weapon, item in (*weapons, *in_hand)
    )


def hits_near(lines: Sequence[TourLine], hits: Sequence[tuple[int, str]], failed: int) -> list[tuple[int, str]]:
    """Those that were taken since the last change of scene before a line."""
    arrivals = (at for at, line in enumerate(lines[:failed]) if line.is_arrival)
    first = max(arrivals, default=0)
    return [hit for hit in hits if hit[0] >= first]


def surviving(lines: Sequence[TourLine], hits: Sequence[tuple[int, str]], failed: int) -> list[TourLine]:
    """With a `survive` step for each hit, given as a line's index and a foe, and for the rest of that foe's scene.

    The later steps have one too, since the foe would otherwise land the hit that it was denied.
    """
    foes: dict[str, None] = {}
    result: list[TourLine] = []
    for index, line in enumerate(lines):
        foes |= {foe: None for at, foe in hits if at == index <= failed}
        if line.is_arrival:
            foes = {}
        elif not (line.noted or line.text.startswith(("survive", "avoid", "expect", "choose", "#"))):
            before = next((at for at in reversed(range(len(result))) if not _is_a_prefix(result[at])), -1)
            steps = (line._replace(text=f"survive {foe}") for foe in foes)
            result += [step for step in steps if step not in result[before + 1 :]]
        result.append(line)
    return result


def _is_a_prefix(line: TourLine) -> bool:
    return line.text.startswith(("survive", "avoid"))
