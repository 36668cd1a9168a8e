"""The Tiles panel."""

from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFileDialog, QScrollArea, QWidget

from doorsmith.model.io.media import IMAGE_SUFFIXES
from doorsmith.model.map.tiles import Tile
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.project.edits.library_edits import add_tileset
from doorsmith_editor.project.painting.cell_shapes import Cell, rect_between
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.panels.tile_flags import TileFlagBoxes, draw_flags
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, empty_note, row, small_button
from doorsmith_editor.ui.widgets.combo import Combo
from doorsmith_editor.ui.widgets.image_drops import ImageDrops

_SMALLEST_CELL = 16
_LARGEST_CELL = 48


class TileSheet(QWidget):
    """A tileset's tiles. Dragging over several picks them as one stamp."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._tileset: Tileset | None = None
        self._count = (0, 0)
        self._cell = QSize(_SMALLEST_CELL, _SMALLEST_CELL)
        self._start: Cell | None = None
        self.setToolTip("Click a tile, or drag over several")

    def show_tileset(self, tileset: Tileset | None, available_width: int) -> None:
        self._tileset = tileset
        self._count = (0, 0)
        if tileset and (image := self._session.art_cache.images.get(tileset.image)):
            packed = [cell for cell, info in tileset.special_tiles().items() if info.rect]
            self._count = tileset.sheet_size(image.width(), image.height())
            if packed:
                self._count = max(x for x, _ in packed) + 1, max(y for _, y in packed) + 1
            fitting = min(max(available_width // max(self._count[0], 1), _SMALLEST_CELL), _LARGEST_CELL)
            width, height = tileset.tile_size
            fitting -= fitting % (width // 2 or 1) if fitting > width else 0  # half steps keep pixel art even
            self._cell = QSize(fitting, max(1, fitting * height // width))
        self.setFixedSize(self._cell.width() * self._count[0], self._cell.height() * self._count[1])
        self.update()

    def cell_box(self, x: int, y: int) -> QRect:
        return QRect(QPoint(x * self._cell.width(), y * self._cell.height()), self._cell)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (tileset := self._tileset) is None or not (image := self._session.art_cache.images.get(tileset.image)):
            return
        area = rect_between(self._cell_at(event.rect().topLeft()), self._cell_at(event.rect().bottomRight()))
        packed = any(info.rect for info in tileset.tiles.values())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._cell.width() < tileset.tile_size[0])
            for y in range(area.top, area.bottom):
                for x in range(area.left, area.right):
                    box = self.cell_box(x, y)
                    source = QRect(*tileset.rect(x, y))
                    painter.fillRect(box, QColor(theme.RAISED if (x + y) % 2 else theme.HOVER))
                    if not packed or tileset.info(x, y):
                        size = source.size().scaled(self._cell, Qt.AspectRatioMode.KeepAspectRatio)
                        painter.drawImage(QRect(box.topLeft(), size), image, source)
                    if info := tileset.info(x, y):
                        draw_flags(painter, box, info)
            chosen = QRect()
            for tile in (tile for tiles in self._toolbox.state.stamp or () for tile in tiles):
                if tile and tile.tileset == tileset.id:
                    chosen |= self.cell_box(tile.column, tile.row)
            if chosen.isValid():
                outline(painter, QRectF(chosen).adjusted(1, 1, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._start = self._cell_at(event.position().toPoint())
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._start and self._tileset:
            area = rect_between(self._start, self._cell_at(event.position().toPoint()))
            name = self._tileset.id
            columns = range(area.left, area.right)
            self._toolbox.set_stamp([[Tile(name, x, y) for x in columns] for y in range(area.top, area.bottom)])

    def _cell_at(self, point: QPoint) -> Cell:
        x, y = point.x() // self._cell.width(), point.y() // self._cell.height()
        return max(0, min(x, self._count[0] - 1)), max(0, min(y, self._count[1] - 1))


class TilesPanel(QWidget):
    """Chooses a tileset, and the tiles to paint with."""

    editor_requested = Signal()
    tileset_added = Signal()

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._sources: list[Source[Tileset]] = []
        self._stamp = toolbox.state.stamp
        self._scene: SceneSource | None = None
        self._shows_new_tileset = self._has_listed = False
        self.sheet = TileSheet(session, toolbox)
        self._choice = Combo()
        self._choice.setAccessibleName("Tileset")
        self._flags = TileFlagBoxes(session, toolbox)
        self._scroll = QScrollArea()
        self._scroll.setWidget(self.sheet)
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._empty = empty_note(self._scroll, "No tiles here. Drop an image here to make a tileset of it.")
        header = row(
            self._choice,
            small_button("tune-variant", "Edit this tileset", self.editor_requested.emit),
            small_button("plus", "Add a tileset from an image", self.ask_for_image),
            margins=(0, 6, 6, 6),
        )
        self.setLayout(column(header, self._scroll, self._flags, margins=(8, 0, 0, 0)))
        ImageDrops(self, self._add_tileset)
        self._choice.activated.connect(self._show)
        session.art_changed.connect(self._reload)
        toolbox.changed.connect(self._follow_stamp)
        self._reload()

    def show_scene(self, scene: SceneSource) -> None:
        """Turn to a tileset that the scene uses, unless one was just added, or the scene is the same as before."""
        if scene is not self._scene and not self._shows_new_tileset:
            grids = (scene.grids[layer.id] for layer in scene.model.layers if not layer.backdrop)
            self._prefer([name for grid in grids for name in grid.tilesets])
        self._scene, self._shows_new_tileset = scene, False

    def _prefer(self, tileset_ids: list[str]) -> None:
        """Show the first of these tilesets, unless one of them is showing."""
        known = [source.model.id for source in self._sources]
        wanted = [known.index(name) for name in tileset_ids if name in known]
        if wanted and self._choice.currentIndex() not in wanted:
            self._choice.setCurrentIndex(wanted[0])
            self._show()

    def ask_for_image(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in IMAGE_SUFFIXES)
        file, _ = QFileDialog.getOpenFileName(self, "Add a tileset", filter=f"Images ({patterns})")
        if file:
            self._add_tileset(Path(file))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    @property
    def current(self) -> Source[Tileset] | None:
        return self._sources[self._choice.currentIndex()] if self._sources else None

    def _reload(self) -> None:
        shown, known = self.current, self._sources
        self._sources = sorted(self._session.project.tilesets.values(), key=lambda source: source.model.title.lower())
        self._choice.clear()
        self._choice.addItems([source.model.title for source in self._sources])
        added = [source for source in self._sources if source not in known]
        if len(added) == 1 and self._has_listed:
            shown, self._shows_new_tileset = added[0], True
            self.tileset_added.emit()
        self._has_listed = True
        if shown not in self._sources:  # a new scene is top-down, so side-view tiles come last
            shown = min(self._sources, key=_has_platforms, default=None)
        self._choice.setCurrentIndex(self._sources.index(shown) if shown else 0)
        self._show()

    def _show(self) -> None:
        source = self.current
        self.sheet.show_tileset(source.model if source else None, self.width() - 20)
        self._empty.setVisible(self.sheet.size().isEmpty())

    def _add_tileset(self, file: Path) -> None:
        with self._session.attempt():
            add_tileset(self._session.document, file)
            self.editor_requested.emit()

    def _follow_stamp(self) -> None:
        if (stamp := self._toolbox.state.stamp) is not self._stamp:
            self._stamp = stamp
            self._prefer([tile.tileset for tiles in stamp or () for tile in tiles if tile])
            self.sheet.update()


def _has_platforms(source: Source[Tileset]) -> bool:
    return any(info.platform for info in source.model.tiles.values())
