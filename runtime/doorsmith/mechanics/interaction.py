"""The player using, touching and striking things."""

import math
from collections.abc import Iterator
from typing import Any

from doorsmith.core.texts import tr
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import new_tuple
from doorsmith.mechanics.base.declarations import Mechanic, Trigger
from doorsmith.mechanics.base.live import LiveGame
from doorsmith.mechanics.movement.aloft import CARRY, THROW
from doorsmith.mechanics.movement.bodies import entities_in
from doorsmith.mechanics.movement.sliding import BUMP
from doorsmith.mechanics.registry import MECHANICS
from doorsmith.mechanics.story.rules import has_rule_for
from doorsmith.model.components.door import Door
from doorsmith.model.components.items import Pickup
from doorsmith.model.components.prompt import Prompt
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.physics.box import Box
from doorsmith.scenes.context import RunContext

REACH = 0.6
"""How far from a thing, in tiles between the bodies, the player can use it."""
_LEAN = 0.005
_BUMP = 0.25
_RESPONSIVE = [each for each in MECHANICS if each.respond or each.respond_live]
_PROMPTS = sorted(((*each.prompt, each.component) for each in MECHANICS if each.prompt), key=lambda each: each[0])


def responds_to(game: LiveGame, entity: Entity, trigger: Trigger) -> bool:
    """Whether a script, a component or a rule would."""
    if entity.record.events is not None and entity.record.events.has_listeners(trigger):
        return True
    is_ready = any(mechanic.is_ready(game, entity, part) for mechanic, part in _waiting_for(entity, trigger))
    return is_ready or has_rule_for(game.context, entity, trigger)


def verb_for(entity: Entity) -> str:
    """The word in the use prompt."""
    if CARRY.is_set(entity):
        return tr("Throw", "prompt")
    if prompt := entity.get(Prompt):
        return prompt.text
    return next((verb for _, verb, component in _PROMPTS if entity.get(component)), tr("Use", "prompt"))


def step(game: LiveGame) -> None:
    if game.context.player.active:
        _touch(game)
        if game.context.controls.pressed or game.context.controls.clicked is not None:
            _use(game)


def strike(game: LiveGame, entity: Entity) -> bool:
    """The player's attack lands on it. One component responds: the last that is ready. Gives whether any would."""
    waiting = list(_waiting_for(entity, "strike"))
    ready = [(mechanic, part) for mechanic, part in waiting if mechanic.is_ready(game, entity, part)]
    for mechanic, part in ready[-1:]:
        _respond(game, entity, mechanic, part)
    return bool(ready) or any(mechanic.is_on for mechanic, _ in waiting)  # a switch that stays on still stops a shot


def usable_now(game: LiveGame) -> Entity | None:
    """What Use would act on: the nearest thing in reach, and among equals the one that the player faces."""
    player = game.context.player
    dx, dy = DIRECTIONS[player.facing]
    ahead = Box.of(player).shifted(dx * 0.3, dy * 0.3)
    return min(_in_reach(game), key=lambda entity: ahead.distance(Box.of(entity)), default=None)


def touched_by_player(context: RunContext) -> list[Entity]:
    """What the player overlaps or leans on. Leaning lets a solid door, or one set in a wall, be touched."""
    player = context.player
    x, y, across, down = Box.of(player)
    bump = BUMP.get(player)  # on a grid, the player stays in the middle of the cell
    lean = _BUMP if bump else _LEAN
    way_x, way_y = bump or player.velocity
    if way_x:
        x, across = x + math.copysign(lean, way_x), across + lean
    if way_y:
        y, down = y + math.copysign(lean, way_y), down + lean
    return entities_in(context, new_tuple(Box, (x, y, across, down)), player)


def _use(game: LiveGame) -> None:
    """Act on this tick's Use or click."""
    controls = game.context.controls
    target = None
    if controls.clicked is not None:
        target = next((entity for entity in _in_reach(game) if entity.id == controls.clicked), None)
    elif "use" in controls.pressed:
        target = usable_now(game)
    if target and CARRY.is_set(target):
        game.lift_or_throw(target)
    elif target:
        _trigger(game, target, "use")


def _touch(game: LiveGame) -> None:
    """Act on what the player has run into. A pickup responds at once; all else only as the touch begins."""
    state = game.context.state
    before = state.touching
    touched = touched_by_player(game.context)
    if before or touched:
        state.touching = {entity.id for entity in touched}
    for entity in touched:
        is_new = entity.id not in before or (entity.get(Pickup) is not None and entity.get(Door) is None)
        if is_new and responds_to(game, entity, "touch"):
            _trigger(game, entity, "touch")


def _in_reach(game: LiveGame) -> list[Entity]:
    context = game.context
    me = Box.of(game.context.player)
    near = entities_in(context, me.grown(REACH + _LEAN), context.player)
    if in_hand := [entity for entity in near if CARRY.is_set(entity)]:
        return in_hand
    near = [entity for entity in near if me.distance(Box.of(entity)) <= REACH and not THROW.is_set(entity)]
    return [entity for entity in near if responds_to(game, entity, "use")]


def _trigger(game: LiveGame, entity: Entity, trigger: Trigger) -> None:
    context = game.context
    # The game's events get it only if somebody waits for it: a door or a pickup says more with an event of its own.
    is_awaited = context.events.has_listeners(trigger) or has_rule_for(context, entity, trigger)
    (context.announce if is_awaited else context.tell)(entity, trigger)
    for mechanic, part in _waiting_for(entity, trigger):
        _respond(game, entity, mechanic, part)


def _waiting_for(entity: Entity, trigger: Trigger) -> Iterator[tuple[Mechanic[Any], Any]]:
    for mechanic in _RESPONSIVE:
        if (part := entity.get(mechanic.component)) and trigger in mechanic.triggers(part):
            yield mechanic, part


def _respond(game: LiveGame, entity: Entity, mechanic: Mechanic[Any], part: Any) -> None:
    if respond := mechanic.respond or mechanic.respond_live:
        respond(game, entity, part)
