"""The Scenes panel."""

from PySide6.QtCore import QItemSelectionModel, QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from doorsmith.model.io.project_files import scene_path
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.state.scene_selection import SceneSelection
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import empty_note, tooltip

_NO_SCENES = "No scenes yet. Add one with the + button."


class ScenesPanel(QListWidget):
    """Lists the game's scenes and then the drafts. It shares its selection with the graph."""

    menu_requested = Signal(QPoint)

    def __init__(self, session: Session, scene_selection: SceneSelection) -> None:
        super().__init__()
        self.setIconSize(QSize(16, 16))
        self._session = session
        self._scene_selection = scene_selection
        self._following = False
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._scenes: list[SceneSource] = []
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
        self.itemActivated.connect(self._open)
        session.edit_finished.connect(self._reload)
        session.selection_changed.connect(self._follow)
        scene_selection.changed.connect(self._follow)
        self.ensurePolished()  # or the first rows are measured without their padding
        self._reload()

    def _reload(self) -> None:
        registered = self._session.project.registered()
        self._scenes = self._session.project.all_scenes()
        startup = self._session.project.startup()
        shown = [scene.model.title for scene in self._scenes], len(registered), startup
        if shown != self._shown:
            self._shown = shown
            self._following = True
            self.clear()
            self._following = False
            for index, scene in enumerate(self._scenes):
                kind = "Draft" if index >= len(registered) else "Startup scene" if scene is startup else "Scene"
                item = QListWidgetItem(self._icons[kind], scene.model.title, self)
                item.setToolTip(tooltip(f"{kind}, with the id {scene.model.id}\nDouble-click to edit it."))
        broken = any(map(scene_path, self._session.project.unreadable))
        self._empty.setText("No scene can be read. See Problems." if broken else _NO_SCENES)
        self._empty.setVisible(not self._scenes)
        self._follow()

    def _follow(self) -> None:
        if self._following:
            return
        self._following = True
        scene = self._session.scene
        picked = set(self._scene_selection.scenes)
        row = self._scenes.index(scene) if scene in self._scenes else -1
        self.setCurrentRow(row, QItemSelectionModel.SelectionFlag.NoUpdate)
        for index, each in enumerate(self._scenes):
            self.item(index).setSelected(each is scene or each in picked)
        self._following = False

    def _select(self) -> None:
        """Select the highlighted scenes, with the current row last so that the inspector shows it."""
        rows = sorted(map(self.row, self.selectedItems()), key=lambda row: (row == self.currentRow(), row))
        if rows and not self._following:
            self._following = True
            self._scene_selection.set(self._scenes[row] for row in rows)
            self._following = False

    def _open(self, item: QListWidgetItem) -> None:
        self._session.open_scene(self._scenes[self.row(item)])

    def _ask_for_menu(self, point: QPoint) -> None:
        self.menu_requested.emit(self.viewport().mapToGlobal(point))
