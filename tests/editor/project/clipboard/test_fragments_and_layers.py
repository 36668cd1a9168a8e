import random
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QColor

from doorsmith.backends.qt.images import pixels_of
from doorsmith.model.map.tiles import FLIP_D, Tile
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.clipboard import fragments, pasting, stamp_library, transforms
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.edits import entity_edits, layer_edits, scene_edits, zone_edits
from doorsmith_editor.project.painting import cell_shapes, tile_painting
from doorsmith_editor.project.resize import resize
from doorsmith_editor.ui.rendering.art_cache import ArtCache
from doorsmith_editor.ui.rendering.scene_pictures import scene_picture
from support.games import thing


@pytest.fixture
def tiled(game, qapp):
    """The hall has tiles of noise, which show every flip."""
    game.image("assets/noise.png", (32, 16))
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (16, 32, 3), np.uint8)).save(
        game.path / "assets/noise.png"
    )
    game.write("tilesets/noise.json", {"id": "noise", "image": "assets/noise.png", "tile_size": [16, 16]})
    game.set("hall", layers=[{"id": "floor", "rows": ["", "noise: . 0,0 1,0h 0,0v 1,0hvd", "noise: 2*. 0,0d 1,0hd"]}])
    return game


def drawn(document, scene):
    return pixels_of(scene_picture(ArtCache(document.project), scene, tiles_only=True))


@pytest.mark.parametrize(
    ("turn", "expected"),
    [("across", np.fliplr), ("over", np.flipud), ("left", np.rot90), ("right", lambda pixels: np.rot90(pixels, -1))],
)
def test_a_turned_piece_looks_like_its_turned_picture(tiled, turn, expected):
    document = Document.open(tiled.path)
    hall = document.project.find_scene("hall")
    fragment = fragments.copy_fragment(document, hall, CellRect(1, 1, 6, 3), [], hall.model.layers, True)
    assert (drawn(document, transforms.transform_fragment(fragment, turn)) == expected(drawn(document, fragment))).all()


def test_resizing_from_the_top_left_moves_everything_alike_even_on_an_odd_grid(tiled):
    odd = {"id": "odd", "grid": [24, 24], "rows": ["", "noise: 3*. 1,0"]}
    zone = {"id": "z", "area": [[0, 0, 3, 3]]}
    tiled.set("hall", layers=[*tiled.read("scenes/hall.json")["layers"], odd], zones=[zone])
    document = Document.open(tiled.path)
    hall = document.project.find_scene("hall")
    before, saved = drawn(document, hall), hall.encode()
    resize(document, hall, CellRect(-2, 1, 11, 8))
    assert (drawn(document, hall)[:, 32:] == before[16:]).all()
    assert (hall.entity("east").pos, hall.model.places["start"]) == ((11.5, 2.5), (5.5, 2.5))
    assert (hall.model.zones[0].area, hall.walls[0, :4].tolist()) == (((2, 0, 3, 2),), [False, False, True, False])
    document.history.undo()
    assert hall.encode() == saved


def test_a_shared_layer_is_defined_once_and_reaches_every_scene(tiled):
    document = Document.open(tiled.path)
    hall, vault = document.project.registered()
    layer_edits.set_shared(document, hall, hall.model.layers[0], True)
    own = layer_edits.add_layer(document, vault)
    layer_edits.set_layer(document, vault, vault.model.layers[0].changed(opacity=0.5), "Fade")
    scene_edits.add_scene(document, "Attic")
    document.save()
    assert tiled.read("game.json")["layers"] == [{"id": "floor", "opacity": 0.5}]
    assert "opacity" not in tiled.read("scenes/hall.json")["layers"][0]
    tiled.set(layers=[{"id": "roof"}, {"id": "floor", "opacity": 0.25}])
    found = [[(x.id, x.opacity) for x in each.model.layers] for each in Document.open(tiled.path).project.registered()]
    shared = [("roof", 1), ("floor", 0.25)]
    assert found == [shared, [*shared, (own.id, 1)], shared]


def test_deleting_a_shared_layer_loses_no_tiles_in_other_scenes(tiled):
    document = Document.open(tiled.path)
    hall, vault = document.project.registered()
    layer_edits.set_shared(document, hall, hall.model.layers[0], True)
    layer_edits.delete_layer(document, vault, vault.model.layers[0])
    assert (vault.model.layers, document.project.game.model.layers) == ((), ())
    assert hall.grids["floor"].cells.any() and not hall.model.layers[0].shared


