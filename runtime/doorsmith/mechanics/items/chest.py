"""Chests: they give an item when first opened, and may need a key."""

from typing import Any

from doorsmith.core.texts import tr
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.facts import Facts
from doorsmith.mechanics.items.loot import LOOTED, is_full, yields
from doorsmith.model.components.items import Chest


def _open(game: Facts, entity: Any, chest: Chest) -> None:
    if yields(game, entity, chest.needs):
        game.add_item(_key_spent(chest), -1)
        game.play_sound(chest.sound)
        game.set_flag(entity, LOOTED)
        game.add_item(chest.item, chest.count)
        game.announce(entity, "opened", item=chest.item, count=chest.count)


def _key_spent(chest: Chest) -> str | None:
    return chest.needs if chest.consumes else None


CHEST = Mechanic(
    Chest,
    ToTheSolver.SHARED,
    triggers=lambda _: ["use"],
    is_ready=is_full,
    respond=_open,
    spends=_key_spent,
    prompt=(40, tr("Open", "prompt")),
)
