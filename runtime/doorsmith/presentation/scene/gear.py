"""Drawing what is carried or thrown above the ground, and the chains of shots."""

from dataclasses import replace

import numpy as np

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.combat.shots import SHOT
from doorsmith.mechanics.movement.aloft import LIFT_TICKS
from doorsmith.model.components.combat import Projectile
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.entities.appearance import AppearanceTable
from doorsmith.physics.box import Box
from doorsmith.presentation.scene.sprites import SpriteBatch
from doorsmith.run import Run

_LINK_GAP = 0.3
_MOST_LINKS = 200


def picture_offsets(run: Run) -> dict[Entity, Vec]:
    """How far from its body to draw each thing that is carried or thrown."""
    lifting = run.mechanics.facts.lifting
    offsets = {}
    for entity, carry in lifting.carried.items():
        share = 1.0 if carry.ticks >= LIFT_TICKS else max(0.0, carry.ticks - 1 + run.alpha) / LIFT_TICKS
        from_the_ground = (Vec(carry.x, carry.y) - entity.position) * (1 - share)
        offsets[entity] = from_the_ground + Vec(0, -_overhead(run, entity) * share * (2 - share))
    for entity, throw in lifting.thrown.items():
        share = min(1.0, max(0.0, throw.ticks - 1 + run.alpha) / max(1, throw.level_ticks))
        offsets[entity] = Vec(0, -_overhead(run, entity) * (1 - share * share))
    return offsets


def with_chains(batch: SpriteBatch, run: Run, appearances: AppearanceTable) -> SpriteBatch:
    """The batch with a row added for each link of each shot's chain."""
    context = run.context
    for shot in run.mechanics.facts.shots.tethered.oldest_first():
        link = context.build.archetypes.get(shot[Projectile].chain or "")
        if link and link.sprite and (flight := SHOT.get(shot)) and (shooter := context.world.find(flight.by)):
            tip, hand = _drawn_at(run, shot), _drawn_at(run, shooter)
            distances = np.arange(_LINK_GAP, (hand - tip).length, _LINK_GAP)[:_MOST_LINKS]
            count = len(distances)
            batch = replace(
                batch,
                positions=np.vstack((batch.positions, np.outer(distances, (hand - tip).unit()) + np.array(tip))),
                foot_offsets=np.append(batch.foot_offsets, np.zeros(count)),
                appearances=np.append(batch.appearances, np.full(count, appearances.index(link.sprite), np.int32)),
                facings=np.append(batch.facings, np.full(count, context.world.columns.facing[shot.slot], np.int8)),
                walking=np.append(batch.walking, np.zeros(count, bool)),
            )
    return batch


def _overhead(run: Run, entity: Entity) -> float:
    """From the player's middle to that of a thing which rests on their head."""
    player = run.context.player
    top = Box.of(player).half_height
    if (sprite := player.get(Sprite)) and sprite.rect:
        height = sprite.size[1] if sprite.size else sprite.rect[3] / run.context.build.game.tile_size
        top = height * 0.4 - sprite.offset[1]  # a frame has some room above the head
    return top + Box.of(entity).half_height


def _drawn_at(run: Run, entity: Entity) -> Vec:
    before = Vec(*run.context.world.columns.previous[entity.slot].tolist())
    return before + (entity.position - before) * run.alpha
