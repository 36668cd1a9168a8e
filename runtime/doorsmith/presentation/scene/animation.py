"""Which frame of its sheet a sprite shows."""

from typing import Literal, NamedTuple

from doorsmith.model.components.sprite import Clip, Sprite
from doorsmith.model.entities.appearance import Appearance, Placeholder
from doorsmith.model.schema.base import Facing


class Pose(NamedTuple):
    """A clip that shows in place of idle or walk, if the sprite has it."""

    clip: str
    ms: int
    """How far into it."""
    ends: Literal["loop", "once", "hold"] = "once"
    flash: bool = False
    """Whether it is drawn white, as at a hit."""


def usual_frame(look: Appearance, facing: Facing, walking: bool, time_ms: int) -> tuple[tuple[int, int] | None, Facing]:
    """The cell of the sheet to draw, if not the sprite's rect; and for a sprite, west if it is to be mirrored."""
    if isinstance(look, Placeholder):
        return None, facing
    for motion in ("walk", "idle") if walking else ("idle",):
        if found := find_clip(look, motion, facing):
            return found[0].frame_at(time_ms), found[1]
    return None, "south"


def posed_frame(look: Appearance, facing: Facing, pose: Pose) -> tuple[tuple[int, int] | None, Facing] | None:
    if isinstance(look, Placeholder) or not (found := find_clip(look, pose.clip, facing)):
        return None
    clip, mirrored = found
    if pose.ends == "loop" or pose.ms < clip.length_ms:
        return clip.frame_at(pose.ms), mirrored
    return (clip.frames[-1], mirrored) if pose.ends == "hold" else None


def find_clip(sprite: Sprite, name: str, facing: Facing) -> tuple[Clip, Facing] | None:
    """The clip for a facing, and west if it is to be mirrored."""
    choices: list[tuple[str, Facing]] = [(f"{name}_{facing}", "south"), (name, "south")]
    if facing == "west":
        choices.insert(1, (f"{name}_east", "west"))
    return next(((sprite.clips[each], mirrored) for each, mirrored in choices if each in sprite.clips), None)
