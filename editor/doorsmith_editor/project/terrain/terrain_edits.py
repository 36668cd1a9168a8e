"""Edits of terrains' files. The scenes that are painted with one follow in the same step."""

from collections.abc import Hashable

import numpy as np

from doorsmith.model.map.terrain_set import RuleGroup, TerrainArt, TerrainSet, TerrainValue
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.document.commands import AddOrRemove
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import slug, unique_name
from doorsmith_editor.project.edits.scene_edits import set_scene
from doorsmith_editor.project.painting import cell_shapes
from doorsmith_editor.project.terrain import terrain_painting
from doorsmith_editor.project.terrain.terrain_presets import TerrainPreset, preset_rules

_COLOURS = ("#d9a066", "#5b9bd5", "#7ec16e", "#c76b98", "#9c8ade", "#e0c94f", "#5cc8bd", "#d9705b")


def add_terrain(document: Document, name: str) -> Source[TerrainSet]:
    project = document.project
    stems = (path.removeprefix("terrains/").removesuffix(".json") for path in project.files.find("terrains", ".json"))
    terrain_id = unique_name(slug(name), [*project.terrains_by_id(), *stems], "_")
    source = Source(f"terrains/{terrain_id}.json", TerrainSet(id=terrain_id, name=name))
    with document.history.step("Add terrain"):
        document.history.do(AddOrRemove(project.terrains, source))
    return source


def delete_terrain(document: Document, source: Source[TerrainSet]) -> None:
    """Delete a terrain. What it drew stays, as plain tiles and walls."""
    name = source.model.id
    with document.history.step("Delete terrain"):
        for scene in _painted_with(document, name):
            own = terrain_painting.layers_of(scene, name)
            layers = [x.without("drawn_by") if x in own else x for x in scene.model.layers]
            terrains = [each for each in scene.model.terrains if each.id != name]
            set_scene(document, scene, scene.model.changed(layers=layers, terrains=terrains), "")
        document.history.do(AddOrRemove(document.project.terrains, source))


def new_value(terrain: TerrainSet, name: str) -> TerrainValue:
    value_id = unique_name(slug(name), (each.id for each in terrain.values), "_")
    return TerrainValue(id=value_id, name=name, colour=_COLOURS[len(terrain.values) % len(_COLOURS)])


def add_from_preset(
    document: Document, tileset: Tileset, name: str, preset: TerrainPreset, corner: cell_shapes.Cell, solid: bool
) -> tuple[Source[TerrainSet], TerrainValue]:
    """Give art to the value of this name, or to a new one, in the terrain that draws with this tileset."""
    sources = document.project.terrains.values()
    with document.history.step("Mark terrain"):
        source = next((each for each in sources if any(art.tileset == tileset.id for art in each.model.art)), None)
        source = source or add_terrain(document, tileset.title)
        terrain = source.model
        corners = preset.kind == "corners"
        known = next((each for each in terrain.values if each.title.casefold() == name.casefold()), None)
        value = (known or new_value(terrain, name)).changed(solid=solid)
        value = value.changed(brush=2) if preset.kind == "patch" and preset.size != (1, 1) else value.without("brush")
        values = [value if each is known else each for each in terrain.values] + ([] if known else [value])
        arts = [art.changed(groups=[g for g in art.groups if g.name != value.title]) for art in terrain.art]
        art = next((each for each in arts if (each.tileset, each.corners) == (tileset.id, corners)), None)
        if art is None:
            art_id = unique_name("tiles", (each.id for each in arts), "_")
            arts.append(art := TerrainArt(id=art_id, tileset=tileset.id, corners=corners))
        rules = preset_rules(preset, value.id, corner)
        group = RuleGroup(name=value.title, rules=tuple(x.changed(stop=False) if corners else x for x in rules))
        arts[arts.index(art)] = art.changed(groups=[group, *art.groups])
        set_terrain(document, source, terrain.changed(values=values, art=arts), "")
    return source, value


def set_terrain(
    document: Document, source: Source[TerrainSet], terrain: TerrainSet, label: str, merge: Hashable = None
) -> None:
    """Set a terrain's model. Scenes are redrawn only if the change is visible, so a rename keeps imported tiles."""
    before = source.model
    was_solid = {each.id for each in before.values if each.solid}
    with document.history.step(label, merge):
        document.set_model(source, terrain, label)
        for scene in _painted_with(document, terrain.id) if _drawing_inputs(before) != _drawing_inputs(terrain) else ():
            values = scene.values[terrain.id]
            dimensions = scene.dimensions(document.project.game.model)
            painted = terrain_painting.painted_in(scene, terrain, dimensions)
            if freed := list(was_solid - {each.id for each in terrain.values if each.solid}):
                bounds = CellRect(0, 0, *values.cells.shape[::-1])
                terrain_painting.rebuild_walls(document, scene, painted, bounds, values.table(freed)[values.cells])
            if removed := [each.id for each in before.values if not terrain.value(each.id)]:
                ys, xs = np.nonzero(values.table(removed)[values.cells])
                terrain_painting.paint_value(document, scene, terrain, (ys, xs), None)
            kept = {
                (terrain.id, art.id) for art in terrain.art if _layer_settings(art) in map(_layer_settings, before.art)
            }
            if stale := [x for x in terrain_painting.layers_of(scene, terrain.id) if x.drawn_by not in kept]:
                layers = [x for x in scene.model.layers if x not in stale]
                set_scene(document, scene, scene.model.changed(layers=layers), label)
            terrain_painting.redraw(document, scene, terrain)


def set_option(document: Document, scene: SceneSource, terrain: TerrainSet, group: str, on: bool) -> None:
    """Use an optional group of rules in a scene, or stop using it."""
    if terrain.id not in scene.values:
        raise EditError(f"Paint some of {terrain.title} in {scene.model.title} first.")
    terrains = [
        each.changed(options=sorted({*each.options} - {group} | ({group} if on else set())))
        if each.id == terrain.id
        else each
        for each in scene.model.terrains
    ]
    with document.history.step("Switch optional rules"):
        set_scene(document, scene, scene.model.changed(terrains=terrains), "")
        terrain_painting.redraw(document, scene, terrain)


def redraw_all(document: Document) -> int:
    """Redraw every terrain in every scene. Returns how many scenes have terrain."""
    scenes = set()
    with document.history.step("Redraw all terrain"):
        for terrain in document.project.terrains_by_id().values():
            for scene in _painted_with(document, terrain.id):
                terrain_painting.redraw(document, scene, terrain)
                scenes.add(scene)
    return len(scenes)


def _painted_with(document: Document, terrain_id: str) -> list[SceneSource]:
    return [scene for scene in document.project.scenes.values() if terrain_id in scene.values]


def _drawing_inputs(terrain: TerrainSet) -> object:
    values = [(each.id, each.solid, each.platform, each.ladder, each.groups) for each in terrain.values]
    groups = [[(g.active, g.optional and g.name, g.rules) for g in art.groups if g.rules] for art in terrain.art]
    return values, groups, [(art.tileset, _layer_settings(art)) for art in terrain.art]


def _layer_settings(art: TerrainArt) -> object:
    """The settings of an art that decide which layers it needs."""
    translucent = [(index, rule.opacity) for index, rule in enumerate(art.rules) if rule.opacity < 1]
    return art.id, art.depth, art.opacity, art.grid, art.offset, art.corners, translucent and (translucent, art.groups)
