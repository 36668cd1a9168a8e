"""Entities as sprites: which are in view, their depth order, and the picture and place of each. All in bulk."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doorsmith.ecs.columns import Floats
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.entities.appearance import Appearance, AppearanceTable, Placeholder
from doorsmith.model.schema.base import FACINGS, Facing
from doorsmith.presentation.backend import ImageSizes
from doorsmith.presentation.geometry import PixelRect, Point, Rect
from doorsmith.presentation.scene.animation import Pose, current_frame
from doorsmith.presentation.scene.placeholders import placeholder_shapes
from doorsmith.presentation.scene.sprite_finish import SpriteFinish, sprite_finish, turned_size
from doorsmith.presentation.shapes import Shape
from doorsmith.presentation.view import View

Rows = NDArray[np.intp]

FLASH_COLOUR = "#ffffffbe"
"""Painted over the opaque part of a picture that flashes."""

# A sort key holds a depth, in 65,536ths of a tile, above 24 bits for the row.
_MAX_DEPTH = 1 << 21
_FLAT_DEPTH = -(1 << 20)
_DEPTHS_PER_TILE = 1 << 16
_ROW_BITS = 24
_VARIANTS = 2 * len(FACINGS)
"""Each facing, standing and walking."""


@dataclass(frozen=True)
class SpriteBatch:
    """Entities to draw, a row each."""

    positions: Floats
    foot_offsets: Floats
    """How far below its centre each stands. Those that stand lower are drawn later."""
    appearances: NDArray[np.int32]
    """Indices into an `AppearanceTable`."""
    facings: NDArray[np.int8]
    walking: NDArray[np.bool_]
    poses: Mapping[int, Pose] = field(default_factory=dict)
    """By row, for those that play something other than idle or walk."""


class SheetPicture(NamedTuple):
    """Part of a sprite sheet, stretched to `width` by `height` device pixels."""

    width: int
    height: int
    flash: bool
    image: str
    """If this is missing or damaged, a chequerboard is drawn."""
    source: PixelRect
    flip_x: bool
    flip_y: bool
    finish: SpriteFinish | None = None


class PlaceholderPicture(NamedTuple):
    """The stand-in for an entity with no art, `width` by `height` device pixels."""

    width: int
    height: int
    flash: bool
    placeholder: Placeholder
    facing: Facing

    def shapes(self) -> list[Shape]:
        return placeholder_shapes(self.placeholder, self.facing, self.width, self.height)


SpritePicture = SheetPicture | PlaceholderPicture
"""Equal pictures look the same, so a back end can cache by them."""


@dataclass(frozen=True)
class SpriteList:
    """The sprites in view, a row each, from the back to the front."""

    pictures: list[SpritePicture]
    """Shared by the rows, so there are few even for a crowd."""
    picture_indices: Rows
    corners: Floats
    """Each one's top left, in whole device pixels."""
    batch_rows: Rows
    """Where each came from in its `SpriteBatch`."""


