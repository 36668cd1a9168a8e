import json
import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from doorsmith.model.io.json_writer import write_json
from doorsmith.model.project.project import read_project
from support.games import contents

MAP = """<map orientation="orthogonal" width="2" height="1" tilewidth="4" tileheight="4">
<tileset firstgid="1" name="land" tilewidth="4" tileheight="4"><image source="land.png"/></tileset>
<layer name="Ground"><data encoding="csv">1,0</data></layer></map>"""


def tour(cli, folder, file, *more):
    return cli("play", folder, "--headless", "--tour", file, "--json", *more)


def test_the_example_tour_passes_on_the_project_and_its_export_with_one_hash(cli, shared, tmp_path):
    example = shared / "examples/two-rooms"
    assert cli("check", example, "--json")[:2] == (0, {"problems": []})
    status, report, _ = tour(cli, example, example / "tours/lamp.tour")
    assert (status, report["ok"], report["scene"], report["player"]) == (0, True, "yard", [7.5, 3.375])
    cli("export", example, "-o", tmp_path / "out")
    assert tour(cli, tmp_path / "out", example / "tours/lamp.tour")[1] == report


@pytest.mark.parametrize("template", ["blank", "sample"])
def test_a_new_project_has_no_problems_and_is_in_the_form_that_saving_writes(cli, tmp_path, template):
    assert cli("new", tmp_path / "new", "--template", template)[0] == 0
    assert cli("check", tmp_path / "new")[:2] == (0, "No problems\n")
    project = read_project(tmp_path / "new")
    for source in (project.game, *project.scenes.values(), *project.archetypes.values(), *project.tilesets.values()):
        assert write_json(source.full_model().stored()) == source.original


def test_a_reader_that_stops_early_gets_no_traceback(game):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "doorsmith_editor", "check", game.path]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_pipe_gets_utf_8(tmp_path):
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    command = [sys.executable, "-m", "doorsmith_editor", "check", tmp_path / "Замок 城"]
    assert "Замок 城" in subprocess.run(command, capture_output=True, env=environment, check=False).stdout.decode()


@pytest.mark.slow
def test_the_samples_tour_wins_it_from_an_export_with_the_project_gone(cli, tmp_path):
    cli("new", tmp_path / "sample", "--template", "sample")
    shutil.copy(tmp_path / "sample/tours/win.tour", tmp_path)
    cli("export", tmp_path / "sample", "-o", tmp_path / "out")
    shutil.rmtree(tmp_path / "sample")
    status, report, _ = tour(cli, tmp_path / "out", tmp_path / "win.tour")
    assert status == 0
    assert "game.won" in [event["name"] for event in report["events"]]


