"""Which clips the mechanics call for beyond idle and walk: jumping, attacking, being hurt, dying."""

import numpy as np

from doorsmith.core.loop import TICKS_PER_SECOND
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.effects.one_shot_clips import FALL_MS, OneShotClips, length_ms
from doorsmith.mechanics.movement.falling import motion_clips
from doorsmith.model.components.sprite import Sprite, find_clip
from doorsmith.model.entities.appearance import AppearanceTable
from doorsmith.model.schema.base import FACINGS
from doorsmith.physics.box import cell_centre
from doorsmith.presentation.scene.animation import Pose
from doorsmith.presentation.scene.sprites import SpriteBatch
from doorsmith.run import Run

_FLASH_MS = 90
_BLINK_TICKS = 5
_INTERRUPTION_MS = 250
"""How long a one-shot clip takes the place of a jump or a climb."""
_PAST_THE_END_MS = 10**6
_FALL_STEPS = 8
"""Few, since a back end keeps a picture of each size."""
_FALL_DEPTH = 0.35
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
    if player.active and not run.mechanics.facts.lifting.carried.is_empty and (pose := _carrying(player, tick)):
        poses[player] = pose if player not in poses or poses[player].clip != "climb" else poses[player]
    for entity, (clip, ms) in run.mechanics.clips.playing().items():
        flash = clip == "hurt" and ms < _FLASH_MS
        if entity not in poses or ms < min(_INTERRUPTION_MS, length_ms(entity, clip)):
            poses[entity] = Pose(clip, ms, flash=flash)
        elif flash:
            poses[entity] = poses[entity]._replace(flash=True)
    if player.active and health.player_is_dead:
        poses[player] = Pose("die", poses[player].ms if player in poses else _PAST_THE_END_MS, "hold")
    elif player.active and health.is_safe(player) and tick // _BLINK_TICKS % 2:
        poses[player] = poses.get(player, Pose("", 0))._replace(flash=True)
    if player.active and any(fall.is_player for fall, _ in run.mechanics.clips.falls()):
        poses[player] = Pose("", 0, scale=0)  # they are back on safe ground already
    return poses


def _carrying(player: Entity, tick: int) -> Pose | None:
    ms = tick * 1000 // TICKS_PER_SECOND
    is_walking = any(player.velocity)
    if length_ms(player, "hold") and not (is_walking and length_ms(player, "carry")):
        return Pose("hold", ms, "loop")
    return Pose("carry", ms if is_walking else 0, "loop") if length_ms(player, "carry") else None


def with_detached_clips(batch: SpriteBatch, clips: OneShotClips, appearances: AppearanceTable) -> SpriteBatch:
    """The batch with a row added for each clip that is playing where no entity is, and for each fall."""
    rows: list[tuple[float, ...]] = []
    poses = dict(batch.poses)
    for detached, ms in clips.detached():
        found = find_clip(detached.sprite, detached.clip, detached.facing)
        if found and ms < found[0].length_ms:
            poses[len(batch.positions) + len(rows)] = Pose(detached.clip, ms)
            rows.append((*detached.position, appearances.index(detached.sprite), FACINGS.index(detached.facing)))
    foot_offsets = [_DETACHED_FOOT_OFFSET] * len(rows)
    for fall, ms in clips.falls():
        share = ms / FALL_MS
        poses[len(batch.positions) + len(rows)] = Pose(
            "hurt", ms, "hold", scale=1 - int(share * _FALL_STEPS) / _FALL_STEPS
        )
        # It goes from the pit's edge to the middle of its cell, and down.
        start = Vec(*fall.position)
        point = start + (cell_centre(start) - start) * share * (2 - share) + Vec(0, _FALL_DEPTH * share * share)
        rows.append((*point, appearances.index(fall.appearance), FACINGS.index(fall.facing)))
        foot_offsets.append(-1)
    if not rows:
        return batch
    table = np.array(rows)
    return SpriteBatch(
        np.vstack((batch.positions, table[:, :2])),
        np.append(batch.foot_offsets, foot_offsets),
        np.append(batch.appearances, table[:, 2].astype(np.int32)),
        np.append(batch.facings, table[:, 3].astype(np.int8)),
        np.append(batch.walking, [False] * len(rows)),
        poses,
    )
