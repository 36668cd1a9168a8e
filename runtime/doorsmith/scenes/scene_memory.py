"""What a scene remembers between visits: as its `revisit` says, but for the entities that say otherwise."""

from collections.abc import Iterable, Mapping

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.keeps import Keeps, Span
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.scene.scene import SceneModel
from doorsmith.scenes.state import Data, GameState

ALIVE = "alive:"
"""Begins the latch of a scene that the player has been in since they last died.

Only a scene with something that is kept until then has one. It must not depend on archetypes that are not in use, since
an export leaves those out and has to give the same hash.
"""


def stash_on_leaving(
    state: GameState,
    data: Data,
    scene: SceneModel,
    archetypes: Mapping[str, Components],
    keeps_the_rest: bool,
    respawning: bool,
) -> Data:
    """What to store of a scene that is being left. Empty if there is nothing."""
    if not (keepers := _keepers(scene, data, archetypes)):
        return data if keeps_the_rest else {}
    # For one that was spawned during this visit, no latch was set on entering.
    if _minds_death(keepers) and not (respawning or _minds_death(_keepers_among(scene.entities, archetypes))):
        state.latches.add(ALIVE + scene.id)
    return _remembered(data, keepers, keeps_the_rest, died=False)


def recall(state: GameState, stash: Data, scene: SceneModel, archetypes: Mapping[str, Components]) -> Data:
    """What still counts of a stash as its scene is entered. The game may have been edited since it was saved."""
    keeps_the_rest = scene.revisit == "keep"
    if not (keepers := _keepers(scene, stash, archetypes)):
        return stash if keeps_the_rest else {}
    died = ALIVE + scene.id not in state.latches
    if _minds_death(keepers):
        state.latches.add(ALIVE + scene.id)
    return stash and _remembered(stash, keepers, keeps_the_rest, died)


def may_remember(scene: SceneModel, archetypes: Mapping[str, Components]) -> bool:
    """False if nothing that is placed in the scene, or could be spawned there, says what it keeps."""
    return any(parts.keeps for parts in archetypes.values()) or bool(_keepers_among(scene.entities, archetypes))


def note_death(state: GameState) -> None:
    """Scenes forget as they are next entered, so that none has to be loaded for it."""
    state.latches.difference_update([latch for latch in state.latches if latch.startswith(ALIVE)])


def _minds_death(keepers: Mapping[str, Keeps]) -> bool:
    return any("until respawn" in (keeps.changes, keeps.gone) for keeps in keepers.values())


def _keepers(scene: SceneModel, data: Data, archetypes: Mapping[str, Components]) -> dict[str, Keeps]:
    candidates = _candidates(archetypes)
    spawned = (each for each in data.get("spawned", ()) if each.get("archetype") in candidates or "components" in each)
    return _keepers_among([*scene.entities, *map(Placement.model_validate, spawned)], archetypes)


def _candidates(archetypes: Mapping[str, Components]) -> set[str]:
    """A plain instance of any other archetype need not be looked at, and most entities are such."""
    return {name for name, parts in archetypes.items() if parts.keeps or parts.children}


def _keepers_among(placements: Iterable[Placement], archetypes: Mapping[str, Components]) -> dict[str, Keeps]:
    """By id. A child that does not say what it keeps does as its parent."""
    candidates = _candidates(archetypes)
    keepers: dict[str, Keeps] = {}
    for placement in placements:
        if placement.archetype in candidates or placement.components.keeps or placement.components.children:
            for member in resolve_hierarchy(placement, archetypes):
                if keeps := member.components.keeps or keepers.get(member.parent or ""):
                    keepers[member.id] = keeps
    return keepers


def _remembered(data: Data, keepers: Mapping[str, Keeps], keeps_the_rest: bool, died: bool) -> Data:
    def lasts(span: Span) -> bool:
        return span == "for ever" or (span == "until respawn" and not died)

    def keeps_changes(name: str) -> bool:
        return lasts(keepers[name].changes) if name in keepers else keeps_the_rest

    return (data if keeps_the_rest else {}) | {
        "rows": {name: row for name, row in data["rows"].items() if keeps_changes(name)},
        "dead": [name for name in data["dead"] if (lasts(keepers[name].gone) if name in keepers else keeps_the_rest)],
        "spawned": [each for each in data["spawned"] if keeps_changes(each["id"])],
    }
