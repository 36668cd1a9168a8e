"""Checks of the actions that nest or that change tiles."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from doorsmith.core.problems import Problem, suggestion
from doorsmith.model.game.settings import GameModel
from doorsmith.model.logic.actions import CallAction, TilesAction
from doorsmith.model.logic.flow import MOST_ACTIONS, Actions, branches, reachable
from doorsmith.model.project.project import GAME_FILE
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.index.file_index import FileLocation
from doorsmith_editor.analysis.index.project_index import ProjectIndex


def routine_problems(game: GameModel) -> Iterator[Problem]:
    """A routine that calls itself, directly or through others; and one that would run too many actions."""
    calls = {
        name: [each.call for each in reachable(routine.do, {}) if isinstance(each, CallAction)]
        for name, routine in game.routines.items()
    }
    try:
        order = [name for name in TopologicalSorter(calls).static_order() if name in calls]
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"a routine cannot call itself: {' calls '.join(map(repr, cycle))}; to repeat, use a timer"
        yield FileLocation(GAME_FILE, f"routines.{cycle[0]}").problem("recursive-routine", message)
        return
    sizes: dict[str, int] = {}

    def size(actions: Actions) -> int:
        return sum(
            sizes.get(each.call, 1) if isinstance(each, CallAction) else max([1, *map(size, branches(each, {}))])
            for each in actions
        )

    for name in order:
        sizes[name] = size(game.routines[name].do) or 1
        if sizes[name] > MOST_ACTIONS:
            message = f"with those that it calls, this routine may run more than {MOST_ACTIONS:,} actions"
            yield FileLocation(GAME_FILE, f"routines.{name}").problem("routine-too-long", message)
            return


def tile_action_problems(index: ProjectIndex) -> Iterator[Problem]:
    for scene, file_index in [(None, index.library), (None, index.game), *index.scenes.items()]:
        for action, location in file_index.tile_actions:
            yield from _of_tiles(index, scene, action, location)


def _of_tiles(
    index: ProjectIndex, scene: SceneSource | None, action: TilesAction, location: FileLocation
) -> Iterator[Problem]:
    tilesets = index.project.tilesets_by_id()
    layers = {layer.id for each in ([scene] if scene else index.scenes) for layer in each.model.layers}
    if action.layer is None and action.walls == "unchanged":
        yield location.problem("tiles-unchanged", "this changes nothing yet; pick a layer, or walls", "warning")
    if action.layer is not None and action.tileset is not None and action.tileset not in tilesets:
        message = f"there is no tileset {action.tileset!r}{suggestion(action.tileset, tilesets)}"
        yield location.at("tileset").problem("unknown-tileset", message)
    is_generated = any(each.model.size is None for each in ([scene] if scene else index.scenes))
    if action.layer is not None and action.layer not in layers and index.knows_every_scene and not is_generated:
        message = f"there is no layer {action.layer!r}{suggestion(action.layer, layers)}"
        yield location.at("layer").problem("unknown-layer", message, "warning")
    if scene is None and action.at is None:
        message = "this area belongs to no scene, so it will not follow when one is resized; count it from a place"
        yield location.problem("tiles-adrift", message, "warning")
