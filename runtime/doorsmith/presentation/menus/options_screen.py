"""The Options screen: volumes, full screen, and rebinding."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial, reduce

from doorsmith.core.input import Action
from doorsmith.core.texts import joined, tr
from doorsmith.model.game.settings import GameModel
from doorsmith.model.game.skin import TextSpeed
from doorsmith.presentation.input.player_input import BindingKind, PlayerInput
from doorsmith.presentation.menus.options import FULL_VOLUME, OptionsStore
from doorsmith.screens.panel import Panel, PanelEntry, Slider

_VOLUMES = {"master": tr("Volume", "options"), "music": tr("Music", "options"), "effects": tr("Effects", "options")}
_HEADINGS: dict[BindingKind, str] = {"keys": tr("Keyboard", "options"), "buttons": tr("Gamepad", "options")}
_TEXT_SPEEDS: dict[TextSpeed, str] = {
    "slow": tr("Slow", "text speed"),
    "normal": tr("Normal", "text speed"),
    "fast": tr("Fast", "text speed"),
    "instant": tr("Instant", "text speed"),
}
_CAPTURE_SECONDS = 6  # any button may be the one to bind, so a player with only a pad cancels by waiting


@dataclass
class _Capture:
    """A wait for the key or button to bind."""

    kind: BindingKind
    action: Action
    seconds_left: float = _CAPTURE_SECONDS


class OptionsScreen:
    """A stack of pages, which is empty while the screen is closed.

    `display_entries` gives the entries for what only the back end knows, such as full screen.
    """

    def __init__(
        self,
        game: GameModel,
        store: OptionsStore,
        player_input: PlayerInput,
        display_entries: Callable[[], list[PanelEntry]],
    ) -> None:
        self._actions = game.input_actions()
        self._usual_text_speed = game.screens.text_speed
        self._store = store
        self._input = player_input
        self._display_entries = display_entries
        self._pages: list[tuple[Panel, Callable[[], list[PanelEntry]]]] = []
        self._capture: _Capture | None = None
        self._image: str | None = None

    def text_speed(self) -> TextSpeed:
        """The player's choice counts only in a game that has a typewriter."""
        usual = self._usual_text_speed
        return usual if usual == "instant" else self._store.options.text_speed or usual

    def panel(self) -> Panel | None:
        """The page that is showing, with its values up to date."""
        if not self._pages:
            return None
        panel, entries = self._pages[-1]
        panel.entries = entries()
        panel.selected = min(panel.selected, len(panel.entries) - 1)
        if capture := self._capture:
            left = math.ceil(capture.seconds_left)
            if capture.kind == "keys":
                panel.text = tr("Press a key ({seconds})", "options", seconds=left)
            else:
                panel.text = tr("Press a button ({seconds})", "options", seconds=left)
        return panel

    def open(self, image: str | None) -> None:
        """`image` is the background of the menu that it is opened from."""
        self._image = image
        self._push(tr("Options", "menu"), self._main_entries)

    def close(self) -> None:
        while self._pages:
            self._back()

    def advance(self, seconds: float) -> None:
        if capture := self._capture:
            capture.seconds_left -= seconds
            if capture.seconds_left <= 0:
                self._back()

    def _push(self, heading: str, entries: Callable[[], list[PanelEntry]]) -> None:
        panel = Panel("options", heading, "", entries(), self._image)
        panel.on_menu = self._back
        self._pages.append((panel, entries))

    def _back(self) -> None:
        self._capture = self._input.capture = None
        self._pages.pop()

    def _say(self, text: str) -> None:
        self._pages[-1][0].text = text

    def _main_entries(self) -> list[PanelEntry]:
        pages = [
            PanelEntry(
                heading, partial(self._push, heading, partial(self._binding_entries, kind)), tr("Change…", "options")
            )
            for kind, heading in _HEADINGS.items()
        ]
        return [
            *map(self._volume_entry, _VOLUMES),
            *self._text_speed_entries(),
            *self._display_entries(),
            *pages,
            PanelEntry(tr("Back", "menu"), self._back),
        ]

    def open_list(self, heading: str, values: Mapping[str, str], present: str, choose: Callable[[str], None]) -> None:
        """Show a page on which to pick one of `values`, which holds the text for each."""

        def pick(value: str) -> None:
            self._back()
            choose(value)

        entries = [PanelEntry(text, partial(pick, value)) for value, text in values.items()]
        self._push(heading, lambda: [*entries, PanelEntry(tr("Back", "menu"), self._back)])
        self._pages[-1][0].selected = list(values).index(present) if present in values else 0

    def _text_speed_entries(self) -> list[PanelEntry]:
        speeds, speed = list(_TEXT_SPEEDS), self.text_speed()
        pick = partial(self._store.change, text_speed=speeds[(speeds.index(speed) + 1) % len(speeds)])
        entry = PanelEntry(tr("Text speed", "options"), pick, _TEXT_SPEEDS[speed])
        return [] if self._usual_text_speed == "instant" else [entry]

    def _volume_entry(self, field: str) -> PanelEntry:
        level = getattr(self._store.options, field)
        slider = Slider(level, FULL_VOLUME, lambda level: self._store.change(**{field: level}))
        return PanelEntry(_VOLUMES[field], lambda: None, slider=slider)

    def _binding_entries(self, kind: BindingKind) -> list[PanelEntry]:
        entries = []
        for action, spellings in self._input.bindings[kind].bound.items():
            labels = joined((self._input.label(kind, spelling) for spelling in spellings), ", ") or tr(
                "None", "options"
            )
            entries.append(PanelEntry(self._actions[action].title, partial(self._begin_capture, kind, action), labels))
        return [
            *entries,
            PanelEntry(tr("Reset to defaults", "options"), partial(self._reset, kind)),
            PanelEntry(tr("Back", "menu"), self._back),
        ]

    def _reset(self, kind: BindingKind) -> None:
        self._store.change(**{kind: {}})
        self._say("")

    def _begin_capture(self, kind: BindingKind, action: Action) -> None:
        if kind == "buttons" and not self._input.gamepads.connected:
            self._say(tr("Connect a gamepad first.", "options"))
            return
        self._say("")
        self._push(self._actions[action].title, lambda: [PanelEntry(tr("Cancel", "options"), self._back)])
        self._capture = capture = _Capture(kind, action)
        self._input.capture = partial(self._captured, capture)

    def _captured(self, capture: _Capture, kind: BindingKind, spelling: str) -> None:
        """The other device cancels, and so does Esc, unless it is for Menu."""
        self._back()
        if kind != capture.kind or (spelling == "Esc" and capture.action != "menu"):
            return
        before = self._input.bindings[kind]
        label = self._input.label(kind, spelling)
        if (changes := before.changes_to_rebind(capture.action, spelling)) is None:
            self._say(tr("{key} is all that opens the menu. Change Menu first.", "options", key=label))
            return
        self._store.change(**{kind: changes})
        after = self._input.bindings[kind].bound
        if losers := [name for name in after if name != capture.action and after[name] != before.bound[name]]:
            titles = (self._actions[name].title for name in losers)
            actions = reduce(lambda one, other: tr("{one} and {other}", "options", one=one, other=other), titles)
            self._say(tr("{key} was taken from {actions}.", "options", key=label, actions=actions))
