"""The Scenes panel."""

from collections import defaultdict

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPersistentModelIndex, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from doorsmith.model.io.project_files import scene_path
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.layout.scene_graph import group_of
from doorsmith_editor.project.edits.notes_edits import group_colours
from doorsmith_editor.ui.state.scene_selection import SceneSelection
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import empty_note, named, tooltip

_NO_SCENES = "No scenes yet. Add one with the + button."
_FEWEST_TO_SEARCH = 8
_INDENT = Qt.ItemDataRole.UserRole


class _IndentDelegate(QStyledItemDelegate):
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        indented = QStyleOptionViewItem(option)
        indented.rect = option.rect.adjusted(index.data(_INDENT) or 0, 0, 0, 0)
        super().paint(painter, indented, index)


class ScenesPanel(QListWidget):
    """Lists the game's scenes and then the drafts, under their folders. It shares its selection with the graph."""

    menu_requested = Signal(QPoint)

    def __init__(self, session: Session, scene_selection: SceneSelection) -> None:
        super().__init__()
        self.setIconSize(QSize(16, 16))
        self.setItemDelegate(_IndentDelegate(self))
        self._session = session
        self._scene_selection = scene_selection
        self._following = False
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._rows: list[SceneSource | str] = []
        """A string is a folder's heading."""
        self._folded: set[str] = set()
        self._search = named(QLineEdit(self, placeholderText="Search", clearButtonEnabled=True), "search scenes")
        self._search.textChanged.connect(self._reload)
        self._shown: object = None
        self._icons = {
            "Startup scene": theme.icon("flag", theme.ACCENT),
            "Scene": theme.icon("map-outline", theme.DIM),
            "Draft": theme.icon("pencil-outline", theme.DIM),
        }
        self._empty = empty_note(self, _NO_SCENES)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._ask_for_menu)
        self.itemPressed.connect(self._select)
        self.itemSelectionChanged.connect(self._select)
        self.itemClicked.connect(self._fold)
        self.itemActivated.connect(self._open)
        session.edit_finished.connect(self._reload)
        session.selection_changed.connect(self._follow)
        scene_selection.changed.connect(self._follow)
        self.ensurePolished()  # or the first rows are measured without their padding
        self._reload()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._search.setGeometry(8, 4, self.width() - 16, self._search.sizeHint().height())
        super().resizeEvent(event)

    def _reload(self) -> None:
        project = self._session.project
        scenes = project.all_scenes()
        drafts = set(scenes).difference(project.registered())
        startup = project.startup()
        self._offer_search(len(scenes) >= _FEWEST_TO_SEARCH or any(map(group_of, scenes)))
        self._rows = self._arranged(scenes)
        details = [(each.model.title, each.model.id, group_of(each)) for each in scenes]
        if (shown := (self._rows, details, drafts, startup, set(self._folded))) != self._shown:
            self._shown = shown
            position = self.verticalScrollBar().value()
            self._following = True
            self.clear()
            self._following = False
            for each in self._rows:
                if isinstance(each, str):
                    self._add_heading(each)
                else:
                    self._add_scene(
                        each, "Draft" if each in drafts else "Startup scene" if each is startup else "Scene"
                    )
            self.doItemsLayout()
            self.verticalScrollBar().setValue(position)
        broken = any(map(scene_path, project.unreadable))
        none = "No scene can be read. See Problems." if broken else _NO_SCENES
        self._empty.setText("No scene or folder has that name." if scenes else none)
        self._empty.setVisible(not self._rows)
        self._follow()

    def _offer_search(self, offered: bool) -> None:
        offered = offered or bool(self._search.text())
        self._search.setVisible(offered)
        self.setViewportMargins(0, self._search.sizeHint().height() + 8 if offered else 0, 0, 0)

    def _arranged(self, scenes: list[SceneSource]) -> list[SceneSource | str]:
        """The scenes that are in no folder, and then each folder. A search unfolds them all."""
        words = self._search.text().casefold().split()
        folders: dict[str, list[SceneSource]] = defaultdict(list)
        for scene in scenes:
            folder = group_of(scene) or ""
            if all(word in f"{scene.model.title} {scene.model.id} {folder}".casefold() for word in words):
                folders[folder].append(scene)
        rows: list[SceneSource | str] = [*folders.pop("", ())]
        for name in sorted(folders, key=str.casefold):
            rows += [name] if self._is_folded(name) else [name, *folders[name]]
        return rows

    def _is_folded(self, folder: str) -> bool:
        return folder in self._folded and not self._search.text().strip()

    def _add_heading(self, folder: str) -> None:
        colour = group_colours(self._session.project)[folder]
        icon = theme.icon("folder" if self._is_folded(folder) else "folder-open", colour)
        item = QListWidgetItem(icon, folder, self)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        item.setForeground(QColor(theme.DIM))
        item.setToolTip("Click to fold or unfold it")

    def _add_scene(self, scene: SceneSource, kind: str) -> None:
        item = QListWidgetItem(self._icons[kind], scene.model.title, self)
        item.setData(_INDENT, 14 if group_of(scene) else 0)
        item.setToolTip(tooltip(f"{kind}, with the id {scene.model.id}\nDouble-click to edit it."))

    def _fold(self, item: QListWidgetItem) -> None:
        if isinstance(folder := self._rows[self.row(item)], str):
            self._folded ^= {folder}
            self._reload()

    def _follow(self) -> None:
        if self._following:
            return
        self._following = True
        scene = self._session.scene
        picked = set(self._scene_selection.scenes)
        row = self._rows.index(scene) if scene in self._rows else -1
        self.setCurrentRow(row, QItemSelectionModel.SelectionFlag.NoUpdate)
        for index, each in enumerate(self._rows):
            self.item(index).setSelected(each is scene or each in picked)
        self._following = False

    def _select(self) -> None:
        """Select the highlighted scenes, with the current row last so that the inspector shows it."""
        rows = sorted(map(self.row, self.selectedItems()), key=lambda row: (row == self.currentRow(), row))
        if rows and not self._following:
            self._following = True
            self._scene_selection.set(each for row in rows if isinstance(each := self._rows[row], SceneSource))
            self._following = False

    def _open(self, item: QListWidgetItem) -> None:
        if isinstance(scene := self._rows[self.row(item)], SceneSource):
            self._session.open_scene(scene)

    def _ask_for_menu(self, point: QPoint) -> None:
        self.menu_requested.emit(self.viewport().mapToGlobal(point))
