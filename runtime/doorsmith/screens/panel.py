"""Screens made of text and a list to pick from: dialogue and menus."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from doorsmith.core.input import Controls
from doorsmith.model.game.declarations import Icon
from doorsmith.scenes.stack import Screen

Cue = Literal["move", "pick", "back", "refuse"]
"""Something that the player did in a panel, for which a skin may have a sound."""


class Slider(NamedTuple):
    """A whole number from 0 to `most`."""

    level: int
    most: int
    on_change: Callable[[int], object]

    def move_to(self, level: int) -> None:
        self.on_change(max(0, min(self.most, level)))


class PanelEntry(NamedTuple):
    """A line that the player can pick, and what picking it does."""

    text: str
    pick: Callable[[], object]
    value: str = ""
    """A setting's present value, shown beside the text."""
    slider: Slider | None = None
    """Left and Right move it."""
    enabled: bool = True
    """If not, it is greyed: it can be selected, but not picked."""


def entry_id(index: int) -> str:
    """What `Controls.clicked` holds when this entry is clicked."""
    return f"@entry {index}"


class Panel(Screen):
    """A heading, a body of text, and entries. It handles their input, and `presentation` lays it out."""

    def __init__(
        self, kind: str, heading: str, text: str, entries: Sequence[PanelEntry], image: str | None = None
    ) -> None:
        self.kind = kind
        """talk, title, pause, slots, ending, game over, options or failure."""
        self.heading = heading
        self.text = text
        self.entries = entries
        self.image = image
        self.portrait: Icon | None = None
        self.selected = 0
        self.options_at: int | None = None
        """Where `presentation` shows Options. It is not among the entries, so no tour or recording can pick it."""
        self.on_use: Callable[[], object] | None = None
        """What Use does where there is nothing to pick."""
        self.on_menu: Callable[[], object] | None = None
        self.on_cue: Callable[[Cue], object] = lambda cue: None
        """Set by `presentation`, to play the skin's sounds."""

    def update(self, dt: float, controls: Controls) -> None:
        if self.entries:
            step = ("down" in controls.pressed) - ("up" in controls.pressed)
            self.select((self.selected + step) % len(self.entries))
            across = ("right" in controls.pressed) - ("left" in controls.pressed)
            if across and (slider := self.entries[self.selected].slider):
                slider.move_to(slider.level + across)
                self.on_cue("move")
        clicked = [index for index in range(len(self.entries)) if controls.clicked == entry_id(index)]
        if "menu" in controls.pressed and self.on_menu:
            self.on_cue("back")
            self.on_menu()
        elif clicked or (self.entries and "use" in controls.pressed):
            self.pick(clicked[0] if clicked else self.selected)
        elif not self.entries and self.on_use and ("use" in controls.pressed or controls.clicked is not None):
            self.on_cue("pick")
            self.on_use()

    def select(self, index: int) -> None:
        if index != self.selected:
            self.selected = index
            self.on_cue("move")

    def pick(self, index: int) -> None:
        entry = self.entries[index]
        self.on_cue("pick" if entry.enabled else "refuse")
        if entry.enabled:
            entry.pick()
