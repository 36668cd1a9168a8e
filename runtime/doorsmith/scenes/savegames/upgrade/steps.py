"""The steps that fit a saved state to a build."""

from contextlib import suppress
from typing import NamedTuple

from pydantic import Field

from doorsmith.banks.build import Build
from doorsmith.core.problems import InputError
from doorsmith.model.components.entity import Placement
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.identity.save_index import GameIndex, Members, SceneIndex, game_index, index_members
from doorsmith.model.schema.base import PLAYER, Model
from doorsmith.scenes.savegames.upgrade import positions, progress
from doorsmith.scenes.savegames.upgrade.fingerprints import (
    Fingerprints,
    with_entities_recognised,
    with_scenes_recognised,
)
from doorsmith.scenes.savegames.upgrade.first_values import with_first_values
from doorsmith.scenes.savegames.upgrade.names import NewNames
from doorsmith.scenes.savegames.upgrade.renaming import renamed, spawned_in, without_position
from doorsmith.scenes.state import Data

OUTSIDE = [-1, -1]
"""A player who is loaded here is placed as on arriving."""


class SaveOrigin(Model):
    """The version of the game that a state is from."""

    stamps: dict[str, str | None]
    """By scene, as in `BankEntry`."""
    index: GameIndex | None = None
    """A version 1 save has none."""
    pages: Members | None = None
    """Those of the dialogue that is being read."""
    fingerprints: Fingerprints = Field(default_factory=dict)


class UpdateResult(NamedTuple):
    """The updated state, and what the update found."""

    state: Data
    names: NewNames
    regrown: list[str]
    """The ids of the generated scenes that the player had entered, and that are grown anew."""
    walls_changed: bool
    """In the scene that the player is in."""
    scene_is_gone: bool


def index_of(build: Build) -> GameIndex:
    code = b""
    with suppress(InputError):  # a script that has gone missing counts as edited
        code = b"".join(build.read_asset(path) for path in build.assets if path.endswith(".py"))
    return game_index(build.game, build.archetypes, {entry.id: entry.save_index for entry in build.banks}, code)


def with_scripts_edited(state: Data) -> Data:
    """Mark the scripts as edited, so that their new starting values replace saved ones that play never changed."""
    return state | {"script_memory": state["script_memory"] | {"edited": True}} if state.get("script_memory") else state


def origin_of(state: Data, build: Build, index: GameIndex) -> SaveOrigin:
    return SaveOrigin(stamps=_stamps(build), index=index, pages=_pages(state, build))


