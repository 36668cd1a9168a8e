"""Adding to the inventory, and keeping up to date what follows from it."""

from doorsmith.mechanics.combat.health import EXTRA_HEALTH, set_extra_health
from doorsmith.mechanics.inventory.equipment import filled
from doorsmith.mechanics.inventory.upgrades import capacity, raised
from doorsmith.scenes.context import RunContext

NO_LIMIT = 1_000_000
"""What `capacity()` gives for an item that has none."""


class InventorySystem:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._synced: object = None
        """What the slots and the health were last worked out from."""
        context.functions["equipped"] = lambda item: item in context.state.equipped.values()
        context.functions["capacity"] = lambda item: NO_LIMIT if (most := self._capacity(item)) is None else most

    def add(self, item: str, count: int) -> None:
        """A negative count takes as many as there are. What there is no room for is lost."""
        inventory = self._context.state.inventory
        if count > 0 and (most := self._capacity(item)) is not None:
            count = min(count, max(0, most - inventory[item]))
        inventory[item] = max(0, inventory[item] + count)
        self.sync()

    def sync(self) -> None:
        """Fill the slots, and set the player's full health. Doing so twice changes nothing more."""
        context = self._context
        game = context.build.game
        state = context.state
        if self._synced == (game, state.inventory, state.equipped, EXTRA_HEALTH.get(context.player)):
            return
        if game.slots or state.equipped:
            state.equipped = filled(game, state.inventory, state.equipped)
        set_extra_health(context.player, raised(game, state.inventory, "health"))
        self._synced = game, dict(state.inventory), dict(state.equipped), EXTRA_HEALTH.get(context.player)

    def _capacity(self, item: str) -> int | None:
        return capacity(self._context.build.game, self._context.state.inventory, item)
