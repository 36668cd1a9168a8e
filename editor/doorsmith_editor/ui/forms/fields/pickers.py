"""Editors for fields that name something, such as a scene, an item or a file."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QIcon
from PySide6.QtWidgets import QComboBox, QCompleter, QFileDialog, QSizePolicy, QToolButton

from doorsmith.audio import open_device
from doorsmith.audio.decoding import decode
from doorsmith.audio.mixer import Mixer
from doorsmith.audio.output import Output
from doorsmith.audio.sound import SoundError
from doorsmith.model.logic.rules import EVENTS
from doorsmith.model.schema.base import RefersTo
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits.asset_edits import SUFFIXES, add_file
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.fields.file_drops import FileDrops
from doorsmith_editor.ui.forms.fields.sprite_icons import item_icon
from doorsmith_editor.ui.forms.names.choices import ROLES, NameChoice, choices
from doorsmith_editor.ui.forms.names.project_names import CLOSED_KINDS, DECLARED_IN, ProjectNames
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import label, row, small_button
from doorsmith_editor.ui.widgets.combo import Combo
from doorsmith_editor.ui.widgets.note_delegate import NOTE, NoteDelegate


class NamePicker(FieldEditor):
    """A drop-down list of the names that are valid in a scope."""

    def __init__(self, scope: FieldScope, names: RefersTo, empty_text: str | None = None) -> None:
        """`empty_text` labels the entry for no value. It is None if the field is required."""
        super().__init__()
        self._scope = scope
        self._names = names
        self._empty_text = empty_text
        self._value: str | None = None
        self._shown: list[NameChoice] = []
        self._art: object = None
        self._combo = combo = Combo()
        combo.setEditable(names.kind not in CLOSED_KINDS)
        combo.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        combo.setItemDelegate(NoteDelegate(combo))
        combo.activated.connect(self._pick)
        if (line := combo.lineEdit()) and (completer := combo.completer()):
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            line.setPlaceholderText(empty_text or "")
            line.editingFinished.connect(self._enter)
        self._row = row(combo, spacing=2)
        self.setLayout(self._row)

    def show_value(self, value: Any) -> None:
        self._value = value
        combo = self._combo
        session = self._scope.session
        offered = choices(self._scope, self._names.kind)
        if self._names.kind == "event" and self._names.writes:
            offered = [each for each in offered if each.value not in EVENTS]
        if self._empty_text is not None:
            offered.insert(0, NameChoice(self._empty_text, None))
        if all(each.value != value for each in offered):
            text = ROLES.get(value) or (value if combo.isEditable() else f"{value} (missing)")
            offered.append(NameChoice(text or "", value))
        if (offered, session.art_cache) != (self._shown, self._art) or self._names.kind == "item":
            self._shown = offered
            self._art = session.art_cache
            combo.clear()
            for index, each in enumerate(offered):
                combo.addItem(item_icon(session, each.value) if self._names.kind == "item" else QIcon(), each.text)
                combo.setItemData(index, each.note, NOTE)
        combo.setCurrentIndex(index := [each.value for each in offered].index(value))
        if line := combo.lineEdit():
            line.setText("" if value is None else offered[index].text)
            line.setCursorPosition(0)

    def needed_width(self) -> int:
        buttons = [each for each in self.children() if isinstance(each, QToolButton) and not each.isHidden()]
        return self._combo.needed_width() + sum(button.sizeHint().width() + 2 for button in buttons)

    def _pick(self, index: int) -> None:
        self._send(self._shown[index].value)

    def _enter(self) -> None:
        text = self._combo.currentText().strip()
        self._send(next((each.value for each in self._shown if each.text == text), text or None))

    def _send(self, value: str | None) -> None:
        if value != self._value and (value is not None or self._empty_text is not None):
            self._value = value
            self.edited.emit(value)
        else:
            self.show_value(self._value)


class EventPicker(NamePicker):
    """Picks an event, and says what it means."""

    def __init__(self, scope: FieldScope, names: RefersTo, empty_text: str | None = None) -> None:
        super().__init__(scope, names, empty_text)
        self._meaning = label("", "dim", wrap=True)
        self._combo.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._combo.setFixedWidth(140)
        self._row.addSpacing(6)
        self._row.addWidget(self._meaning, 1)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        self._meaning.setText(EVENTS[value].meaning if value in EVENTS else "An event of your own.")


class DeclaredPicker(NamePicker):
    """Picks an item, a latch or a variable. An undeclared name gets a button that declares it."""

    def __init__(self, scope: FieldScope, names: RefersTo, empty_text: str | None = None) -> None:
        super().__init__(scope, names, empty_text)
        self._button = small_button("playlist-plus", f"Declare this {names.kind} in the Game tab", self._declare)
        self._row.addWidget(self._button)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        declared = ProjectNames.of(self._scope.session).declared(self._names.kind)
        self._button.setVisible(bool(value) and value not in declared and not value.startswith("switch:"))

    def _declare(self) -> None:
        session = self._scope.session
        kind = self._names.kind
        name = self._value
        game = session.project.game
        declared = ProjectNames.of(session).declared(kind)
        with session.attempt():
            model = game.model.changed(**{DECLARED_IN[kind]: declared | {str(name): {}}})
            session.document.set_model(game, model, f"Declare {name}")
            session.notify(f"Declared {name}. It is in the Game tab, under {DECLARED_IN[kind].capitalize()}.")


class FilePicker(NamePicker):
    """Picks an asset file, and can copy a new one into the project."""

    def __init__(self, scope: FieldScope, names: RefersTo, empty_text: str | None = None) -> None:
        super().__init__(scope, names, empty_text)
        self._row.addWidget(small_button("folder-plus-outline", f"Add a new {names.kind} from disk", self._ask))
        FileDrops(self, scope.session, [names.kind], self._take)

    def _take(self, kind: str, file: Path) -> None:
        self._send(add_file(self._scope.session.document, kind, file))

    def _ask(self) -> None:
        session = self._scope.session
        kind = self._names.kind
        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES[kind])
        title = f"Add a new {kind}"
        file, _ = QFileDialog.getOpenFileName(self.window(), title, filter=f"{kind.capitalize()}s ({patterns})")
        if file:
            with session.attempt(), session.document.history.step(f"Add {kind}"):
                self._take(kind, Path(file))


class SoundPicker(FilePicker):
    """Picks a sound, and can play it."""

    def __init__(self, scope: FieldScope, names: RefersTo, empty_text: str | None = None) -> None:
        super().__init__(scope, names, empty_text)
        self._output: Output | None = None
        self._end = QTimer(self, singleShot=True)
        self._end.timeout.connect(self._stop)
        self._play = small_button("play", "Listen", self._toggle)
        self._row.insertWidget(1, self._play)

    def show_value(self, value: Any) -> None:
        if value != self._value:
            self._stop()
        super().show_value(value)
        self._play.setVisible(bool(value))

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _toggle(self) -> None:
        if self._output:
            self._stop()
        elif self._value:
            with self._scope.session.attempt():
                self._start(self._value)

    def _start(self, path: str) -> None:
        try:
            sound = decode(self._scope.session.project.files.read(path), path)
        except SoundError as error:
            raise EditError(str(error)) from None
        mixer = Mixer()
        mixer.play(sound)
        self._output = open_device(mixer)
        if self._output is None:
            raise EditError("There is no sound device to play it on.")
        self._play.setIcon(theme.icon("stop", theme.ACCENT))
        self._end.start(round(sound.seconds * 1000) + 200)

    def _stop(self) -> None:
        if self._output:
            self._end.stop()
            self._output.close()
            self._output = None
            self._play.setIcon(theme.icon("play", theme.DIM))


def picker_for(scope: FieldScope, names: RefersTo, empty_text: str | None) -> NamePicker:
    """The picker that suits a kind of name."""
    if names.kind in DECLARED_IN:
        return DeclaredPicker(scope, names, empty_text)
    if names == RefersTo("event"):
        return EventPicker(scope, names, empty_text)
    kind = SoundPicker if names.kind == "sound" else FilePicker if names.kind in SUFFIXES else NamePicker
    return kind(scope, names, empty_text)
