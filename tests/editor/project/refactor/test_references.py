import pytest

from doorsmith_editor.project.clipboard import duplicate
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.edits import entity_edits
from doorsmith_editor.project.refactor import rename
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.project.refactor.text_usages import usages_in_scripts, usages_in_tours
from doorsmith_editor.project.refactor.usages import find_usages
from support.games import thing

TOUR = """\
use lever  # the one in the hall
use east
expect scene() == 'vault' and latch('switch:hall/lever') and latch("scene:hall")
use lever
use gem
expect has('gem') and not alive('gem') and population('moth') == 1 and latch('rich') and var('luck') == 3
"""


@pytest.fixture
def tangled(game):
    game.add("hall", thing("lever", "crate", 6.5, 5.5, switch={}))
    talk = {"pages": [{"text": "{count('gem')} {{gem}}", "when": "visited('hall') and health('lever') == 0"}]}
    game.add("vault", thing("lever", "crate", 8.5, 1.5, follow={"latch": "switch:hall/lever"}, dialogue=talk))
    do = [{"spawn": "moth", "at": "west"}, {"latch": "rich"}, {"timeline": "cheer"}]
    game.set("vault", rules=[{"on": "pickup", "where": "event.item in ['gem']", "do": do}])
    cheer = {"steps": [{"face": "moth"}]}
    game.set(goal="has('gem')", items={"gem": {}}, variables={"luck": {"value": 3}}, timelines={"cheer": cheer})
    game.write("tours/all.tour", TOUR)
    return game


def test_renaming_an_input_action_follows_it_into_rules_texts_and_tours(game):
    def write(action):
        rule = {"on": "action.pressed", "where": f"event.action == '{action}' and held('{action}')"}
        say = {"say": f"Press {{key('{action}')}}"}
        game.set(actions={action: {"keys": ["C"]}}, rules=[rule | {"do": [say], "uid": "r"}])
        game.write("tours/all.tour", f"hold right+{action} 8  # dash\nhold dashing 1\n")
        return game.read("game.json"), (game.path / "tours/all.tour").read_text()

    expected = write("roll")
    write("dash")
    document = Document.open(game.path)
    for name in ("jump", "Roll"):
        with pytest.raises(EditError):
            rename.rename(document, Symbol("action", "dash"), name)
    rename.rename(document, Symbol("action", "dash"), "roll")
    assert document.project.game.model.stored() == expected[0]
    assert document.project.files.read("tours/all.tour").decode() == expected[1]


@pytest.mark.parametrize(
    "renamed",
    [
        Symbol("scene", "hall"),
        Symbol("scene", "vault"),
        Symbol("target", "lever", "hall"),
        Symbol("target", "lever", "vault"),
        Symbol("target", "west", "vault"),
        Symbol("target", "gem", "vault"),
        Symbol("target", "start", "hall"),
        *(Symbol(*pair) for pair in [("archetype", "moth"), ("archetype", "hero"), ("item", "gem"), ("latch", "rich")]),
        *(Symbol(*pair) for pair in [("variable", "luck"), ("timeline", "cheer")]),
    ],
    ids=str,
)
def test_after_a_rename_the_checks_and_the_tour_still_pass_and_one_undo_restores_every_byte(tangled, renamed, cli):
    before, document = tangled.files(), Document.open(tangled.path)
    rename.rename(document, renamed, "new {name}")
    document.save()
    assert find_usages(document.project, renamed) + usages_in_tours(document.project, renamed) == []
    assert tangled.problems() == []
    assert cli("play", tangled.path, "--headless", "--tour", tangled.path / "tours/all.tour")[0] == 0
    document.history.undo()
    document.save()
    assert tangled.files() == before


def test_a_name_in_one_scene_leaves_its_namesake_and_the_comments_alone(tangled):
    document = Document.open(tangled.path)
    rename.rename(document, Symbol("target", "lever", "vault"), "crank")
    assert document.project.files.read("tours/all.tour").decode() == TOUR.replace("use lever\n", "use crank\n")


