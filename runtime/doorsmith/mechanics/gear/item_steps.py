"""The tour steps that equip and use items, lift and throw."""

from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile

from doorsmith.core.problems import suggestion
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.base.live import BotTask, NoWayError, Pilot, StepError
from doorsmith.mechanics.combat.attack import RESTS_UNTIL
from doorsmith.mechanics.combat.blast import FUSE_LEFT
from doorsmith.mechanics.combat.shots import SHOT
from doorsmith.mechanics.gear.aiming import Where, line_up, press_towards, target_of, tracking, way_to
from doorsmith.mechanics.gear.item_use import why_unusable
from doorsmith.mechanics.inventory.equipment import fitting, slot_of
from doorsmith.mechanics.movement.aloft import CARRY, THROW, carried, is_aloft
from doorsmith.model.components.combat import Attack, Blast
from doorsmith.model.components.items import Liftable
from doorsmith.model.components.tags import Tags, has_tag
from doorsmith.model.game.declarations import ItemUse
from doorsmith.model.project.tour import TourStep
from doorsmith.physics.box import Box
from doorsmith.scenes.context import RunContext

_LONGEST_WAIT = 1800
_BESIDE = 0.53
_THIN = 0.05
_MARGIN = 0.3


def equip(pilot: Pilot, step: TourStep) -> BotTask:
    return _equip(pilot, step.argument)


def apply(pilot: Pilot, step: TourStep) -> BotTask:
    return apply_to(pilot, step.parts[0], target_of(pilot, step))


def hook(pilot: Pilot, step: TourStep) -> BotTask:
    """With the first item held that catches on it."""
    context = pilot.game.context
    post = pilot.nearest(pilot.targets(step.target))
    items = [
        name for name in context.build.game.items if post and pilot.game.has(name) and _catches(context, name, post)
    ]
    if post is None or not items:
        raise StepError(f"the player holds nothing that hooks {step.target!r}")
    yield from apply_to(pilot, items[0], tracking(post))
    if post.alive and Box.of(context.player).distance(Box.of(post)) > 1:
        raise StepError(f"the hook did not bring the player to {post.id!r}")


def lift(pilot: Pilot, step: TourStep) -> BotTask:
    things = [each for each in pilot.targets(step.target) if each.get(Liftable) and not is_aloft(each)]
    if (thing := pilot.nearest(things)) is None:
        raise StepError(f"{step.target!r} cannot be lifted")
    return pick_up(pilot, thing)


def throw(pilot: Pilot, step: TourStep) -> BotTask:
    return throw_at(pilot, target_of(pilot, step))


def pick_up(pilot: Pilot, thing: Entity) -> BotTask:
    if load := carried(pilot.game.context):
        raise StepError(f"the player is carrying {load.id!r} already")
    if not pilot.game.has(needs := thing[Liftable].needs):
        raise StepError(f"lifting {thing.id!r} needs {needs!r}")
    yield from pilot.use(thing)
    if thing.alive and not CARRY.is_set(thing):
        raise StepError(f"{thing.id!r} was not lifted")


def throw_at(pilot: Pilot, where: Where) -> BotTask:
    """What does not break is thrown from where it comes down on the target, if that does not stop it."""
    context = pilot.game.context
    if (thing := carried(context)) is None:
        raise StepError("the player is carrying nothing; add a 'lift' step")
    part = thing[Liftable]
    half_width = max(Box.of(thing)[2:]) - _THIN
    yield from line_up(pilot, where, max(_BESIDE, part.range - 1), half_width, None if part.breaks else part.range)
    if thing.alive and (it := where()):
        yield from press_towards(pilot, "use", way_to(Box.of(context.player), it))
        yield from _wait_while(lambda: thing.alive and THROW.is_set(thing))
        yield from _wait_out(pilot, [thing])


