import pytest

from doorsmith_resources import FOLDER
from support.games import room, thing


def rule(action, where=None, on="scene.entered"):
    return [{"on": on, "where": where, "do": [action]}]


def three_scenes(game):
    game.scene("attic")
    game.set(scenes=["scenes/hall.json", "scenes/vault.json", "scenes/attic.json"])


def many_scenes(game):
    for index in range(15):
        game.scene(f"s{index}", rules=rule({"travel": "hall"}))
    game.set(scenes=["scenes/hall.json", "scenes/vault.json", *(f"scenes/s{index}.json" for index in range(15))])
    game.set(budget="psx", rules=[rule({"travel": f"s{index}"}, on="game.won")[0] for index in range(15)])


def tall_image(game):
    game.image("assets/tall.png", (8, 600))
    game.archetype("moth", sprite={"image": "assets/tall.png"})
    game.set(budget="psx")


def scripted(game, **props):
    base = "from doorsmith import Behaviour\nclass Base(Behaviour):\n    speed: float = 1\n"
    game.write("scripts/base.py", base)
    game.write("scripts/rat.py", "from base import Base\nclass Rat(Base):\n    home: Vec | None = None\n")
    game.archetype("moth", scripts=[{"class": "scripts/rat.py:Rat", "props": props}])


def loud(game):
    game.write("assets/long.wav", (FOLDER / "starter/assets/sounds/pickup.wav").read_bytes() + bytes(600_000))
    game.set("hall", music="assets/long.wav")
    game.set(budget="psx")