def update_state(state: Data, origin: SaveOrigin, build: Build, index: GameIndex) -> UpdateResult:
    """Fit a state from `origin` to a build, whose `index` is given. Raises `InputError` if a bank cannot be read."""
    old = origin.index or GameIndex(scenes=dict.fromkeys(origin.stamps, SceneIndex()))
    here = state["scene"]
    scenes = {here, *([state["pending"]["scene"]] if state["pending"] else [])}
    is_same = origin.index == index and origin.stamps == _stamps(build) and scenes <= index.scenes.keys()
    if not is_same:
        index = with_entities_recognised(old, with_scenes_recognised(old, index), origin.fingerprints, build)
    names = NewNames(old, index, spawned_in(state, old))
    if is_same:
        return UpdateResult(_with_page_followed(state, origin, build), names, [], False, scene_is_gone=False)
    latches = progress.followed_latches(state, names)
    state = renamed(progress.with_lists_followed(state, names), names)
    state = with_first_values(state | {"latches": [*state["latches"], *latches]}, names, build)
    if (pair := names.indexes(here)) is None or (old.scripts, pair[0].scripts) != (index.scripts, pair[1].scripts):
        state = with_scripts_edited(state)
    regrown = []
    walls_changed = False
    for scene, stamp in origin.stamps.items():
        pair = names.indexes(scene)
        new = names.scene(scene) or ""
        if pair is None or new not in state["stashes"] or (entry := build.entry(new)) is None:
            continue
        (before, after) = pair
        is_here = scene == here
        if stamp != entry.stamp and entry.stamp is not None:
            regrown.append(new)
            state["stashes"][new] = positions.regrown(state["stashes"][new], entry.load())
            state = _with_player_arriving(state) if is_here else state
            continue
        if before.origin != after.origin:
            state = _shifted(state, new, after.origin[0] - before.origin[0], after.origin[1] - before.origin[1])
        if before.walls not in (None, after.walls) or stamp != entry.stamp:
            state["stashes"][new] = positions.out_of_walls(state["stashes"][new], entry.load())
            walls_changed |= is_here
    if state["pending"] and state["pending"]["scene"] not in index.scenes:
        state["pending"] = None
    # A run of the whole game leaves out only drafts, which are no part of it.
    is_elsewhere = state["scene"] in build.left_out and len(build.banks) != len(build.game.scenes)
    if scene_is_gone := state["scene"] not in index.scenes and not is_elsewhere:
        checkpoint = state["checkpoint"]
        spot = checkpoint if checkpoint and checkpoint[0] in index.scenes else [build.banks[0].id, None]
        state = _with_player_arriving(state) | {"scene": spot[0], "entrance": spot, "talk": None}
    return UpdateResult(_with_page_followed(state, origin, build), names, regrown, walls_changed, scene_is_gone)


def _stamps(build: Build) -> dict[str, str | None]:
    return {entry.id: entry.stamp for entry in build.banks}


def _with_player_arriving(state: Data) -> Data:
    """Put the player outside the scene, to be placed as on arrival. Its children keep their offsets."""
    rows = state["player"]["rows"]
    x, y = rows.get(PLAYER, {}).get("pos", (0, 0))
    player = positions.shifted(state["player"], OUTSIDE[0] - x, OUTSIDE[1] - y)
    player["rows"][PLAYER] = without_position(rows.get(PLAYER, {})) | {"pos": OUTSIDE}
    cursors = [{key: each[key] for key in each if key not in ("route", "camera")} for each in state["timelines"]]
    return with_scripts_edited(state) | {"player": player, "timelines": cursors, "touching": [], "overlaps": []}


def _shifted(state: Data, scene: str, x: int, y: int) -> Data:
    def cursor_shifted(cursor: Data) -> Data:
        if (cursor["scene"] or state["scene"]) != scene:
            return cursor
        at = cursor["at"] and positions.shifted_point(cursor["at"], x, y)
        return {key: value for key, value in cursor.items() if key not in ("route", "camera")} | {"at": at}

    return state | {
        "stashes": state["stashes"] | {scene: positions.shifted(state["stashes"][scene], x, y)},
        "player": positions.shifted(state["player"], x, y) if scene == state["scene"] else state["player"],
        "timelines": list(map(cursor_shifted, state["timelines"])),
    }


def _with_page_followed(state: Data, origin: SaveOrigin, build: Build) -> Data:
    if (pages := _pages(state, build)) is None or not (pairs := progress.matching(origin.pages, pages)):
        return state
    page = pairs.get(state["talk"]["page"])
    return state | {"talk": None if page is None else state["talk"] | {"page": page}}


def _pages(state: Data, build: Build) -> Members | None:
    talk = state.get("talk")
    entry = build.entry(state["scene"])
    if not (talk and "entity" in talk and entry):
        return None
    spawned = map(Placement.model_validate, state["stashes"].get(entry.id, {}).get("spawned", ()))
    with suppress(InputError):  # loading the scene will report it
        for root in (*entry.load().scene.entities, *spawned):
            for member in resolve_hierarchy(root, build.archetypes) if talk["entity"].startswith(root.id) else ():
                if member.id == talk["entity"] and member.components.dialogue:
                    return index_members(member.components.dialogue.pages)
    return None
