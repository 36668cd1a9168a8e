"""Blocks: they slide one tile when the player leans on them."""

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.live import BotTask, LiveGame, Pilot, StepError
from doorsmith.mechanics.movement.bodies import collision_map_for, entities_in, falls
from doorsmith.mechanics.movement.sliding import SlideSystem, is_sliding
from doorsmith.model.components.door import Door
from doorsmith.model.components.switches import Pushable
from doorsmith.model.project.tour import TourStep
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.physics.box import Box
from doorsmith.scenes.state_fields import StateField, Tally

LEAN_TICKS = StateField("leaning", Tally, 0)
"""On the player: for how long they have leant on a block."""
_TICKS_TO_GIVE = 10
_MOST_TICKS_A_PUSH = 40
_WAYS = {str(name): Vec(*way) for name, way in DIRECTIONS.items()}


def push(game: LiveGame, slides: SlideSystem, block: Entity, way: Vec) -> bool:
    """Gives whether it began to slide."""
    context = game.context
    there = Box.of(block).shifted(*way)
    if is_sliding(block) or not collision_map_for(context, block).fits(there):
        return False
    if any(each.get(Door) for each in entities_in(context, there, block)):
        return False  # or a block could shut the way out
    slides.start(block, (there.x, there.y))
    game.play_sound(block[Pushable].sound)
    game.announce(block, "pushed")
    return True


def lean(game: LiveGame, slides: SlideSystem, way: Vec) -> None:
    """Outside a grid, a block gives only after the player has walked into it for some ticks."""
    context = game.context
    player = game.context.player
    ticks = LEAN_TICKS.get(player) + 1
    LEAN_TICKS.clear(player)
    if not any(way) or (way.y and falls(context, player)):
        return
    me = Box.of(player)
    hand = Box(me.x + way.x * (me.half_width + 0.01), me.y + way.y * (me.half_height + 0.01), 0.005, 0.005)
    if block := next(iter(entities_in(context, hand, player, having=Pushable)), None):
        has_given = ticks >= _TICKS_TO_GIVE and push(game, slides, block, way)
        LEAN_TICKS.set(player, 0 if has_given else min(ticks, _TICKS_TO_GIVE))


def _push_from_behind(pilot: Pilot, step: TourStep) -> BotTask:
    name, direction, tiles = step.parts
    block = pilot.targets(name)[0]
    player = pilot.game.context.player
    way = _WAYS[direction]
    if not block.get(Pushable):
        raise StepError(f"{block.id!r} cannot be pushed")
    for _ in range(int(tiles or 1)):
        it, me = Box.of(block), Box.of(player)
        behind = max(1.0, it.half_width + me.half_width if way.x else it.half_height + me.half_height)
        yield from pilot.walk_to(block.position - way * behind)
        pilot.input.steer(*way)
        try:
            yield from (None for _ in range(_MOST_TICKS_A_PUSH) if block.alive and not is_sliding(block))
        finally:
            pilot.input.steer(0, 0)
        if block.alive and not is_sliding(block):
            raise StepError(f"{block.id!r} will not go {direction}")
        while block.alive and (is_sliding(block) or is_sliding(player)):
            yield
        if not block.alive:
            return


BLOCK = Mechanic(Pushable, ToTheSolver.MODELLED, tour_verbs={"push": _push_from_behind})
