import json
import textwrap
import zlib

import pytest

from doorsmith_editor.exchange.exporters.formats import FORMATS
from doorsmith_resources import FOLDER
from support.games import contents, thing

SOUND = (FOLDER / "starter/assets/sounds/pickup.wav").read_bytes()


def everything_in(folder):
    """Its names and bytes, with the banks' headers unpacked."""
    files = contents(folder)
    headers = [zlib.decompressobj().decompress(data[12:]) for name, data in files.items() if name.endswith(".bank")]
    return b"\n".join([*map(str.encode, files), *files.values(), *headers])


@pytest.fixture
def private(painted):
    """Every kind of thing that is not for players holds the word SECRET."""
    field = {"fields": {"mood": {"note": "SECRET field"}}}
    painted.set(
        latches={"lit": {"note": "SECRET latch"}},
        variables={"score": {"note": "SECRET variable"}},
        editor={"loadouts": {"SECRET loadout": {}}},
        systems=["scripts/main.py:Main"],
        uids={"archetype": {"SECRET_boss": "SECRET_old"}},
    )
    painted.archetype("door", body={}, children=[thing("knob", "moth", 0, 0, **field)], **field)
    painted.add("vault", thing("urn", "moth", 3, 3, **field))
    painted.set("hall", solver={"fights": [{"enemy": "east", "input": "wait 1 # SECRET"}]}, **field)
    painted.set("vault", editor={"group": "SECRET group"})
    painted.scene("SECRET_draft", [thing("boss", "SECRET_boss", 2, 2)])
    painted.archetype("SECRET_boss", sprite={"image": "assets/SECRET.png"}, scripts=[{"class": "scripts/SECRET.py:B"}])
    painted.write("tilesets/next.json", {"id": "SECRET_tiles", "image": "assets/SECRET.png", "tile_size": [8, 8]})
    painted.image("assets/SECRET.png", (8, 8))
    painted.write("scripts/main.py", "from doorsmith import WorldSystem\nclass Main(WorldSystem): pass")
    painted.write("scripts/SECRET.py", "from doorsmith import Behaviour\nclass B(Behaviour): pass")
    for name in ("assets/deal.pdf", "assets/land.psd", "assets/land.png.bak", "assets/todo.txt", "scripts/.env"):
        painted.write(name, "SECRET")
    return painted


@pytest.mark.parametrize("kind", FORMATS)
def test_nothing_private_is_exported_and_the_designer_is_told(private, export, frozen, tmp_path, kind):
    said = export(private.path, kind)
    held = everything_in(tmp_path / "out")
    assert b"vault" in held
    assert b"secret" not in held.lower()
    assert str(tmp_path).encode() not in held
    for name in ("Notes", "Secret_Draft", "scripts/SECRET.py", "assets/deal.pdf", "SECRET_boss", "SECRET_tiles"):
        assert name in said


def test_a_second_export_says_the_same_and_drops_what_is_no_longer_used(private, export, tmp_path):
    first = export(private.path).splitlines()[1:]
    private.add("vault", thing("boss", "SECRET_boss", 2, 2))
    assert "scripts/SECRET.py" not in export(private.path)
    private.set("vault", entities=private.read("scenes/vault.json")["entities"][:-1])
    assert export(private.path).splitlines()[1:] == first
    assert b"SECRET" not in everything_in(tmp_path / "out")


@pytest.mark.parametrize("kind", FORMATS)
def test_the_include_list_adds_files_to_every_format(game, export, frozen, tmp_path, kind):
    names = ["assets/text/a [1].txt", "assets/b.psd", "assets/deep/c.psd", "data/d.csv", "CREDITS.txt"]
    for name in [*names, "assets/texts.txt"]:
        game.write(name, f"inside {name}")
    game.set(include=["assets/text/", "assets/*.psd", "data", "CREDITS.txt"])
    assert "1 file not used and not on the include list: assets/texts.txt." in export(game.path, kind)
    held = {data for data in contents(tmp_path / "out").values() if data.startswith(b"inside")}
    assert held == {f"inside {name}".encode() for name in names}


