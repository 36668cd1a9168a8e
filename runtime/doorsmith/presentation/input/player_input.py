"""A player's keyboard and gamepads: what their presses do, and what prompts call them."""

from collections.abc import Callable, Hashable
from typing import Literal

from doorsmith.core.input import Action
from doorsmith.core.texts import tr
from doorsmith.model.game.input_actions import BUTTONS, Button
from doorsmith.model.game.key_names import PRINTING_KEYS, key_codes, key_spelling
from doorsmith.presentation.input.bindings import Bindings, Bound, InputContext
from doorsmith.presentation.input.devices import Devices
from doorsmith.presentation.input.gamepad import Gamepads
from doorsmith.run import Run
from doorsmith.screens.panel import Panel

BindingKind = Literal["keys", "buttons"]

_MENU_KEYS = {
    "ArrowUp": "up", "ArrowDown": "down", "ArrowLeft": "left", "ArrowRight": "right", "Enter": "use", "Escape": "menu",
}  # fmt: skip
_MENU_BUTTONS = {"Up": "up", "Down": "down", "Left": "left", "Right": "right", "A": "use", "B": "menu"}

_KEY_WORDS: dict[str, str] = {
    word: word
    for word in (
        tr("Up", "key"), tr("Down", "key"), tr("Left", "key"), tr("Right", "key"), tr("Space", "key"),
        tr("Return", "key"), tr("Enter", "key"), tr("Esc", "key"), tr("Tab", "key"), tr("Backspace", "key"),
        tr("Shift", "key"), tr("Control", "key"), tr("Alt", "key"), tr("Ins", "key"), tr("Del", "key"),
        tr("Home", "key"), tr("End", "key"), tr("PgUp", "key"), tr("PgDown", "key"), tr("CapsLock", "key"),
    )
}  # fmt: skip
"""The keys that other countries' keyboards name otherwise."""


class PlayerInput:
    """`key_label` is the back end's. Call `bind` before any press, and again after `attach`."""

    def __init__(self, run: Run, key_label: Callable[[str], str | None]) -> None:
        self.devices = Devices(run)
        self.gamepads = Gamepads(self.devices, self._button_pressed)
        self.bindings: dict[BindingKind, Bindings] = {}
        self.capture: Callable[[BindingKind, str], None] | None = None
        """While this is set, it gets the spelling of each key or button pressed, and the game does not."""
        self._run = run
        self._key_label = key_label

    def attach(self, run: Run) -> None:
        self._run = run
        self.devices.attach(run)

    def bind(self, changed_keys: Bound, changed_buttons: Bound) -> None:
        """Take the game's bindings, with the player's changes."""
        actions = self._run.context.build.game.input_actions().values()
        keys = {action.name: action.keys for action in actions}
        buttons = {action.name: action.buttons for action in actions}
        self.bindings = {
            "keys": Bindings(keys, changed_keys, self._key_codes, _MENU_KEYS),
            "buttons": Bindings(buttons, changed_buttons, lambda button: (button,), _MENU_BUTTONS),
        }

    def is_bound(self, code: str) -> bool:
        return bool(self.capture or self.bindings["keys"].actions(code, self._context()))

    def key_pressed(self, code: str) -> None:
        self.devices.last_used = "keyboard"
        if not self.capture:
            self.devices.hold(("key", code), self.bindings["keys"].actions(code, self._context()))
        elif spelling := key_spelling(code):
            self.capture("keys", spelling)

    def key_released(self, code: str) -> None:
        self.devices.release(("key", code))

    def prompt(self, action: Action) -> str:
        """What to press for an action, on the device that was last used."""
        if self.devices.last_used == "touch":
            return tr("Tap", "key")
        return self._first_label(action, self._context()) or tr("Click", "key")

    def label_in_text(self, action: Action) -> str:
        """As `prompt`, but for the scene even while a panel covers it. A touch button goes by its action's title."""
        if (info := self._run.context.build.game.input_actions().get(action)) is None:
            return action
        label = None if self.devices.last_used == "touch" else self._first_label(action, self._scene_context())
        return label or info.title

    def label(self, kind: BindingKind, spelling: str) -> str:
        """What the player sees printed on a key or a button."""
        if kind == "buttons":
            return next((self.gamepads.label(button) for button in BUTTONS if button == spelling), spelling)
        code = next(iter(key_codes(spelling)), "")
        printed = self._printed_on(code) if code in PRINTING_KEYS else None
        return printed if printed and printed != PRINTING_KEYS[code] else _KEY_WORDS.get(spelling, spelling)

    def _first_label(self, action: Action, context: InputContext) -> str | None:
        kind: BindingKind = "buttons" if self.devices.last_used == "gamepad" else "keys"
        spelling = self.bindings[kind].first_for(action, context)
        return spelling and self.label(kind, spelling)

    def _printed_on(self, code: str) -> str | None:
        label = (self._key_label(code) or "").strip()
        return (label.upper() if len(label.upper()) == len(label) else label) or None  # ß must not become SS

    def _key_codes(self, spelling: str) -> tuple[str, ...]:
        if codes := key_codes(spelling):
            return codes
        return tuple(code for code in PRINTING_KEYS if self._printed_on(code) in (spelling, spelling.upper()))

    def _button_pressed(self, source: Hashable, button: Button) -> None:
        if self.capture:
            self.capture("buttons", button)
        else:
            self.devices.hold(source, self.bindings["buttons"].actions(button, self._context()))

    def _context(self) -> InputContext:
        context = self._run.context
        top = context.stack.top
        if self._run.failure or (isinstance(top, Panel) and top.kind != "talk"):
            return "menu"
        return "play" if context.covered else self._scene_context()

    def _scene_context(self) -> InputContext:
        scene = self._run.context.current
        return "platformer" if scene is not None and scene.movement == "platformer" else "play"
