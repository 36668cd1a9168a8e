"""Adding ready-made items, and what the checks, renaming and the solver make of them."""

from PySide6.QtWidgets import QLabel

from doorsmith.banks.compiler import Compiler
from doorsmith.run import Run
from doorsmith_editor.analysis.checks.run import find_problems
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits.item_kits import add_kit, kits
from doorsmith_editor.project.refactor.rename import rename
from doorsmith_editor.project.refactor.rewriter import Symbol
from support.forms import open_game, pick, press, select, stored
from support.games import thing, walk
from support.kits import add_kits
from support.presenting import Player
from support.solving import solved


def test_a_kit_is_added_with_its_slot_in_one_undo_step(editor, game):
    game.set(actions={"shield": {"keys": ["V"]}})
    open_game(editor, game, "Items")
    before = stored(editor), set(editor.project.archetypes)
    pick(editor, "add a kit", "Bombs")
    assert stored(editor)["slots"] == [{"action": "item", "next": "next_item"}]
    assert "with I or F. Now place these in a scene: bomb_bag" in editor.field("next steps", QLabel).text()
    assert "archetypes/lit_bomb.json" in editor.project.archetypes
    editor.keys("Ctrl+Z")
    assert (stored(editor), set(editor.project.archetypes)) == before


def test_a_new_tag_is_typed_without_another_click(editor, game):
    game.add("hall", thing("boar", "moth", 5, 5, tags={"names": ["hookable"]}))
    open_game(editor, game)
    select(editor, "hall", "boar")
    press(editor, editor.field("add a tag"))
    editor.type("beast")
    editor.keys("Return")
    assert editor.scene("hall").model.entities[-1].components.tags.names == ("hookable", "beast")


def test_every_kit_passes_the_checks_and_plays_after_renaming(game):
    placed = [name for kit in kits() for name in kit.archetypes]
    game.scene("vault", [thing(f"a_{name}", name, 1.5 + n % 8, 5.5 + n // 8 / 2) for n, name in enumerate(placed)])
    game.scene(
        "hall",
        [thing("gift", "hookshot", 3.5, 2.5), thing("post", "hook_post", 8.5, 2.5)],
        rules=[{"on": "hooked", "do": [{"travel": "vault"}]}],
    )
    game.write("tours/a.tour", "use gift\nequip hookshot\napply hookshot  to post\nexpect scene() == 'vault'\n")
    document = Document.open(game.path)
    for kit in kits():
        add_kit(document, kit)
    rename(document, Symbol("item", "hookshot"), "grapple")
    rename(document, Symbol("target", "post", "hall"), "stump")
    rename(document, Symbol("tag", "hookable"), "wooden")
    rename(document, Symbol("damage", "blast"), "boom")
    rename(document, Symbol("action", "item"), "tool")
    project = document.project
    assert [each.code for each in find_problems(ProjectIndex(project), Compiler(project))] == ["no-way-back"]
    tour = project.files.read("tours/a.tour").decode()
    assert "equip grapple\napply grapple  to stump" in tour
    build = Compiler(project).whole_game()
    assert (
        build.archetypes["cracked_rock"].health.hurt_only_by == (build.archetypes["lit_bomb"].blast.kind,) == ("boom",)
    )
    walk(Run(build), tour).close()


def test_items_that_cannot_work_are_reported(game):
    items = {"wand": {"use": {"slot": "majic"}}, "bag": {"upgrades": [{"raises": "capacity"}]}}
    game.set(items=items, actions={"magic": {"keys": ["M"]}}, slots=[{"action": "magic", "next": "swop"}])
    assert [(each.where, each.code) for each in game.problems()] == [
        ("slots[0].next", "unknown-action"),
        ("items.wand.use.slot", "item-without-slot"),
        ("items.bag.upgrades[0].of", "upgrade-unwired"),
    ]


def test_the_hud_shows_the_slot_with_its_key_and_ammunition(game):
    player = Player(add_kits(game, bow=1, arrow=7).start())
    player.tap("KeyV")
    player.wait(2)
    assert {"V", "6/20"} <= set(player.texts())


def test_a_chain_is_drawn_to_the_hook_and_a_pot_over_the_head(game):
    add_kits(game, hookshot=1).add("hall", thing("pot", "light_pot", 2.5, 3.5))
    player = Player(game.start("hold right 1"))
    at_rest = len(player.frame().scene.sprites.corners)
    player.tap("KeyV")
    player.wait(8)
    assert len(player.frame().scene.sprites.corners) > at_rest + 5
    walk(player.run, "lift pot")
    hero, pot = player.frame().scene.sprites.corners[-2:]
    assert pot[1] < hero[1] - 16


def test_the_solver_wins_where_a_bomb_is_needed(game):
    add_kits(game, bomb_bag=1, bomb=1).add("hall", thing("rock", "cracked_rock", 6.5, 5.5))
    game.set(goal="not alive('rock') and scene() == 'hall'")
    assert solved(game).winnable is True


def test_the_solver_allows_for_upgraded_health(game):
    game.archetype("hero", body={"size": [0.75, 0.75]}, health={"most": 3})
    game.set(items={"gem": {"upgrades": [{"raises": "health"}]}}, goal="max_health(player) > 3")
    assert solved(game).winnable is not False
