"""Choosing where Play begins, and with what."""

import json
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QPushButton, QTreeWidgetItem, QWidget

from doorsmith.model.game.editor_notes import GameNotes, Loadout
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.error_messages import BadValue
from doorsmith.scenes.start_options import StartOptions
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.titles import Titles, item_label, readable, readable_names
from doorsmith_editor.project.refactor.usages import all_symbols
from doorsmith_editor.ui.play.controller import PROFILES, PlayController, Profile
from doorsmith_editor.ui.play.tables import children, table
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, label, named, row, small_button

_NAME = Qt.ItemDataRole.UserRole
_GROUPS: dict[str, tuple[str, object]] = {
    "items": ("item", 1),
    "latches": ("latch", True),
    "variables": ("variable", 0),
}
"""Each field of a loadout: the kind of its names, and the value that ticking a name gives it."""


def loadouts(project: ProjectSource) -> dict[str, Loadout]:
    return (project.game.model.editor or GameNotes()).loadouts


def store_loadout(document: Document, name: str, loadout: Loadout | None) -> None:
    """Store a named loadout in the game's editor notes. None deletes it."""
    game = document.project.game
    before = loadouts(document.project)
    after = {key: each for key, each in sorted({**before, name: loadout}.items()) if each is not None}
    if after != before:
        notes = game.model.editor or GameNotes()
        notes = notes.changed(loadouts=after) if after else notes.without("loadouts")
        model = game.model.changed(editor=notes) if notes.model_fields_set else game.model.without("editor")
        document.set_model(game, model, "Delete set" if loadout is None else "Save set")


def arrivals(project: ProjectSource, scene: SceneSource) -> list[tuple[str, str | None]]:
    """Each way to begin in a scene: a description, and the door or place to arrive at."""
    catalogue = project.catalogue()
    titles = Titles(project)
    doors = [
        (f"By {titles.of(source, entity.id)}, from {source.model.title}", door.at)
        for source in project.all_scenes()
        for entity in source.model.entities
        if (door := catalogue.components(entity).door) and door.to == scene.model.id
    ]
    return [("At its spawn", None), *doors, *((f"At the place {readable(name)}", name) for name in scene.model.places)]


