"""The sprite component and its animations."""

from bisect import bisect_right
from itertools import accumulate
from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.schema.base import Boolean, Facing, ImagePath, Integer, Length, Model, Name, Pixels, Point

FrameTime = Annotated[Integer, Field(ge=1, le=60_000)]


class Clip(Model):
    """An animation."""

    frames: Annotated[tuple[tuple[Pixels, Pixels], ...], Field(min_length=1)]
    """Column and row of each frame, in an image cut into frames the size of the sprite's rect."""
    ms: FrameTime = 150
    """How long each frame shows."""
    times: tuple[FrameTime | None, ...] = ()
    """Frames' own times, in order. One that is null, or past the end of this list, shows for `ms`."""

    def frame_times(self) -> list[int]:
        own = self.times[: len(self.frames)]
        return [time or self.ms for time in own] + [self.ms] * (len(self.frames) - len(own))

    @property
    def length_ms(self) -> int:
        return sum(self.frame_times())

    def frame_at(self, time_ms: int) -> tuple[int, int]:
        """It goes round and round."""
        ends = list(accumulate(self.frame_times()))
        return self.frames[bisect_right(ends, time_ms % ends[-1])]


class Sprite(Model):
    """A picture, centred on the entity."""

    image: ImagePath = None
    """The image file, inside the project. With none, only the editor shows the entity."""
    rect: tuple[Pixels, Pixels, Pixels, Pixels] | None = None
    """The part to draw: x, y, width and height in pixels. The whole image if not given."""
    size: tuple[Length, Length] | None = None
    """Width and height in tiles. If not given, the rect at the game's tile size."""
    offset: Point = (0.0, 0.0)
    """From the entity's centre to the picture's, in tiles."""
    flip: Literal["none", "x", "y", "both"] = "none"
    """Mirrors the picture."""
    flat: Boolean = False
    """Lies on the ground, under all that stands on it."""
    clips: dict[Name, Clip] = {}
    """Animations by name: idle, walk, jump, fall, climb, attack, hurt and die, each also by facing, as walk_east."""


def find_clip(sprite: Sprite, name: str, facing: Facing) -> tuple[Clip, bool] | None:
    """The clip for a facing, and whether to mirror it. East's is mirrored for a west that has none."""
    candidates = [(f"{name}_{facing}", False), (name, False)]
    if facing == "west":
        candidates.insert(1, (f"{name}_east", True))
    return next(((sprite.clips[each], mirrored) for each, mirrored in candidates if each in sprite.clips), None)
