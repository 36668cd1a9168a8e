"""Which item is in which slot."""

from collections.abc import Mapping

from doorsmith.model.game.settings import GameModel
from doorsmith.scenes.context import RunContext


def fitting(game: GameModel, inventory: Mapping[str, int], slot: str) -> list[str]:
    """The items held that a slot takes, in the order in which the game declares them."""
    return [
        name
        for name, item in game.items.items()
        if item.use and item.use.slot in (None, slot) and inventory.get(name, 0) > 0
    ]


def filled(game: GameModel, inventory: Mapping[str, int], equipped: Mapping[str, str]) -> dict[str, str]:
    """The slots without what is no longer held, and with each empty one given an item that is in no other."""
    options = {slot.action: fitting(game, inventory, slot.action) for slot in game.slots}
    slots = {slot: equipped[slot] for slot, items in options.items() if equipped.get(slot) in items}
    for slot, items in options.items():
        if slot not in slots and (spare := [item for item in items if item not in slots.values()]):
            slots[slot] = spare[0]
    return slots


def slot_of(context: RunContext, item: str) -> str | None:
    """The first slot that holds it."""
    equipped = context.state.equipped
    return next((slot.action for slot in context.build.game.slots if equipped.get(slot.action) == item), None)


def equip(context: RunContext, item: str, slot: str | None = None) -> bool:
    """An item that is in another slot changes places. Gives False if it is not held, or the slot does not take it."""
    game = context.build.game
    state = context.state
    old = slot_of(context, item)
    wanted = slot or old
    slots = (each.action for each in game.slots if wanted in (None, each.action))
    if (new := next((each for each in slots if item in fitting(game, state.inventory, each)), None)) is None:
        return False
    swapped = {old: state.equipped.get(new, "")} if old else {}
    state.equipped = filled(game, state.inventory, state.equipped | swapped | {new: item})
    return True


def equip_next(context: RunContext, slot: str) -> None:
    """It passes over the items that are in other slots."""
    state = context.state
    now = state.equipped.get(slot)
    held = fitting(context.build.game, state.inventory, slot)
    if now in (items := [item for item in held if item == now or item not in state.equipped.values()]):
        state.equipped[slot] = items[(items.index(now) + 1) % len(items)]