def test_uses_are_listed_by_place_and_scripts_are_only_pointed_at(tangled):
    tangled.write("scripts/loot.py", "\nPRIZE = 'gem'\n")
    project, gem = Document.open(tangled.path).project, Symbol("item", "gem")
    assert [
        tuple(use)
        for use in find_usages(project, gem) + usages_in_tours(project, gem) + usages_in_scripts(project, gem)
    ] == [
        ("game.json", "goal", None),
        ("scenes/vault.json", "rules[0].where", None),
        ("scenes/vault.json", "pickup.item", "gem"),
        ("scenes/vault.json", "dialogue.pages[0].text", "lever"),
        ("tours/all.tour", "line 6", None),
        ("scripts/loot.py", "line 2", None),
    ]


@pytest.mark.parametrize(
    ("renamed", "name"),
    [
        (Symbol("target", "west", "vault"), "gem"),
        (Symbol("target", "gem", "vault"), "moth"),
        (Symbol("scene", "hall"), "vault"),
    ],
)
def test_a_name_that_would_turn_references_round_is_refused(tangled, renamed, name):
    with pytest.raises(EditError):
        rename.rename(Document.open(tangled.path), renamed, name)


def test_a_target_that_an_archetype_names_follows_for_the_door_that_leads_there(game):
    game.archetype("exit", "door", door={"at": "start"})
    game.add(
        "hall", thing("a", "exit", 6.5, 5.5, door={"to": "vault"}), thing("b", "exit", 2.5, 5.5, door={"to": "hall"})
    )
    document = Document.open(game.path)
    rename.rename(document, Symbol("target", "start", "vault"), "porch")
    document.save()
    assert game.problems() == []


def test_copied_scenes_lead_to_each_other(tangled):
    document = Document.open(tangled.path)
    project = document.project
    hall, vault = duplicate.paste_scenes(document, duplicate.copy_scenes(project, project.all_scenes()))
    assert (hall.entity("east").components.door.to, vault.entity("west").components.door.to) == (
        vault.model.id,
        hall.model.id,
    )
    assert vault.entity("lever").components.follow.latch == f"switch:{hall.model.id}/lever"
    assert project.find_scene("hall").entity("east").components.door.to == "vault"


def test_a_pair_pasted_into_another_scene_joins_its_copies_with_a_lock_of_their_own(game):
    doors = [
        thing(a, "door", x, 5.5, door={"to": "hall", "at": b, "lock": "red"})
        for a, b, x in (("p", "q", 2.5), ("q", "p", 8.5))
    ]
    game.add("hall", *doors)
    document = Document.open(game.path)
    hall, vault = document.project.all_scenes()
    names = duplicate.paste_entities(document, vault, hall.model.entities[1:], {}, "hall")
    one, other = (vault.entity(name).components.door for name in names)
    assert [(door.to, door.at) for door in (one, other)] == [("vault", names[1]), ("vault", names[0])]
    assert one.lock == other.lock != "red"


def test_a_copy_of_one_door_of_a_pair_gets_a_partner_and_a_cut_door_keeps_its_own(game):
    game.scene("attic")
    game.set(scenes=[f"scenes/{name}.json" for name in ("hall", "vault", "attic")])
    document = Document.open(game.path)
    hall, vault, attic = document.project.all_scenes()
    east = hall.entity("east")
    (copy,) = duplicate.paste_entities(document, hall, [east.changed(pos=(9.5, 5.5))], {}, "hall")
    twin = vault.entity(hall.entity(copy).components.door.at)
    assert (twin.id != "west", twin.components.door.at) == (True, copy)
    entity_edits.delete(document, hall, {"east"})
    assert duplicate.paste_entities(document, attic, [east], {}, "hall") == ["east"]
    assert vault.entity("west").components.door.to == "attic"
