"""Renaming reaches actions at any depth, and in routines."""

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.refactor.rename import rename
from doorsmith_editor.project.refactor.rewriter import Symbol
from support.games import thing


def actions(item, latch, routine, lever, scene):
    inner = [{"give": item}, {"call": routine}, {"pan": lever}, {"tiles": [0, 0, 1, 1], "at": lever, "walls": "add"}]
    draw = {"random": [{"do": inner}, {"do": [{"latch": latch}, {"screen": "shop", "of": lever}]}]}
    return [{"if": f"has('{item}') and visited('{scene}')", "then": [{"wait": 1}], "else": [draw]}]


def test_names_are_followed_into_branches_and_routines(game):
    before = actions("gem", "rich", "cheer", "lever", "vault")
    game.set(items={"gem": {}}, latches={"rich": {}}, routines={"cheer": {}, "main": {"do": before}})
    game.add("hall", thing("lever", "crate", 4.5, 3.5))
    game.set("hall", rules=[{"on": "game.start", "do": before}])
    document = Document.open(game.path)
    for symbol, new in (
        (Symbol("item", "gem"), "opal"),
        (Symbol("latch", "rich"), "poor"),
        (Symbol("routine", "cheer"), "clap"),
        (Symbol("target", "lever", "hall"), "crank"),
        (Symbol("scene", "vault"), "crypt"),
    ):
        rename(document, symbol, new)
    after = actions("opal", "poor", "clap", "crank", "crypt")
    assert document.project.find_scene("hall").model.stored()["rules"][0]["do"] == after
    assert document.project.game.model.stored()["routines"] == {"clap": {}, "main": {"do": after}}
