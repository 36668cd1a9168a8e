"""Picking a rectangle of an image by clicking it."""

from typing import Any

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QPushButton, QScrollArea, QSizePolicy, QWidget

from doorsmith.model.components.sprite import Sprite
from doorsmith.model.game.declarations import Icon
from doorsmith.model.schema.base import RefersTo
from doorsmith_editor.ui.forms.fields.basic import FieldEditor, NumberEditor
from doorsmith_editor.ui.forms.fields.field_type import FieldType
from doorsmith_editor.ui.forms.fields.pickers import FilePicker
from doorsmith_editor.ui.forms.fields.sprite_icons import sprite_icon
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named, row

Rect = tuple[int, int, int, int]


class RegionPicker(QWidget):
    """Shows an image over a grid, and selects the cells that are dragged over."""

    picked = Signal()

    def __init__(self, image: QImage, cell: QSize, chosen: QRect) -> None:
        super().__init__()
        self._image = image
        self.cell = cell
        self.chosen = chosen
        self.zoom = max(1, min(4, 640 // image.width()))
        self.grid = Sprite()
        """Has the margin and the spacing of the cells."""
        self._start = QRect()
        self.setFixedSize(image.size() * self.zoom)

    def paintEvent(self, event: QPaintEvent) -> None:
        first, last = (self._cell_under(corner) for corner in (event.rect().topLeft(), event.rect().bottomRight()))
        with QPainter(self) as painter:
            for y in range(first[1], last[1] + 1):
                for x in range(first[0], last[0] + 1):
                    box = self._box((x, y))
                    colour = QColor(theme.RAISED if (x + y) % 2 else theme.HOVER)
                    painter.fillRect(QRect(box.topLeft() * self.zoom, box.size() * self.zoom), colour)
            painter.drawImage(self.rect(), self._image)
            outline(painter, QRectF(QRect(self.chosen.topLeft() * self.zoom, self.chosen.size() * self.zoom)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._start = self._cell_at(event)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.chosen = (self._start | self._cell_at(event)) & self._image.rect()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.picked.emit()

    def _cell_at(self, event: QMouseEvent) -> QRect:
        return self._box(self._cell_under(event.position().toPoint()))

    def _cell_under(self, point: QPoint) -> tuple[int, int]:
        pixel = point.x() // self.zoom, point.y() // self.zoom
        return self.grid.cell_at(pixel, (self.cell.width(), self.cell.height()))

    def _box(self, cell: tuple[int, int]) -> QRect:
        return QRect(*self.grid.frame_rect(cell, (self.cell.width(), self.cell.height())))


class RegionDialog(QDialog):
    """A dialog around a `RegionPicker`, with a choice of cell size."""

    def __init__(self, parent: QWidget, image: QImage, size: tuple[int, int], rect: Rect | None, grid: Sprite) -> None:
        super().__init__(parent)
        self.setWindowTitle("Pick from the sheet")
        self.sheet = RegionPicker(image, QSize(*size), QRect(*rect) if rect else image.rect())
        self.sheet.grid = grid
        self.sheet.picked.connect(self.accept)
        scroll = QScrollArea(alignment=Qt.AlignmentFlag.AlignCenter)
        scroll.setWidget(self.sheet)
        scroll.setMinimumSize((self.sheet.size() + QSize(14, 14)).boundedTo(QSize(720, 460)))
        cell = named(NumberEditor([FieldType(int, minimum=1, maximum=1024)] * 2), "Cell size")
        cell.setFixedWidth(110)
        cell.show_value(size)
        cell.edited.connect(self._set_cell)
        gaps = named(NumberEditor([FieldType(int, minimum=0, maximum=1024)] * 2), "Margin and spacing")
        gaps.setFixedWidth(110)
        gaps.show_value((grid.margin, grid.spacing))
        gaps.edited.connect(self._set_gaps)
        whole = QPushButton("Whole image", autoDefault=False)
        cancel = QPushButton("Cancel", autoDefault=False)
        whole.clicked.connect(self._take_all)
        cancel.clicked.connect(self.reject)
        foot = row(
            label("Cell size", "dim"), cell, label("Margin, spacing", "dim"), gaps, None, whole, cancel, spacing=8
        )
        about = label("Click a cell, or drag over several.", "dim")
        self.setLayout(column(about, scroll, foot, spacing=12, margins=(16,) * 4))

    def _set_cell(self, size: tuple[int, int]) -> None:
        self.sheet.cell = QSize(*size)
        self.sheet.update()

    def _set_gaps(self, gaps: tuple[int, int]) -> None:
        self.sheet.grid = Sprite(margin=gaps[0], spacing=gaps[1])
        self.sheet.update()

    def _take_all(self) -> None:
        self.sheet.chosen = QRect()
        self.accept()


def ask_for_rect(parent: QWidget, scope: FieldScope, path: str | None, rect: Rect | None) -> Rect | None:
    """Ask for a part of an image. None means the whole image, and cancelling returns `rect`."""
    session = scope.session
    if not path or not (image := session.art_cache.images.get(path)):
        session.notify("Choose an image first.")
        return rect
    size, grid = _known_grid(scope, path)
    dialog = RegionDialog(parent.window(), image, size, rect, grid)
    accepted = dialog.exec()
    box = dialog.sheet.chosen
    dialog.deleteLater()
    if not accepted:
        return rect
    return None if box.isEmpty() else (box.x(), box.y(), box.width(), box.height())


def _known_grid(scope: FieldScope, path: str) -> tuple[tuple[int, int], Sprite]:
    """The cell size, and a sprite with the margin and spacing, by which the project already cuts an image."""
    project = scope.session.project
    if (sheet := project.files.aseprite_sheet(path)) and sheet.animations:
        return sheet.frame_size, Sprite()
    for sprite in (scope.parent, *(each.sprite for each in scope.session.art_cache.catalogue.resolved.values())):
        if isinstance(sprite, Sprite) and sprite.image == path and sprite.rect and (sprite.margin or sprite.spacing):
            return (max(1, sprite.rect[2]), max(1, sprite.rect[3])), sprite
    for tileset in project.tilesets_by_id().values():
        if tileset.image == path and (tileset.margin or tileset.spacing):
            return tileset.tile_size, Sprite(margin=tileset.margin, spacing=tileset.spacing)
    return (project.game.model.tile_size,) * 2, Sprite()


class IconEditor(FieldEditor):
    """Edits an icon: an image, and optionally a part of it."""

    def __init__(self, scope: FieldScope) -> None:
        super().__init__()
        self._scope = scope
        self._value: Icon | None = None
        self._image = FilePicker(scope, RefersTo("image"), "None")
        self._image.edited.connect(self._set_image)
        self._cell = named(QPushButton("Pick a cell…"), "pick a cell")
        self._cell.setProperty("compact", True)
        self._cell.clicked.connect(self._pick)
        self.setLayout(row(self._image, self._cell))

    def show_value(self, value: Any) -> None:
        self._value = value
        self._image.show_value(value.image if value else None)
        self._cell.setIcon(sprite_icon(self._scope.session, value))
        self._cell.setVisible(bool(value and value.image))

    def _set_image(self, path: str | None) -> None:
        if (sheet := self._scope.session.project.files.aseprite_sheet(path)) and len(sheet.frame_times) > 1:
            self.edited.emit(Icon(image=path, rect=(0, 0, *sheet.frame_size)))
        else:
            self.edited.emit(Icon(image=path) if path else None)

    def _pick(self) -> None:
        if (icon := self._value) and (rect := ask_for_rect(self, self._scope, icon.image, icon.rect)) != icon.rect:
            self.edited.emit(icon.changed(rect=rect) if rect else icon.without("rect"))


def label_as_rectangle(numbers: FieldEditor) -> None:
    if isinstance(numbers, NumberEditor):
        numbers.label_parts("X", "Y", "W", "H")


class RectEditor(FieldEditor):
    """Edits the `rect` of a model that has an `image`, as numbers or by picking."""

    def __init__(self, scope: FieldScope, numbers: FieldEditor) -> None:
        super().__init__()
        self._scope = scope
        self._numbers = numbers
        label_as_rectangle(numbers)
        numbers.edited.connect(self.edited)
        button = named(QPushButton("Pick a cell…"), "pick a cell")
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # or it would widen the inspector
        button.setProperty("compact", True)
        button.clicked.connect(self._pick)
        self.setLayout(column(numbers, button, spacing=4))

    def show_value(self, value: Any) -> None:
        self._numbers.show_value(value)

    def needed_width(self) -> int:
        return self._numbers.needed_width()

    def _pick(self) -> None:
        image = getattr(self._scope.parent, "image", None)
        old = getattr(self._scope.parent, "rect", None)
        if (rect := ask_for_rect(self, self._scope, image, old)) != old:
            self.edited.emit(rect)
