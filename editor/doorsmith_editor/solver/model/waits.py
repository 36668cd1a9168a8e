"""The lists of actions that take time, outside timelines. Each goes on as a timeline with no name."""

from collections.abc import Iterator
from typing import NamedTuple

from doorsmith.model.logic.flow import Actions, takes_time
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import find_models
from doorsmith_editor.solver.model.world import SolverWorld


class WaitingList(NamedTuple):
    actions: Actions
    title: str
    """Says where it is written. No two have the same."""
    owner: Model


def waiting_lists(world: SolverWorld) -> dict[int, WaitingList]:
    """By the `id` of the list, which the entities of one archetype share."""
    found: dict[int, WaitingList] = {}
    for name, owner in _owners(world):
        for path, holder in find_models(owner, skip=("entities", "children", "routines", "timelines", "do", "world")):
            if takes_time(actions := getattr(holder, "do", ()), world.game.routines):
                found.setdefault(id(actions), WaitingList(actions, f"{path} of {name}", owner))
    return found


def _owners(world: SolverWorld) -> Iterator[tuple[str, Model]]:
    yield "the game", world.game
    yield "the player", world.player
    seen = set[int]()
    for scene in world.scenes.values():
        yield f"the scene {scene.id!r}", scene.model
        for entity in scene.entities.values():
            if id(entity.parts) not in seen:
                seen.add(id(entity.parts))
                yield f"{entity.id!r} in {scene.id!r}", entity.parts
