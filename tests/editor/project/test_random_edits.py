"""Commands of every kind, in a seeded random order, on the sample."""

import random
import shutil
from collections import Counter
from contextlib import suppress

import pytest

from doorsmith.model.components.entity import Components
from doorsmith.model.map.tiles import Tile
from doorsmith.model.project.project import read_project
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.model.schema.base import FACINGS
from doorsmith.model.schema.custom_fields import FieldDefinition
from doorsmith_editor.analysis.checks.run import find_problems
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.project import resize
from doorsmith_editor.project.clipboard import duplicate, fragments, pasting, stamp_library
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.edits import (
    archetype_edits,
    entity_edits,
    field_edits,
    hierarchy,
    layer_edits,
    library_edits,
    notes_edits,
    scene_edits,
    tileset_edits,
    zone_edits,
)
from doorsmith_editor.project.generation import world_edits
from doorsmith_editor.project.links import connect, edge_doors, redirect
from doorsmith_editor.project.links.edge_door_sync import sync_edge_doors
from doorsmith_editor.project.painting import cell_shapes, tile_painting
from doorsmith_editor.project.refactor import rename, usages
from doorsmith_editor.project.storage.new_project import create_project
from doorsmith_editor.project.terrain import terrain_edits, terrain_painting
from support.games import contents

KINDS = ("scene", "target", "archetype", "item", "latch", "variable", "timeline")


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    create_project(folder := tmp_path_factory.mktemp("sample") / "game", "sample")
    return folder


def commands(document, dice):
    """By name, each with its arguments chosen for the project as it is now."""
    project, pick = document.project, dice.choice
    scene = pick(
        [each for each in project.all_scenes() if each.model.size and each.model.entities and each.model.layers]
    )
    other, generated = pick(project.all_scenes()), [each for each in project.all_scenes() if not each.model.size]
    cell, name, layer = (dice.randrange(12), dice.randrange(9)), f"n{dice.randrange(10**6)}", pick(scene.model.layers)
    shape, area = cell_shapes.shape_of(cell_shapes.line(cell, (5, 5))), cell_shapes.rect_between(cell, (5, 5))
    one, two = pick(scene.model.entities), pick(scene.model.entities)
    doors = [each.id for each in scene.model.entities if each.components.door] or [None]
    archetype, tileset, terrain = (
        pick(list(each.values())) for each in (project.archetypes, project.tilesets, project.terrains)
    )
    width, height = scene.model.size

    def fragment():
        return fragments.copy_fragment(document, scene, area, [one.id], scene.model.layers, True)

    def stamp():
        stamp_library.add_to_library(document, "stamps", fragment(), name)
        pasting.paste_fragment(
            document,
            other,
            stamp_library.decode_saved(document, pick(list(project.stamps.values()))),
            cell,
            "Stamp",
            True,
        )

    return {
        "add scene": lambda: scene_edits.add_scene(document, name),
        "delete scene": lambda: scene_edits.delete_scene(document, other),
        "draft": lambda: scene_edits.set_registered(document, other, dice.random() < 0.7, dice.random() < 0.5),
        "copy scenes": lambda: duplicate.paste_scenes(
            document, duplicate.copy_scenes(project, list({scene: 0, other: 0}))
        ),
        "resize": lambda: resize.resize(
            document, scene, CellRect(dice.randint(-2, 2), dice.randint(-2, 2), width + 1, height - 1)
        ),
        "connect": lambda: connect.connect(document, scene, other, pick(FACINGS)),
        "rewire": lambda: doors[0] and redirect.redirect_door(document, scene, pick(doors), other),
        "move node": lambda: notes_edits.set_note(document, "node", {other: cell}, "Move"),
        "group": lambda: notes_edits.set_group(document, [scene, other], name, "Group", "#336699"),
        "place in the world": lambda: edge_doors.place_scenes(document, {scene: (0, 0), other: (width * 16, 0)}),
        "add layer": lambda: layer_edits.add_layer(document, scene),
        "edit layer": lambda: layer_edits.set_layer(document, scene, layer.changed(opacity=0.5), "Layer"),
        "shift layer": lambda: layer_edits.shift_layer(document, scene, layer.id, pick([1, -1])),
        "share layer": lambda: layer_edits.set_shared(document, scene, layer, not layer.shared),
        "delete layer": lambda: layer_edits.delete_layer(document, scene, layer),
        "tiles": lambda: tile_painting.paint_tiles(
            document, scene, layer.id, shape, [[Tile(tileset.model.id, 1, 0)]], cell
        ),
        "walls": lambda: tile_painting.paint_walls(document, other, shape, dice.random() < 0.5),
        "terrain": lambda: terrain_painting.paint_value(
            document, scene, terrain.model, shape, pick(terrain.model.values).id
        ),
        "add terrain": lambda: terrain_edits.set_terrain(
            document, terrain, terrain.model.changed(name=name), "Terrain"
        ),
        "mark tiles": lambda: tileset_edits.set_tiles(document, tileset, [cell], "solid", True),
        "move area": lambda: pasting.move_fragment(document, scene, fragment(), (2, 2)),
        "clear area": lambda: fragments.clear_cells(document, scene, area, scene.model.layers, True),
        "stamp": stamp,
        "zone": lambda: zone_edits.paint_zone(
            document, scene, zone_edits.add_zone(document, scene, [(archetype.model.id, 1)]), shape, True
        ),
        "place": lambda: entity_edits.place_archetype(document, other, archetype.model.id, [cell]),
        "move": lambda: entity_edits.move(document, scene, {one.id: cell}),
        "delete": lambda: entity_edits.delete(document, scene, [one.id]),
        "paste": lambda: duplicate.paste_entities(document, other, [one], {name: cell}, scene.model.id),
        "spawn": lambda: entity_edits.set_spawn(document, scene, cell),
        "parent": lambda: hierarchy.set_parent(document, scene, [one.id], two.id),
        "switch off": lambda: hierarchy.set_active(document, scene, [one.id], False),
        "add archetype": lambda: library_edits.add_archetype(document, name, Components(), archetype.model.id),
        "copy archetype": lambda: archetype_edits.duplicate_archetype(document, archetype),
        "make archetype": lambda: archetype_edits.archetype_from_entities(
            document, scene, list({one.id: 0, two.id: 0})
        ),
        "fields": lambda: field_edits.define_fields(
            document, pick([scene, archetype]), {name: FieldDefinition(type="number")}
        ),
        "reroll": lambda: generated and world_edits.reroll(document, pick(generated)),
        "bake": lambda: generated and world_edits.bake(document, pick(generated)),
        "rename": lambda: rename_something(document, dice),
    }


