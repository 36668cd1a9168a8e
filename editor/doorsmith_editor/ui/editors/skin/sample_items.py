"""A shop and an inventory for the preview, filled with the game's own items."""

from collections.abc import Callable

from doorsmith.model.game.settings import GameModel
from doorsmith.screens.item_panels import InventoryPage, InventoryPanel, ItemView, ShopPanel, ShopRow, SlotView

_DESCRIPTION = "An item's description shows here."
_LEAST_ITEMS = 4


def sample_items(game: GameModel, words: Callable[[str], str]) -> list[ItemView]:
    """`words` fills in a text's values. Stand-ins are added where the game has few items."""
    items = [
        ItemView(name, words(game.item_title(name)), words(item.description) or _DESCRIPTION, item.icon, 1, None)
        for name, item in game.items.items()
        if item.icon
    ]
    items += [ItemView(None, f"Item {n + 1}", _DESCRIPTION, None, 1, None) for n in range(len(items), _LEAST_ITEMS)]
    return [items[0]._replace(held=12), *items[1:]]


def sample_shop(items: list[ItemView]) -> ShopPanel:
    """It has an article to buy, one that is too dear, and one that is sold out."""
    money, first, second, third, *_ = sorted(items, key=lambda item: item.name != "coin")
    money = money._replace(held=12)
    rows = [
        ShopRow(first, 1, money, 5, 3, "", 0),
        ShopRow(second, 1, money, 40, None, "You cannot afford this", 1),
        ShopRow(third, 1, money, 8, 0, "Sold out", 2),
    ]
    return ShopPanel("Shop", {"buy": "Buy", "sell": "Sell"}, lambda _: rows, lambda *_: None)


def sample_inventory(game: GameModel, items: list[ItemView]) -> InventoryPanel:
    page = InventoryPage(items, [()] * len(items), [SlotView(slot.action, None) for slot in game.slots])
    return InventoryPanel("Inventory", lambda: page, lambda *_: None)
