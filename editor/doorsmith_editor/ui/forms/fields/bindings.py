"""The editors for the keys, and the gamepad buttons, that are bound to one of the game's actions."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QMenu, QPushButton

from doorsmith.backends.qt.keys import key_code
from doorsmith.backends.sdl_gamepads import SdlGamepads
from doorsmith.model.game.input_actions import BUTTONS
from doorsmith.model.game.key_names import key_spelling
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import discard, named, row

_POLL_MS = 16
_BUTTON_PLACES = {
    "A": "bottom", "B": "right", "X": "left", "Y": "top", "LB": "left shoulder", "RB": "right shoulder",
    "LT": "left trigger", "RT": "right trigger", "LS": "left stick, pressed", "RS": "right stick, pressed",
    "Up": "d-pad", "Down": "d-pad", "Left": "d-pad", "Right": "d-pad",
}  # fmt: skip


class _CaptureButton(QPushButton):
    caught = Signal(str)

    def __init__(self, noun: str) -> None:
        super().__init__(theme.icon("plus", theme.DIM), f"Add a {noun}")
        self.noun = noun
        self.setProperty("quiet", True)
        named(self, f"add a {noun}")


class _KeyCaptureButton(_CaptureButton):
    """While it is checked, it captures the next key by its place, even one that is a shortcut."""

    def __init__(self) -> None:
        super().__init__("key")
        self.setCheckable(True)
        self.toggled.connect(self._retitle)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self.isChecked():
            if event.type() == QEvent.Type.KeyPress and (spelling := key_spelling(key_code(event) or "")):
                self.setChecked(False)
                self.caught.emit(spelling)
            event.accept()
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.setChecked(False)
        super().focusOutEvent(event)

    def _retitle(self, waiting: bool) -> None:
        self.setText("Press a key…" if waiting else "Add a key")
        if waiting:
            self.setFocus()


class _GamepadCaptureButton(_CaptureButton):
    """Opens a list of the buttons. While that shows, pressing one on a gamepad picks it."""

    def __init__(self) -> None:
        super().__init__("button")
        self.clicked.connect(self._open_list)

    def _open_list(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        heading = menu.addAction("Press it on a gamepad, or pick it")
        heading.setEnabled(False)
        for button in BUTTONS:
            menu.addAction(f"{button}\t{_BUTTON_PLACES.get(button, '')}", partial(self.caught.emit, button))
        gamepads = SdlGamepads(lambda problem: heading.setText("Gamepads cannot be read here, so pick it"))
        timer = QTimer(menu, interval=_POLL_MS)
        timer.timeout.connect(partial(self._poll, gamepads, menu))
        menu.aboutToHide.connect(gamepads.close)
        timer.start()
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _poll(self, gamepads: SdlGamepads, menu: QMenu) -> None:
        pulls = (each for pad in gamepads.poll().values() for each in zip(BUTTONS, pad.buttons, strict=True))
        if pressed := next((button for button, pull in pulls if pull > 0.5), None):
            menu.close()
            self.caught.emit(pressed)


class BindingsEditor(FieldEditor):
    """A button for each key or gamepad button, which removes it, and one that adds another."""

    def __init__(self, for_gamepad: bool) -> None:
        super().__init__()
        self._names: list[str] = []
        self._chips: list[QPushButton] = []
        self._catcher = _GamepadCaptureButton() if for_gamepad else _KeyCaptureButton()
        self._catcher.caught.connect(self._add)
        self._row = row(self._catcher, None)
        self.setLayout(self._row)

    def show_value(self, value: Any) -> None:
        if list(value) == self._names:
            return
        self._names = list(value)
        while self._chips:
            discard(self._chips.pop())
        for index, name in enumerate(self._names):
            chip = named(QPushButton(theme.icon("close", theme.FAINT), name.replace("&", "&&")), f"remove {name}")
            chip.setProperty("compact", True)
            chip.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # puts the icon after the text
            chip.setToolTip(f"Click to remove this {self._catcher.noun}")
            chip.clicked.connect(partial(self._remove, name))
            self._row.insertWidget(index, chip)
            self._chips.append(chip)

    def _add(self, name: str) -> None:
        if name not in self._names:
            self.edited.emit([*self._names, name])

    def _remove(self, name: str, *_: object) -> None:
        self.edited.emit([each for each in self._names if each != name])