def rename_something(document, dice, kind=None):
    scene = dice.choice(document.project.all_scenes()).model.id
    if things := usages.all_symbols(document.project, kind or dice.choice(KINDS), scene):
        rename.rename(document, dice.choice(things), f"r{dice.randrange(10**6)}")


def faults(document):
    return Counter(
        (problem.code, problem.file) for problem in find_problems(ProjectIndex(document.project), document.compiler)
    )


@pytest.mark.parametrize("seed", range(3))
def test_undoing_all_gives_the_first_bytes_and_redoing_all_the_last(sample, tmp_path, seed):
    folder, dice = shutil.copytree(sample, tmp_path / "game"), random.Random(seed)
    first, document = contents(folder), Document.open(folder)
    sync_edge_doors(document)
    names = list(commands(document, dice)) * 2
    for name in dice.sample(names, len(names)):
        with suppress(EditError):
            commands(document, dice)[name]()
    assert document.history.position > 55
    document.save()
    last = contents(folder)
    assert not read_project(folder).unreadable
    document.history.go_to(0)
    document.save()
    assert contents(folder) == first
    document.history.go_to(len(document.history.steps))
    document.save()
    assert contents(folder) == last


@pytest.mark.slow
def test_a_rename_never_breaks_a_reference(sample, tmp_path, cli):
    folder, dice = shutil.copytree(sample, tmp_path / "game"), random.Random(0)
    document = Document.open(folder)
    known = faults(document)
    for kind in ("scene", "target", "target", "archetype", "item", "latch", "timeline") * 5:
        with suppress(EditError):
            rename_something(document, dice, kind)
        assert faults(document) == known
    assert document.history.position > 25
    document.save()
    status, _, errors = cli("play", folder, "--headless", "--tour", folder / "tours/grotto.tour")
    assert status == 0, errors
