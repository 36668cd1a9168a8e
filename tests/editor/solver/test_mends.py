import pytest

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.solver.mends.edits import take_mend
from doorsmith_editor.solver.mends.trying import find_mends, hand_made_in
from doorsmith_editor.solver.solving import solve
from support.games import thing


def key_left_behind(game):
    game.add("hall", thing("key", "moth", 2.5, 5.5, pickup={"item": "key"}))
    game.door("vault", needs="key")


def one_way_door(game):
    game.set(goal="has('gem') and has('key')")
    game.add("hall", thing("key", "moth", 2.5, 5.5, pickup={"item": "key"}))
    game.set("vault", entities=game.read("scenes/vault.json")["entities"][1:])
    game.door("hall", at="start")


def key_wasted(game):
    game.door("hall", needs="key", consumes=True)
    box = thing("box", "crate", 6.5, 5.5, chest={"needs": "key", "consumes": True})
    game.add("hall", thing("key", "moth", 2.5, 5.5, pickup={"item": "key"}), box)


def gem_destroyed(game):
    game.add("vault", thing("button", "moth", 3.5, 1.5, rules=[{"on": "use", "do": [{"destroy": "gem"}]}]))


MENDS = {
    key_left_behind: [
        "Move the key from Hall to Vault",
        "Unlock the door to Hall in Vault",
        "Keep the door to Vault in Hall shut until the player has the key",
    ],
    one_way_door: [
        "Move the key from Hall to Vault",
        "Make the door to Vault in Hall two-way",
        "Keep the door to Vault in Hall shut until the player has the key",
    ],
    key_wasted: ["Let the box in Hall open without using up the key"],
    gem_destroyed: ["Let Vault reset when the player comes back"],
}


@pytest.mark.parametrize("plant", MENDS)
def test_each_mend_leaves_a_sound_game_and_is_one_undo_step(game, plant):
    game.set(goal="has('gem') and scene() == 'hall'")
    plant(game)
    document = Document.open(game.path)
    build = document.compiler.whole_game()
    mends = list(find_mends(build, hand_made_in(document.project), solve(build), 30))
    assert [mend.text for mend in mends] == MENDS[plant]
    for mend in mends:
        take_mend(document, mend)
        assert solve(document.compiler.whole_game()).is_fine
        document.history.undo()
        assert not document.modified


def test_the_command_prints_mends_after_the_verdict(game, cli):
    game.set(goal="has('gem') and scene() == 'hall'")
    key_wasted(game)
    outcome = "With it, the game can be won, and the player cannot get stuck."
    assert cli("solve", game.path)[1].endswith(f"  - {MENDS[key_wasted][0]}. {outcome}\n")
    assert cli("solve", game.path, "--json")[1]["mends"] is None
    assert cli("solve", game.path, "--json", "--mends")[1]["mends"][0]["outcome"] == outcome
