"""Which clips the kits call for, beyond idle and walk."""

import numpy as np

from doorsmith.backends.qt.sprite_renderer import SpriteBatch
from doorsmith.core.loop import TICKS_PER_SECOND
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.movement.falling import motion_clip
from doorsmith.model.entities.appearance import AppearanceTable
from doorsmith.model.schema.base import FACINGS
from doorsmith.presentation.scene.animation import Pose, find_clip
from doorsmith.run import Run

_FLASH_MS, _BLINK_TICKS = 90, 5
_GHOST_LEAD = 0.6  # so that a sword's arc is drawn over what it strikes


def poses_of(run: Run) -> dict[Entity, Pose]:
    context, mechanics, player = run.context, run.mechanics, run.context.player
    poses: dict[Entity, Pose] = {}
    if player.active and (clip := motion_clip(player)):
        moving = clip != "climb" or any(player.velocity)
        poses[player] = Pose(clip, context.state.tick * 1000 // TICKS_PER_SECOND * moving, "loop")
    for entity, (clip, ms) in mechanics.poses.playing().items():
        if entity not in poses or ms < 250:
            poses[entity] = Pose(clip, ms, flash=clip == "hurt" and ms < _FLASH_MS)
    if player.active and mechanics.health_system.player_is_dead:
        poses[player] = Pose("die", poses[player].ms if player in poses else 10**6, "hold")
    elif player.active and mechanics.health_system.is_safe(player) and context.state.tick // _BLINK_TICKS % 2:
        poses[player] = poses.get(player, Pose("", 0))._replace(flash=True)
    return poses


def with_ghosts(crowd: SpriteBatch, run: Run, looks: AppearanceTable) -> SpriteBatch:
    """More rows, for the clips that are playing where no entity is."""
    rows: list[tuple[float, ...]] = []
    poses = dict(crowd.poses)
    for ghost, ms in run.mechanics.poses.ghosts():
        found = find_clip(ghost.sprite, ghost.clip, ghost.facing)
        if found and ms < found[0].length_ms:
            poses[len(crowd.looks) + len(rows)] = Pose(ghost.clip, ms)
            rows.append((*ghost.position, looks.index(ghost.sprite), FACINGS.index(ghost.facing)))
    if not rows:
        return crowd
    table = np.array(rows)
    return SpriteBatch(
        np.vstack((crowd.positions, table[:, :2])),
        np.append(crowd.feet, [_GHOST_LEAD] * len(rows)),
        np.append(crowd.looks, table[:, 2].astype(np.int32)),
        np.append(crowd.facings, table[:, 3].astype(np.int8)),
        np.append(crowd.walking, [False] * len(rows)),
        poses,
    )