class StartDialog(QDialog):
    """The Play from dialog: a scene, a way to arrive in it, and a loadout of items, latches and variables."""

    def __init__(self, parent: QWidget, session: Session, play: PlayController) -> None:
        super().__init__(parent)
        self.setWindowTitle("Play from")
        self._session = session
        self._play = play
        self._scenes = list(session.project.all_scenes())
        self.scene = named(QComboBox(), "start scene")
        self.arrival = named(QComboBox(), "start arrival")
        self.profile = named(QComboBox(), "start profile")
        self.name = named(QComboBox(editable=True), "start set")
        for combo in (self.scene, self.arrival, self.name):
            combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.scene.addItems([scene.model.title for scene in self._scenes])
        self.scene.setCurrentIndex(self._scenes.index(session.scene) if session.scene else 0)
        self.profile.addItems(list(PROFILES.values()))
        self.profile.setCurrentText(PROFILES[play.profile])
        self.name.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if typed := self.name.lineEdit():
            typed.setPlaceholderText("Type a name to keep what is ticked")
            typed.setMaxLength(200)
        self.tree = table("start values", "Name", "Value", nested=True)
        self.tree.setColumnWidth(0, 250)
        self.tree.setEditTriggers(self.tree.EditTrigger.NoEditTriggers)
        self.note = label("Tick what to begin with, and click a value to change it.", "dim", wrap=True)
        play_button = QPushButton("Play", default=True)
        cancel = QPushButton("Cancel")
        copy = QPushButton("Copy from the game")
        copy.setToolTip("Tick what the player has in the running game")
        copy.setEnabled(play.game is not None)
        form = QFormLayout()
        form.addRow("Scene", self.scene)
        form.addRow("Arrive", self.arrival)
        form.addRow("Play as", self.profile)
        form.addRow("Set", row(self.name, small_button("delete-outline", "Delete this set", self._delete)))
        layout = column(
            self.tree, self.note, row(copy, None, cancel, play_button, spacing=6), spacing=8, margins=(14,) * 4
        )
        layout.insertLayout(0, form)
        self.setLayout(layout)
        self.resize(440, 520)
        play_button.clicked.connect(self.accept)
        cancel.clicked.connect(self.reject)
        copy.clicked.connect(self._copy_from_game)
        self.scene.currentIndexChanged.connect(self._list_arrivals)
        self.name.activated.connect(lambda: self._list_loadouts(self.name.currentText()))
        self.tree.itemClicked.connect(self._edit)
        self._list_arrivals()
        self._list_loadouts(play.loadout)

    def choice(self) -> tuple[Profile, StartOptions]:
        scene = self._scenes[self.scene.currentIndex()].model.id
        options = StartOptions(scene=scene, at=self.arrival.currentData(), loadout=self._ticked_loadout())
        return list(PROFILES)[self.profile.currentIndex()], options

    def accept(self) -> None:
        try:
            loadout = self._ticked_loadout()
        except BadValue as error:
            self.note.setText(f"{error.path[1]}: {error.cause}.")
            return
        self._play.loadout = self.name.currentText().strip()
        if self._play.loadout:
            store_loadout(self._session.document, self._play.loadout, loadout)
        super().accept()

    def _list_arrivals(self) -> None:
        self.arrival.clear()
        for description, target in arrivals(self._session.project, self._scenes[self.scene.currentIndex()]):
            self.arrival.addItem(description, target)

    def _list_loadouts(self, chosen: str) -> None:
        known = loadouts(self._session.project)
        self.name.clear()
        self.name.addItems(["", *known])
        self.name.setCurrentIndex(max(0, self.name.findText(chosen)))
        self._show_loadout(known.get(chosen, Loadout()))

    def _delete(self) -> None:
        store_loadout(self._session.document, self.name.currentText().strip(), None)
        self._list_loadouts("")

    def _copy_from_game(self) -> None:
        if game := self._play.game:
            state = game.run.context.state
            plain = {name: value for name, value in state.variables.items() if isinstance(value, int | float | str)}
            latches = dict.fromkeys(state.latches, True)
            self._show_loadout(Loadout.model_construct(items=dict(+state.inventory), latches=latches, variables=plain))

    def _show_loadout(self, loadout: Loadout) -> None:
        project = self._session.project
        self.tree.clear()
        for field, (kind, default) in _GROUPS.items():
            group = QTreeWidgetItem(self.tree, [field.capitalize()])
            values = getattr(loadout, field)
            names = {*(thing.name for thing in all_symbols(project, kind, None)), *values}
            titles = readable_names(sorted(names))
            titles |= {name: item_label(project.game.model, name) for name in names if kind == "item"}
            for name, title in sorted(titles.items(), key=lambda each: each[1].casefold()):
                item = QTreeWidgetItem(group, [title, json.dumps(values.get(name, default), ensure_ascii=False)])
                item.setData(0, _NAME, name)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setCheckState(0, Qt.CheckState.Checked if name in values else Qt.CheckState.Unchecked)
            group.setText(1, "" if group.childCount() else "The game has none")
        self.tree.expandAll()

    def _edit(self, item: QTreeWidgetItem, index: int) -> None:
        if index == 1 and item.parent():
            item.setCheckState(0, Qt.CheckState.Checked)
            self.tree.editItem(item, 1)

    def _ticked_loadout(self) -> Loadout:
        fields = {}
        for field, group in zip(_GROUPS, children(self.tree.invisibleRootItem()), strict=True):
            items = children(group)
            if values := {
                e.data(0, _NAME): _parse_value(e.text(1)) for e in items if e.checkState(0) == Qt.CheckState.Checked
            }:
                fields[field] = values
        return Loadout().changed(**fields)


def _parse_value(text: str) -> object:
    with suppress(ValueError):
        return json.loads(text)
    return text