def manifest(tmp_path):
    return json.loads((tmp_path / "out/manifest.json").read_bytes())


def test_an_included_archetype_or_tileset_brings_what_it_needs(private, export, tmp_path):
    private.set(include=["archetypes/SECRET_boss.json", "tilesets"])
    export(private.path)
    found = manifest(tmp_path)
    assert {"assets/SECRET.png", "scripts/SECRET.py"} <= found["assets"].keys()
    assert ("SECRET_boss" in found["archetypes"], "SECRET_tiles" in found["tilesets"]) == (True, True)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [("assets/credit.txt", "did you mean 'assets/credits.txt'"), ("../*", "no file"), ("scenes", "cannot be included")],
)
def test_an_include_that_names_nothing_is_an_error(game, entry, cause):
    game.write("assets/credits.txt", "")
    game.set(include=["assets", entry])
    ((code, where, message),) = [(each.code, each.where, each.message) for each in game.problems()]
    assert (code, where) == ("unknown-include", "include[1]")
    assert cause in message


@pytest.fixture
def scripted(game, export, cli, tmp_path):
    """Runs some lines in a Behaviour, in the project and in its export. Gives the export's manifest."""

    def run(body, top="", **props):
        lines = textwrap.indent(textwrap.dedent(body), " " * 8)
        head = f"import os\nfrom doorsmith import *\n{top}\nclass Main(Behaviour):\n    given: str = ''\n"
        game.write("scripts/main.py", f"{head}    def start(self):\n        game = self.game\n{lines}\n")
        game.add("hall", thing("it", "moth", 5, 5, scripts=[{"class": "scripts/main.py:Main", "props": props}]))
        export(game.path)
        tour = ("--headless", "--json", "--tour", game.write("t.tour", "wait 3\nuse east"))
        played = [cli("play", folder, *tour) for folder in (game.path, tmp_path / "out")]
        assert [(status, report["hash"]) for status, report, _ in played] == [(0, played[0][1]["hash"])] * 2, played
        return manifest(tmp_path)

    return run


STEPS = {"assets/steps/s1.wav", "assets/steps/s2.wav"}
TEXT = "def text(data, path): return data.decode()"


@pytest.mark.parametrize(
    ("body", "top", "given", "shipped"),
    [
        ("game.play_sound('assets/bell.wav')", "", "", {"assets/bell.wav"}),
        ("game.play_sound('./assets/bell.wav')", "", "", {"assets/bell.wav"}),
        ("game.play_sound(f'assets/steps/s{game.tick + 1}.wav')", "", "", STEPS),
        ("game.play_sound('assets/steps/s%d.wav' % 1)", "", "", STEPS),
        ("game.play_sound(STEP.format(2))", "STEP = 'assets/steps/s{}.wav'", "", STEPS),
        ("game.play_sound('assets/steps/' + self.given)", "", "s1.wav", STEPS),
        ("game.play_sound('/'.join(['assets', 'steps', self.given]))", "", "s1.wav", STEPS),
        (
            "game.play_sound(f'{DIR}/{self.given}.wav')",
            "DIR = os.path.join('assets', 'steps')",
            "s1",
            STEPS,
        ),
        ("game.play_sound(self.given)", "", "assets/bell.wav", {"assets/bell.wav"}),
        ("game.play_sound(self.given.replace('1', str(2)))", "", "assets/steps/s1.wav", STEPS),
        ("game.play_sound('data/gong.wav')", "", "", {"data/gong.wav"}),
        (
            "game.play_sound(json.loads(game.scene.assets.load('assets/steps/list.json', text).get())[0])",
            f"import json\n{TEXT}",
            "",
            {"assets/steps/list.json", "assets/bell.wav"},
        ),
        ("'Once played assets/bell.wav.'\nprint('assets/steps/take.psd')", "", "", set()),
    ],
)
def test_scripts_get_the_files_that_they_could_load_and_no_others(game, scripted, body, top, given, shipped):
    for number, name in enumerate([*STEPS, "assets/bell.wav", "assets/unused.wav", "data/gong.wav"]):
        game.write(name, SOUND + bytes(number))
    game.write("assets/steps/list.json", '["assets/bell.wav"]')
    game.write("assets/steps/take.psd", "layers")
    game.write("assets/steps/s1.wav.bak", SOUND)
    assert scripted(body, top, given=given)["assets"].keys() == shipped | {"scripts/main.py"}


