"""Checks of the slots, and of what the game's items do."""

from collections.abc import Iterator, Mapping

from doorsmith.core.input import no_such_action
from doorsmith.core.problems import Problem, suggestion
from doorsmith.model.game.declarations import Item
from doorsmith.model.game.settings import GameModel
from doorsmith.model.project.project import GAME_FILE
from doorsmith_editor.analysis.index.file_index import FileLocation

_Finding = tuple[str, str, str]
"""Where, the problem's code, and its message."""


def item_problems(game: GameModel) -> Iterator[Problem]:
    """All are warnings, since the game runs with any of them."""
    for where, code, message in (*_of_slots(game), *_of_uses(game), *_of_upgrades(game.items)):
        yield FileLocation(GAME_FILE, where).problem(code, message, "warning")


def _of_slots(game: GameModel) -> Iterator[_Finding]:
    actions = game.input_actions()
    taken = set[str]()
    for index, slot in enumerate(game.slots):
        for field, action in (("action", slot.action), ("next", slot.next)):
            where = f"slots[{index}].{field}"
            if action and action not in actions:
                yield where, "unknown-action", no_such_action(action, actions)
            elif action in taken:
                yield where, "slot-action-shared", f"the action {action!r} has another job in the slots already"
            elif action:
                taken.add(action)


def _of_uses(game: GameModel) -> Iterator[_Finding]:
    slots = [slot.action for slot in game.slots]
    for name, item in game.items.items():
        if item.use and not slots:
            yield f"items.{name}.use", "item-without-slot", f"{name!r} cannot be equipped; add a slot in the Game tab"
        elif item.use and item.use.slot and item.use.slot not in slots:
            message = f"no slot has the action {item.use.slot!r}{suggestion(item.use.slot, slots)}"
            yield f"items.{name}.use.slot", "item-without-slot", message


def _of_upgrades(items: Mapping[str, Item]) -> Iterator[_Finding]:
    limited = [name for name, item in items.items() if item.most is not None]
    for name, item in items.items():
        for index, upgrade in enumerate(item.upgrades):
            if upgrade.raises == "capacity" and upgrade.of not in limited:
                message = "this raises no capacity; pick an item for which Holds at most is set"
                yield f"items.{name}.upgrades[{index}].of", "upgrade-unwired", message
