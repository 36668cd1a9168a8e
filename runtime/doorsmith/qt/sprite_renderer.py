"""Drawing entities, in depth order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from doorsmith.ecs.columns import Floats
from doorsmith.model.base import FACINGS, Facing
from doorsmith.model.components import Clip, Sprite
from doorsmith.model.looks import Look, Looks, Token
from doorsmith.qt.batches import Batch
from doorsmith.qt.images import Images, placeholder
from doorsmith.qt.tokens import token_image
from doorsmith.qt.view import View

_LARGEST_CACHED_SIDE = 1024
_MOST_CACHED_PIXELS = 16 << 20
_LEAST_IN_A_BATCH, _LEAST_IN_A_CALL, _LARGEST_BATCHED_SIDE = 16, 16, 128


class Extent(NamedTuple):
    """Where a look is drawn, in tiles from its entity's centre."""

    left: float
    top: float
    width: float
    height: float


class Pose(NamedTuple):
    """A clip that shows in place of idle or walk, if the sprite has it."""

    clip: str
    ms: int
    """How far into it."""
    ends: Literal["loop", "once", "hold"] = "once"
    flash: bool = False
    """Whether it is drawn white, as at a hit."""


class Standee(NamedTuple):
    """A picture that is sorted among the entities."""

    foot: float
    """Where it stands, in tiles from the top."""
    box: QRect
    picture: QImage
    opacity: float

    def paint(self, painter: QPainter) -> None:
        before = painter.opacity()
        painter.setOpacity(before * self.opacity)
        painter.drawImage(self.box, self.picture)
        painter.setOpacity(before)


@dataclass(frozen=True)
class Crowd:
    """Entities to draw, a row each."""

    positions: Floats
    feet: Floats
    """How far below its centre each stands. Those that stand lower are drawn later."""
    looks: NDArray[np.int32]
    facings: NDArray[np.int8]
    walking: NDArray[np.bool_]
    poses: Mapping[int, Pose] = field(default_factory=dict)
    """By row, for those that show something other than idle or walk."""


