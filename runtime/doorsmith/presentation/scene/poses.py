"""Which clips the mechanics call for beyond idle and walk: jumping, attacking, being hurt, dying."""

import numpy as np

from doorsmith.core.loop import TICKS_PER_SECOND
from doorsmith.ecs.entity import Entity
from doorsmith.effects.one_shot_clips import OneShotClips
from doorsmith.mechanics.movement.falling import motion_clips
from doorsmith.model.components.sprite import Sprite, find_clip
from doorsmith.model.entities.appearance import AppearanceTable
from doorsmith.model.schema.base import FACINGS
from doorsmith.presentation.scene.animation import Pose
from doorsmith.presentation.scene.sprites import SpriteBatch
from doorsmith.run import Run

_FLASH_MS = 90
_BLINK_TICKS = 5
_INTERRUPTION_MS = 250
"""How long a one-shot clip takes the place of a jump or a climb."""
_PAST_THE_END_MS = 10**6
_DETACHED_FOOT_OFFSET = 0.6  # so that a sword's arc is drawn over what it strikes


def current_poses(run: Run) -> dict[Entity, Pose]:
    player = run.context.player
    tick = run.context.state.tick
    health = run.mechanics.health_system
    poses: dict[Entity, Pose] = {}
    for entity, ticks in run.mechanics.platforms.shaking():
        poses[entity] = Pose("shake", ticks * 1000 // TICKS_PER_SECOND, "loop")
    for entity, clips, ticks in run.mechanics.brains.poses():
        if (sprite := entity.get(Sprite)) and (found := [x for x in clips if find_clip(sprite, x, entity.facing)]):
            poses[entity] = Pose(found[0], ticks * 1000 // TICKS_PER_SECOND, "loop")
    if player.active and (clips := motion_clips(player)):
        sprite = player.get(Sprite)
        clip = next((each for each in clips if sprite and find_clip(sprite, each, player.facing)), clips[0])
        resting_on_ladder = clip == "climb" and not any(player.velocity)
        poses[player] = Pose(clip, 0 if resting_on_ladder else tick * 1000 // TICKS_PER_SECOND, "loop")
    for entity, (clip, ms) in run.mechanics.clips.playing().items():
        if entity not in poses or ms < _INTERRUPTION_MS:
            poses[entity] = Pose(clip, ms, flash=clip == "hurt" and ms < _FLASH_MS)
    if player.active and health.player_is_dead:
        poses[player] = Pose("die", poses[player].ms if player in poses else _PAST_THE_END_MS, "hold")
    elif player.active and health.is_safe(player) and tick // _BLINK_TICKS % 2:
        poses[player] = poses.get(player, Pose("", 0))._replace(flash=True)
    return poses


def with_detached_clips(batch: SpriteBatch, clips: OneShotClips, appearances: AppearanceTable) -> SpriteBatch:
    """The batch with a row added for each clip that is playing where no entity is."""
    rows: list[tuple[float, ...]] = []
    poses = dict(batch.poses)
    for detached, ms in clips.detached():
        found = find_clip(detached.sprite, detached.clip, detached.facing)
        if found and ms < found[0].length_ms:
            poses[len(batch.positions) + len(rows)] = Pose(detached.clip, ms)
            rows.append((*detached.position, appearances.index(detached.sprite), FACINGS.index(detached.facing)))
    if not rows:
        return batch
    table = np.array(rows)
    return SpriteBatch(
        np.vstack((batch.positions, table[:, :2])),
        np.append(batch.foot_offsets, [_DETACHED_FOOT_OFFSET] * len(rows)),
        np.append(batch.appearances, table[:, 2].astype(np.int32)),
        np.append(batch.facings, table[:, 3].astype(np.int8)),
        np.append(batch.walking, [False] * len(rows)),
        poses,
    )
