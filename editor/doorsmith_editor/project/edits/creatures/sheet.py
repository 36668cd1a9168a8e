"""Reading a creature's sprite sheet: the size of its frames, a clip for each row, and a body that fits the art."""

import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.components.sprite import Clip, Sprite
from doorsmith.model.entities.tagged_sprites import with_sheet
from doorsmith.model.io.aseprite.sheet import AsepriteSheet
from doorsmith.model.io.media import is_aseprite, measure_image
from doorsmith.model.scene.tilemap import Mask

Size = tuple[int, int]
ROW_USES = {
    "": "Not used",
    "idle": "Idle",
    "walk": "Walk",
    "alert": "Alert",
    "attack": "Attack",
    "jump": "Jump",
    "climb": "Climb",
    "hurt": "Hurt",
    "die": "Die",
    "walk_south": "Walk down",
    "walk_north": "Walk up",
    "walk_east": "Walk right",
    "walk_west": "Walk left",
}
LAYOUTS = {
    "One action a row": (),
    "Down, up, right": ("walk_south", "walk_north", "walk_east"),
    "Down, left, right, up": ("walk_south", "walk_west", "walk_east", "walk_north"),
    "Up, right, down, left": ("walk_north", "walk_east", "walk_south", "walk_west"),
}
MOST_ROWS = 24
_ACTIONS = ("idle", "walk", "alert", "attack", "jump")
_FRAME_MS = {"idle": 200, "alert": 90, "attack": 90, "die": 90}
_WALKING_MS = 120
_SMALLEST_FRAME = 8
_MOST_FRAMES = 64
_OPAQUE = 128
_MOST_CROSSING = 0.15
"""The share of an average line's pixels that may run across the cuts between frames."""
_BODY_SHARE = 0.8
"""A body is smaller than its art, so that a near miss is a miss."""
_CORRIDOR = 0.875
"""The largest body that goes through a gap of one tile with ease."""


class Look(NamedTuple):
    sprite: Sprite
    body_size: tuple[float, float]
    clip_names: list[str]
    """With an Aseprite file's tags, which the sprite does not hold."""


class CreatureSheet:
    def __init__(self, data: bytes, file: str) -> None:
        """Raises `InputError`."""
        aseprite = AsepriteSheet(data, file) if is_aseprite(file) else None
        self.data = data = aseprite.png() if aseprite else data
        """An image that Qt can decode."""
        self.tagged = with_sheet(Sprite(), aseprite) if aseprite and aseprite.animations else None
        """The frames and clips of an Aseprite file that has them. Its rows then mean nothing."""
        self.grid = Sprite()
        """Has the margin and the spacing."""
        self.size = measure_image(data, file)
        try:
            with Image.open(io.BytesIO(data)) as image:
                self._opaque: Mask = np.asarray(image.convert("RGBA").getchannel("A")) >= _OPAQUE
        except (OSError, ValueError):
            raise InputError(Problem("bad-image", file, "", "this image is damaged")) from None

    def guess_frame(self, tile: int) -> Size:
        """From the clear lines between frames. With none, a strip has square frames, and a grid those of a tile."""
        if self.tagged and self.tagged.rect:
            return self.tagged.rect[2:]
        width, height = self.size
        if not self._opaque.all():
            return _period(self._opaque), _period(self._opaque.T)
        side = tile if height > 4 * tile and width % tile == height % tile == 0 else height
        return (side, side) if width % side == 0 else self.size

    def rows(self, frame: Size) -> list[list[int]]:
        """For each row, the columns that have something in them."""
        across, down = self.grid.sheet_size(self.size, frame)
        return [
            [x for x in range(min(across, _MOST_FRAMES)) if self._within(self.grid.frame_rect((x, y), frame)).any()]
            for y in range(min(down, MOST_ROWS))
        ]

    def guess_uses(self, frame: Size, layout: Sequence[str] = ()) -> list[str]:
        """A key of `ROW_USES` for each row. Of three or more, the last is for dying."""
        rows = self.rows(frame)
        count = sum(map(bool, rows))
        uses = list(layout or (("idle", "walk", "attack") if count == 4 else _ACTIONS))
        if count > (len(layout) or 2):
            uses = [*(uses + [""] * count)[: count - 1], "die"]
        left = iter(uses)
        return [next(left, "") if row else "" for row in rows]

    def look(self, frame: Size, uses: Sequence[str], tile: int, faces_left: bool, stands: bool) -> Look | None:
        """The sprite has no image yet. The art of one that `stands` ends at its body's foot. None if no row is used."""
        cells: dict[str, list[Size]] = {}
        for y, (use, columns) in enumerate(zip(uses, self.rows(frame), strict=False)):
            if use and columns:
                cells.setdefault(use, []).extend((x, y) for x in columns)
        if self.tagged and self.tagged.rect:
            rect, sprite = self.tagged.rect, Sprite(turns=True)
        elif cells:
            rect = self.grid.frame_rect((cells.get("idle") or next(iter(cells.values())))[0], frame)
            sprite = self.grid.changed(rect=rect, clips=_clips(cells))
        else:
            return None
        ys, xs = np.nonzero(art if (art := self._within(rect)).any() else ~art)
        top, foot = int(ys.min()), int(ys.max()) + 1
        across = _body_side((int(np.ptp(xs)) + 1) / tile)
        down = min(_body_side((foot - top) / tile), max(across, 0.75))
        middle = foot / tile - down / 2 if stands else (top + foot) / 2 / tile
        sprite = sprite.changed(offset=(0, rect[3] / 2 / tile - middle))
        return Look(
            sprite.changed(flip="x") if faces_left else sprite, (across, down), (self.tagged or sprite).clip_names()
        )

    def _within(self, rect: tuple[int, int, int, int]) -> Mask:
        x, y, width, height = rect
        return self._opaque[y : y + height, x : x + width]


def _period(opaque: Mask) -> int:
    """The narrowest frames that leave something in each column of frames, and cut through next to nothing."""
    width = opaque.shape[1]
    crossing = (opaque[:, :-1] & opaque[:, 1:]).sum(axis=0)
    filled = opaque.sum(axis=0)
    for side in range(_SMALLEST_FRAME, width // 2 + 1):
        if width % side == 0 and crossing[side - 1 :: side].mean() <= _MOST_CROSSING * crossing.mean():
            # A sheet may be padded with empty frames at its end, but has none between two others.
            used = filled.reshape(-1, side).sum(axis=1) > 0
            if used[: used.sum()].all():
                return side
    return int(width)


def _body_side(art: float) -> float:
    side = max(round(art * _BODY_SHARE * 16), 4) / 16
    return _CORRIDOR if _CORRIDOR < side < 1.2 else side


def _clips(cells: dict[str, list[Size]]) -> dict[str, Clip]:
    clips = {use: Clip(frames=tuple(frames), ms=_FRAME_MS.get(use, _WALKING_MS)) for use, frames in cells.items()}
    facings = [use.removeprefix("walk") for use in cells if use.startswith("walk_")]
    for facing in facings if "idle" not in clips else ():
        clips[f"idle{facing}"] = Clip(frames=clips[f"walk{facing}"].frames[:1])
    if facings:
        return clips
    clips.setdefault("idle", clips.get("walk") or next(iter(clips.values())))
    clips.setdefault("walk", clips["idle"])
    if "jump" in clips:
        clips["fall"] = clips["jump"]
    # Only a clip for the east is mirrored for the west.
    return clips | {f"{use}_east": clip for use, clip in clips.items()}
