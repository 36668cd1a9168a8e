"""The sprite component and its animations."""

from bisect import bisect_right
from itertools import accumulate
from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.schema.base import (
    FACINGS,
    Boolean,
    Facing,
    ImagePath,
    Integer,
    Length,
    Model,
    Name,
    Number,
    Pixels,
    Point,
    Rate,
)

LONGEST_FRAME_MS = 60_000
FrameTime = Annotated[Integer, Field(ge=1, le=LONGEST_FRAME_MS)]


class Clip(Model):
    """An animation."""

    frames: Annotated[tuple[tuple[Pixels, Pixels], ...], Field(min_length=1)]
    """Column and row of each frame, in an image cut into frames the size of the sprite's rect."""
    ms: FrameTime = 150
    """How long each frame shows."""
    times: tuple[FrameTime | None, ...] = ()
    """Frames' own times, in order. One that is null, or past the end of this list, shows for `ms`."""
    loops: Boolean = True
    """If not, it stays on its last frame."""

    def frame_times(self) -> list[int]:
        own = self.times[: len(self.frames)]
        return [time or self.ms for time in own] + [self.ms] * (len(self.frames) - len(own))

    @property
    def length_ms(self) -> int:
        return sum(self.frame_times())

    def frame_at(self, time_ms: int) -> tuple[int, int]:
        ends = list(accumulate(self.frame_times()))
        return self.frames[bisect_right(ends, time_ms % ends[-1] if self.loops else min(time_ms, ends[-1] - 1))]


class Sprite(Model):
    """A picture, centred on the entity."""

    image: ImagePath = None
    """The image file, inside the project. With none, only the editor shows the entity."""
    rect: tuple[Pixels, Pixels, Pixels, Pixels] | None = None
    """The part to draw: x, y, width and height in pixels. If not given, the whole image, or an Aseprite frame."""
    margin: Pixels = 0
    """Pixels around the sheet's frames."""
    spacing: Pixels = 0
    """Pixels between the sheet's frames."""
    size: tuple[Length, Length] | None = None
    """Width and height in tiles. If not given, the rect at the game's tile size."""
    offset: Point = (0.0, 0.0)
    """From the entity's centre to the picture's, in tiles."""
    flip: Literal["none", "x", "y", "both"] = "none"
    """Mirrors the picture."""
    rotation: Annotated[Number, Field(ge=-360, le=360)] = 0
    """Degrees by which the picture is turned clockwise about its middle. The body stays upright."""
    opacity: Annotated[Number, Field(ge=0, le=1)] = 1
    """From 0, clear, to 1."""
    tiled: Boolean = False
    """Whether the picture repeats to fill its size, and is not stretched."""
    slices: tuple[Pixels, Pixels, Pixels, Pixels] = (0, 0, 0, 0)
    """Nine-slice: the pixels at the left, top, right and bottom that keep their size, while the rest fills."""
    turns: Boolean = False
    """While it faces west, mirrors the clips that are for any facing. For art that is seen from the side."""
    flat: Boolean = False
    """Lies on the ground, under all that stands on it."""
    sort_offset: Number = 0
    """Tiles added to where it stands, to draw it over what is lower down. Of flat ones, the highest is on top."""
    parallax: tuple[Rate, Rate] = (1.0, 1.0)
    """How fast the picture scrolls in the game, as a layer's does. The entity itself stays where it is."""
    clips: dict[Name, Clip] = {}
    """Animations by name: idle, walk and others that the game plays, or your own. walk_east is for one facing."""

    def frame_rect(self, cell: tuple[int, int], size: tuple[int, int]) -> tuple[int, int, int, int]:
        """Where the frame at a column and row is in the image."""
        (column, row), (width, height) = cell, size
        return self.margin + column * (width + self.spacing), self.margin + row * (height + self.spacing), width, height

    def cell_at(self, point: tuple[int, int], size: tuple[int, int]) -> tuple[int, int]:
        """The column and row of the frame at a pixel. The gap after a frame counts as part of it."""
        column, row = (max(0, at - self.margin) // (side + self.spacing) for at, side in zip(point, size, strict=True))
        return column, row

    def sheet_size(self, image: tuple[int, int], size: tuple[int, int]) -> tuple[int, int]:
        """How many whole columns and rows an image of this size holds."""
        return self.cell_at((image[0] + self.spacing, image[1] + self.spacing), size)

    def has_clip_for(self, name: str, facing: Facing) -> bool:
        """Whether a clip of this name was made for this facing, or is mirrored for it."""
        return f"{name}_{facing}" in self.clips or (facing == "west" and f"{name}_east" in self.clips)

    def clip_names(self) -> list[str]:
        """All that `find_clip` can be asked for: the names without their facings, and then with them."""
        return list(dict.fromkeys([*(split_clip_name(name)[0] for name in self.clips), *self.clips]))


def split_clip_name(name: str) -> tuple[str, Facing | None]:
    """A clip's name without its facing, and that facing."""
    stem, _, ending = name.rpartition("_")
    return next(((stem, facing) for facing in FACINGS if stem and facing == ending), (name, None))


def find_clip(sprite: Sprite, name: str, facing: Facing) -> tuple[Clip, bool] | None:
    """The clip for a facing, and whether to mirror it. East's is mirrored for a west that has none."""
    candidates = [(f"{name}_{facing}", False), (name, sprite.turns and facing == "west")]
    if facing == "west":
        candidates.insert(1, (f"{name}_east", True))
    return next(((sprite.clips[each], mirrored) for each, mirrored in candidates if each in sprite.clips), None)
