"""The files in tests/frozen/ were stored by a release. Mend the code, never them."""

import hashlib
import json
import shutil

import pytest

from doorsmith.banks.open_game import open_game
from doorsmith.host import desktop_host
from doorsmith.model.project.project import read_project
from doorsmith.recordings.recording import read_recording
from doorsmith.run import Run
from doorsmith.save import FileStorage
from support.games import contents, heard, walk
from support.presenting import Player
from support.readers import FROZEN


@pytest.fixture
def frozen(tmp_path):
    return shutil.copytree(FROZEN, tmp_path / "frozen")


@pytest.fixture
def mechanics(tmp_path):
    return shutil.copytree(FROZEN.with_name("mechanics-1"), tmp_path / "mechanics")


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("format-1", "02b9db987f77da1c"),
        ("format-1-adventure", "6537a6a3f1cd0598"),
        ("save-2", "70ba00744fa39029"),
        ("input-1", "8ef6edec784233fa"),
        ("sprite-finishes-1", "cfbf63d722b59379"),
        ("import-1", "85bbbc8fbae49306"),
        ("names-1", "f2c4da1645e36610"),
        ("mechanics-1", "ee744383f888de99"),
    ],
)
def test_nobody_has_changed_them(folder, expected):
    digest = hashlib.sha256()
    for name, data in sorted(contents(FROZEN.with_name(folder)).items()):
        digest.update(name.encode() + hashlib.sha256(data).digest())
    assert digest.hexdigest()[:16] == expected


@pytest.mark.parametrize("folder", ["format-1", "sprite-finishes-1", "mechanics-1", "names-1"])
def test_the_project_opens_with_every_value(tmp_path, cli, folder):
    frozen = shutil.copytree(FROZEN.with_name(folder), tmp_path / "frozen")
    project = read_project(frozen / "project")
    held = {source.path: source.full_model().stored() for source in project.sources()}
    assert held == {name: json.loads(data) for name, data in contents(frozen / "project").items() if ".json" in name}
    assert cli("check", frozen / "project")[0] == 0


def test_the_banks_hold_what_the_project_did(frozen):
    exported, compiled = open_game(frozen / "export"), open_game(frozen / "project")
    assert len(exported.banks) == 12
    for stored, fresh in zip(exported.banks, compiled.banks, strict=True):
        old, new = stored.load(), fresh.load()
        assert old.scene.entities == new.scene.entities
        assert (old.blocked == new.blocked).all()
        assert [grid.rows() for _, grid in old.tilemap.layers] == [grid.rows() for _, grid in new.tilemap.layers]
    assert all(exported.read_asset(path) == compiled.read_asset(path) for path in exported.assets)


@pytest.mark.parametrize("game", ["project", "export"])
def test_the_save_goes_on_where_it_was_made(frozen, game):
    with Run(open_game(frozen / game), host=desktop_host(FileStorage(frozen / "saves"))) as run:
        walk(run, "load 1")
        assert (run.context.scene_id, run.game.count("glowcap"), run.game.count("sword")) == ("grotto", 5, 1)
        walk(run, "expect population('glowcap') == 0 and population('wisp') == 1; use rope; expect scene() == 'marsh'")


@pytest.mark.parametrize("game", ["project", "export"])
def test_a_version_2_save_has_all_that_its_script_remembered(tmp_path, game):
    frozen = shutil.copytree(FROZEN.with_name("save-2"), tmp_path / "frozen")
    with Run(open_game(frozen / game), host=desktop_host(FileStorage(frozen / "saves"))) as run:
        walk(run, "load 1; wait 240; expect not alive('ruby') and health(player) == 48")
        assert run.game.variables["report"] == [289, 278, 2, 3, 799, 6.669, 0.526]
        assert {run.game.count(item) for item in ("medal", "penny", "gem", "bell", "map", "echo")} == {1}


def test_a_version_1_save_loads_in_a_later_version_of_its_game(tmp_path):
    saves = shutil.copytree(FROZEN.with_name("format-1-adventure") / "saves", tmp_path / "saves")
    with Run(open_game(FROZEN.with_name("save-2") / "export"), host=desktop_host(FileStorage(saves))) as run:
        walk(run, "load 1; expect scene() == 'crypt' and not alive('ruby'); wait 240; use west")
        assert [run.game.count(item) for item in ("medal", "penny", "map", "badge", "coin")] == [1, 1, 1, 0, 0]


def test_a_save_loads_after_ids_and_files_have_followed_new_names(tmp_path):
    frozen = shutil.copytree(FROZEN.with_name("names-1"), tmp_path / "frozen")
    with Run(open_game(frozen / "project"), host=desktop_host(FileStorage(frozen / "saves"))) as run:
        walk(run, "load 1; expect scene() == 'shop' and has('gem') and not alive('prize')")


def test_a_games_own_actions_replay_and_load(tmp_path, cli):
    frozen = shutil.copytree(FROZEN.with_name("input-1"), tmp_path / "frozen")
    status, report, _ = cli("play", frozen / "project", "--headless", "--replay", frozen / "shield.recording", "--json")
    assert (status, report["differs_at"]) == (0, None)
    with Run(open_game(frozen / "project"), host=desktop_host(FileStorage(frozen / "saves"))) as run:
        walk(run, "load 1; expect latch('up'); wait 1; expect not latch('up')")


