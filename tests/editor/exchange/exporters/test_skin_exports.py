"""An export has the files of a skin, and the images of its fonts."""

from doorsmith.banks.open_game import open_game
from doorsmith_editor.project.edits.skin_edits import ready_skins
from support.skins import BMFONT, add_bmfont, add_skin


def exported(cli, game, folder):
    assert cli("export", game.path, "-o", folder, "--no-solve")[0] == 0
    return open_game(folder)


def test_an_export_has_the_whole_skin_and_no_other(game, cli, tmp_path):
    add_skin(add_skin(game, "signal"), "hearth").set(language_fonts={"ru": add_bmfont(game)})
    build = exported(cli, game, tmp_path / "out")
    files = ready_skins()["hearth"].files()
    assert set(build.assets) == {*files, "assets/tiny.fnt", "assets/tiny é.png"}
    assert {path: build.read_asset(path) for path in files} == files
    assert {each.image for each in build.banks[1].load().textures} == {each for each in files if each.endswith(".png")}


def test_exporting_again_follows_a_font_to_its_new_image(game, cli, tmp_path):
    game.set(display={"font": add_bmfont(game)})
    exported(cli, game, tmp_path / "out")
    game.image("assets/other.png", (16, 8))
    add_bmfont(game, BMFONT.replace("tiny é", "other"))
    build = exported(cli, game, tmp_path / "out")
    assert set(build.assets) == {"assets/tiny.fnt", "assets/other.png"}
    assert [each.image for each in build.banks[0].load().textures] == ["assets/other.png"]
