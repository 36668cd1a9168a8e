import shutil

import numpy as np
import pytest

from doorsmith.run import Run
from doorsmith.worlds.generated_scene import all_places, generate_scene
from doorsmith_editor.analysis.checks.run import find_problems
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.overrides import with_field
from doorsmith_editor.project.edits import entity_edits, scene_edits
from doorsmith_editor.project.generation import world_edits
from doorsmith_editor.project.generation.world_presets import PRESETS, preset
from doorsmith_editor.project.links import connect
from doorsmith_editor.project.storage.new_project import create_project
from doorsmith_editor.ui.rendering.art_cache import ArtCache
from doorsmith_editor.ui.rendering.scene_pictures import scene_picture
from support.games import contents, thing, walk


@pytest.fixture
def document(tmp_path):
    create_project(tmp_path / "blank")
    return Document.open(tmp_path / "blank")


@pytest.fixture
def fen(document):
    scene = scene_edits.add_scene(document, "Fen")
    world_edits.set_map_origin(document, scene, "generated")
    world_edits.set_seed(document, scene, 4)
    return scene


def problems(document):
    return [
        each
        for each in find_problems(ProjectIndex(document.project), document.compiler)
        if each.file.startswith("scenes")
    ]


def anchor_a_sign(document, scene):
    (name,) = entity_edits.place_archetype(document, scene, "sign", [(20.5, 12.5)])
    entity_edits.set_entities(document, scene, [scene.entity(name).changed(anchor="glade")], "Anchor")
    return name


@pytest.mark.parametrize("title", PRESETS)
def test_a_preset_can_be_wired_and_walked_and_bakes_into_the_same_scene(qapp, document, fen, title):
    world_edits.set_world(document, fen, preset(document, title))
    there, back = connect.connect(document, document.project.startup(), fen)
    assert problems(document) == []
    visits = "".join(f"goto {name};" for name in all_places(document.project, fen))
    walk(Run(document.compiler.whole_game()), f"use {there}; {visits} use {back}").close()

    def as_played(document):
        scene = document.project.find_scene("Fen")
        bank = document.compiler.one_scene(scene).banks[0].load()
        picture = scene_picture(ArtCache(document.project), scene)
        return picture, bank.blocked.tolist(), bank.scene.entities, bank.scene.places, bank.scene.spawn

    before, unbaked = as_played(document), fen.encode()
    world_edits.bake(document, fen)
    document.save()
    assert (fen.model.world, world_edits.map_origin_of(fen.model)) == (None, "hand-built")
    assert as_played(Document.open(document.project.files.root)) == before
    document.history.undo()
    assert fen.encode() == unbaked


def test_a_preset_brings_the_starter_art_that_the_project_lacks(tmp_path, document):
    for folder in ("archetypes", "tilesets", "assets"):
        shutil.rmtree(tmp_path / "blank" / folder)
    bare, before = Document.open(tmp_path / "blank"), contents(tmp_path / "blank")
    world_edits.set_map_origin(bare, bare.project.startup(), "generated")
    assert {"willow", "pine"} <= bare.project.catalogue().resolved.keys()
    assert bare.project.files.image_size(bare.project.tilesets_by_id()["outdoors"].image)
    bare.history.undo()
    bare.save()
    assert contents(tmp_path / "blank") == before


def test_an_anchored_entity_stays_put_until_its_place_moves(document, fen):
    def position():
        return generate_scene(document.project, fen).model.entities[0].pos

    sign = anchor_a_sign(document, fen)
    assert position() == (20.5, 12.5) != fen.entity(sign).pos
    world_edits.set_seed(document, fen, 5)
    moved = position()
    assert moved == tuple(np.add(all_places(document.project, fen)["glade"], fen.entity(sign).pos)) != (20.5, 12.5)
    entity_edits.set_entities(document, fen, [fen.entity(sign).without("anchor")], "Anchor")
    assert fen.entity(sign).pos == moved


def test_anchors_doors_and_scatters_follow_a_rename_and_outlive_a_removal(document, fen):
    sign, meadow = anchor_a_sign(document, fen), document.project.startup()
    door, _ = connect.connect(document, meadow, fen)
    aimed = with_field(meadow.entity(door).components, "door", "at", "glade")
    entity_edits.set_entities(document, meadow, [meadow.entity(door).changed(components=aimed)], "Aim")
    *others, glade = fen.model.world.places
    world_edits.set_world(document, fen, fen.model.world.changed(places=[*others, glade.changed(name="dell")]))
    water, *bands = fen.model.world.bands
    world_edits.set_world(document, fen, fen.model.world.changed(bands=[water.changed(name="mere"), *bands]))
    assert (fen.entity(sign).anchor, meadow.entity(door).components.door.at, problems(document)) == ("dell", "dell", [])
    world_edits.set_world(document, fen, fen.model.world.changed(places=others))
    assert (fen.entity(sign).anchor, fen.entity(sign).pos) == (None, (20.5, 12.5))


def test_resizing_the_games_world_resizes_the_scenes_grown_from_it(document, fen):
    world_edits.set_map_origin(document, fen, "game")
    assert (fen.model.world, fen.model.size) == (None, None)
    world_edits.set_size(document, fen, (30, 20))
    assert fen.walls.shape == fen.grids["ground"].cells.shape == (20, 30)
    with pytest.raises(EditError, match="Fen is grown from"):
        world_edits.set_game_world(document, None)
    document.history.undo()
    assert fen.walls.shape == generate_scene(document.project, fen).tilemap.walls.shape == (32, 48)


def test_a_new_startup_scene_keeps_its_land(document, fen):
    world_edits.set_seed(document, fen, None)
    before = generate_scene(document.project, fen).tilemap.walls
    scene_edits.set_registered(document, fen, True, first=True)
    assert (generate_scene(document.project, fen).tilemap.walls == before).all()


ENDS = [{"name": "start", "where": "west"}, {"name": "end", "where": "east"}]


@pytest.mark.parametrize(
    ("world", "fields", "code", "where"),
    [
        ({"bands": [{"look": {"tileset": "no"}}]}, {}, "unknown-tileset", "world.bands[0].look.tileset"),
        ({"scatters": [{"archetype": "crat"}]}, {}, "unknown-archetype", "world.scatters[0].archetype"),
        ({"scatters": [{"archetype": "moth", "on": ["lava"]}]}, {}, "unknown-band", "world.scatters[0].on"),
        ({"scatters": [{}]}, {}, "empty-scatter", "world.scatters[0]"),
        ({"places": [*ENDS, {"name": "end"}]}, {}, "name-clash", "world.places[2]"),
        ({}, {"entities": [thing("end", "moth", 2, 2)]}, "name-clash", "entity 'end'"),
        ({}, {"entities": [thing("x", "moth", 2, 2) | {"anchor": "ned"}]}, "unknown-place", "entity 'x', anchor"),
        ({}, {"spawn": "nowhere"}, "unknown-place", "spawn"),
        ({}, {"walls": ["." * 10 + "#" + "." * 9] * 10}, "place-walled-off", "place 'end'"),
    ],
)
def test_each_fault_of_a_generated_scene_is_found_alone(game, world, fields, code, where):
    game.write("scenes/fen.json", {"id": "fen", "world": {"size": [20, 10], "places": ENDS} | world} | fields)
    assert [(each.code, each.where) for each in game.problems()] == [(code, where)]
