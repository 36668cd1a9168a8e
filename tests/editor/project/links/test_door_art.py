import pytest

from doorsmith.model.schema.base import DIRECTIONS, FACINGS
from doorsmith_editor.project.clipboard.transforms import transform_fragment
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits.entity_edits import set_component_fields, set_entities
from doorsmith_editor.project.edits.scene_edits import add_scene
from doorsmith_editor.project.links.connect import connect
from doorsmith_editor.project.links.redirect import move_door
from doorsmith_editor.project.storage.new_project import create_project

ARCH = {"image": "assets/arch.png", "offset": [0, -0.5]}


def joined(game, heading, **scene):
    game.image("assets/arch.png", (16, 32))
    game.archetype("door", body={"size": [1, 1]}, door={}, sprite=ARCH)
    for name in ("hall", "vault"):
        game.scene(name, **scene)
    document = Document.open(game.path)
    hall, vault = map(document.project.find_scene, ("hall", "vault"))
    return document, hall, hall.entity(connect(document, hall, vault, heading)[0])


@pytest.mark.parametrize(("side", "rotation"), [("north", 0), ("east", 90), ("south", 180), ("west", 270)])
def test_a_tall_door_with_one_picture_is_turned_to_lie_on_its_wall(game, side, rotation):
    document, _, door = joined(game, side)
    sprite = document.project.catalogue().components(door).sprite
    assert (sprite.rotation, sprite.offset) == (rotation, tuple(each / 2 for each in DIRECTIONS[side]))


def test_a_door_that_moves_to_the_top_wall_stands_upright_again(game):
    document, hall, door = joined(game, "east")
    vault = document.project.find_scene("vault")
    assert vault.entity(move_door(document, hall, door.id, vault, "north")).components.sprite is None


@pytest.mark.parametrize("side", ["north", "east"])
def test_the_picture_follows_a_later_change_of_facing(game, side):
    document, hall, door = joined(game, side)
    for facing, rotation in (("east", 270), ("north", 180), ("south", 0), ("west", 90)):
        set_entities(document, hall, [hall.entity(door.id).changed(facing=facing)], "Set facing")
        sprite = document.project.catalogue().components(hall.entity(door.id)).sprite
        assert (sprite.rotation, sprite.offset) == (rotation, tuple(-each / 2 for each in DIRECTIONS[facing]))


def test_the_picture_turns_with_a_stamp(game):
    document, hall, door = joined(game, "east")
    stamp = transform_fragment(hall, "across", document.project)
    assert stamp.entity(door.id).components.sprite.rotation == 270


@pytest.mark.parametrize(("scene", "sprite"), [({}, {"rotation": 15}), ({"movement": "platformer"}, {"flat": False})])
def test_a_change_of_facing_leaves_a_picture_that_was_turned_by_hand_or_is_seen_from_the_side(game, scene, sprite):
    document, hall, door = joined(game, "north", **scene)
    set_component_fields(document, hall, door.id, "sprite", sprite, "Set sprite")
    before = hall.entity(door.id)
    set_entities(document, hall, [before.changed(facing="north")], "Set facing")
    assert hall.entity(door.id).components == before.components


def test_a_door_seen_from_the_side_is_not_turned(game):
    assert joined(game, "east", movement="platformer")[2].components.sprite is None


@pytest.mark.parametrize("side", FACINGS)
def test_a_tall_door_stays_inside_a_scene_with_open_edges(game, side):
    walls = ["#" + "." * 10, *["." * 11] * 7]
    document, _, door = joined(game, side, walls=walls)
    x, y = (
        at + 2 * by
        for at, by in zip(door.pos, document.project.catalogue().components(door).sprite.offset, strict=True)
    )
    assert 0.5 <= x <= 10.5
    assert 0.5 <= y <= 7.5


@pytest.mark.parametrize("side", ["east", "south", "west"])
def test_the_starter_door_has_art_of_its_own_for_each_wall(tmp_path, side):
    create_project(tmp_path / "new")
    document = Document.open(tmp_path / "new")
    hall, vault = add_scene(document, "Hall"), add_scene(document, "Vault")
    door = hall.entity(connect(document, hall, vault, side)[0])
    sprite = document.project.catalogue().components(door).sprite
    assert sprite.has_clip_for("idle", door.facing)
    assert not sprite.rotation
