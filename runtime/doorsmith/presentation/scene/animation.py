"""Which frame of its sheet a sprite shows."""

from typing import Literal, NamedTuple

from doorsmith.model.components.sprite import Sprite, find_clip
from doorsmith.model.schema.base import Facing


class Pose(NamedTuple):
    """A clip that plays in place of idle or walk, if the sprite has it."""

    clip: str
    ms: int
    """How far into the clip."""
    ends: Literal["loop", "once", "hold"] = "once"
    flash: bool = False
    """Whether the sprite is drawn white, as at a hit."""
    scale: float = 1.0
    """Of its picture, about the entity's centre. At 0 it is not drawn."""


class ClipFrame(NamedTuple):
    """One frame of an animation."""

    cell: tuple[int, int] | None
    """Its column and row in the sheet. None for a sprite that has no clip to play, and shows its `rect`."""
    mirrored: bool = False


def current_frame(sprite: Sprite, facing: Facing, walking: bool, pose: Pose | None, time_ms: int) -> ClipFrame:
    """A frame of the pose while that lasts, or else of walk or idle."""
    if pose and (found := find_clip(sprite, pose.clip, facing)):
        clip, mirrored = found
        if pose.ends == "loop" or pose.ms < clip.length_ms:
            return ClipFrame(clip.frame_at(pose.ms), mirrored)
        if pose.ends == "hold":
            return ClipFrame(clip.frames[-1], mirrored)
    for name in ("walk", "idle") if walking else ("idle",):
        if found := find_clip(sprite, name, facing):
            clip, mirrored = found
            return ClipFrame(clip.frame_at(time_ms), mirrored)
    return ClipFrame(None)
