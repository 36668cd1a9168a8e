"""The Scenes section of the Game tab."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton

from doorsmith_editor.project.edits.scene_edits import set_registered
from doorsmith_editor.ui.forms.fields.basic import ChoiceEditor, FieldEditor, Option
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, empty_note, label, named, row, small_button, tooltip

_PATH = Qt.ItemDataRole.UserRole


class SceneList(FieldEditor):
    """Edits the order of the scenes, the drafts and the startup scene.

    It edits the document directly, since a new startup scene changes more than this one field.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._startup = named(ChoiceEditor(self._options), "startup scene")
        self._startup.edited.connect(self._set_startup)
        self.registered = self._list("registered scenes")
        self.drafts = self._list("draft scenes")
        self.registered.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.registered.model().rowsMoved.connect(self._store_dragged_order, Qt.ConnectionType.QueuedConnection)
        self._no_scenes = empty_note(self.registered, "The game has no scenes. Add a draft to it.")
        self._no_drafts = empty_note(self.drafts, "A draft stays in the project, and out of the game.")
        self._up = small_button("arrow-up", "Move up", partial(self._shift, -1))
        self._down = small_button("arrow-down", "Move down", partial(self._shift, 1))
        self._unregister_button = named(QPushButton("Make a draft"), "make a draft")
        self._register_button = named(QPushButton("Add to the game"), "add to the game")
        self._unregister_button.clicked.connect(self._unregister)
        self._register_button.clicked.connect(self._register)
        below = row(self._unregister_button, None, self._up, self._down)
        left = column(label("In the game", "section"), self.registered, below, spacing=6)
        right = column(label("Drafts", "section"), self.drafts, row(self._register_button, None), spacing=6)
        first = row(label("Startup scene", "dim"), self._startup, spacing=8)
        first.setStretch(1, 1)
        self.setLayout(column(first, row(left, right, spacing=12), spacing=12))

    def show_value(self, value: Any) -> None:
        project = self._session.project
        paths = project.registered_paths()
        selected = {*_selected_paths(self.registered), *_selected_paths(self.drafts)}
        self._startup.show_value(next(iter(paths), None))
        for view, listed in ((self.registered, paths), (self.drafts, sorted(project.scenes.keys() - set(paths)))):
            position = view.verticalScrollBar().value()
            with QSignalBlocker(view):
                view.clear()
                for path in listed:
                    icon, colour = ("flag", theme.ACCENT) if [path] == paths[:1] else ("map-outline", theme.DIM)
                    item = QListWidgetItem(theme.icon(icon, colour), self._title(path), view)
                    item.setData(_PATH, path)
                    item.setToolTip(tooltip(path))
                    item.setSelected(path in selected)
            view.doItemsLayout()
            view.verticalScrollBar().setValue(position)
        self._no_scenes.setVisible(not paths)
        self._no_drafts.setVisible(not self.drafts.count())
        self._update_buttons()

    def _list(self, name: str) -> QListWidget:
        view = named(QListWidget(), name)
        view.setProperty("boxed", True)
        view.setIconSize(QSize(16, 16))
        view.setFixedHeight(230)
        view.setMinimumWidth(150)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        view.itemSelectionChanged.connect(self._update_buttons)
        return view

    def _title(self, path: str) -> str:
        scene = self._session.project.scenes.get(path)
        return scene.model.title if scene else f"{path} (missing)"

    def _options(self) -> list[Option]:
        project = self._session.project
        paths = dict.fromkeys([*project.registered_paths(), *project.scenes])
        return [*([] if project.registered_paths() else [("None", None)]), *((self._title(p), p) for p in paths)]

    def _update_buttons(self) -> None:
        for button in (self._up, self._down, self._unregister_button):
            button.setEnabled(bool(_selected_paths(self.registered)))
        self._register_button.setEnabled(bool(_selected_paths(self.drafts)))

    def _set_startup(self, path: str | None) -> None:
        if path:
            self._store(list(dict.fromkeys([path, *self._session.project.registered_paths()])), "Set startup scene")

    def _register(self) -> None:
        self._store(
            [*self._session.project.registered_paths(), *_selected_paths(self.drafts)], "Add scenes to the game"
        )

    def _unregister(self) -> None:
        selected = _selected_paths(self.registered)
        self._store([p for p in self._session.project.registered_paths() if p not in selected], "Make scenes drafts")

    def _shift(self, by: int) -> None:
        paths = self._session.project.registered_paths()[::-by]
        selected = _selected_paths(self.registered)
        for index in range(1, len(paths)):
            if paths[index] in selected and paths[index - 1] not in selected:
                paths[index - 1], paths[index] = paths[index], paths[index - 1]
        self._store(paths[::-by], "Reorder scenes")

    def _store_dragged_order(self) -> None:
        view = self.registered
        self._store([view.item(index).data(_PATH) for index in range(view.count())], "Reorder scenes")

    def _store(self, paths: list[str], text: str) -> None:
        document = self._session.document
        project = self._session.project
        if paths != project.registered_paths():
            with self._session.attempt(), document.history.step(text):
                # These two keep a generated scene as it is when it becomes, or stops being, the startup scene.
                if paths and (first := project.scenes.get(paths[0])):
                    set_registered(document, first, True, first=True)
                elif not paths and (last := project.startup()):
                    set_registered(document, last, False)
                document.set_model(project.game, project.game.model.changed(scenes=paths), text)


def _selected_paths(view: QListWidget) -> list[str]:
    return [item.data(_PATH) for item in sorted(view.selectedItems(), key=view.row)]