def apply_to(pilot: Pilot, item: str, where: Where) -> BotTask:
    """Equip it, line up, use it once, and wait for what comes of that, out of the way of any blast."""
    use = _use_of(pilot, item)
    if reason := why_unusable(pilot.game, use):
        raise StepError(f"{item!r} cannot be used: {reason}")
    yield from _equip(pilot, item)
    yield from fire(pilot, slot_of(pilot.game.context, item) or "", use.attack, where, use.places)


def fire(pilot: Pilot, action: str, attack: Attack | None, where: Where, places: str | None = None) -> BotTask:
    """Line up, press the action once, and wait for its shots, or for what it `places`."""
    context = pilot.game.context
    scene = context.scene
    yield from _wait_while(lambda: RESTS_UNTIL.get(context.player) > context.state.tick)
    aims = bool(attack and attack.aims)
    if attack and attack.shoots:
        body = parts.body if (parts := context.build.archetypes.get(attack.shoots)) else None
        yield from line_up(pilot, where, attack.range - 1, max(body.size) / 2 + _THIN if body else _THIN, None, aims)
    else:
        yield from line_up(pilot, where, max(_THIN, attack.reach - 0.15) if attack else _BESIDE, _THIN, None, aims)
    if context.scene is not scene or (it := where()) is None:
        return
    before = set(context.world)
    yield from press_towards(pilot, action, way_to(Box.of(context.player), it), aims)
    made = [each for each in context.world if each not in before and context.scene is scene]
    shots = [each for each in made if (flight := SHOT.get(each)) and flight.by == context.player.id]
    yield from _wait_while(lambda: any(each.alive for each in shots))
    yield from _wait_out(pilot, [each for each in made if each.archetype == places])


def blast_of(context: RunContext, use: ItemUse) -> Blast | None:
    """That of what an item places or shoots."""
    parts = context.build.archetypes.get(use.places or (use.attack and use.attack.shoots) or "")
    return parts.blast if parts else None


def _use_of(pilot: Pilot, item: str) -> ItemUse:
    uses = {name: each.use for name, each in pilot.game.context.build.game.items.items() if each.use}
    if item not in uses:
        raise StepError(f"there is no item {item!r} that can be equipped{suggestion(item, uses)}")
    if not pilot.game.has(item):
        raise StepError(f"the player does not hold {item!r}")
    return uses[item]


def _equip(pilot: Pilot, item: str) -> BotTask:
    """As a player does: by pressing a slot's `next` until it is there."""
    context = pilot.game.context
    game = context.build.game
    _use_of(pilot, item)
    for slot in game.slots:
        items = fitting(game, context.state.inventory, slot.action)
        for _ in items if item in items else ():
            if slot.next in pilot.input.actions and not slot_of(context, item):
                pilot.input.tap(slot.next)
                yield
    if slot_of(context, item) not in pilot.input.actions:
        raise StepError(f"no slot lets the player change to {item!r}")


def _catches(context: RunContext, item: str, post: Entity) -> bool:
    use = context.build.game.items[item].use
    parts = context.build.archetypes.get((use and use.attack and use.attack.shoots) or "")
    return bool(parts and parts.projectile and has_tag(post.get(Tags), parts.projectile.hooks))


def _wait_out(pilot: Pilot, things: list[Entity]) -> BotTask:
    """Stand clear of each one that has a fuse, until it has gone off."""
    for bomb in things:
        if bomb.alive and (blast := bomb.get(Blast)) and (blast.fuse is not None or FUSE_LEFT.is_set(bomb)):
            yield from _stand_clear(pilot, bomb, blast)


def _stand_clear(pilot: Pilot, bomb: Entity, blast: Blast) -> BotTask:
    if blast.hurts != "others":
        with suppress(NoWayError):  # in a room too small for that, it takes the hit
            yield from pilot.come_to(tracking(bomb), lambda me, it: me.distance(it) > blast.radius + _MARGIN)
    yield from _wait_while(lambda: bomb.alive)


def _wait_while(condition: Callable[[], bool]) -> BotTask:
    return (None for _ in takewhile(lambda _: condition(), range(_LONGEST_WAIT)))
