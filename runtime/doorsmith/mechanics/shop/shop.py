"""The shop mechanic."""

from typing import Any

from doorsmith.core.texts import tr
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.facts import Facts
from doorsmith.model.components.shop import Shop


def _open(game: Facts, entity: Any, shop: Shop) -> None:
    game.open_shop(entity)


SHOP = Mechanic(
    Shop,
    ToTheSolver.SHARED,
    triggers=lambda shop: ["use"] if shop.opens == "on use" else [],
    respond=_open,
    prompt=(25, tr("Shop", "prompt")),
)
