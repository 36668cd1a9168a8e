"""Checks of a project's structure: the scene list, duplicate ids and names, archetype cycles and scene contents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from doorsmith.core.problems import Problem, suggestion
from doorsmith.model.components.entity import Components
from doorsmith.model.entities.hierarchy import MAX_HIERARCHY_SIZE, resolve_hierarchy
from doorsmith.model.io.project_files import scene_path
from doorsmith.model.project.project import GAME_FILE, ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import MARKER_TILESET
from doorsmith.worlds.generated_scene import all_places, resolve_anchor
from doorsmith_editor.analysis.index.file_index import FileLocation
from doorsmith_editor.analysis.index.project_index import ProjectIndex


def registry_problems(project: ProjectSource) -> Iterator[Problem]:
    game = project.game.model
    if not game.scenes:
        yield FileLocation(GAME_FILE, "scenes").problem("no-scenes", "the game has no scenes")
    for number, registered in enumerate(game.scenes):
        location = FileLocation(GAME_FILE, f"scenes[{number}]")
        path = scene_path(registered)
        if path is None:
            yield location.problem("bad-path", f"{registered!r} is not inside scenes/")
        elif path not in project.scenes and path not in project.unreadable:
            drafts = project.scenes.keys() - project.registered_paths()
            yield location.problem("missing-file", f"there is no file {registered!r}{suggestion(path, drafts)}")
    startup = project.startup()
    if startup and startup.model.world and game.world and startup.model.world.model_dump() != game.world.model_dump():
        message = "the startup scene's world differs from the game's; make them the same, or remove one"
        yield FileLocation(startup.path, "world").problem("world-mismatch", message)


def duplicate_problems(project: ProjectSource) -> Iterator[Problem]:
    scenes = project.all_scenes()
    yield from _duplicates("id", "scene", ((scene.path, scene.model.id) for scene in scenes))
    yield from _duplicates("name", "scene", ((scene.path, scene.model.title) for scene in scenes))
    yield from _duplicates("id", "archetype", ((path, each.model.id) for path, each in project.archetypes.items()))
    yield from _duplicates("id", "tileset", ((path, each.model.id) for path, each in project.tilesets.items()))


def archetype_problems(index: ProjectIndex) -> Iterator[Problem]:
    for path, source in index.project.archetypes.items():
        error = index.catalogue.errors.get(source.model.id)
        if error and error.broken_archetype == source.model.id:
            yield FileLocation(path, "extends").problem(error.code, str(error))
        elif _contains(source.model.id, source.model.id, index.catalogue.resolved, set()):
            yield FileLocation(path, "children").problem(
                "archetype-cycle", f"{source.model.id!r} is among its own children"
            )


def scene_problems(index: ProjectIndex, scene: SceneSource) -> Iterator[Problem]:
    project = index.project
    catalogue = index.catalogue
    model = scene.model
    if not (model.size or model.world or project.game.model.world):
        message = "the scene has no ground: give it a size or a world, or give the game a world"
        yield FileLocation(scene.path, "size").problem("no-ground", message)
    places = all_places(project, scene)
    if model.spawn is not None and model.spawn not in places:
        message = f"there is no place {model.spawn!r}{suggestion(model.spawn, places)}"
        yield FileLocation(scene.path, "spawn").problem("unknown-place", message)
    for entity_id, uses in Counter(entity.id for entity in model.entities).items():
        if uses > 1 or entity_id in places:
            location = FileLocation(scene.path, f"entity {entity_id!r}", entity_id)
            if uses > 1:
                yield location.problem("duplicate-id", f"{uses} entities have the id {entity_id!r}")
            else:
                yield location.problem("name-clash", f"a place and an entity are both named {entity_id!r}")
    width, height = scene.dimensions(project.game.model).size
    for entity in model.entities:
        x, y = resolve_anchor(entity, places).pos
        if (
            catalogue.children(entity)
            and len(resolve_hierarchy(entity, catalogue.resolved, MAX_HIERARCHY_SIZE + 1)) > MAX_HIERARCHY_SIZE
        ):
            message = (
                f"this and its descendants are more than {MAX_HIERARCHY_SIZE}, and the rest are left out of the game"
            )
            yield FileLocation(scene.path, f"entity {entity.id!r}", entity.id).problem("too-large", message, "warning")
        if entity.anchor is not None and entity.anchor not in places:
            message = f"there is no place {entity.anchor!r}{suggestion(entity.anchor, places)}"
            yield FileLocation(scene.path, f"entity {entity.id!r}, anchor", entity.id).problem("unknown-place", message)
        elif not (0 <= x <= width and 0 <= y <= height):
            components = catalogue.components(entity)
            if components.door or components.pickup:
                location = FileLocation(scene.path, f"entity {entity.id!r}", entity.id)
                yield location.problem(
                    "outside-scene", "this lies outside the scene, where the player cannot go", "warning"
                )
    for shape_id, uses in Counter(shape.id for shape in model.shapes).items():
        if uses > 1:
            yield FileLocation(scene.path, "shapes").problem("duplicate-id", f"{uses} shapes have the id {shape_id!r}")
    tilesets = project.tilesets_by_id() | {MARKER_TILESET.id: MARKER_TILESET}
    for layer in model.layers:
        grid = scene.grids[layer.id]
        if not tilesets.keys() >= set(grid.tilesets):  # skip the scan of the cells when every tileset is known
            for name in sorted(set(grid.used_tilesets()) - tilesets.keys()):
                message = f"there is no tileset {name!r}{suggestion(name, tilesets)}"
                yield FileLocation(scene.path, f"layer {layer.title!r}").problem("unknown-tileset", message)


def _contains(components: str | Components, wanted: str, archetypes: Mapping[str, Components], seen: set[str]) -> bool:
    """Whether an archetype is somewhere among the children of these components, or of this archetype."""
    if isinstance(components, str):
        if components in seen or components not in archetypes:
            return False
        seen.add(components)
        components = archetypes[components]
    return any(
        _contains(child.components, wanted, archetypes, seen)
        if "children" in child.components.model_fields_set
        else child.archetype == wanted or _contains(child.archetype or "", wanted, archetypes, seen)
        for child in components.children or ()
    )


def _duplicates(key: str, kind: str, values: Iterable[tuple[str, str]]) -> Iterator[Problem]:
    first: dict[str, str] = {}
    for path, value in values:
        if first.setdefault(value, path) != path:
            yield FileLocation(path, key).problem(
                f"duplicate-{key}", f"the {kind} {key} {value!r} is also used by {first[value]}"
            )
