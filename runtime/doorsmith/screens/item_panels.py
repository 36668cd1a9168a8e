"""The panels that list items: the inventory and a shop."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from doorsmith.core.input import Controls
from doorsmith.model.game.declarations import Icon
from doorsmith.screens.panel import Panel, PanelEntry

CLOSE = "@close"
"""What `Controls.clicked` holds when a screen's close button is clicked."""
INVENTORY_COLUMNS = 5


def tab_id(name: str) -> str:
    """What `Controls.clicked` holds when a tab is clicked."""
    return f"@tab {name}"


def slot_id(action: str) -> str:
    """What `Controls.clicked` holds when one of the inventory's slots is clicked."""
    return f"@slot {action}"


class Tab(NamedTuple):
    """A page of a screen. `name` is also the input action that opens it, if the game has one."""

    name: str
    title: str
    open: Callable[[], object]


class TabbedPanel(Panel):
    """A panel that fills the screen, and has tabs and a close button. `on_menu` closes it."""

    def __init__(self, kind: str, heading: str) -> None:
        super().__init__(kind, heading, "", ())
        self.tabs: Sequence[Tab] = ()
        self.tab = kind

    def update(self, dt: float, controls: Controls) -> None:
        others = (tab for tab in self.tabs if tab.name != self.tab)
        if self.on_menu and (controls.clicked == CLOSE or controls.pressed & {"menu", self.kind}):
            self.on_cue("back")
            self.on_menu()
        elif tab := next((t for t in others if t.name in controls.pressed or controls.clicked == tab_id(t.name)), None):
            self.on_cue("move")
            tab.open()
        else:
            self.update_page(dt, controls)

    def update_page(self, dt: float, controls: Controls) -> None:
        super().update(dt, controls)


class ItemView(NamedTuple):
    """An item, or an article of a shop, as the player is shown it."""

    name: str | None
    title: str
    description: str
    icon: Icon | None
    held: int
    capacity: int | None
    ammo: "ItemView | None" = None
    """What using it spends, if that is another item."""


class SlotView(NamedTuple):
    action: str
    item: ItemView | None


class InventoryPage(NamedTuple):
    items: Sequence[ItemView]
    fitting_slots: Sequence[Sequence[str]]
    """For each item, the actions of the slots that take it."""
    slots: Sequence[SlotView]


class InventoryPanel(TabbedPanel):
    """A grid of items. Use equips the selected one, or moves it to the next slot; a slot's own action puts it there."""

    def __init__(self, heading: str, read: Callable[[], InventoryPage], equip: Callable[[str, str], object]) -> None:
        super().__init__("inventory", heading)
        self._read = read
        self._equip = equip
        self._refresh()

    def update_page(self, dt: float, controls: Controls) -> None:
        pressed = controls.pressed
        slots = (each.action for each in self.page.slots)
        slot = next((each for each in slots if each in pressed or controls.clicked == slot_id(each)), None)
        across, down = ("right" in pressed) - ("left" in pressed), ("down" in pressed) - ("up" in pressed)
        if not self.entries:
            return
        if across or down:
            target = self.selected + across + down * INVENTORY_COLUMNS
            last = len(self.entries) - 1
            if target >= 0 and target // INVENTORY_COLUMNS <= last // INVENTORY_COLUMNS:
                self.select(min(target, last))
        elif slot and "use" not in pressed:
            fits = slot in self.page.fitting_slots[self.selected]
            self.on_cue("pick" if fits else "refuse")
            if fits:
                self._put_in(self.selected, slot)
        else:
            super().update_page(dt, controls)

    def _refresh(self) -> None:
        self.page = page = self._read()
        self.entries = [
            PanelEntry(item.title, partial(self._equip_in_next, index), enabled=bool(slots))
            for index, (item, slots) in enumerate(zip(page.items, page.fitting_slots, strict=True))
        ]

    def _equip_in_next(self, index: int) -> None:
        slots = self.page.fitting_slots[index]
        now = next((each.action for each in self.page.slots if each.item == self.page.items[index]), None)
        self._put_in(index, slots[(slots.index(now) + 1) % len(slots)] if now in slots else slots[0])

    def _put_in(self, index: int, slot: str) -> None:
        self._equip(self.page.items[index].name or "", slot)
        self.selected = index
        self._refresh()


class ShopRow(NamedTuple):
    item: ItemView
    amount: int
    money: ItemView | None
    price: int
    stock: int | None
    """How many are left."""
    refusal: str
    """Why it cannot be traded now, in words for the player. Empty if it can."""
    position: int
    """Among the shop's goods, or its offers."""


class ShopPanel(TabbedPanel):
    """A list of goods to buy, and one of things to sell. Left and Right change between them."""

    def __init__(
        self,
        heading: str,
        pages: Mapping[str, str],
        read: Callable[[str], Sequence[ShopRow]],
        trade: Callable[[str, int], object],
    ) -> None:
        """`pages` are the tabs' titles, by the names buy and sell. `read` and `trade` are given such a name."""
        super().__init__("shop", heading)
        self._read = read
        self._trade = trade
        self.tabs = [Tab(name, title, partial(self._turn_to, name)) for name, title in pages.items()]
        self._turn_to(self.tabs[0].name)

    def update_page(self, dt: float, controls: Controls) -> None:
        if across := ("right" in controls.pressed) - ("left" in controls.pressed):
            tab = self.tabs[-1 if across > 0 else 0]
            if tab.name != self.tab:
                self.on_cue("move")
                tab.open()
        else:
            super().update_page(dt, controls)

    def refresh(self) -> None:
        self.rows = self._read(self.tab)
        self.entries = [
            PanelEntry(row.item.title, partial(self._pick_row, index), enabled=not row.refusal)
            for index, row in enumerate(self.rows)
        ]
        self.selected = max(0, min(self.selected, len(self.rows) - 1))

    def _turn_to(self, tab: str) -> None:
        self.tab = tab
        self.selected = 0
        self.refresh()

    def _pick_row(self, index: int) -> None:
        self.selected = index
        self._trade(self.tab, self.rows[index].position)
        self.refresh()
