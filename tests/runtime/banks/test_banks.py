import hashlib
import json
import shutil

import pytest

from doorsmith.banks.bank_file import read_bank, write_bank
from doorsmith.banks.export import open_export, write_export
from doorsmith.core.problems import InputError
from doorsmith.model.map.tiles import Tile
from doorsmith.run import Run
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.painting import cell_shapes, tile_painting
from support.games import contents, thing, walk


@pytest.fixture
def painted(game):
    game.image("assets/land.png", (32, 16))
    game.write(
        "tilesets/land.json",
        {"id": "land", "image": "assets/land.png", "tile_size": [16, 16], "tiles": {"1,0": {"solid": True}}},
    )
    for name in ("hall", "vault"):
        game.set(name, layers=[{"id": "ground", "rows": ["", "land: 2*0,0 1,0h"]}])
    return game


def test_the_manifest_numbers_banks_from_the_startup_scene_and_stores_a_shared_asset_once(painted, tmp_path):
    painted.set(scenes=["scenes/vault.json", "scenes/hall.json", "scenes/vault.json"])
    write_export(painted.build(), tmp_path / "out")
    files = contents(tmp_path / "out")
    manifest = json.loads(files["manifest.json"])
    assert [(bank["index"], bank["id"], bank["name"]) for bank in manifest["banks"]] == [
        (0, "vault", "Vault"),
        (1, "hall", "Hall"),
    ]
    assert all(hashlib.sha256(files[bank["file"]]).hexdigest() == bank["sha256"] for bank in manifest["banks"])
    assert (manifest["format"], manifest["pool"]) == (1, 2 + 32)
    assert sum(name.endswith(".png") for name in files) == 1


def test_a_bank_comes_back_from_its_bytes_with_its_solid_tiles_and_texture_layout(painted):
    bank = read_bank(write_bank(painted.build().banks[0].load()), "b")
    (_, grid), *_ = bank.tilemap.layers
    assert grid.rows() == ["", "land: 2*0,0 1,0h"]
    assert (bank.blocked[1, :4].tolist(), bank.tilemap.walls[1, 2]) == ([True, False, True, False], False)
    assert bank.textures == (("assets/land.png", 0, 0, 32, 16),)


def test_the_same_project_anywhere_gives_the_same_bytes(painted, tmp_path):
    write_export(painted.build(), tmp_path / "a")
    painted.set("hall", editor={"node": [5, 5]})
    painted.path = shutil.move(painted.path, tmp_path / "elsewhere")
    write_export(painted.build(), tmp_path / "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_exporting_again_removes_its_own_old_files_and_no_others(game, tmp_path):
    write_export(game.build(), tmp_path / "out")
    (tmp_path / "out/banks/notes.txt").write_text("mine")
    game.add("hall", thing("m", "moth", 2, 2))
    manifest = write_export(game.build(), tmp_path / "out")
    assert set(contents(tmp_path / "out")) == {"manifest.json", "banks/notes.txt", *manifest.files()}


def test_export_will_not_overwrite_a_strangers_manifest_or_go_into_a_project(game, tmp_path):
    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    for target in (tmp_path, game.path):
        with pytest.raises(InputError, match="another"):
            write_export(game.build(), target)


def test_a_damaged_bank_is_named(game, tmp_path):
    manifest = write_export(game.build(), tmp_path / "out")
    (tmp_path / "out" / manifest.banks[0].file).write_bytes(b"DSBK")
    with pytest.raises(InputError, match="the bank of Hall is damaged"):
        walk(Run(open_export(tmp_path / "out")), "")


def test_a_bank_that_is_cut_short_anywhere_is_refused(painted):
    data = write_bank(painted.build().banks[0].load())
    for length in range(0, len(data), 7):
        with pytest.raises(InputError):
            read_bank(data[:length], "b")


def test_only_an_edited_scene_is_compiled_again_and_a_running_game_keeps_its_copy(painted):
    document = Document.open(painted.path)
    before = document.compiler.whole_game()
    hall = document.project.find_scene("hall")
    tile_painting.paint_tiles(document, hall, "ground", cell_shapes.shape_of([(5, 3)]), [[Tile("land", 1, 0)]], (0, 0))
    after = document.compiler.whole_game()
    assert [old.load() is new.load() for old, new in zip(before.banks, after.banks, strict=True)] == [False, True]
    assert [bool(build.banks[0].load().blocked[3, 5]) for build in (before, after)] == [False, True]
    assert walk(Run(after), "use east").context.scene_id == "vault"
