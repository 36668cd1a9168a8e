"""The Entities panel."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from doorsmith.model.project.sources import SceneSource
from doorsmith.worlds.generated_scene import all_places
from doorsmith_editor.project.edits import hierarchy
from doorsmith_editor.project.edits.entity_edits import positions
from doorsmith_editor.ui.panels.entity_rows import (
    EntityRow,
    entity_rows,
)
from doorsmith_editor.ui.panels.entity_tree import EntityTree
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, empty_note, named, row


class EntitiesPanel(QWidget):
    """Lists the open scene's entities and places as a tree, in step with the canvas selection."""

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
        session.models_edited.connect(self._reload)
        session.selection_changed.connect(self._follow)

    def show_scene(self, scene: SceneSource | None) -> None:
        self._scene = scene
        self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        if not self.isVisible():
            return
        scene = self._scene
        tree = self.tree
        search = self._search.text().strip().casefold()
        rows = []
        if scene:
            project = self._session.project
            rows = [EntityRow(name, name) for name in all_places(project, scene) if search in name.casefold()]
            rows += entity_rows(project, self._session.art_cache.catalogue, scene, self._opened, search)
        if rows != tree.rows.rows:
            paths = tree.selected_paths()
            position = tree.verticalScrollBar().value()
            tree.rows.show_rows(rows)
            self._show_selected(paths)
            self._follow()
            tree.verticalScrollBar().setValue(position)
        hint = "Nothing has that name." if search else "Drag an archetype into the scene."
        self._empty.setText(hint if scene else "Open a scene to see what is in it.")
        self._empty.setVisible(not rows)
        tree.viewport().update()
        self._follow()

    def _roots(self) -> list[str]:
        """The root entities of the selected rows. The canvas cannot select a child alone."""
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
