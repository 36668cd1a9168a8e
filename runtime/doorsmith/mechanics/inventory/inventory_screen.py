"""What the inventory's screen lists, and how it equips."""

from functools import partial

from doorsmith.core.texts import tr
from doorsmith.mechanics.inventory.equipment import equip, fitting
from doorsmith.mechanics.inventory.upgrades import capacity
from doorsmith.scenes.context import RunContext
from doorsmith.screens.item_panels import InventoryPage, InventoryPanel, ItemView, SlotView


def inventory_panel(context: RunContext) -> InventoryPanel:
    return InventoryPanel(tr("Inventory", "screen"), partial(_page, context), partial(equip, context))


def item_view(context: RunContext, name: str) -> ItemView:
    game = context.build.game
    inventory = context.state.inventory
    item = game.items.get(name)
    return ItemView(
        name,
        context.words(game.item_title(name), kind="item"),
        context.words(item.description) if item else "",
        item.icon if item else None,
        inventory[name],
        capacity(game, inventory, name),
    )


def _with_ammo(context: RunContext, name: str) -> ItemView:
    view = item_view(context, name)
    item = context.build.game.items.get(name)
    ammo = item.use.ammo if item and item.use else None
    return view._replace(ammo=item_view(context, ammo)) if ammo and ammo != name else view


def _page(context: RunContext) -> InventoryPage:
    game = context.build.game
    state = context.state
    takes = {slot.action: fitting(game, state.inventory, slot.action) for slot in game.slots}
    # One that is not listed on the HUD shows here if there is something to read of it, or to do with it.
    declared = [name for name, item in game.items.items() if item.listed or item.description or item.use]
    names = [name for name in (*declared, *sorted(state.inventory.keys() - game.items.keys())) if state.inventory[name]]
    views = {name: _with_ammo(context, name) for name in names}
    return InventoryPage(
        list(views.values()),
        [[slot for slot, items in takes.items() if name in items] for name in names],
        [SlotView(slot, views.get(state.equipped.get(slot, ""))) for slot in takes],
    )
