"""Choosing an arrangement by assumed fill: each item goes where a player who has all those not yet placed can get."""

from collections.abc import Iterable, Sequence
from random import Random

from doorsmith_editor.shuffle.logic import PlaceLogic
from doorsmith_editor.shuffle.places import Arrangement, ItemPlace
from doorsmith_editor.shuffle.sweep import Sweep


def fixed_places(logic: PlaceLogic, places: Sequence[ItemPlace]) -> Arrangement:
    """Those that no item brings within reach. They keep what they hold, so that no other item is lost there."""
    fixed: Arrangement = {}
    while True:
        sweep = Sweep(logic, (place for place in places if place not in fixed), {}, is_thorough=True)
        if not (more := {place: place for place in places if not (sweep.reaches(place) or place in fixed)}):
            return fixed
        fixed |= more


def fill(logic: PlaceLogic, places: Sequence[ItemPlace], fixed: Arrangement, chance: Random) -> Arrangement | ItemPlace:
    """Gives the item for which no place was left, if it comes to that."""
    placed = dict(fixed)
    empty = _mixed((place for place in places if place not in fixed), chance)
    items = _mixed(empty, chance)
    needed = [item for item in items if logic.effects[item]]
    while needed:
        item = needed.pop()
        sweep = Sweep(logic, needed, placed)
        if not (within_reach := _mixed(filter(sweep.reaches, empty), chance)):
            return item
        placed[within_reach[0]] = item
        empty.remove(within_reach[0])
    return placed | dict(zip(empty, (item for item in items if not logic.effects[item]), strict=True))


def _mixed(places: Iterable[ItemPlace], chance: Random) -> list[ItemPlace]:
    """Of the methods of `Random`, only `random` is promised to stay the same from one Python to the next."""
    return sorted(places, key=lambda _: chance.random())