class SpriteLayout:
    """Lays out batches whose appearances are in one table. A sprite with no size has `pixels_per_tile`."""

    def __init__(
        self,
        appearances: AppearanceTable,
        image_size: ImageSizes,
        pixels_per_tile: int,
        with_tags: Callable[[Sprite], Sprite] = lambda sprite: sprite,
    ) -> None:
        """`with_tags` is for sprites that have not been compiled, and so lack what their Aseprite files add."""
        self.with_tags = with_tags
        self.appearances = appearances
        self._image_size = image_size
        self._pixels_per_tile = pixels_per_tile
        # These have a row for each appearance, and grow with the table.
        self._extents: Floats = np.zeros((1, 4))
        self._upright = np.zeros(1, np.bool_)
        self._shown_in_game = np.zeros(1, np.bool_)
        self._depths: Floats = np.zeros(1)
        """Added to where an upright one stands. A flat one has no other."""
        self._lags: Floats = np.zeros((1, 2))
        """One less the rate of its parallax."""
        self._largest_extent = [0.0, 0.0, 0.0, 0.0]
        """The left, top, right and bottom that hold every appearance's extent."""

    def source_rect(self, sprite: Sprite) -> PixelRect:
        """The part of its image that a sprite shows at rest."""
        if (size := self._image_size(sprite.image or "")) is None:
            return PixelRect(0, 0, self._pixels_per_tile, self._pixels_per_tile)
        whole = PixelRect(0, 0, *size)
        part = PixelRect(*rect).intersection(whole) if (rect := self.with_tags(sprite).rect) else whole
        return whole if part.is_empty else part

    def extent(self, appearance: Appearance) -> Rect:
        """Where an appearance is drawn, in tiles from its entity's centre."""
        if isinstance(appearance, Placeholder):
            return Rect.around((0, 0), *appearance.size)
        size = self.size(appearance)
        return Rect.around(
            appearance.offset, *(turned_size(size, appearance.rotation) if appearance.rotation else size)
        )

    def size(self, sprite: Sprite) -> Point:
        """In tiles, before it is turned."""
        source = self.source_rect(sprite)
        return sprite.size or (source.width / self._pixels_per_tile, source.height / self._pixels_per_tile)

    def picture(
        self,
        appearance: Appearance,
        width: int,
        height: int,
        facing: Facing = "south",
        walking: bool = False,
        pose: Pose | None = None,
        time_ms: int = 0,
        tile_size: int | None = None,
    ) -> SpritePicture:
        """What an appearance shows, at this size in pixels. By default it is at rest. `tile_size` is the scene's."""
        flash = bool(pose and pose.flash)
        if isinstance(appearance, Placeholder):
            return PlaceholderPicture(width, height, flash, appearance, facing)
        appearance = self.with_tags(appearance)
        cell, mirrored = current_frame(appearance, facing, walking, pose, time_ms)
        source = self.source_rect(appearance)
        if cell:
            source = PixelRect(*appearance.frame_rect(cell, (source.width, source.height)))
        flip_x = (appearance.flip in ("x", "both")) != mirrored
        flip_y = appearance.flip in ("y", "both")
        side = tile_size or self._pixels_per_tile
        pixels = (appearance.size[0] * side, appearance.size[1] * side) if appearance.size else source[2:]
        finish = sprite_finish(appearance, source, pixels)
        return SheetPicture(width, height, flash, appearance.image or "", source, flip_x, flip_y, finish)

    def with_parallax(self, batch: SpriteBatch, camera: Point) -> SpriteBatch:
        """The batch as it is seen from a camera that is this many tiles from the scene's parallax origin."""
        self._add_new_appearances()
        if not self._lags.any():
            return batch
        shifts = self._lags.take(batch.appearances, axis=0) * camera
        return replace(batch, positions=batch.positions + shifts, foot_offsets=batch.foot_offsets - shifts[:, 1])

    def boxes(self, batch: SpriteBatch) -> Floats:
        """Each entity's picture as left, top, width and height, in tiles."""
        self._add_new_appearances()
        boxes: Floats = self._extents.take(batch.appearances, axis=0)
        boxes[:, 0] += batch.positions[:, 0]
        boxes[:, 1] += batch.positions[:, 1]
        return boxes

    def rows_at(self, batch: SpriteBatch, point: tuple[float, float]) -> Rows:
        """The rows whose pictures cover a point, in tiles, from the front to the back."""
        boxes = self.boxes(batch)
        covering = ((boxes[:, :2] <= point) & (point <= boxes[:, :2] + boxes[:, 2:])).all(axis=1)
        return self._in_depth_order(batch, np.flatnonzero(covering))[::-1]

    def depths(self, batch: SpriteBatch, rows: Rows) -> Floats:
        """Where each stands, in tiles from the top. A flat one lies behind them all."""
        self._add_new_appearances()
        appearances = batch.appearances.take(rows)
        depths: Floats = batch.positions[:, 1][rows] + batch.foot_offsets.take(rows)
        depths *= self._upright.take(appearances)
        depths += self._depths.take(appearances)
        return depths

    def lay_out(
        self, view: View, tile_size: int, batch: SpriteBatch, time_ms: int = 0, markers: bool = False
    ) -> SpriteList:
        """`tile_size` is the scene's. `markers` includes the entities that only the editor shows."""
        self._add_new_appearances()
        unit = tile_size * view.scale
        rows = self._in_view(batch, view, unit, markers)
        scales = {row: pose.scale for row, pose in batch.poses.items() if pose.scale != 1}
        if hidden := [row for row, scale in scales.items() if not scale]:
            rows = np.setdiff1d(rows, hidden)
        if not len(rows):
            return SpriteList([], rows, np.zeros((0, 2)), rows)
        rows = self._in_depth_order(batch, rows)
        appearances = batch.appearances.take(rows)
        corners = self._extents[:, :2].take(appearances, axis=0)
        for row, scale in scales.items():
            corners[rows == row] *= scale
        corners = (corners + batch.positions.take(rows, axis=0)) * unit
        corners[:, 0] += view.x + 0.5
        corners[:, 1] += view.y + 0.5
        np.floor(corners, out=corners)
        return SpriteList(*self._pictures(batch, rows, unit, time_ms, tile_size), corners, rows)

    def _add_new_appearances(self) -> None:
        if not (new := [each for each in self.appearances.table[len(self._extents) :] if each]):
            return
        markers = np.array([isinstance(each, Placeholder) and each.kind == "marker" for each in new])
        flat = np.array([isinstance(each, Sprite) and each.flat for each in new])
        self._extents = np.vstack((self._extents, [self.extent(each) for each in new]))
        self._upright = np.append(self._upright, ~(markers | flat))
        self._shown_in_game = np.append(self._shown_in_game, ~markers)
        offsets = np.array([each.sort_offset if isinstance(each, Sprite) else 0 for each in new])
        self._depths = np.append(self._depths, offsets + _FLAT_DEPTH * (markers | flat))
        rates = np.array([each.parallax if isinstance(each, Sprite) else (1, 1) for each in new])
        self._lags = np.vstack((self._lags, 1 - rates))
        corners, sizes = self._extents[:, :2], self._extents[:, 2:]
        self._largest_extent = [*corners.min(axis=0).tolist(), *(corners + sizes).max(axis=0).tolist()]

    def _in_view(self, batch: SpriteBatch, view: View, unit: float, markers: bool) -> Rows:
        """The rows that would be in view if each had the largest picture."""
        x, y = batch.positions.T.copy()
        min_left, min_top, max_right, max_bottom = self._largest_extent
        seen = np.zeros(len(x), np.bool_)
        for part in view.stale or [view.area]:
            padded = part.expanded(2)  # for rounding
            left, top = (padded.x - view.x) / unit, (padded.y - view.y) / unit
            right, bottom = left + padded.width / unit, top + padded.height / unit
            seen |= (
                (x >= left - max_right) & (x <= right - min_left) & (y >= top - max_bottom) & (y <= bottom - min_top)
            )
        return np.flatnonzero(seen if markers else seen & self._shown_in_game.take(batch.appearances))

    def _in_depth_order(self, batch: SpriteBatch, rows: Rows) -> Rows:
        """From the back to the front. Rows at one depth go by their number."""
        # Sorting keys that carry their rows is several times as quick as a stable argsort.
        depths = np.minimum(np.maximum(self.depths(batch, rows), -_MAX_DEPTH), _MAX_DEPTH) * _DEPTHS_PER_TILE
        keys = depths.astype(np.int64) << _ROW_BITS | rows
        keys.sort()
        return keys & (1 << _ROW_BITS) - 1

    def _pictures(
        self, batch: SpriteBatch, rows: Rows, unit: float, time_ms: int, tile_size: int
    ) -> tuple[list[SpritePicture], Rows]:
        """The pictures that these rows show, and each row's index among them."""
        # Rows of one appearance, facing and gait form a group with one picture. A row with a pose is a group alone.
        groups = batch.appearances.take(rows).astype(np.intp) * _VARIANTS
        groups += (batch.facings * 2 + batch.walking).take(rows)
        plain_count = len(self._extents) * _VARIANTS
        if batch.poses:
            posed_groups = np.zeros(len(batch.positions), np.intp)
            posed_groups[list(batch.poses)] = np.arange(plain_count, plain_count + len(batch.poses))
            groups = np.maximum(groups, posed_groups.take(rows))
        sample_rows = np.full(plain_count + len(batch.poses), -1)
        sample_rows[groups] = rows
        used = sample_rows >= 0
        samples = sample_rows[used]
        numbers = batch.appearances[samples]
        sizes = np.maximum(1, np.floor(self._extents[numbers, 2:] * unit + 0.5)).astype(np.int64)
        columns = (samples, numbers, sizes, batch.facings[samples], batch.walking[samples])
        pictures = []
        for row, number, (width, height), facing, walking in zip(*(each.tolist() for each in columns), strict=True):
            appearance = self.appearances.table[number]
            pose = batch.poses.get(row)
            size = (max(1, round(width * pose.scale)), max(1, round(height * pose.scale))) if pose else (width, height)
            pictures.append(self.picture(appearance, *size, FACINGS[facing], walking, pose, time_ms, tile_size))
        return pictures, (np.cumsum(used) - 1).take(groups)
