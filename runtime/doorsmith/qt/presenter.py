"""Drawing a run. It reads the simulation, and never changes it."""

import numpy as np
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPainter

from doorsmith.banks.build import Bank
from doorsmith.ecs.entity import Entity
from doorsmith.qt.images import Images
from doorsmith.qt.sprite_renderer import Crowd, SpriteRenderer
from doorsmith.qt.tile_art import TileArt
from doorsmith.qt.tile_renderer import TileRenderer
from doorsmith.qt.view import View
from doorsmith.run import Run

LEAST_VIEW = (20, 12)
"""The tiles that are always in view. The scale is the largest whole number that shows as many."""
_PLAYER_LEAD = 0.13  # so that a player who stands beside a door, or a crate, is drawn in front of it


class Presenter:
    """Draws in device pixels."""

    def __init__(self, run: Run) -> None:
        build = run.stage.build
        self.images = Images(build.read_asset)
        self.sprites = SpriteRenderer(run.stage.spawner.looks, self.images, build.game.tile_size)
        self._run = run
        self._art = TileArt(build.tilesets, self.images)
        self._tiles: TileRenderer | None = None

    def view(self, area: QRect) -> View:
        measures = self._bank().terrain.measures
        tile = measures.tile_size
        scale = max(1, min(area.width() // (LEAST_VIEW[0] * tile), area.height() // (LEAST_VIEW[1] * tile)))
        unit = tile * scale
        scene = (measures.pixel_size[0] / tile, measures.pixel_size[1] / tile)
        x, y = self._run.camera.centre((area.width() / unit, area.height() / unit), scene)
        return View(scale, round(area.width() / 2 - x * unit), round(area.height() / 2 - y * unit), area)

    def present(self, painter: QPainter, area: QRect) -> None:
        terrain, view = self._bank().terrain, self.view(area)
        if self._tiles is None or self._tiles.terrain is not terrain:
            self._tiles = TileRenderer(terrain, self._art)
        time_ms = self._run.stage.state.tick * 1000 // 60
        painter.fillRect(area, Qt.GlobalColor.black)
        self._tiles.paint(painter, view, "below", time_ms)
        self.sprites.paint(painter, view, terrain.measures.tile_size, self._crowd()[1], time_ms)
        self._tiles.paint(painter, view, "above", time_ms)

    def to_device(self, area: QRect, point: tuple[float, float]) -> QPointF:
        view = self.view(area)
        return QPointF(view.x, view.y) + QPointF(*point) * (view.scale * self._bank().terrain.measures.tile_size)

    def to_tiles(self, area: QRect, point: QPointF) -> tuple[float, float]:
        view = self.view(area)
        unit = view.scale * self._bank().terrain.measures.tile_size
        return (point.x() - view.x) / unit, (point.y() - view.y) / unit

    def entities_at(self, point: tuple[float, float]) -> list[Entity]:
        """The entities whose pictures cover a point, the foremost first."""
        slots, crowd = self._crowd()
        boxes = self.sprites.boxes(crowd)
        under = np.flatnonzero(((boxes[:, :2] <= point) & (point <= boxes[:, :2] + boxes[:, 2:])).all(axis=1))
        return self._run.stage.world.at_slots(slots[self.sprites.depth_order(crowd, under)[::-1]].tolist())

    def _crowd(self) -> tuple[np.ndarray, Crowd]:
        columns = self._run.stage.world.columns
        slots = np.flatnonzero(columns.active)
        slots = slots[np.argsort(columns.order[slots])]
        before, now = columns.previous[slots], columns.position[slots]
        walking = np.abs(columns.velocity[slots]).sum(axis=1) > 0
        positions = before + (now - before) * self._run.alpha
        feet = columns.half[slots, 1]
        feet[slots == self._run.stage.player.slot] += _PLAYER_LEAD
        return slots, Crowd(positions, feet, columns.look[slots], columns.facing[slots], walking)

    def _bank(self) -> Bank:
        assert self._run.stage.bank is not None
        return self._run.stage.bank
