"""Checkpoints: they heal and save, and are where a dead player comes back."""

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.live import LiveGame
from doorsmith.model.components.combat import Checkpoint
from doorsmith.physics.box import Box

CHECKPOINT_REACH = 0.3


def _is_current(game: LiveGame, entity: Entity, _: Checkpoint) -> bool:
    return game.context.state.checkpoint == [game.scene_id, entity.id]


def _reach(game: LiveGame, checkpoints: list[tuple[Entity, Checkpoint]]) -> None:
    context = game.context
    for entity, checkpoint in checkpoints:
        if Box.of(entity).distance(Box.of(context.player)) >= CHECKPOINT_REACH or game.player_is_dead:
            continue
        if checkpoint.heals:
            game.heal(context.player, None)
        if not _is_current(game, entity, checkpoint):
            context.state.checkpoint = [game.scene_id, entity.id]
            game.play_sound(checkpoint.sound)
            game.announce(entity, "checkpoint")
            if checkpoint.saves:
                game.save("auto")


CHECKPOINT = Mechanic(Checkpoint, ToTheSolver.MODELLED, each_tick=_reach, is_on=_is_current, is_stepped_on=True)
