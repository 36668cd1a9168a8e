import pytest

from doorsmith.model.components.sprite import Clip
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.edits.archetype_edits import archetype_from_entities, find_archetype
from doorsmith_editor.project.edits.field_edits import define_fields
from doorsmith_editor.project.edits.hierarchy import set_parent
from doorsmith_editor.project.refactor.rename import rename
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.project.refactor.usages import find_usages
from support.games import thing


@pytest.fixture
def guarded(game):
    game.archetype("guard", fields={"pay": {"default": 3}, "posts": {"type": "list", "of": "entity"}})
    game.archetype("captain", "guard", fields={"mood": {"type": "choice", "choices": ["calm", "cross"]}})
    game.add("hall", thing("ann", "captain", 5, 5, props={"posts": ["east", "start"]}))
    return game


def test_a_run_has_inherited_defaults(guarded):
    guarded.set("hall", fields={"dark": {"type": "switch"}})
    context = guarded.start().context
    assert dict(context.world.find("ann").props) == {"pay": 3, "mood": "calm", "posts": ["east", "start"]}
    assert dict(context.scene.props) == {"dark": False}


def test_misfits_and_missing_entities_are_reported(guarded):
    guarded.add("hall", thing("bob", "captain", 6, 5, props={"pay": True, "mood": "glad", "posts": ["eats"]}))
    assert [(each.code, each.where) for each in guarded.problems() if "props" in each.where] == [
        ("bad-field", "entity 'bob', props.pay"),
        ("bad-field", "entity 'bob', props.mood"),
        ("unknown-entity", "entity 'bob', props.posts"),
    ]


def test_references_and_values_follow_renames(guarded):
    document = Document.open(guarded.path)
    project, east = document.project, Symbol("target", "east", "hall")
    assert "ann" in [use.entity for use in find_usages(project, east)]
    rename(document, east, "gate")
    guard = find_archetype(project, "guard")
    define_fields(document, guard, dict(zip(["pay", "round"], guard.model.components.fields.values(), strict=True)))
    assert project.find_scene("hall").entity("ann").components.props == {"round": ["gate", "start"]}


@pytest.mark.parametrize(("elsewhere", "goal"), [({}, "prop('wage')"), ({"pay": 1}, "prop('pay')")])
def test_expressions_follow_a_renamed_field_unless_they_may_mean_another(guarded, elsewhere, goal):
    guarded.archetype("captain", "guard", dialogue={"pages": [{"text": "I earn {prop('pay')}."}]})
    guarded.archetype("crate", props=elsewhere)
    guarded.set(goal="prop('pay')")
    document = Document.open(guarded.path)
    guard = find_archetype(document.project, "guard")
    define_fields(document, guard, dict(zip(["wage", "posts"], guard.model.components.fields.values(), strict=True)))
    assert document.project.catalogue().resolved["captain"].dialogue.pages[0].text == "I earn {prop('wage')}."
    assert document.project.game.model.goal == goal


def test_children_keep_their_place_and_their_references(guarded):
    document = Document.open(guarded.path)
    project, hall = document.project, document.project.find_scene("hall")
    archetype_from_entities(document, hall, ["ann", "east"])
    members = resolve_hierarchy(hall.entity("ann"), project.catalogue().resolved)
    assert [(each.id, each.pos) for each in members] == [("ann", (5, 5)), ("ann/east", (9.5, 3.5))]
    assert project.find_scene("vault").entity("west").components.door.at == "ann/east"
    with pytest.raises(EditError):
        set_parent(document, hall, ["ann"], "ann/east")
    set_parent(document, hall, ["ann/east"], None)
    assert hall.entity("east").pos == (9.5, 3.5)
    assert project.find_scene("vault").entity("west").components.door.at == "east"


def test_frames_have_their_own_times():
    clip = Clip(frames=[(0, 0), (1, 0), (2, 0)], ms=100, times=[None, 300])
    assert [clip.frame_at(ms)[0] for ms in (99, 100, 399, 400, 500)] == [0, 1, 1, 2, 0]