def test_stamps_and_templates_are_files_that_work_after_reopening(tiled):
    document = Document.open(tiled.path)
    hall = document.project.find_scene("hall")
    stamp_library.add_to_library(
        document,
        "stamps",
        fragments.copy_fragment(document, hall, CellRect(1, 1, 11, 4), ["east"], hall.model.layers, True),
        "Porch",
    )
    stamp_library.add_to_library(document, "templates", hall, "Chamber")
    document.save()
    document = Document.open(tiled.path)
    vault = document.project.find_scene("vault")
    stamp = stamp_library.decode_saved(document, document.project.stamps["stamps/porch.json"])
    (name,) = pasting.paste_fragment(document, vault, stamp, (0, 3), "Stamp").names
    grid = vault.grids["floor"]
    assert (vault.entity(name).pos, grid.tile(int(grid.cells[4, 1]))) == ((8.5, 5.5), Tile("noise", 0, 0, FLIP_D))
    assert vault.walls[3:6, 9].all()
    made = stamp_library.scene_from_template(document, document.project.templates["templates/chamber.json"])
    assert made.model.title == "Chamber" and made in document.project.registered()
    assert (drawn(document, made) == drawn(document, document.project.find_scene("hall"))).all()


@pytest.mark.parametrize(("y", "hidden"), [(3.5, True), (4.4, False)])
def test_a_sorted_layer_hides_only_those_who_stand_behind_its_foot(game, qapp, y, hidden):
    game.image("assets/tree.png", (16, 16), "blue")
    game.image("assets/imp.png", (16, 32), "red")
    game.write("tilesets/tree.json", {"id": "tree", "image": "assets/tree.png", "tile_size": [16, 16]})
    game.archetype("imp", sprite={"image": "assets/imp.png"}, body={"size": [1, 1]})
    rows = ["", "", "", "tree: 5*. 0,0", "tree: 5*. 0,0"]
    game.scene("hall", [thing("imp", "imp", 5.5, y)], layers=[{"id": "trees", "depth": "sorted", "rows": rows}])
    project = Document.open(game.path).project
    picture = scene_picture(ArtCache(project), project.find_scene("hall"))
    assert picture.pixelColor(88, 60) == QColor("blue" if hidden else "red")


def random_edit(document, dice):
    scene, other = dice.choices(document.project.all_scenes(), k=2)
    area = cell_shapes.rect_between(*[(dice.randrange(-2, 12), dice.randrange(-2, 9)) for _ in range(2)])
    layer = dice.choice(scene.model.layers) if scene.model.layers else layer_edits.add_layer(document, scene)
    zone = scene.model.zones[0] if scene.model.zones else zone_edits.add_zone(document, scene, [("moth", 1)])
    fragment = fragments.copy_fragment(
        document, scene, area, list(entity_edits.positions(scene))[:2], scene.model.layers, True
    )
    edits = [
        lambda: resize(document, scene, area),
        lambda: layer_edits.set_shared(document, scene, layer, not layer.shared),
        lambda: layer_edits.shift_layer(document, scene, layer.id, dice.choice((-1, 1))),
        lambda: layer_edits.add_layer(document, scene, layer.id),
        lambda: layer_edits.delete_layer(document, scene, layer),
        lambda: tile_painting.paint_tiles(
            document, scene, layer.id, cell_shapes.border(area), [[Tile("noise", 1, 0)]], (0, 0)
        ),
        lambda: pasting.paste_fragment(
            document, other, transforms.transform_fragment(fragment, "left"), area[:2], "Paste", clip=True
        ),
        lambda: pasting.move_fragment(document, scene, fragment, (1, 1)),
        lambda: fragments.clear_cells(document, scene, area, [layer], True),
        lambda: zone_edits.paint_zone(document, scene, zone, cell_shapes.border(area), dice.random() < 0.7),
        lambda: stamp_library.add_to_library(document, "stamps", fragment, "Bit"),
    ]
    with suppress(EditError):  # there may be no room for a fragment
        dice.choice(edits)()


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_reopen_as_they_were_left_and_undo_to_the_first_bytes(tiled, seed):
    document, dice, first = Document.open(tiled.path), random.Random(seed), tiled.files()
    for _ in range(60):
        random_edit(document, dice)
    document.save()
    again = Document.open(tiled.path).project
    assert not again.unreadable
    for scene in document.project.scenes.values():
        assert again.scenes[scene.path].model.model_dump() == scene.model.model_dump()
        assert (drawn(document, again.scenes[scene.path]) == drawn(document, scene)).all()
    while document.history.next_undo:
        document.history.undo()
    document.save()
    assert tiled.files() == first


def test_a_smaller_tile_size_for_the_game_cuts_nothing_off_a_layer_with_its_own_grid(tiled):
    tiled.set("hall", layers=[{"id": "fine", "grid": [8, 8], "rows": ["noise: 22*0,0"]}])
    document = Document.open(tiled.path)
    scene_edits.set_game(document, document.project.game.model.changed(tile_size=8), "Edit the game")
    document.save()
    project = Document.open(tiled.path).project
    assert project.find_scene("hall").grids["fine"].rows() == ["noise: 22*0,0"]
    assert project.find_scene("vault").model.tile_size is None