CHILD = {"id": "c", "pos": [0, 0]}
ERRORS = [
    (lambda g: scripted(g, sped=2), "bad-property", "archetypes/moth.json"),
    (lambda g: scripted(g, speed="fast"), "bad-property", "archetypes/moth.json"),
    (lambda g: (scripted(g), g.set("hall", systems=["scripts/rat.py:Rat"])), "wrong-script", "scenes/hall.json"),
    (lambda g: g.set("hall", music="assets/theme.ogg"), "unknown-asset", "scenes/hall.json"),
    (
        lambda g: g.archetype("moth", children=[CHILD | {"archetype": "moth"}]),
        "archetype-cycle",
        "archetypes/moth.json",
    ),
    (lambda g: g.archetype("moth", children=[CHILD | {"archetype": "x"}]), "unknown-archetype", "archetypes/moth.json"),
    (lambda g: g.write("scenes/vault.json", "{"), "bad-json", "scenes/vault.json"),
    (loud, "budget", "game.json"),
    (lambda g: (g.set(scenes=[]), g.set("hall", entities=[]), g.set("vault", entities=[])), "no-scenes", "game.json"),
    (lambda g: g.scene("copy", id="hall"), "duplicate-id", "scenes/copy.json"),
    (lambda g: g.set("vault", name="Hall"), "duplicate-name", "scenes/vault.json"),
    (lambda g: g.write("archetypes/z.json", {"id": "door"}), "duplicate-id", "archetypes/z.json"),
    (lambda g: g.add("vault", thing("gem", "moth", 2, 2)), "duplicate-id", "scenes/vault.json"),
    (lambda g: g.set(scenes=[*g.read("game.json")["scenes"], "scenes/lost.json"]), "missing-file", "game.json"),
    (lambda g: g.set(scenes=[*g.read("game.json")["scenes"], "scenes/../game.json"]), "bad-path", "game.json"),
    (lambda g: g.set("vault", size=...), "no-ground", "scenes/vault.json"),
    (lambda g: (g.set(world={"size": [9, 9]}), g.set("hall", world={})), "world-mismatch", "scenes/hall.json"),
    (lambda g: g.add("hall", thing("d", "door", 5, 5, door={"to": "Vault"})), "unknown-scene", "scenes/hall.json"),
    (lambda g: g.set(rules=rule({"travel": "attic"})), "unknown-scene", "game.json"),
    (lambda g: (g.scene("attic"), g.set(rules=rule({"travel": "attic"}))), "unknown-scene", "game.json"),
    (lambda g: g.door("hall", at="wset"), "unknown-target", "scenes/hall.json"),
    (lambda g: g.set(rules=rule({"spawn": "moth", "at": "gem"}, "scene() == 'hall'")), "unknown-target", "game.json"),
    (lambda g: g.set("hall", spawn="strat"), "unknown-place", "scenes/hall.json"),
    (lambda g: g.set(rules=rule({"spawn": "wasp"})), "unknown-archetype", "game.json"),
    (lambda g: g.set(player="heroine"), "unknown-archetype", "game.json"),
    (lambda g: g.add("hall", thing("x", "wasp", 2, 2)), "unknown-archetype", "scenes/hall.json"),
    (lambda g: g.archetype("moth", extends="insect"), "unknown-archetype", "archetypes/moth.json"),
    (lambda g: g.archetype("moth", extends="moth"), "archetype-cycle", "archetypes/moth.json"),
    (lambda g: g.archetype("moth", sprite={"image": "assets/moth.png"}), "unknown-asset", "archetypes/moth.json"),
    (lambda g: g.archetype("moth", sprite={"image": "../moth.png"}), "unknown-asset", "archetypes/moth.json"),
    (lambda g: g.set("hall", layers=[{"id": "a", "rows": ["land: 0,0"]}]), "unknown-tileset", "scenes/hall.json"),
    (lambda g: g.set(systems=["scripts/score.py:Score"]), "unknown-script", "game.json"),
    (
        lambda g: (g.write("scripts/a.py", "class A: ..."), g.set(systems=["scripts/a.py:B"])),
        "unknown-script",
        "game.json",
    ),
    (lambda g: g.write("scripts/a.py", "class A"), "bad-script", "scripts/a.py"),
    (lambda g: g.add("hall", thing("start", "moth", 2, 2)), "name-clash", "scenes/hall.json"),
    (lambda g: g.set(goal="has('gem') and"), "bad-expression", "game.json"),
    (lambda g: g.door("hall", when="open('x')"), "bad-expression", "scenes/hall.json"),
    (many_scenes, "budget", "game.json"),
    (tall_image, "budget", "game.json"),
    (lambda g: g.set(budget={"bank_bytes": 100}), "budget", "game.json"),
]
WARNINGS = [
    (lambda g: g.write("scripts/a.py", "class A(Screen):\n def on_open(s): ..."), "unknown-hook", "scripts/a.py"),
    (
        lambda g: g.write("scripts/a.py", "class A(Behaviour):\n mood: Mood = Mood.calm"),
        "unsaved-field",
        "scripts/a.py",
    ),
    (
        lambda g: g.write("scripts/a.py", "class A(Behaviour):\n def fixedUpdate(s): ..."),
        "unknown-hook",
        "scripts/a.py",
    ),
    (lambda g: g.write("scripts/a.py", "class A(SceneSystem):\n def start(s): ..."), "unknown-hook", "scripts/a.py"),
    (lambda g: g.add("hall", thing("far", "moth", 30, 2, pickup={})), "outside-scene", "scenes/hall.json"),
    (lambda g: g.set(goal="var('score') > 1"), "variable-never-set", "game.json"),
    (three_scenes, "unreachable", "scenes/attic.json"),
    (lambda g: (three_scenes(g), g.set("vault", rules=rule({"travel": "attic"}))), "no-way-back", "scenes/attic.json"),
    (lambda g: g.set("hall", places={"start": [0.5, 0.5]}), "arrival-in-wall", "scenes/hall.json"),
    (
        lambda g: g.set("vault", walls=[*room(11, 8)[:3], "#.#.......#", *room(11, 8)[4:]]),
        "arrival-in-wall",
        "scenes/vault.json",
    ),
    (lambda g: g.door("hall", needs="key"), "item-never-given", "scenes/hall.json"),
    (lambda g: g.set(goal="latch('lever')"), "latch-never-set", "game.json"),
    (lambda g: g.set(goal="scene() == 'Hall'"), "unknown-scene", "game.json"),
    (lambda g: g.set(rules=rule({"spawn": "moth"}, on="scene.enterd")), "unknown-event", "game.json"),
    (lambda g: g.add("hall", thing("d", "door", 5, 5, door={})), "door-unwired", "scenes/hall.json"),
    (lambda g: g.door("hall", lock="key"), "lock-without-key", "scenes/hall.json"),
    (lambda g: g.scene("draft", spawn="nowhere"), "unknown-place", "scenes/draft.json"),
]
FINE = [
    lambda g: None,
    lambda g: g.write("scripts/a.py", "class A(Behaviour):\n def restart(s): ...\n def start(s): s.restart()"),
    lambda g: scripted(g, speed=2, home=[1, 2]),
    lambda g: (three_scenes(g), g.write("scripts/a.py", "game.request_scene('Attic'), game.request_scene('hall')")),
    lambda g: (g.archetype("moth", children=[CHILD | {"archetype": "crate"}]), g.door("hall", at="gem/c")),
    lambda g: g.set(scenes=["scenes/hall.json", "scenes\\vault.json", "./scenes/hall.json"]),
    lambda g: g.door("hall", at="door"),
    lambda g: g.set(goal="has('gem') and latch('scene:vault')", budget="psx"),
    lambda g: (g.door("hall", needs="gem", consumes=True, lock="oak"), g.set(goal="latch('lock:oak')")),
    lambda g: (g.set(world={"size": [11, 8]}), g.set("vault", size=...)),
    lambda g: (three_scenes(g), g.set(rules=rule({"travel": "attic"}) + rule({"travel": "hall"}))),
    lambda g: (g.write("scripts/a.py", "raise SystemExit\nclass A: gives = 'key'"), g.door("hall", needs="key")),
]


