"""The editor itself, under Wine."""

import json
from subprocess import PIPE, run

import pytest
from PIL import Image, ImageChops
from wine import Wine

from support.games import Folder
from support.shipped_games import MAX_BYTES, doorsmith, running, size_of, until


@pytest.fixture(scope="module")
def editor(desktop):
    """The command that starts it, and its environment."""
    wine = Wine()
    wine.make_prefix()
    wine.install_python()
    environment = {name: value for name, value in wine.environment().items() if not name.startswith("QT_")}
    yield ["wine", wine.python, "-m", "doorsmith_editor"], environment | desktop.variables
    run(["wineserver", "--wait"], env=environment, check=False, timeout=60)


def call(command, environment):
    done = run(command, env=environment, input="", capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_opens_takes_keys_plays_saves_and_quits(editor, desktop, game):
    command, environment = editor
    with running(*command, game.path, env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True) as window:
        desktop.wait_for("Keep")
        desktop.xdotool("sleep", "2", "key", "ctrl+shift+n", "sleep", "1", "type", "Attic")
        desktop.xdotool("key", "Return")
        desktop.wait_for("Keep*")
        desktop.xdotool("key", "Return", "F6", "sleep", "1", "key", "Right", "F8", "ctrl+s")
        until(lambda: len(game.read("game.json")["scenes"]) == 3)
        desktop.xdotool("key", "ctrl+q")
        assert window.wait(60) == 0
    assert game.read(game.read("game.json")["scenes"][-1])["name"] == "Attic"


def test_the_graphs_picture_has_its_text(editor, tmp_path):
    command, environment = editor
    pictures = []
    for name in ("Vault", "Vaunt"):  # with no font, each letter is the same box
        (game := Folder(tmp_path / name)).set("vault", name=name)
        call([*command, "render", game.path, "--graph", "-o", tmp_path / "graph.png"], environment)
        pictures.append(Image.open(tmp_path / "graph.png").convert("RGB"))
    assert ImageChops.difference(*pictures).getbbox()


def test_it_exports_a_game_from_the_python_that_it_runs_on(editor, game, tmp_path):
    command, environment = editor
    call([*command, "export", game.path, "-o", tmp_path / "out", "--format", "game", "--no-solve"], environment)
    words = ("--headless", "--tour", game.write("t.tour", "use east\nexpect scene() == 'vault'"), "--json")
    report = json.loads(call(["wine", tmp_path / "out/keep.exe", *words], environment))
    assert report["hash"] == json.loads(doorsmith("play", game.path, *words))["hash"]
    assert size_of(tmp_path / "out") <= MAX_BYTES
