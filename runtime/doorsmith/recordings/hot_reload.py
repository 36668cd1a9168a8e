"""Hot reload: carrying a running game's state over to an edited build."""

from collections.abc import Iterator

import numpy as np

from doorsmith.banks.build import Bank, Build
from doorsmith.model.game.settings import GameModel
from doorsmith.model.scene.scene import SceneModel
from doorsmith.scenes.savegames.upgrade.renaming import without_position
from doorsmith.scenes.savegames.upgrade.steps import index_of, origin_of, update_state, with_scripts_edited
from doorsmith.scenes.state import Data


def same_gameplay(old: Build, new: Build) -> bool:
    """Whether nothing that a run reads was edited, scripts apart. Both must have their banks in memory."""
    if (old.game, old.archetypes, old.tilesets, old.assets) != (new.game, new.archetypes, new.tilesets, new.assets):
        return False
    return len(old.banks) == len(new.banks) and all(
        _same_bank(before.load(), after.load()) for before, after in zip(old.banks, new.banks, strict=True)
    )


def carry_state_over(state: Data, old: Build, new: Build) -> tuple[Data, list[str]]:
    """The state to go on from, and a sentence for each edit that only a restart would show."""
    update = update_state(state, origin_of(state, old, index_of(old)), new, index_of(new))
    stashes = dict(update.state["stashes"])
    unapplied = list(_starting_values(old.game, new.game))
    for scene in state["stashes"]:
        before, after = old.entry(scene), new.entry(update.names.scene(scene) or "")
        if after and after.id in update.regrown:
            unapplied.append(f"{after.name} was grown anew, so what had happened to its ground is forgotten.")
        elif before and after and before.load() is not after.load():
            stashes[after.id] = _with_moves(stashes[after.id], before.load().scene, after.load().scene, unapplied)
    return with_scripts_edited(update.state) | {"stashes": stashes}, unapplied


def _with_moves(stash: Data, old: SceneModel, new: SceneModel, unapplied: list[str]) -> Data:
    """Apply the designer's moves and turns of entities, overriding where play had taken them."""
    if old.origin != new.origin:  # all of them have moved, and their rows too
        return stash
    rows = dict(stash["rows"])
    dead = set(stash["dead"])
    authored = {entity.id: entity for entity in old.entities}
    for entity in new.entities:
        if (before := authored.get(entity.id, entity)) is entity or before == entity:
            continue
        if entity.id in dead:
            unapplied.append(f"{entity.id!r} is already gone from {new.title} in this run.")
        edited = {key for key in ("pos", "facing", "active") if getattr(before, key) != getattr(entity, key)}
        row = {key: value for key, value in rows.get(entity.id, {}).items() if key not in edited}
        rows[entity.id] = without_position(row) if "pos" in edited else row
    return stash | {"rows": {name: row for name, row in rows.items() if row}}


def _starting_values(old: GameModel, new: GameModel) -> Iterator[str]:
    """A sentence for each edited value that only a new game would read."""

    def starts(game: GameModel) -> dict[str, object]:
        return {
            "The seed": game.seed,
            "Rules on game.start": [rule for rule in game.rules if rule.on == "game.start"],
            "Starting items": {name: game.items[name].count for name in old.items.keys() & new.items.keys()},
            "Latches that begin on": {name: game.latches[name].on for name in old.latches.keys() & new.latches.keys()},
            "Variables' first values": {name: game.variables[name].value for name in shared},
        }

    shared = old.variables.keys() & new.variables.keys()
    before = starts(old)
    return (f"{what} can only count from the start." for what, now in starts(new).items() if now != before[what])


def _same_bank(old: Bank, new: Bank) -> bool:
    if old is new:
        return True
    if (old.scene, old.textures) != (new.scene, new.textures) or len(old.tilemap.layers) != len(new.tilemap.layers):
        return False
    return np.array_equal(old.tilemap.walls, new.tilemap.walls) and all(
        layer == other and grid.tilesets == cells.tilesets and np.array_equal(grid.cells, cells.cells)
        for (layer, grid), (other, cells) in zip(old.tilemap.layers, new.tilemap.layers, strict=True)
    )
