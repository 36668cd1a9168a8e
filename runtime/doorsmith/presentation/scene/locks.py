"""Showing that a door or a chest is locked: by its clip named locked, or else by a padlock over it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from doorsmith.model.components.entity import Components
from doorsmith.model.components.sprite import Sprite, find_clip
from doorsmith.model.entities.appearance import Placeholder
from doorsmith.model.schema.base import FACINGS, Facing
from doorsmith.presentation.scene.animation import Pose
from doorsmith.presentation.scene.sprites import SpriteBatch, SpriteLayout

LOCKED_CLIP = "locked"
PADLOCK = Placeholder("padlock", (0.5, 0.5625))
_IN_FRONT = 0.001
_UNDERFOOT = -1.0

Locks = Mapping[int, bool]
"""The locked rows of a batch, and whether each may get a padlock."""


def authored_lock(components: Components) -> bool | None:
    """Whether it may get a padlock in the editor. None if nothing locks it."""
    if (door := components.door) and (door.needs or door.when):
        return door.padlock
    return True if components.chest and components.chest.needs else None


def with_locks(batch: SpriteBatch, locks: Locks, sprites: SpriteLayout, time_ms: int = 0) -> SpriteBatch:
    """The batch with the locked clips playing, and a row added for each padlock."""
    if not locks:
        return batch
    poses = dict(batch.poses)
    padlocks = []
    for row, may_have_padlock in locks.items():
        look = sprites.appearances.table[batch.appearances[row]]
        sprite = sprites.with_tags(look) if isinstance(look, Sprite) else None
        if sprite and _has_locked_art(sprite, FACINGS[batch.facings[row]]):
            poses.setdefault(row, Pose(LOCKED_CLIP, time_ms, "loop"))
        elif may_have_padlock:
            x, y = batch.positions[row].tolist()
            # A tall picture is raised, and its lock belongs between its middle and its foot.
            dx, dy = (sprite.offset[0] / 2, sprite.offset[1] / 2) if sprite else (0, 0)
            foot = batch.foot_offsets[row] + (sprite.sort_offset if sprite else 0) - dy + _IN_FRONT
            padlocks.append((x + dx, y + dy, _UNDERFOOT if sprite and sprite.flat else foot))
    if not padlocks:
        return replace(batch, poses=poses)
    table = np.array(padlocks)
    return SpriteBatch(
        np.vstack((batch.positions, table[:, :2])),
        np.append(batch.foot_offsets, table[:, 2]),
        np.append(batch.appearances, np.full(len(table), sprites.appearances.index(PADLOCK), np.int32)),
        np.append(batch.facings, np.zeros(len(table), np.int8)),
        np.append(batch.walking, np.zeros(len(table), np.bool_)),
        poses,
    )


def _has_locked_art(sprite: Sprite, facing: Facing) -> bool:
    """A locked clip for any facing will not do for a door that has other art for this one."""
    if sprite.has_clip_for("idle", facing):
        return sprite.has_clip_for(LOCKED_CLIP, facing)
    return find_clip(sprite, LOCKED_CLIP, facing) is not None