def test_scripts_get_the_scripts_that_they_import(game, scripted):
    modules = {
        "one": "import scripts.two",
        "two": "from kit import three",
        "kit/__init__": "",
        "kit/three": "from . import four\nfrom ..five import VALUE",
        "kit/four": "",
        "five": "VALUE = 5",
        "late": "",
        "act_1": "",
    }
    for name, code in (modules | {"kit/unused": "", "upload": "import one", "json": ""}).items():
        game.write(f"scripts/{name}.py", code)
    found = scripted("import late, json\n__import__(f'act_{1}')", "import one")
    assert found["assets"].keys() == {f"scripts/{name}.py" for name in (*modules, "main")}


BEASTS = {"wolf", "bat_1", "bat_2", "boss"}


@pytest.mark.parametrize(
    ("body", "top", "shipped"),
    [
        ("game.spawn('wolf', 'start')", "", {"wolf"}),
        ("game.scene.query(archetype='wolf')", "", {"wolf"}),
        ("game.spawn(self.given, 'start')", "", {"bat_2"}),
        ("game.spawn(f'bat_{1}', 'start')", "", {"bat_1", "bat_2"}),
        ("game.spawn(game.random.choice(KINDS), 'start')", "KINDS = ['wolf', 'bat_1']", BEASTS - {"boss"}),
        ("game.spawn('BOSS'.lower(), 'start')", "", BEASTS),
        ("game.spawn(max(game.archetypes), 'start')", "", BEASTS),
    ],
)
def test_scripts_get_the_archetypes_that_they_could_name(game, scripted, body, top, shipped):
    for name in BEASTS:
        game.archetype(name, body={"solid": False})
    assert scripted(body, top, given="bat_2")["archetypes"].keys() & BEASTS == shipped


def test_a_script_gets_the_tileset_that_it_paints_with(painted, scripted):
    for name in ("lava", "ice"):
        painted.image(f"assets/{name}.png", (16, 16))
        painted.write(f"tilesets/{name}.json", {"id": name, "image": f"assets/{name}.png", "tile_size": [16, 16]})
    assert scripted("game.scene.set_tile('ground', 2, 2, ('lava', 0, 0))")["tilesets"].keys() == {"land", "lava"}


def test_a_playable_game_is_refused_if_a_script_imports_what_the_player_lacks(game, export, frozen):
    optional = "try:\n    import yaml\nexcept ImportError:\n    pass"
    head = f"import json, numpy.fft, helper\nfrom doorsmith import WorldSystem\n{optional}"
    game.write("scripts/main.py", f"{head}\nclass Main(WorldSystem): pass")
    game.write("scripts/helper.py", "")
    game.write("scripts/upload.py", "import requests")
    game.set(systems=["scripts/main.py:Main"])
    export(game.path, "game")
    game.write("scripts/helper.py", "import tkinter\ndef solve():\n    from scipy import optimize")
    said = export(game.path, "game", status=1)
    assert "scripts/helper.py: line 1: a playable game cannot import tkinter" in said
    assert "scripts/helper.py: line 3: a playable game cannot import scipy" in said


def test_a_text_that_is_not_unicode_holds_up_no_export(game, export):
    game.write("scripts/main.py", "from doorsmith import WorldSystem\nclass Main(WorldSystem): odd = '\\ud800/\\0.wav'")
    game.set(systems=["scripts/main.py:Main"])
    assert "1 asset" in export(game.path)
