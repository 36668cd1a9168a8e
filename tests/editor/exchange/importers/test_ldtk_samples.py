"""LDtk's own samples. These skip where the samples are absent."""

import numpy as np
import pytest
from PIL import Image

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.terrain import terrain_painting

TOP_DOWN = """
use door
use door_2
use item
use door_3
use edge_to_world_level_1_2
expect scene() == 'world_level_1'
use edge_to_world_level_0_2
use edge_to_world_level_2_2
expect scene() == 'world_level_2'
"""
PLATFORMER = """
use edge_to_bottom
expect scene() == 'bottom'
use edge_to_your_typical_2d_platformer
use door_2
use edge_to_top
expect scene() == 'top'
use edge_to_your_typical_2d_platformer
hold down 60
hold right+jump 30
hold right 120
expect scene() == 'world_level_3'
"""


def premultiplied(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGBA").convert("RGBa"), np.int16)


@pytest.fixture
def imported(cli, shared, tmp_path):
    def run(name):
        assert cli("import", shared / f"corpus/ldtk/{name}.ldtk", "-o", tmp_path / "p")[0] == 0
        assert cli("check", tmp_path / "p")[0] == 0
        return tmp_path / "p"

    return run


@pytest.mark.parametrize(
    ("name", "steps"),
    [("Typical_TopDown_example", TOP_DOWN), ("Typical_2D_platformer_example", PLATFORMER)],
    ids=["top-down", "platformer"],
)
def test_every_level_can_be_reached_straight_after_import(cli, imported, tmp_path, name, steps):
    (tmp_path / "all.tour").write_text(steps)
    status, _, errors = cli("play", imported(name), "--headless", "--tour", tmp_path / "all.tour")
    assert status == 0, errors


@pytest.mark.parametrize("name", ["Entities", "Test_file_for_API_showing_all_features"])
def test_levels_look_as_they_do_in_ldtk(cli, qapp, imported, shared, tmp_path, name):
    project, references = imported(name), list((shared / f"corpus/expected/ldtk/{name}.ldtk").glob("*.png"))
    assert references
    for reference in references:
        cli("render", project, "--scene", reference.stem, "--tiles-only", "-o", tmp_path / "ours.png")
        assert np.abs(premultiplied(tmp_path / "ours.png") - premultiplied(reference)).max() <= 6


def test_rules_without_luck_redraw_the_stored_tiles(imported):
    document = Document.open(imported("Test_file_for_API_showing_all_features"))
    terrains = document.project.terrains_by_id()
    for scene in document.project.scenes.values():
        stored = {name: grid.rows() for name, grid in scene.grids.items() if grid.cells.any()}
        for name in scene.values:
            terrain_painting.redraw(document, scene, terrains[name])
        assert stored == {name: grid.rows() for name, grid in scene.grids.items() if grid.cells.any()}
