"""The tour step `fight`."""

from collections.abc import Callable
from functools import partial
from itertools import chain

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.live import BotTask, NoWayError, Pilot, StepError
from doorsmith.mechanics.combat.attack import can_attack, player_damage
from doorsmith.mechanics.combat.health import health_of
from doorsmith.mechanics.gear import item_steps
from doorsmith.mechanics.gear.aiming import press_towards, target_of, tracking
from doorsmith.mechanics.gear.item_use import why_unusable
from doorsmith.mechanics.movement.aloft import carried
from doorsmith.mechanics.movement.falling import has_foothold
from doorsmith.model.components.combat import Attack, Health
from doorsmith.model.components.items import Liftable
from doorsmith.model.components.switches import Lever
from doorsmith.model.game.declarations import ItemUse
from doorsmith.model.project.tour import TourStep
from doorsmith.physics.box import Box
from doorsmith.scenes.context import RunContext

_MOST_ROUNDS = 3000
_TICKS_A_ROUND = 4
_ROUNDS_A_USE = 30
"""What using an item or throwing counts as, since it is walked up to and waited out."""


def _fight(pilot: Pilot, step: TourStep) -> BotTask:
    """Close in and attack until an entity, or every instance of an archetype, is dead. The bot does not dodge."""
    context = pilot.game.context
    name = step.target
    switches = [each for each in pilot.targets(name) if (lever := each.get(Lever)) and lever.on == "strike"][:1]
    if not (switches or any(map(health_of, pilot.targets(name)))):
        raise StepError(f"{name!r} has no health, so it cannot be fought")
    scene = context.scene
    respawns = list[int]()
    listening = context.events.on("respawn", lambda _: respawns.append(context.state.tick))
    rounds = 0
    try:
        while (rounds := rounds + 1) <= _MOST_ROUNDS:
            if context.scene is not scene and context.state.tick in respawns:
                raise StepError(f"the player lost the fight with {name!r}")
            foe = pilot.nearest([each for each in pilot.targets(name) if health_of(each) and each.active] or switches)
            if foe is None or context.scene is not scene:
                return
            if other_means := _other_means(pilot, foe):
                yield from other_means()
                rounds += _ROUNDS_A_USE
                continue
            attack = _own_attack(pilot, foe)
            if not _is_in_reach(context, foe, attack):
                try:
                    yield from _close_in(pilot, foe, attack)
                except NoWayError:
                    yield from _shoot_from_afar(pilot, foe, attack)
                    rounds += _ROUNDS_A_USE
            elif can_attack(context, context.player):
                across, down = Box.of(context.player).gaps(Box.of(foe))
                offset = foe.position - context.player.position
                way = Vec(offset.x, 0) if across > down else Vec(0, offset.y)
                yield from press_towards(pilot, "attack", way, attack.aims)
                switches = []  # a switch takes one blow
            else:
                yield
    finally:
        listening.cancel()
    raise StepError(f"{name!r} was still alive after a long fight")


def _strike(pilot: Pilot, step: TourStep) -> BotTask:
    """Line up, and use the player's own attack once."""
    return item_steps.fire(pilot, "attack", _own_attack(pilot, None), target_of(pilot, step))


def _own_attack(pilot: Pilot, foe: Entity | None) -> Attack:
    """Raises `StepError` if it is of no use."""
    attack = pilot.game.context.player.get(Attack)
    if attack is None or not pilot.game.has(attack.needs):
        raise StepError("the player has no attack" if attack is None else f"attacking needs {attack.needs!r}")
    if foe and (health := foe.get(Health)) and not health.scaled(attack.damage, attack.kind):
        kinds = f"; it is hurt only by {', '.join(health.hurt_only_by)}" if health.hurt_only_by else ""
        raise StepError(f"nothing that the player can use hurts {foe.id!r}{kinds}")
    return attack


def _other_means(pilot: Pilot, foe: Entity) -> Callable[[], BotTask] | None:
    """One use of an item, or one throw, if that hurts a foe that the player's own attack does not."""
    game = pilot.game
    context = game.context
    attack = context.player.get(Attack)
    if (health := foe.get(Health)) is None:
        return None
    if carried(context):
        return partial(item_steps.throw_at, pilot, tracking(foe))
    if attack and game.has(attack.needs) and health.suffered(player_damage(context, attack, None), attack.kind):
        return None
    if items := _items_that_hurt(pilot, health):
        return partial(item_steps.apply_to, pilot, next(iter(items)), tracking(foe))
    missiles = [
        each
        for each in context.world
        if (part := each.get(Liftable)) and each is not foe and each.active and game.has(part.needs)
        if health.suffered(part.damage, part.kind)
    ]
    return partial(item_steps.pick_up, pilot, missile) if (missile := pilot.nearest(missiles)) else None


def _shoot_from_afar(pilot: Pilot, foe: Entity, attack: Attack) -> BotTask:
    """At a foe that cannot be walked up to, as across a pit. Raises `NoWayError` if nothing shoots."""
    if attack.shoots:
        yield from item_steps.fire(pilot, "attack", attack, tracking(foe))
        return
    items = _items_that_hurt(pilot, health) if (health := foe.get(Health)) else {}
    if (item := next((name for name, use in items.items() if use.attack and use.attack.shoots), None)) is None:
        raise NoWayError
    yield from item_steps.apply_to(pilot, item, tracking(foe))


def _items_that_hurt(pilot: Pilot, health: Health) -> dict[str, ItemUse]:
    game = pilot.game
    uses = {name: item.use for name, item in game.context.build.game.items.items() if item.use and game.has(name)}
    return {
        name: use
        for name, use in uses.items()
        if not why_unusable(game, use) and _hurts(game.context, name, use, health)
    }


def _hurts(context: RunContext, item: str, use: ItemUse, health: Health) -> bool:
    if use.attack and health.suffered(player_damage(context, use.attack, item), use.attack.kind):
        return True
    blast = item_steps.blast_of(context, use)
    return bool(blast and blast.hurts != "player" and health.suffered(blast.damage, blast.kind))


def _is_in_reach(context: RunContext, foe: Entity, attack: Attack) -> bool:
    gaps = Box.of(context.player).gaps(Box.of(foe))
    return max(gaps) <= min(attack.reach, 1.5) - 0.15 and min(gaps) <= (0 if attack.shoots else 0.3)


def _close_in(pilot: Pilot, foe: Entity, attack: Attack) -> BotTask:
    """For one round, or to the end of a jump, which a new plan would cut short by letting go of the key."""
    context = pilot.game.context
    for tick, _ in enumerate(chain(pilot.come_beside(foe), [None]), 1):
        yield
        if tick >= _TICKS_A_ROUND and (
            not (foe.alive and _is_in_the_air(context)) or _is_in_reach(context, foe, attack)
        ):
            return


def _is_in_the_air(context: RunContext) -> bool:
    return context.scene.movement == "platformer" and not has_foothold(context.player)


ATTACK = Mechanic(
    Attack,
    ToTheSolver.MODELLED,
    tour_verbs={"fight": _fight, "strike": _strike, "equip": item_steps.equip, "apply": item_steps.apply},
)
