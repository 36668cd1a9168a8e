"""The Archetypes panel."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QMouseEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QListWidgetItem, QWidget

from doorsmith.model.components.entity import COMPONENTS, Archetype, Components
from doorsmith.model.components.movement import Body
from doorsmith_editor.project.document.titles import archetype_title
from doorsmith_editor.project.edits.library_edits import add_archetype
from doorsmith_editor.project.edits.notes_edits import archetype_folders, folder_of, set_folder
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.rendering.scene_pictures import sprite_picture
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, empty_note, named, row, small_button, tooltip
from doorsmith_editor.ui.widgets.combo import Combo

_SEARCH_TEXT = Qt.ItemDataRole.UserRole
"""What a search looks in: the name, the folder and the components."""
_FOLDER = Qt.ItemDataRole.UserRole + 1
_ID = Qt.ItemDataRole.UserRole + 2
_ICON = 48
_CELL = QSize(68, 82)


class ArchetypePalette(QListWidget):
    """A grid of archetypes.

    It tracks drags itself, without the system's drag and drop, so that the canvas can preview the real sprite.
    """

    dragged = Signal(str, QPoint, bool)
    """The archetype, where the mouse is on the screen, and whether it was let go."""
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("palette")
        self.setIconSize(QSize(_ICON, _ICON))
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setWordWrap(True)
        self._drag_start: tuple[str, QPoint] | None = None
        self._dragging = False
        self.intercept_drag: Callable[[str, QPoint, bool], bool] = lambda *_: False
        """Is called with `dragged`'s arguments first. If it returns True, the signal is not emitted."""
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def add_entry(self, name: str, title: str, icon: QIcon) -> QListWidgetItem:
        item = QListWidgetItem(icon, title, self)
        item.setData(_ID, name)
        item.setSizeHint(_CELL)
        return item

    def name_of(self, item: QListWidgetItem) -> str:
        return str(item.data(_ID))

    def resizeEvent(self, event: QResizeEvent) -> None:
        available = self.width() - self.verticalScrollBar().sizeHint().width() - 4
        self.setGridSize(QSize(available // max(1, available // _CELL.width()), _CELL.height()))
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        item = self.itemAt(event.position().toPoint())
        self._drag_start = (
            (self.name_of(item), event.position().toPoint())
            if item and event.button() == Qt.MouseButton.LeftButton
            else None
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag_start is None:
            super().mouseMoveEvent(event)
        elif (
            self._dragging
            or (event.position().toPoint() - self._drag_start[1]).manhattanLength() > QApplication.startDragDistance()
        ):
            self._dragging = True
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self._drag_archetype(self._drag_start[0], event, False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag_start = self._drag_start
        dragging = self._dragging
        self._drag_start = None
        self._dragging = False
        super().mouseReleaseEvent(event)
        self.viewport().unsetCursor()
        if drag_start and dragging:
            self._drag_archetype(drag_start[0], event, True)
        elif drag_start:
            self.picked.emit(drag_start[0])

    def _drag_archetype(self, archetype: str, event: QMouseEvent, dropped: bool) -> None:
        if not self.intercept_drag(archetype, event.globalPosition().toPoint(), dropped):
            self.dragged.emit(archetype, event.globalPosition().toPoint(), dropped)


class ArchetypesPanel(QWidget):
    """The palette, with a field that searches it or names a new archetype, and a list of folders once there are any."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self.palette_list = ArchetypePalette()
        self._search = QLineEdit(placeholderText="Search, or a new name", clearButtonEnabled=True)
        self._empty = empty_note(self.palette_list, "Nothing here. Type a name and press +, or drop in an image.")
        header = row(
            self._search, small_button("plus", "Make an archetype with this name", self._add), margins=(2, 6, 6, 6)
        )
        self._folder = named(Combo(), "archetype folder")
        self._folder_row = QWidget()
        self._folder_row.setLayout(row(self._folder, margins=(2, 0, 6, 6)))
        self._folder.activated.connect(self._filter)
        self.setLayout(column(header, self._folder_row, self.palette_list, margins=(6, 0, 0, 0)))
        self._search.textChanged.connect(self._filter)
        self.palette_list.picked.connect(self._pick)
        session.art_changed.connect(self._reload)
        session.selection_changed.connect(self._follow_selection)
        self._reload()
        self._follow_selection()

    def _reload(self) -> None:
        art_cache = self._session.art_cache
        items = self.palette_list
        position = items.verticalScrollBar().value()
        items.clear()
        folders = {each.model.id: folder_of(each.model) or "" for each in self._session.project.archetypes.values()}
        self._list_folders(Counter(folders.values()))
        for name, folder in sorted(folders.items(), key=lambda pair: (pair[1].casefold(), pair[0])):
            picture = QPixmap.fromImage(
                sprite_picture(art_cache, art_cache.appearance(name), round(_ICON * self.devicePixelRatioF()))
            )
            icon = QIcon(picture)
            icon.addPixmap(picture, QIcon.Mode.Selected)
            title = archetype_title(name)
            item = items.add_entry(name, title, icon)
            item.setData(_FOLDER, folder)
            components = art_cache.catalogue.inherited(name)
            item.setData(
                _SEARCH_TEXT,
                " ".join([name, folder, *(each for each in COMPONENTS if getattr(components, each))]).casefold(),
            )
            where = f"{folder} › {title}" if folder else title
            item.setToolTip(
                tooltip(f"{where}  ({name})\nDrag it into a scene, click to paint with it, or double-click to edit it.")
            )
            item.setSelected(name == self._toolbox.state.archetype)
        self._filter()
        items.verticalScrollBar().setValue(position)

    def _list_folders(self, sizes: Counter[str]) -> None:
        chosen = self._folder.currentData()
        icon = theme.icon("folder-outline", theme.DIM)
        self._folder.clear()
        self._folder.addItem(icon, "All folders", None)
        names = archetype_folders(self._session.project)
        for name in (*names, "") if names and sizes[""] else names:
            self._folder.addItem(icon, f"{name or 'In no folder'}  ({sizes[name]})", name)
        self._folder.setCurrentIndex(0 if chosen is None else max(0, self._folder.findData(chosen)))
        self._folder_row.setVisible(bool(names))

    def _follow_selection(self) -> None:
        """Highlight an archetype that was selected elsewhere, and give it to the brush."""
        model = self._session.selection.source.model
        if not isinstance(model, Archetype):
            return
        if model.id != self._toolbox.state.archetype:
            self._toolbox.set(archetype=model.id)
        for item in self._items():
            if item.data(_ID) != model.id:
                continue
            if item.isHidden():  # as one that was just made may be
                self._folder.setCurrentIndex(0)
                self._search.clear()
                self._filter()
            self.palette_list.setCurrentItem(item)

    def _items(self) -> list[QListWidgetItem]:
        return [self.palette_list.item(index) for index in range(self.palette_list.count())]

    def _filter(self) -> None:
        items = self._items()
        words = self._search.text().casefold().split()
        folder = None if words else self._folder.currentData()  # a search looks in every folder
        for item in items:
            fits = all(word in item.data(_SEARCH_TEXT) for word in words)
            item.setHidden(not fits or folder not in (None, item.data(_FOLDER)))
        self._empty.setVisible(all(item.isHidden() for item in items))

    def _pick(self, name: str) -> None:
        self._toolbox.set(archetype=name, tool="spawns", paint="tiles")
        self._session.select(next(each for each in self._session.project.archetypes.values() if each.model.id == name))

    def _add(self) -> None:
        if not self._search.text().strip():
            self._search.setFocus()
            self._session.notify("Type a name for the new archetype, then press +.")
            return
        document = self._session.document
        with document.history.step("Add archetype"):
            source = add_archetype(document, self._search.text(), Components(body=Body(size=(1, 1))))
            set_folder(document, source, self._folder.currentData() or None)
        self._pick(source.model.id)
        self._search.clear()
        self._reload()
