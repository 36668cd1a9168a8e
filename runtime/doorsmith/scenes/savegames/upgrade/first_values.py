"""The first values of the items and latches that were declared after a save was made."""

from collections.abc import Iterator

from doorsmith.banks.build import Build
from doorsmith.model.components.switches import Lever, Plate
from doorsmith.model.game.interface import Respawn
from doorsmith.model.logic.actions import LatchAction, TakeAction
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import find_references
from doorsmith.scenes.savegames.upgrade.names import NewNames
from doorsmith.scenes.state import Data


def with_first_values(state: Data, names: NewNames, build: Build) -> Data:
    """Add those values to a state that has the new names. `GameState.restore` does the same for variables."""
    game = build.game
    missing = {("latch", name) for name, latch in game.latches.items() if latch.on and name not in state["latches"]}
    missing |= {("item", name) for name, item in game.items.items() if item.count and name not in state["inventory"]}
    # A version 1 save does not say what was declared. The editor noted that as it gave the game its id.
    declared = names.old.declared if names.old.declared is not None else game.saved_with
    if declared is not None:
        missing -= {(kind, names.of(kind, name)) for kind, each in declared.items() for name in each}
    elif missing:
        missing -= set(_losable(build))
        scripts = [build.read_asset(path) for path in build.assets if path.endswith(".py")]
        missing = {(kind, name) for kind, name in missing if not any(name.encode() in text for text in scripts)}
    return state | {
        "latches": sorted({*state["latches"], *(name for kind, name in missing if kind == "latch")}),
        "inventory": state["inventory"] | {name: game.items[name].count for kind, name in missing if kind == "item"},
    }


def _losable(build: Build) -> Iterator[tuple[str, str]]:
    """The latches that play can turn off and the items that it can take. If a save lacks any other, that is new."""
    models: list[Model] = [build.game, *build.archetypes.values(), *(entry.load().scene for entry in build.banks)]
    for mention in (mention for model in models for mention in find_references(model)):
        holder = mention.holder
        turns_off = isinstance(holder, Lever | Plate) or (isinstance(holder, LatchAction) and holder.to != "on")
        if turns_off or isinstance(holder, TakeAction | Respawn) or getattr(holder, "consumes", False):
            yield mention.mark.kind, mention.name
