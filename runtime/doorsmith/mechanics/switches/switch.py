"""Switches: they flip a latch when used, touched or struck."""

from typing import Any

from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.facts import Facts
from doorsmith.model.components.switches import Lever, own_latch


def _is_on(game: Facts, entity: Any, lever: Lever) -> bool:
    return game.latch(own_latch(game.scene_id, entity.id, lever))


def _can_flip(game: Facts, entity: Any, lever: Lever) -> bool:
    return not (lever.stays and _is_on(game, entity, lever))


def _flip(game: Facts, entity: Any, lever: Lever) -> None:
    if _can_flip(game, entity, lever):
        on = not _is_on(game, entity, lever)
        game.set_latch(own_latch(game.scene_id, entity.id, lever), on)
        game.play_sound(lever.sound)
        game.announce(entity, "switched", on=on)


SWITCH = Mechanic(
    Lever, ToTheSolver.SHARED, triggers=lambda lever: [lever.on], is_ready=_can_flip, respond=_flip, is_on=_is_on
)
