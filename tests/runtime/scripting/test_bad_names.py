"""A name that a script gets wrong, and a value that does not fit, fail in one way."""

import pytest

from doorsmith import Body, ScriptError, Tile, UnknownName
from doorsmith.helpers import Tween
from support.scripts import script


@pytest.mark.parametrize(
    ("use", "meant"),
    [
        (lambda game: game.spawn("crates", (2, 2)), "crate"),
        (lambda game: game.spawn("crate", "strat"), "start"),
        (lambda game: game.spawn("crate", "eats"), "east"),
        (lambda game: game.spawn("crate", (2, 2), facing="nort"), "north"),
        (lambda game: setattr(game.player, "facing", "West"), "west"),
        (lambda game: game.start_timeline("intor"), "intro"),
        (lambda game: game.scene.query(archetype="mot"), "moth"),
        (lambda game: game.scene.places["star"], "start"),
        (lambda game: game.scene.props["mod"], "mood"),
        (lambda game: game.variables["scor"], "score"),
        (lambda game: game.scene.tile("grund", 1, 1), "ground"),
        (lambda game: game.scene.set_tile("ground", 1, 1, Tile("lands", 0, 0)), "land"),
        (lambda game: game.player[Body].changed(soild=False), "solid"),
        (lambda game: Body(soild=False), "solid"),
        (lambda game: Tween(0, 1, 1, ease="liner"), "linear"),
    ],
)
def test_a_bad_name_raises_one_error_with_the_nearest_right_name(game, use, meant):
    game.image("assets/land.png", (16, 16))
    game.write("tilesets/land.json", {"id": "land", "image": "assets/land.png", "tile_size": [16, 16]})
    game.set(timelines={"intro": {}})
    game.set("hall", layers=[{"id": "ground", "rows": ["land: 0,0"]}], props={"mood": 1})
    script_game = game.start().game
    script_game.variables["score"] = 1
    with pytest.raises(UnknownName, match=f"no [a-z ]+ '\\w+'; did you mean '{meant}'\\?$"):
        use(script_game)


@pytest.mark.parametrize("code", ["Body(size=(1, -2))", "self.game.player[Body].changed(size=(1, -2))"])
def test_a_bad_value_is_told_in_plain_words(game, code):
    script(game, f"class A(WorldSystem):\n def fixed_update(self, dt): {code}", "A")
    with pytest.raises(ScriptError, match=r"line 4.*BadValue: Body\.size\.1: -2 should be greater than 0$"):
        game.start("wait 1")