def found(game):
    return [(problem.severity, problem.code, problem.file) for problem in game.problems()]


@pytest.mark.parametrize(("spoil", "code", "file"), ERRORS)
def test_each_error_is_found_alone(game, spoil, code, file):
    spoil(game)
    assert found(game) == [("error", code, file)]


@pytest.mark.parametrize(("spoil", "code", "file"), WARNINGS)
def test_each_warning_is_found_alone(game, spoil, code, file):
    spoil(game)
    assert found(game) == [("warning", code, file)]


@pytest.mark.parametrize("change", FINE)
def test_sound_projects_have_no_problems(game, change):
    change(game)
    assert found(game) == []


def test_a_problem_names_the_culprit_and_the_likely_fix(game):
    game.door("hall", at="wset")
    (problem,) = game.problems()
    assert (problem.subject, problem.where) == ("east", "entity 'east', door.at")
    assert problem.message.endswith("did you mean 'west'?")


def test_a_damaged_sound_or_image_is_told_of_once(game):
    game.write("assets/m.ogg", "xx")
    game.write("assets/i.png", "xx")
    for name in ("hall", "vault"):
        game.set(name, music="assets/m.ogg")
        game.add(name, thing("sign", "moth", 5, 5, sprite={"image": "assets/i.png"}))
    found = sorted((each.code, each.message.partition(":")[0]) for each in game.problems())
    assert found == [("bad-image", "assets/i.png"), ("bad-sound", "assets/m.ogg")]


@pytest.mark.parametrize(("count", "codes"), [(999, []), (1000, ["too-large"])])
def test_children_that_the_game_would_leave_out_are_warned_of(game, count, codes):
    game.add("hall", thing("hive", "moth", 5, 5, children=[{"id": f"c{n}", "pos": [0, 0]} for n in range(count)]))
    assert [each.code for each in game.problems()] == codes