def test_the_options_are_as_the_player_left_them():
    frozen = FROZEN.with_name("input-1")
    with Run(open_game(frozen / "project"), host=desktop_host(options_storage=FileStorage(frozen))) as run:
        player = Player(run)
        mixer = run.context.sounds.mixer
        assert (mixer.master_volume, mixer.bus_volumes["music"], mixer.bus_volumes["effects"]) == (0.25, 0, 1)
        assert player.presenter.wants_full_screen
        player.tap("Q")
        player.push("LB")
        assert run.game.count("effort") == 2


def test_the_recording_replays(frozen, cli):
    recording = read_recording((frozen / "grotto.recording").read_bytes(), "grotto.recording")
    assert len(recording.steps) > 1000
    status, report, _ = cli("play", frozen / "export", "--headless", "--replay", frozen / "grotto.recording", "--json")
    assert (status, report["scene"], report["differs_at"]) == (0, "grotto", None)


@pytest.mark.parametrize("game", ["project", "export"])
def test_a_save_made_in_a_jump_and_a_wait_goes_on_to_the_win(mechanics, game):
    with Run(open_game(mechanics / game), host=desktop_host(FileStorage(mechanics / "saves"))) as run:
        walk(run, "load 1")
        player, ferry = run.game.player, run.game.scene.find("ferry")
        assert (*player.position, player.velocity.y) == pytest.approx((11.2068, 3.1045, -8.4776), abs=1e-4)
        assert ferry.position.x == pytest.approx(12.2752, abs=1e-4)
        walk(run, "wait 330; expect not has('coin') and health(player) == 4; wait 10; expect count('coin') == 3")
        walk(run, "use east; use stall; sell gem; buy bomb; buy heart; close shop; expect max_health(player) == 6")
        walk(run, "apply bomb to 7.5,2.5; hook post; apply bow to toad; expect cleared(); use crown")
        assert heard(run, "game.won")


@pytest.mark.parametrize("game", ["project", "export"])
def test_markers_exact_walls_and_the_data_of_tiles_go_on_working(game):
    with Run(open_game(FROZEN.with_name("sprite-finishes-1") / game)) as run:
        assert walk(run, "hold left 60").game.player.position.x == 1.375
        assert walk(run, "hold right 120").game.player.position.x == 5.125
        scene = run.game.scene
        assert (scene.tile_tags("ground", 2, 1), scene.tile_tags("ground", 2, 0)) == (("mud",), ())
        assert scene.tile_props("ground", 2, 1) == {"sound": "step", "depth": 2}
        assert scene.layer_props("ground") == {"wet": True}
        assert scene.find("sign").props["slots"] == [5, None, 7]
        finishes = [getattr(each, "finish", None) for each in Player(run).frame().scene.sprites.pictures]
        assert [(each.rotation, each.opacity, each.size) for each in finishes if each] == [(30, 0.5, (32, 16))]


def test_an_export_keeps_its_skin_and_its_map(mechanics):
    exported, compiled = open_game(mechanics / "export"), open_game(mechanics / "project")
    assert exported.game.skin == compiled.game.skin
    assert exported.read_asset("assets/frame.png") == compiled.read_asset("assets/frame.png")
    assert [room.size for room in exported.map_rooms.values()] == [(30, 8), (22, 6)]
    with Run(exported) as run:
        player = Player(run)
        player.tap("M")
        assert any(text.startswith("Cliff") for text in player.texts())


@pytest.mark.parametrize("game", ["project", "export"])
def test_a_recording_of_platforms_items_and_a_shop_replays(mechanics, cli, game):
    status, report, _ = cli("play", mechanics / game, "--headless", "--replay", mechanics / "crown.recording", "--json")
    assert (status, report["scene"], report["differs_at"]) == (0, "keep", None)


def test_an_imports_record_completes_its_waiting_link_and_keeps_its_rule(tmp_path, cli):
    frozen = shutil.copytree(FROZEN.with_name("import-1"), tmp_path / "frozen")
    status, report, _ = cli("import", frozen / "later/cellar.tmx", "-o", frozen / "project")
    assert (status, "conflict" in report) == (0, False)
    assert "Updated 0 files" in cli("import", frozen / "maps", "-o", frozen / "project")[1]
    with Run(open_game(frozen / "project")) as run:
        walk(run, "use ferry; expect scene() == 'isle'; use down; expect scene() == 'cellar'")
        assert run.context.player.position == (3.5, 5.5)


@pytest.mark.parametrize("export", ["tiled-1", "tiled-json"])
def test_a_tiled_export_imports_as_its_level(tmp_path, cli, export):
    assert cli("import", FROZEN.with_name("import-1") / export, "-o", tmp_path / "back")[0] == 0
    with Run(open_game(tmp_path / "back")) as run:
        walk(run, "hold left 90; use east; expect scene() == 'hall'; use key; use east; expect scene() == 'vault'")
        assert run.context.scene.tilemap.blocked[0].all()
