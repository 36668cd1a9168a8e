"""Drawing a run. It reads the simulation, and never changes it."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QRegion

from doorsmith.backends.qt.effects import draw_lighting, draw_particles
from doorsmith.backends.qt.images import ImageCache
from doorsmith.backends.qt.posing import poses_of, with_ghosts
from doorsmith.backends.qt.scene_renderer import paint_scene
from doorsmith.backends.qt.sprite_renderer import SpriteBatch, SpriteRenderer
from doorsmith.backends.qt.tile_art import TileArt
from doorsmith.backends.qt.tile_renderer import TileRenderer
from doorsmith.backends.qt.view import View, rectangles
from doorsmith.core.loop import TICKS_PER_SECOND
from doorsmith.ecs.entity import Entity
from doorsmith.model.components.effects import Light
from doorsmith.model.entities.appearance import AppearanceTable
from doorsmith.model.scene.tilemap import SceneSize
from doorsmith.run import Run
from doorsmith.scenes.live_scene import LiveScene
from doorsmith.scenes.transitions.loading import as_bytes

LEAST_VIEW = (20, 12)
"""The tiles that are always in view. The scale is the largest whole number that shows as many."""
_PLAYER_LEAD = 0.13  # so that a player who stands beside a door, or a crate, is drawn in front of it


class Presenter:
    """Draws in device pixels."""

    def __init__(self, run: Run) -> None:
        self.images = ImageCache(self._read_image)
        self._run = run
        self._scene: LiveScene | None = None
        self._tiles: TileRenderer | None = None
        self._land_revision = 0
        self._lit = run.context.world.query(Light)
        self._sprites = SpriteRenderer(AppearanceTable(), self.images, run.context.build.game.tile_size)

    def frame(self, area: QRect) -> QRect:
        """The part of an area that the picture takes: all of it, unless the game has a resolution."""
        if (resolution := self._run.context.build.game.display.resolution) is None:
            return area
        scale = _scale_to_fit(area, resolution)
        width, height = (max(1, round(side * scale)) for side in resolution)
        return QRect((area.width() - width) // 2, (area.height() - height) // 2, width, height)

    def view(self, whole: QRect) -> View:
        dimensions, area, resolution = (
            self._measures(),
            self.frame(whole),
            self._run.context.build.game.display.resolution,
        )
        tile = dimensions.tile_size
        least = (LEAST_VIEW[0] * tile, LEAST_VIEW[1] * tile)
        scale = _scale_to_fit(whole, resolution) if resolution else max(1, _scale_to_fit(whole, least))
        unit = tile * scale
        scene = (dimensions.pixel_size[0] / tile, dimensions.pixel_size[1] / tile)
        x, y = self._run.camera.centre((area.width() / unit, area.height() / unit), scene)
        return View(
            scale, round(area.x() + area.width() / 2 - x * unit), round(area.y() + area.height() / 2 - y * unit), area
        )

    def present(self, painter: QPainter, area: QRect) -> None:
        run, context = self._run, self._run.context
        if run.director.between_scenes or run.director.transition.overlay:
            painter.fillRect(area, Qt.GlobalColor.black)
            return
        tiles, view, tile_size = self._current_tiles(), self.view(area), self._measures().tile_size
        time_ms, (slots, crowd) = context.state.tick * 1000 // TICKS_PER_SECOND, self._crowd()
        self._fill_around(painter, area, view)
        painter.setClipRect(view.area)
        sprites = self._current_sprites()
        paint_scene(painter, view, tiles, sprites, with_ghosts(crowd, run, sprites.looks), time_ms)
        if (ambient := context.scene.model.ambient).lower() != "#ffffff":
            lit = self._lit
            rows = np.searchsorted(
                context.world.columns.order[slots], [context.world.columns.order[e.slot] for e in lit]
            )
            lights = [(e[Light], x, y) for e, (x, y) in zip(lit, crowd.positions[rows].tolist(), strict=True)]
            draw_lighting(painter, view, tile_size, ambient, lights, time_ms)
        draw_particles(painter, view, tile_size, run.particles.rows)
        painter.setClipping(False)

    def to_device(self, area: QRect, point: tuple[float, float]) -> QPointF:
        view = self.view(area)
        return QPointF(view.x, view.y) + QPointF(*point) * (view.scale * self._measures().tile_size)

    def to_tiles(self, area: QRect, point: QPointF) -> tuple[float, float]:
        view = self.view(area)
        unit = view.scale * self._measures().tile_size
        return (point.x() - view.x) / unit, (point.y() - view.y) / unit

    def entities_at(self, point: tuple[float, float]) -> list[Entity]:
        """The entities whose pictures cover a point, the foremost first."""
        slots, crowd = self._crowd()
        boxes = self._current_sprites().boxes(crowd)
        under = np.flatnonzero(((boxes[:, :2] <= point) & (point <= boxes[:, :2] + boxes[:, 2:])).all(axis=1))
        return self._run.context.world.at_slots(slots[self._current_sprites().depth_order(crowd, under)[::-1]].tolist())

    def _fill_around(self, painter: QPainter, area: QRect, view: View) -> None:
        """All that the scene's ground will not cover."""
        ground = view.device_rect(0, 0, *self._measures().pixel_size) & view.area
        for part in rectangles(QRegion(area).subtracted(QRegion(ground))):
            painter.fillRect(part, Qt.GlobalColor.black)
            if background := self._run.context.scene.model.background:  # or a small scene would have black bars
                painter.fillRect(part & view.area, QColor(background))

    def _crowd(self) -> tuple[np.ndarray, SpriteBatch]:
        columns = self._run.context.world.columns
        slots = np.flatnonzero(columns.active)
        slots = slots[np.argsort(columns.order[slots], kind="stable")]
        before, now, velocity = (
            each.take(slots, axis=0) for each in (columns.previous, columns.position, columns.velocity)
        )
        walking = (velocity[:, 0] != 0) | (velocity[:, 1] != 0)
        positions = before + (now - before) * self._run.alpha
        feet = columns.half[slots, 1]
        feet[slots == self._run.context.player.slot] += _PLAYER_LEAD
        order = columns.order[slots]
        poses = {int(order.searchsorted(columns.order[e.slot])): pose for e, pose in poses_of(self._run).items()}
        return slots, SpriteBatch(positions, feet, columns.look[slots], columns.facing[slots], walking, poses)

    def _measures(self) -> SceneSize:
        return self._run.context.scene.tilemap.terrain.dimensions

    def _current_tiles(self) -> TileRenderer:
        context = self._run.context
        land = context.scene.tilemap
        if context.scene is not self._scene:  # this bank's textures take the place of the last one's
            self._scene = context.scene
            self.images.keep_only({texture.image for texture in context.scene.bank.textures})
            self._tiles = None
        missed, self._land_revision = land.revision - self._land_revision, land.revision
        if self._tiles is None or self._tiles.terrain is not land.terrain or missed > len(land.recent):
            self._tiles = TileRenderer(land.terrain, TileArt(context.build.tilesets, self.images))
        elif missed:
            for pixels in list(land.recent)[-missed:]:
                self._tiles.invalidate(QRect(*pixels))
        return self._tiles

    def _current_sprites(self) -> SpriteRenderer:
        context = self._run.context
        if self._sprites.looks is not context.spawner.column_sync.looks:
            self._sprites = SpriteRenderer(context.spawner.column_sync.looks, self.images, context.build.game.tile_size)
        return self._sprites

    def _read_image(self, path: str) -> bytes:
        context = self._run.context
        with context.assets.scope() as scope:  # it is read again only if no scene holds it
            return scope.load(path, as_bytes).get()


def _scale_to_fit(area: QRect, size: tuple[int, int]) -> float:
    """A whole number, so that pixels stay square, unless even one to one is too large."""
    scale = min(area.width() / size[0], area.height() / size[1])
    return math.floor(scale) if scale >= 1 else scale
