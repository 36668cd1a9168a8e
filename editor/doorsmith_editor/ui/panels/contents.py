"""The entities and places of the open scene."""

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QStringListModel
from PySide6.QtWidgets import QListView

from doorsmith.model.sources import SceneSource
from doorsmith.worlds.grown import all_places
from doorsmith_editor.ui.session import Session
from doorsmith_editor.ui.widgets import empty_note


class ContentsPanel(QListView):
    def __init__(self, session: Session) -> None:
        super().__init__(uniformItemSizes=True)
        self._session = session
        self._scene: SceneSource | None = None
        self._names: list[str] = []
        self._model = QStringListModel(self)
        self._empty = empty_note(self, "")
        self.setModel(self._model)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.clicked.connect(self._show)
        self.activated.connect(self._show)
        session.settled.connect(self._reload)
        session.selection_changed.connect(self._follow)
        self._reload()

    def show_scene(self, scene: SceneSource | None) -> None:
        self._scene = scene
        self._reload()

    def _reload(self) -> None:
        model = self._scene.model if self._scene else None
        place_names = all_places(self._session.project, self._scene) if self._scene else {}
        names = [*place_names, *(entity.id for entity in model.entities)] if model else []
        if names != self._names:
            self._names = names
            places = len(place_names)
            self._model.setStringList([f"{name}  (place)" for name in names[:places]] + names[places:])
        self._empty.setText("Drag an archetype into the scene." if model else "Open a scene to see what is in it.")
        self._empty.setVisible(not names)
        self._follow()

    def _follow(self) -> None:
        self.clearSelection()
        selected = self._session.selected_in(self._scene) if self._scene else ()
        if len(selected) == 1 and selected[0] in self._names:
            index = self._model.index(self._names.index(selected[0]))
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.Select)

    def _show(self, index: QModelIndex) -> None:
        if self._scene:
            self._session.open_scene(self._scene, self._names[index.row()])
