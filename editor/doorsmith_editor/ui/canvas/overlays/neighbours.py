"""Draws the scenes next to the open one in the world, dimmed."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, QPointF, QRectF
from PySide6.QtGui import QPainter

from doorsmith.model.project.sources import SceneSource
from doorsmith.presentation.geometry import PixelRect
from doorsmith.presentation.scene.tile_layout import TileLayout
from doorsmith.presentation.view import View
from doorsmith_editor.project.document.changes import CellsChanged, DocumentChange, ModelChanged
from doorsmith_editor.project.links.world_map import Neighbour, neighbours
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme

_DIM_ALPHA = 150


def draw_neighbours(painter: QPainter, view: View, session: Session, scene: SceneSource) -> None:
    """Draw the neighbours' tiles, in device pixels. `view` is the one that `scene` is drawn with."""
    for _, tiles, box in _in_view(view, session, scene):
        own_view = View(view.scale, box.x, box.y, box.intersection(view.area), view.stale)
        for layers in ("below", "above"):
            session.art_cache.draw_tiles(painter, own_view, tiles, layers)
        painter.fillRect(*own_view.area, theme.translucent(theme.CANVAS, _DIM_ALPHA))


def draw_neighbour_names(painter: QPainter, view: View, session: Session, scene: SceneSource) -> None:
    """Label the visible part of each neighbour. The arguments are as for `draw_neighbours`."""
    ratio = painter.device().devicePixelRatioF()
    for neighbour, _, box in _in_view(view, session, scene):
        seen = box.intersection(view.area)
        if min(seen.width / 3, seen.height) > 24 * ratio:
            painter.save()
            painter.translate(QRectF(*seen).center())
            painter.scale(ratio, ratio)
            draw_tag(painter, QPointF(), neighbour.scene.model.title, theme.DIM)
            painter.restore()


def _in_view(view: View, session: Session, scene: SceneSource) -> Iterator[tuple[Neighbour, TileLayout, PixelRect]]:
    if scene.model.editor and scene.model.editor.world:
        for neighbour, tiles in (session.findChild(_NeighbourCache) or _NeighbourCache(session)).around(scene):
            x, y = neighbour.offset
            width, height = tiles.tilemap.dimensions.pixel_size
            if (box := view.device_rect(x, y, x + width, y + height)).intersects(view.area):
                yield neighbour, tiles, box


class _NeighbourCache(QObject):
    """One scene's neighbours and their drawn chunks, so that a stroke does not draw them again."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._scene: SceneSource | None = None
        self._around: list[tuple[Neighbour, TileLayout]] = []
        session.changed.connect(self._on_change)

    def around(self, scene: SceneSource) -> list[tuple[Neighbour, TileLayout]]:
        if scene is not self._scene:
            project = self._session.project
            art_cache = self._session.art_cache
            self._scene = scene
            self._around = [(each, art_cache.tiles(each.scene)) for each in neighbours(project, scene)]
        return self._around

    def _on_change(self, change: DocumentChange) -> None:
        moves = isinstance(change, ModelChanged) and change.source is self._scene
        if isinstance(change, ModelChanged) and moves and not change.touches("editor", "size", "tile_size", "world"):
            return
        if not (isinstance(change, CellsChanged) and change.source is self._scene):
            self._scene = None
