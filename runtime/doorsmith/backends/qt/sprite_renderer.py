"""Drawing entities, in depth order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from doorsmith.backends.qt.images import ImageCache, placeholder
from doorsmith.backends.qt.sprite_atlas import SpriteAtlas
from doorsmith.backends.qt.tokens import token_image
from doorsmith.backends.qt.view import View
from doorsmith.ecs.columns import Floats
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.entities.appearance import Appearance, AppearanceTable, Placeholder
from doorsmith.model.schema.base import FACINGS, Facing
from doorsmith.presentation.scene.animation import Pose, posed_frame, usual_frame

_LARGEST_CACHED_SIDE = 1024
_MOST_CACHED_PIXELS = 16 << 20
_LEAST_IN_A_BATCH, _LEAST_IN_A_CALL, _LARGEST_BATCHED_SIDE = 16, 16, 128
_DEEPEST, _DEPTHS_A_TILE, _ROW_BITS = 1 << 21, 1 << 16, 24


class Extent(NamedTuple):
    """Where a look is drawn, in tiles from its entity's centre."""

    left: float
    top: float
    width: float
    height: float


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
class SpriteBatch:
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
    def __init__(self, looks: AppearanceTable, images: ImageCache, pixels_a_tile: int) -> None:
        self.looks = looks
        self._images = images
        self._pixels_a_tile = pixels_a_tile
        self._table = np.zeros((0, 6))
        self._scaled: dict[tuple[object, ...], QImage] = {}
        self._scaled_pixels = 0
        self._batch: SpriteAtlas | None = None

    def extent(self, look: Appearance) -> Extent:
        if isinstance(look, Placeholder):
            return Extent(-look.size[0] / 2, -look.size[1] / 2, *look.size)
        rect = self.rect(look)
        width, height = look.size or (rect.width() / self._pixels_a_tile, rect.height() / self._pixels_a_tile)
        return Extent(look.offset[0] - width / 2, look.offset[1] - height / 2, width, height)

    def picture(self, look: Appearance, width: int, height: int, facing: Facing = "south") -> QImage:
        """A look at rest, stretched to this size."""
        return self._picture(look, *usual_frame(look, facing, False, 0), width, height)

    def boxes(self, crowd: SpriteBatch) -> Floats:
        """Each entity's picture as left, top, width and height, in tiles."""
        boxes: Floats = self._current_table()[:, :4].take(crowd.looks, axis=0)
        boxes[:, 0] += crowd.positions[:, 0]
        boxes[:, 1] += crowd.positions[:, 1]
        return boxes

    def depth_order(self, crowd: SpriteBatch, chosen: NDArray[np.intp]) -> NDArray[np.intp]:
        """`chosen`, which rises, from the hindmost to the foremost. Flat ones keep their order."""
        # Sorting numbers that carry their rows is several times as quick as a stable argsort.
        depths = np.minimum(np.maximum(self._feet(crowd, chosen), -_DEEPEST), _DEEPEST) * _DEPTHS_A_TILE
        keys = depths.astype(np.int64) << _ROW_BITS | chosen
        keys.sort()
        return keys & (1 << _ROW_BITS) - 1

    def _feet(self, crowd: SpriteBatch, rows: NDArray[np.intp]) -> Floats:
        """Where each stands. A flat one lies behind them all."""
        upright = self._current_table()[:, 4].take(crowd.looks.take(rows))
        return np.where(upright, crowd.positions[:, 1][rows] + crowd.feet.take(rows), -np.inf)

    def _current_table(self) -> Floats:
        if len(self._table) < len(self.looks.table):
            rows = [self._table_row(look) for look in self.looks.table[len(self._table) :]]
            self._table = np.vstack((self._table, rows))
        return self._table

    def _in_view(self, crowd: SpriteBatch, view: View, unit: float, markers: bool) -> NDArray[np.intp]:
        """The rows that the largest picture would show for."""
        table, (x, y), seen = self._current_table(), crowd.positions.T.copy(), np.zeros(len(crowd.looks), np.bool_)
        (left, top), (right, bottom) = table[:, :2].min(axis=0), (table[:, :2] + table[:, 2:4]).max(axis=0)
        for part in view.stale or [view.area]:
            near, upper = (part.x() - view.x - 2) / unit, (part.y() - view.y - 2) / unit
            far, lower = near + (part.width() + 4) / unit, upper + (part.height() + 4) / unit
            seen |= (x >= near - right) & (x <= far - left) & (y >= upper - bottom) & (y <= lower - top)
        return np.flatnonzero(seen if markers else seen & (table[:, 5] > 0).take(crowd.looks))

    def paint(
        self,
        painter: QPainter,
        view: View,
        tile_size: int,
        crowd: SpriteBatch,
        time_ms: int = 0,
        markers: bool = False,
        standees: Sequence[Standee] = (),
    ) -> None:
        """`tile_size` is the scene's. `standees` are in order, the hindmost first."""
        unit = tile_size * view.scale
        if not len(order := self._in_view(crowd, view, unit, markers)) and not standees:
            return
        order = self.depth_order(crowd, order)
        looks, sizes = crowd.looks.take(order), np.floor(self._table[:, 2:4] * unit + 0.5)
        corners = (self._table[:, :2].take(looks, axis=0) + crowd.positions.take(order, axis=0)) * unit
        corners[:, 0] += view.x + 0.5
        corners[:, 1] += view.y + 0.5
        np.floor(corners, out=corners)
        pictures, which = self._pictures(crowd, order, sizes, time_ms)
        starts = (
            np.searchsorted(self._feet(crowd, order), [each.foot for each in standees]).tolist() if standees else []
        )
        batch = self._batch_of(pictures, len(order), sizes[np.flatnonzero(np.bincount(looks))])
        for start, end, standee in zip([0, *starts], [*starts, len(order)], [*standees, None], strict=True):
            if batch and end - start >= _LEAST_IN_A_CALL:
                batch.draw(painter, which[start:end], corners[start:end])
            elif end > start:
                boxes = np.hstack((corners[start:end], sizes[looks[start:end]]))
                _draw_singly(painter, [pictures[each] for each in which[start:end].tolist()], boxes)
            if standee:
                standee.paint(painter)

    def _pictures(
        self, crowd: SpriteBatch, order: NDArray[np.intp], sizes: Floats, time_ms: int
    ) -> tuple[list[QImage], NDArray[np.intp]]:
        """The different pictures that these rows show, and which of them each does. `sizes` goes by look."""
        kinds = crowd.looks.take(order).astype(np.intp) * 8 + (crowd.facings * 2 + crowd.walking).take(order)
        count = len(sizes) * 8
        if crowd.poses:
            own_kinds = np.zeros(len(crowd.looks), np.intp)
            own_kinds[list(crowd.poses)] = np.arange(count, count := count + len(crowd.poses))
            kinds = np.maximum(kinds, own_kinds.take(order))
        examples = np.full(count, -1)
        examples[kinds] = order
        pictures = []
        for row in examples[examples >= 0].tolist():
            width, height = (max(1, int(side)) for side in sizes[crowd.looks[row]])
            stance = int(crowd.looks[row]), int(crowd.facings[row]), bool(crowd.walking[row]), crowd.poses.get(row)
            pictures.append(self._posed(*stance, time_ms, width, height))
        return pictures, (np.cumsum(examples >= 0) - 1).take(kinds)

    def _batch_of(self, pictures: list[QImage], count: int, sizes: Floats) -> SpriteAtlas | None:
        """Making one pays only for a crowd of few, small pictures."""
        if count < _LEAST_IN_A_BATCH * len(pictures) or sizes.max(initial=0) > _LARGEST_BATCHED_SIDE:
            return None
        if pictures and (self._batch is None or self._batch.keys != [picture.cacheKey() for picture in pictures]):
            self._batch = SpriteAtlas(pictures)
        return self._batch

    def _posed(
        self, number: int, facing: int, walking: bool, pose: Pose | None, time_ms: int, width: int, height: int
    ) -> QImage:
        look = self.looks.table[number]
        assert look is not None
        frame = (pose and posed_frame(look, FACINGS[facing], pose)) or usual_frame(
            look, FACINGS[facing], walking, time_ms
        )
        if (longest := max(width, height)) > _LARGEST_CACHED_SIDE:
            shrunk = (max(1, side * _LARGEST_CACHED_SIDE // longest) for side in (width, height))
            width, height = shrunk if isinstance(look, Placeholder) else self.rect(look).size().toTuple()
        key = (number, frame, width, height)
        if key not in self._scaled:
            if self._scaled_pixels > _MOST_CACHED_PIXELS:
                self._scaled, self._scaled_pixels = {}, 0
            self._scaled[key] = self._picture(look, *frame, width, height)
            self._scaled_pixels += width * height
        return _whitened(self._scaled[key]) if pose and pose.flash else self._scaled[key]

    def _picture(
        self, look: Appearance, cell: tuple[int, int] | None, facing: Facing, width: int, height: int
    ) -> QImage:
        if isinstance(look, Placeholder):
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

    def _table_row(self, look: Appearance | None) -> tuple[float, ...]:
        """The extent, then whether it stands up, and whether the game shows it."""
        if look is None:
            return (0,) * 6
        marker = isinstance(look, Placeholder) and look.kind == "marker"
        flat = marker or (isinstance(look, Sprite) and look.flat)
        return (*self.extent(look), not flat, not marker)


def _draw_singly(painter: QPainter, pictures: Sequence[QImage], boxes: Floats) -> None:
    for picture, x, y, width, height in zip(pictures, *boxes.astype(np.int64).T.tolist(), strict=True):
        if max(width, height) <= _LARGEST_CACHED_SIDE:
            painter.drawImage(x, y, picture)
        else:
            painter.drawImage(QRect(x, y, width, height), picture)


def _whitened(picture: QImage) -> QImage:
    white = picture.copy()
    with QPainter(white) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        painter.fillRect(white.rect(), QColor(255, 255, 255, 190))
    return white
