from pathlib import Path

import numpy as np
import pytest

from doorsmith.core.problems import InputError
from doorsmith.model.schema.base import FACINGS
from doorsmith.run import Run
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.edits import scene_edits
from doorsmith_editor.project.links.connect import connect
from doorsmith_editor.project.painting import cell_shapes, tile_painting
from doorsmith_editor.project.refactor import rename
from doorsmith_editor.project.storage.new_project import create_project
from support.games import thing, walk


def test_saving_writes_only_what_changed(game):
    before, document = game.files(), Document.open(game.path)
    tile_painting.paint_walls(document, document.project.find_scene("hall"), cell_shapes.shape_of([(2, 2)]), True)
    document.save()
    assert [name for name, data in game.files().items() if data != before.get(name)] == ["scenes/hall.json"]


def test_a_save_that_cannot_write_one_file_changes_none(game, monkeypatch):
    before, document = game.files(), Document.open(game.path)
    connect(document, *document.project.all_scenes())
    real_open, opened = Path.open, []

    def disk_fills_up(path, mode="r", *more, **options):
        opened.append(path)
        if len(opened) == 2:
            raise OSError(28, "No space left on device")
        return real_open(path, mode, *more, **options)

    with monkeypatch.context() as patch, pytest.raises(InputError, match="no space left"):
        patch.setattr(Path, "open", disk_fills_up)
        document.save()
    assert (game.files(), document.modified) == (before, True)


def test_renaming_a_target_keeps_doors_and_rules_pointing_at_it(game):
    game.set("vault", rules=[{"on": "pickup", "do": [{"spawn": "moth", "at": "west"}]}])
    game.set(rules=[{"on": "game.won", "do": [{"travel": "vault", "at": "west"}]}])
    document = Document.open(game.path)
    rename.rename_target(document, document.project.find_scene("vault"), "west", "porch")
    document.save()
    assert game.problems() == []
    assert b'"west"}' not in b"".join(game.files().values())


def test_a_new_startup_scene_changes_no_scenes_seed(game):
    document = Document.open(game.path)

    def seeds():
        return {entry.id: entry.load().scene.seed for entry in document.compiler.whole_game().banks}

    before = seeds()
    scene_edits.set_registered(document, document.project.find_scene("vault"), True, first=True)
    assert (list(seeds()), seeds()) == (["vault", "hall"], before)


def test_flood_agrees_with_a_cell_by_cell_search():
    for seed in range(30):
        cells = np.random.default_rng(seed).random((9, 12)) < 0.4
        reached = [(4, 4)]
        for y, x in reached:
            around = [(y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)]
            reached += [
                n for n in around if 0 <= n[0] < 9 and 0 <= n[1] < 12 and cells[n] == cells[4, 4] and n not in reached
            ]
        assert sorted(zip(*cell_shapes.flood_fill(cells, (4, 4)), strict=True)) == sorted(reached)


@pytest.mark.parametrize("seed", range(12))
def test_a_pair_of_doors_works_both_ways_in_cluttered_rooms_and_blocks_nothing(game, seed):
    dice = np.random.default_rng(seed)
    for name in ("hall", "vault"):
        walls = dice.random((8, 11)) < 0.25
        walls[3, 1:10] = False
        game.set(name, walls=["".join("#" if wall else "." for wall in row) for row in walls])
    document = Document.open(game.path)
    there, back = connect(document, *document.project.all_scenes(), FACINGS[seed % 4])
    run = Run(document.compiler.whole_game())
    walk(run, f"use {there}; expect scene() == 'vault'; use {back}; expect scene() == 'hall'; use east; use west")
    assert run.context.scene_id == "hall"


@pytest.mark.slow
def test_doors_between_the_samples_scenes_leave_it_winnable(tmp_path):
    create_project(tmp_path / "s", "sample")
    document = Document.open(tmp_path / "s")
    scenes = document.project.all_scenes()
    for index, scene in enumerate(scenes):
        connect(document, scene, scenes[index - 1], FACINGS[index % 4])
    assert walk(
        Run(document.compiler.whole_game()), (tmp_path / "s/tours/win.tour").read_text().replace(";", "")
    ).context.state.won


def test_a_scene_with_no_room_refuses_a_door_and_neither_scene_changes(game):
    game.scene("vault", [thing("box", "crate", 4.5, 3.5)], walls=["#" * 11] * 3 + ["###..######"] + ["#" * 11] * 4)
    document = Document.open(game.path)
    with pytest.raises(EditError, match="Vault has no free ground"):
        connect(document, *document.project.all_scenes())
    assert (document.modified, document.history.next_undo) == (False, None)


@pytest.mark.parametrize("heading", FACINGS)
def test_a_side_view_games_new_scene_is_one_too_and_its_doors_stand_on_the_floor(game, heading):
    for name in ("hall", "vault"):
        game.scene(name, movement="platformer", places={"start": [5.5, 1.5]})
    document = Document.open(game.path)
    added = scene_edits.add_scene(document, "Cave")
    there, back = connect(document, document.project.find_scene("hall"), added, heading)
    assert added.model.movement == "platformer"
    assert [each.pos[1] for each in added.model.entities] == [10.5]
    assert [each.pos[1] for each in document.project.find_scene("hall").model.entities] == [6.5]
    walk(Run(document.compiler.whole_game()), f"use {there}; use {back}; expect scene() == 'hall'")