class SpriteRenderer:
    def __init__(self, looks: Looks, images: Images, pixels_a_tile: int) -> None:
        self.looks = looks
        self._images = images
        self._pixels_a_tile = pixels_a_tile
        self._table = np.zeros((0, 6))
        self._scaled: dict[tuple[object, ...], QImage] = {}
        self._scaled_pixels = 0
        self._batch: Batch | None = None

    def extent(self, look: Look) -> Extent:
        if isinstance(look, Token):
            return Extent(-look.size[0] / 2, -look.size[1] / 2, *look.size)
        rect = self.rect(look)
        width, height = look.size or (rect.width() / self._pixels_a_tile, rect.height() / self._pixels_a_tile)
        return Extent(look.offset[0] - width / 2, look.offset[1] - height / 2, width, height)

    def picture(self, look: Look, width: int, height: int, facing: Facing = "south") -> QImage:
        """A look at rest, stretched to this size."""
        return self._picture(look, *_frame(look, facing, False, 0), width, height)

    def boxes(self, crowd: Crowd) -> Floats:
        """Each entity's picture as left, top, width and height, in tiles."""
        if len(self._table) < len(self.looks.table):
            rows = [self._table_row(look) for look in self.looks.table[len(self._table) :]]
            self._table = np.vstack((self._table, rows))
        boxes: Floats = self._table[:, :4].take(crowd.looks, axis=0)
        boxes[:, 0] += crowd.positions[:, 0]
        boxes[:, 1] += crowd.positions[:, 1]
        return boxes

    def depth_order(self, crowd: Crowd, chosen: NDArray[np.intp]) -> NDArray[np.intp]:
        """`chosen`, from the hindmost to the foremost. Flat ones keep their order. Call `boxes` first."""
        return chosen[np.argsort(self._feet(crowd)[chosen], kind="stable")]

    def _feet(self, crowd: Crowd) -> Floats:
        """Where each stands. A flat one lies behind them all."""
        return np.where(self._table[:, 4].take(crowd.looks), crowd.positions[:, 1] + crowd.feet, -np.inf)

    def paint(
        self,
        painter: QPainter,
        view: View,
        tile_size: int,
        crowd: Crowd,
        time_ms: int = 0,
        markers: bool = False,
        standees: Sequence[Standee] = (),
    ) -> None:
        """`tile_size` is the scene's. `standees` are in order, the hindmost first."""
        boxes = np.floor(self.boxes(crowd) * (tile_size * view.scale) + (view.x + 0.5, view.y + 0.5, 0.5, 0.5))
        (left, top, width, height), area = boxes.T, view.area
        seen = (left <= area.right()) & (top <= area.bottom()) & (left + width >= area.x()) & (top + height >= area.y())
        order = self.depth_order(crowd, np.flatnonzero(seen & (markers | (self._table[:, 5].take(crowd.looks) > 0))))
        boxes, (pictures, which) = boxes.take(order, axis=0), self._pictures(crowd, order, boxes, time_ms)
        starts = (
            np.searchsorted(self._feet(crowd)[order], [each.foot for each in standees]).tolist() if standees else []
        )
        batch = self._batch_of(pictures, boxes)
        for start, end, standee in zip([0, *starts], [*starts, len(order)], [*standees, None], strict=True):
            if batch and end - start >= _LEAST_IN_A_CALL:
                batch.draw(painter, which[start:end], boxes[start:end, :2])
            elif end > start:
                _draw_singly(painter, [pictures[each] for each in which[start:end].tolist()], boxes[start:end])
            if standee:
                standee.paint(painter)

    def _pictures(
        self, crowd: Crowd, order: NDArray[np.intp], boxes: Floats, time_ms: int
    ) -> tuple[list[QImage], NDArray[np.intp]]:
        """The different pictures that these rows show, and which of them each does."""
        kinds = crowd.looks.astype(np.intp) * 8 + crowd.facings * 2 + crowd.walking
        if crowd.poses:
            posed = np.fromiter(crowd.poses, np.intp)
            kinds[posed] = -1 - posed
        _, firsts, which = np.unique(kinds[order], return_index=True, return_inverse=True)
        pictures = []
        for row in order[firsts].tolist():
            width, height = (max(1, int(side)) for side in boxes[row, 2:])
            stance = int(crowd.looks[row]), int(crowd.facings[row]), bool(crowd.walking[row]), crowd.poses.get(row)
            pictures.append(self._posed(*stance, time_ms, width, height))
        return pictures, which

    def _batch_of(self, pictures: list[QImage], boxes: Floats) -> Batch | None:
        """Making one pays only for a crowd of few, small pictures."""
        if len(boxes) < _LEAST_IN_A_BATCH * len(pictures) or boxes[:, 2:].max(initial=0) > _LARGEST_BATCHED_SIDE:
            return None
        if pictures and (self._batch is None or self._batch.keys != [picture.cacheKey() for picture in pictures]):
            self._batch = Batch(pictures)
        return self._batch

    def _posed(
        self, number: int, facing: int, walking: bool, pose: Pose | None, time_ms: int, width: int, height: int
    ) -> QImage:
        look = self.looks.table[number]
        assert look is not None
        frame = (pose and _posed_frame(look, FACINGS[facing], pose)) or _frame(look, FACINGS[facing], walking, time_ms)
        if (longest := max(width, height)) > _LARGEST_CACHED_SIDE:
            shrunk = (max(1, side * _LARGEST_CACHED_SIDE // longest) for side in (width, height))
            width, height = shrunk if isinstance(look, Token) else self.rect(look).size().toTuple()
        key = (number, frame, width, height)
        if key not in self._scaled:
            if self._scaled_pixels > _MOST_CACHED_PIXELS:
                self._scaled, self._scaled_pixels = {}, 0
            self._scaled[key] = self._picture(look, *frame, width, height)
            self._scaled_pixels += width * height
        return _whitened(self._scaled[key]) if pose and pose.flash else self._scaled[key]

    def _picture(self, look: Look, cell: tuple[int, int] | None, facing: Facing, width: int, height: int) -> QImage:
        if isinstance(look, Token):
            return token_image(look, facing, width, height)
        sheet, rect = self._images.get(look.image or ""), self.rect(look)
        if sheet is None:
            return placeholder(width, height)
        if cell:
            rect.moveTo(cell[0] * rect.width(), cell[1] * rect.height())
        across, down = (look.flip in ("x", "both")) != (facing == "west"), look.flip in ("y", "both")
        image = sheet.copy(rect).transformed(QTransform.fromScale(-1 if across else 1, -1 if down else 1))
        modes = Qt.TransformationMode
        mode = modes.SmoothTransformation if width < rect.width() else modes.FastTransformation
        return image.scaled(width, height, Qt.AspectRatioMode.IgnoreAspectRatio, mode)

    def rect(self, sprite: Sprite) -> QRect:
        """The part of its image that a sprite shows at rest."""
        sheet = self._images.get(sprite.image or "")
        whole = sheet.rect() if sheet else QRect(0, 0, self._pixels_a_tile, self._pixels_a_tile)
        cut = QRect(*sprite.rect).intersected(whole) if sprite.rect and sheet else whole
        return whole if cut.isEmpty() else cut

    def _table_row(self, look: Look | None) -> tuple[float, ...]:
        """The extent, then whether it stands up, and whether the game shows it."""
        if look is None:
            return (0,) * 6
        marker = isinstance(look, Token) and look.kind == "marker"
        flat = marker or (isinstance(look, Sprite) and look.flat)
        return (*self.extent(look), not flat, not marker)


def _draw_singly(painter: QPainter, pictures: Sequence[QImage], boxes: Floats) -> None:
    for picture, x, y, width, height in zip(pictures, *boxes.astype(np.int64).T.tolist(), strict=True):
        if max(width, height) <= _LARGEST_CACHED_SIDE:
            painter.drawImage(x, y, picture)
        else:
            painter.drawImage(QRect(x, y, width, height), picture)


def _frame(look: Look, facing: Facing, walking: bool, time_ms: int) -> tuple[tuple[int, int] | None, Facing]:
    """The cell of the sheet to draw, if not the sprite's rect; and for a sprite, west if it is to be mirrored."""
    if isinstance(look, Token):
        return None, facing
    for motion in ("walk", "idle") if walking else ("idle",):
        if found := find_clip(look, motion, facing):
            return found[0].frame_at(time_ms), found[1]
    return None, "south"


def _posed_frame(look: Look, facing: Facing, pose: Pose) -> tuple[tuple[int, int] | None, Facing] | None:
    if isinstance(look, Token) or not (found := find_clip(look, pose.clip, facing)):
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


def _whitened(picture: QImage) -> QImage:
    white = picture.copy()
    with QPainter(white) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        painter.fillRect(white.rect(), QColor(255, 255, 255, 190))
    return white
