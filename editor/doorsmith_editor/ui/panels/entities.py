"""The entities and places of the open scene, as a tree."""

from itertools import groupby

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QTableView, QWidget

from doorsmith.model.project.sources import SceneSource
from doorsmith.worlds.generated_scene import all_places
from doorsmith_editor.project.edits import hierarchy
from doorsmith_editor.project.edits.entity_edits import positions
from doorsmith_editor.ui.panels.entity_rows import (
    INDENT,
    SWITCH_WIDTH,
    EntityRow,
    EntityRowDelegate,
    EntityRowsModel,
    entity_rows,
)
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, draw_tag, empty_note, named, row

_ROW_HEIGHT, _EDGE = 24, 5


class EntityTree(QTableView):
    """A table, since only that kind of view does no work for the rows that are out of sight."""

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
        self._grip: QPoint | None = None
        self._over: QPoint | None = None

    def selected_paths(self) -> list[str]:
        spans = self.selectionModel().selection().toList()
        return list(
            dict.fromkeys(each.path for span in spans for each in self.rows.rows[span.top() : span.bottom() + 1])
        )

    def select_paths(self, paths: list[str]) -> None:
        numbers, selection = sorted(self.rows.numbers[p] for p in paths if p in self.rows.numbers), QItemSelection()
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            span = [number for _, number in run]
            selection.select(self.rows.index(span[0]), self.rows.index(span[-1]))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if numbers:
            self.selectionModel().setCurrentIndex(
                self.rows.index(numbers[0]), QItemSelectionModel.SelectionFlag.NoUpdate
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, here = event.position().toPoint(), self._row_at(event.position().toPoint())
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if plain and here and here.entity and point.x() >= self.viewport().width() - SWITCH_WIDTH:
            self.switch_clicked.emit(here)
        elif plain and here and here.is_open is not None and point.x() < (here.depth + 1) * INDENT + 4:
            self.fold_clicked.emit(here)
        else:
            self._grip = point if plain and here else None
            if not (self._grip and self.selectionModel().isSelected(self.indexAt(point))):
                super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._grip and (self._over or (point - self._grip).manhattanLength() > QApplication.startDragDistance()):
            self._over, bar = point, self.verticalScrollBar()
            bar.setValue(bar.value() + (point.y() > self.viewport().height()) - (point.y() < 0))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grip, over, self._grip, self._over = self._grip, self._over, None, None
        self.viewport().update()
        if over and self.viewport().rect().contains(over):
            self.dropped.emit(self._parent_at(over))
        elif grip and not over and (here := self._row_at(grip)):
            self.select_paths([here.path])
            self.activated.emit(self.indexAt(grip))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._over and self.viewport().rect().contains(self._over):
            parent = self._parent_at(self._over)
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.ACCENT))
                box = self.visualRect(self.rows.index(self.rows.numbers[parent])) if parent else self.viewport().rect()
                painter.drawRect(box.adjusted(0, 0, -1, -1))
                centre = QPointF(self.viewport().width() / 2, max(10, self._over.y() - _ROW_HEIGHT))
                draw_tag(painter, centre, f"Into {parent}" if parent else "No parent")

    def _row_at(self, point: QPoint) -> EntityRow | None:
        return self.rows.rows[number] if (number := self.rowAt(point.y())) >= 0 else None

    def _parent_at(self, point: QPoint) -> str | None:
        """The entity under the mouse. Between two rows, it is the parent of the one whose edge that is."""
        if (here := self._row_at(point)) is None or here.entity is None:
            return None
        inside = point.y() - self.rowViewportPosition(self.rowAt(point.y()))
        return here.path if _EDGE <= inside < _ROW_HEIGHT - _EDGE else here.parent


class EntitiesPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._scene: SceneSource | None = None
        self._opened: set[str] = set()
        self._syncing = False
        self.tree = EntityTree(session)
        self._search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "search entities")
        self._empty = empty_note(self.tree, "")
        self.setLayout(column(row(self._search, margins=(8, 4, 8, 4)), self.tree))
        self._search.textChanged.connect(self._reload)
        self.tree.selectionModel().selectionChanged.connect(self._select)
        self.tree.activated.connect(lambda index: self._reveal(self.tree.rows.rows[index.row()].path))
        self.tree.fold_clicked.connect(self._fold)
        self.tree.switch_clicked.connect(self._switch)
        self.tree.dropped.connect(self._set_parent)
        session.settled.connect(self._reload)
        session.selection_changed.connect(self._follow)

    def show_scene(self, scene: SceneSource | None) -> None:
        self._scene = scene
        self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        if not self.isVisible():
            return
        scene, tree, search, rows = self._scene, self.tree, self._search.text().strip().casefold(), []
        if scene:
            rows = [EntityRow(name) for name in all_places(self._session.project, scene) if search in name.casefold()]
            rows += entity_rows(self._session.art_cache.catalogue, scene.model.entities, self._opened, search)
        if rows != tree.rows.rows:
            paths, position = tree.selected_paths(), tree.verticalScrollBar().value()
            tree.rows.show_rows(rows)
            self._show_selected(paths)
            self._follow()
            tree.verticalScrollBar().setValue(position)
        advice = "Nothing has that name." if search else "Drag an archetype into the scene."
        self._empty.setText(advice if scene else "Open a scene to see what is in it.")
        self._empty.setVisible(not rows)
        tree.viewport().update()
        self._follow()

    def _roots(self) -> list[str]:
        """The canvas selects a family as a whole."""
        return list(dict.fromkeys(map(self._root, self.tree.selected_paths())))

    def _root(self, path: str) -> str:
        model = self.tree.rows
        while parent := model.rows[model.numbers[path]].parent:
            path = parent
        return path

    def _follow(self) -> None:
        names = self._session.selected_in(self._scene) if self._scene else ()
        if self.isVisible() and not self._syncing and set(names) != set(self._roots()):
            self._show_selected(list(names))

    def _show_selected(self, paths: list[str]) -> None:
        self._syncing = True
        self.tree.select_paths(paths)
        self._syncing = False

    def _select(self) -> None:
        if self._scene and not self._syncing:
            self._syncing = True
            self._session.select(self._scene, filter(positions(self._scene).__contains__, self._roots()))
            self._syncing = False

    def _reveal(self, path: str) -> None:
        if self._scene:
            self._syncing = True
            self._session.open_scene(self._scene, self._root(path))
            self._syncing = False

    def _fold(self, clicked: EntityRow) -> None:
        self._opened ^= {clicked.path}
        self._reload()

    def _switch(self, clicked: EntityRow) -> None:
        if self._scene and clicked.entity:
            paths = selected if clicked.path in (selected := self.tree.selected_paths()) else [clicked.path]
            hierarchy.set_active(self._session.document, self._scene, paths, not clicked.entity.active)

    def _set_parent(self, parent: str | None) -> None:
        paths = self.tree.selected_paths()
        if self._scene and paths != [parent]:
            with self._session.attempt():
                self._opened |= {parent or ""}
                if moved := hierarchy.set_parent(self._session.document, self._scene, paths, parent):
                    self.tree.select_paths(moved)
