"""A list for the player to pick from, which a script draws with `Canvas.list`."""

from collections.abc import Iterable

from doorsmith.core.input import Controls


class ListBox:
    """Up and Down move through `entries`, and Use, a click or a tap picks one. Two lists in sight need two names."""

    def __init__(self, entries: Iterable[str], *, disabled: Iterable[int] = (), name: str = "list") -> None:
        if isinstance(entries, str):
            raise TypeError(f"entries is a list of texts; write ListBox([{entries!r}])")
        self.entries = list(entries)
        self.disabled = set(disabled)
        """The indices of the entries that are greyed. They can be selected, but not picked."""
        self.selected = 0
        self.name = name

    def update(self, controls: Controls) -> int | None:
        """Call it with each update's input. Gives the index of the entry that was picked, if one was."""
        if not self.entries:
            return None
        step = ("down" in controls.pressed) - ("up" in controls.pressed)
        self.selected = (min(self.selected, len(self.entries) - 1) + step) % len(self.entries)
        is_picked = "use" in controls.pressed
        for index in range(len(self.entries)) if controls.clicked else ():
            if controls.clicked in (click_id(self.name, index, picks=True), click_id(self.name, index, picks=False)):
                self.selected = index
                is_picked |= controls.clicked == click_id(self.name, index, picks=True)
        return self.selected if is_picked and self.selected not in self.disabled else None


def click_id(name: str, index: int, picks: bool) -> str:
    """What `Controls.clicked` holds for an entry. Pointing at one is input too, so that a replay selects the same."""
    return f"@{'pick' if picks else 'select'} {index} {name}"
