"""Pickups: they give an item, and are gone."""

from typing import Any

from doorsmith.core.texts import tr
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.facts import Facts
from doorsmith.model.components.items import Pickup


def _pick_up(game: Facts, entity: Any, pickup: Pickup) -> None:
    def take() -> None:
        game.play_sound(pickup.sound)
        game.add_item(pickup.item, pickup.count)
        game.destroy_and_announce(entity, "pickup", item=pickup.item, count=pickup.count)

    game.defer(entity, take)


PICKUP = Mechanic(
    Pickup,
    ToTheSolver.SHARED,
    triggers=lambda pickup: [pickup.on],
    respond=_pick_up,
    removes_entity=lambda _: True,
    prompt=(30, tr("Take", "prompt")),
)