def test_a_headless_tour_loads_no_qt(game):
    file = game.write("tours/t.tour", "use east")
    script = (
        "import sys; from doorsmith_editor.cli.main import main; "
        "sys.exit(main(sys.argv[1:]) or any('PySide' in name for name in sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, "play", game.path, "--headless", "--tour", file], check=False)
    assert done.returncode == 0


def test_a_failed_tour_names_its_line_and_still_reports(cli, game):
    file = game.write("tours/t.tour", "# there and not back\nuse east\nexpect scene() == 'hall'\n")
    status, report, errors = tour(cli, game.path, file)
    assert (status, report["ok"], report["scene"]) == (1, False, "vault")
    assert "t.tour: line 3: expected scene() == 'hall'" in errors


@pytest.mark.parametrize("exported", [False, True])
def test_one_scene_is_played_by_its_name_and_its_doors_stay_shut(cli, game, tmp_path, exported):
    cli("export", game.path, "-o", tmp_path / "out")
    file = game.write("tours/t.tour", "use west")
    status, report, _ = tour(cli, tmp_path / "out" if exported else game.path, file, "--scene", "Vault")
    assert (status, report["scene"]) == (0, "vault")


def test_errors_hold_up_the_whole_game_and_export_but_not_another_scene(cli, game, tmp_path):
    game.set("vault", spawn="nowhere")
    file = game.write("tours/t.tour", "wait 1")
    status, report, errors = tour(cli, game.path, file)
    assert (status, report["ok"]) == (1, False)
    assert "scenes/vault.json: spawn: there is no place 'nowhere'" in errors
    assert cli("export", game.path, "-o", tmp_path / "out")[0] == 1
    assert not (tmp_path / "out").exists()
    assert tour(cli, game.path, file, "--scene", "hall")[0] == 0


def test_check_gives_one_json_object_even_for_a_missing_project(cli, tmp_path):
    status, report, _ = cli("check", tmp_path / "nothing", "--json")
    assert status == 1
    assert [set(problem) for problem in report["problems"]] == [{"severity", "code", "file", "where", "message"}]


def test_warnings_alone_exit_with_zero(cli, game):
    game.set("vault", entities=[])
    game.door("hall", at=None)
    status, report, _ = cli("check", game.path, "--json")
    assert (status, [problem["severity"] for problem in report["problems"]]) == (0, ["warning"])


@pytest.mark.parametrize("words", ["play x --headless", "play x --json", "export x", "render x -o y", "chek x", "new"])
def test_wrong_usage_exits_with_two(cli, words):
    assert cli(*words.split())[0] == 2


def test_new_refuses_a_folder_that_is_in_use(cli, game):
    before = game.files()
    assert cli("new", game.path)[0] == 1
    assert game.files() == before


def test_import_makes_a_project_that_renders_and_adds_to_one_that_exists(cli, qapp, tmp_path):
    Image.new("RGB", (4, 4), "red").save(tmp_path / "land.png")
    (tmp_path / "field.tmx").write_text(MAP)
    for _ in range(2):
        assert cli("import", tmp_path / "field.tmx", "-o", tmp_path / "p", "--as-new")[0] == 0
    assert len(json.loads((tmp_path / "p/game.json").read_text())["scenes"]) == 2
    assert cli("render", tmp_path / "p", "--scene", "field", "--tiles-only", "-o", tmp_path / "f.png")[0] == 0
    picture = Image.open(tmp_path / "f.png").convert("RGBA")
    assert (picture.size, picture.getpixel((3, 3)), picture.getpixel((4, 0))[3]) == ((8, 4), (255, 0, 0, 255), 0)


def test_a_failed_import_leaves_the_target_as_it_was(cli, game, tmp_path):
    (tmp_path / "field.tmx").write_text(MAP)
    before = game.files()
    for target in (game.path, tmp_path / "new"):
        status, _, errors = cli("import", tmp_path / "field.tmx", "-o", target)
        assert (status, "land.png" in errors) == (1, True)
    assert (contents(game.path), (tmp_path / "new").exists()) == (before, False)


def test_render_draws_the_graph_and_names_an_unknown_scene(cli, qapp, game, tmp_path):
    game.set("vault", background="#ff0000")
    assert cli("render", game.path, "--graph", "-o", tmp_path / "g.png")[0] == 0
    assert (255, 0, 0) in [colour for _, colour in Image.open(tmp_path / "g.png").convert("RGB").getcolors(1 << 20)]
    status, _, errors = cli("render", game.path, "--scene", "Valt", "-o", tmp_path / "v.png")
    assert (status, "did you mean 'Vault'" in errors) == (1, True)


def test_a_process_with_no_display_has_fonts_to_draw_the_graph_with():
    code = (
        "from doorsmith.backends.qt.application import application; from PySide6.QtGui import QFontMetrics;"
        "print(QFontMetrics(application(needs_display=False).font()).inFont('A'))"
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("QT_")}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).strip() == "True"


@pytest.mark.parametrize("name", ["rpg/island.tmx", "orthogonal-outside.tmx", "desert.tmx"])
def test_real_maps_are_drawn_as_tiled_draws_them(cli, qapp, shared, tmp_path, name):
    (reference,) = (shared / "corpus/expected/tiled" / name).glob("*.png")
    cli("import", shared / "corpus/tiled" / name, "-o", tmp_path / "p")
    cli("render", tmp_path / "p", "--scene", reference.stem, "--tiles-only", "-o", tmp_path / "ours.png")
    assert (
        Image.open(tmp_path / "ours.png").convert("RGBa").tobytes()
        == Image.open(reference).convert("RGBA").convert("RGBa").tobytes()
    )
