"""The tree view of the Entities panel."""

from itertools import groupby

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from doorsmith_editor.ui.panels.entity_rows import (
    INDENT,
    SWITCH_WIDTH,
    EntityRow,
    EntityRowDelegate,
    EntityRowsModel,
)
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme

_ROW_HEIGHT = 24
_EDGE = 5


class EntityTree(QTableView):
    """A table view drawn as a tree, since only a table does no work for rows that are out of sight."""

    fold_clicked = Signal(object)
    switch_clicked = Signal(object)
    dropped = Signal(object)
    """The selected rows were dragged to a parent's path, or to None for the scene itself."""

    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.rows = EntityRowsModel(self)
        self.setModel(self.rows)
        self.setItemDelegate(EntityRowDelegate(session, self.rows))
        self.setStyleSheet("QTableView { border: 0; background: transparent; }")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self._drag_start: QPoint | None = None
        self._drag_point: QPoint | None = None

    def selected_paths(self) -> list[str]:
        spans = self.selectionModel().selection().toList()
        return list(
            dict.fromkeys(each.path for span in spans for each in self.rows.rows[span.top() : span.bottom() + 1])
        )

    def select_paths(self, paths: list[str]) -> None:
        numbers = sorted(self.rows.numbers[p] for p in paths if p in self.rows.numbers)
        selection = QItemSelection()
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            span = [number for _, number in run]
            selection.select(self.rows.index(span[0]), self.rows.index(span[-1]))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if numbers:
            self.selectionModel().setCurrentIndex(
                self.rows.index(numbers[0]), QItemSelectionModel.SelectionFlag.NoUpdate
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        hit_row = self._row_at(event.position().toPoint())
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if plain and hit_row and hit_row.entity and point.x() >= self.viewport().width() - SWITCH_WIDTH:
            self.switch_clicked.emit(hit_row)
        elif plain and hit_row and hit_row.is_open is not None and point.x() < (hit_row.depth + 1) * INDENT + 4:
            self.fold_clicked.emit(hit_row)
        else:
            self._drag_start = point if plain and hit_row else None
            if not (self._drag_start and self.selectionModel().isSelected(self.indexAt(point))):
                super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._drag_start and (
            self._drag_point or (point - self._drag_start).manhattanLength() > QApplication.startDragDistance()
        ):
            self._drag_point = point
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + (point.y() > self.viewport().height()) - (point.y() < 0))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag_start = self._drag_start
        drag_point = self._drag_point
        self._drag_start = None
        self._drag_point = None
        self.viewport().update()
        if drag_point and self.viewport().rect().contains(drag_point):
            self.dropped.emit(self._parent_at(drag_point))
        elif drag_start and not drag_point and (hit_row := self._row_at(drag_start)):
            self.select_paths([hit_row.path])
            self.activated.emit(self.indexAt(drag_start))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drag_point and self.viewport().rect().contains(self._drag_point):
            parent = self._parent_at(self._drag_point)
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.ACCENT))
                box = self.visualRect(self.rows.index(self.rows.numbers[parent])) if parent else self.viewport().rect()
                painter.drawRect(box.adjusted(0, 0, -1, -1))
                centre = QPointF(self.viewport().width() / 2, max(10, self._drag_point.y() - _ROW_HEIGHT))
                draw_tag(painter, centre, f"Into {parent}" if parent else "No parent")

    def _row_at(self, point: QPoint) -> EntityRow | None:
        return self.rows.rows[number] if (number := self.rowAt(point.y())) >= 0 else None

    def _parent_at(self, point: QPoint) -> str | None:
        """The new parent for a drop: the entity under the mouse, or near a row's edge, its parent."""
        if (hit_row := self._row_at(point)) is None or hit_row.entity is None:
            return None
        inside = point.y() - self.rowViewportPosition(self.rowAt(point.y()))
        return hit_row.path if _EDGE <= inside < _ROW_HEIGHT - _EDGE else hit_row.parent
