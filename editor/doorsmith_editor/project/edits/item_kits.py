"""Ready-made items, such as bombs: their declarations, their archetypes and art, and a slot to use them in."""

from functools import cache
from typing import Annotated

from doorsmith.model.game.ability_actions import with_ability_actions
from doorsmith.model.game.declarations import Icon, Item, Slot
from doorsmith.model.game.input_actions import Buttons, InputAction
from doorsmith.model.game.key_names import key_codes
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.schema.base import Model, Name, RefersTo
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.project.edits.ready_files import add_dependencies
from doorsmith_resources import FOLDER

_KITS = ("bombs", "bow", "hookshot", "boomerang", "glove", "potion", "heart_container", "whetstone")


class Kit(Model):
    title: Name
    about: str
    items: dict[Name, Item]
    archetypes: tuple[Annotated[Name, RefersTo("archetype")], ...]
    """Those that are for placing. The first gives the kit's main item."""

    @property
    def icon(self) -> Icon | None:
        return next(iter(self.items.values())).icon


@cache
def kits() -> tuple[Kit, ...]:
    return tuple(read_model(Kit, (FOLDER / "kits" / f"{name}.json").read_bytes(), name) for name in _KITS)


def add_kit(document: Document, kit: Kit) -> None:
    """As one undo step. Raises `EditError` if the game declares one of its items already."""
    source = document.project.game
    game = source.model
    if taken := [name for name in kit.items if name in game.items]:
        raise EditError(f"The game has an item named “{taken[0]}” already. Rename or delete it first.")
    game = game.changed(items=game.items | kit.items)
    if not game.slots and any(item.use for item in kit.items.values()):
        game, action = _with_action(game, "item", ("V", "I", "F", "B"), ("B", "RT", "RB"))
        game, cycle = _with_action(game, "next_item", ("Q", "U", "R", "N"), ("LB", "LT", "Back"))
        game = game.changed(slots=[Slot(action=action, next=cycle)])
    with document.history.step(f"Add {kit.title.lower()}"):
        document.set_model(source, game, "Add items")
        add_dependencies(document, kit)


def _with_action(game: GameModel, stem: str, keys: tuple[str, ...], buttons: Buttons) -> tuple[GameModel, str]:
    """It takes the first two of the keys, and the first of the buttons, that nothing else has."""
    others = with_ability_actions(game, {}).input_actions()
    codes = {code for action in others.values() for key in action.keys for code in key_codes(key)}
    action = InputAction(
        keys=tuple(key for key in keys if codes.isdisjoint(key_codes(key)))[:2],
        buttons=tuple(each for each in buttons if not any(each in other.buttons for other in others.values()))[:1],
    )
    name = unique_name(stem, others, "_")
    return game.changed(actions=game.actions | {name: action}), name
