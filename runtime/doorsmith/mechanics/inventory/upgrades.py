"""What the items that the player holds add to their health, their damage and their capacity."""

from collections.abc import Mapping

from doorsmith.model.game.settings import GameModel


def raised(game: GameModel, inventory: Mapping[str, int], what: str, of: str | None = None) -> int:
    """By how much. `of` is the item whose damage or capacity is asked about, and means nothing for health."""
    return sum(
        upgrade.by * (inventory.get(name, 0) // upgrade.every)
        for name, item in game.items.items()
        for upgrade in item.upgrades
        if upgrade.raises == what and (what == "health" or upgrade.of == of)
    )


def capacity(game: GameModel, inventory: Mapping[str, int], item: str) -> int | None:
    """None if there is no limit."""
    most = game.items[item].most if item in game.items else None
    return None if most is None else most + raised(game, inventory, "capacity", item)
