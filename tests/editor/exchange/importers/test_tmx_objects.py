import pytest

from doorsmith.core.files import replace_files

SOLID = '<tile id="1"><objectgroup><object width="8" height="8"/></objectgroup></tile>'


def group(*objects):
    return f"<objectgroup>{''.join(objects)}</objectgroup>"


def resolved(tiled, imported):
    """Each entity's position and whole components, after saving and reading back."""
    project = tiled.save(imported)
    scene = project.find_scene(imported.scenes[0].model.id)
    return {entity.id: (entity.pos, project.catalogue().components(entity)) for entity in scene.model.entities}


@pytest.mark.parametrize("marks", ['name="Player Start"', 'type="start"', 'class="PlayerSpawn"', 'name="spawn"'])
def test_a_player_start_becomes_the_spawn(tiled, marks):
    others = '<object name="goblin" type="spawn" x="1" y="1"><point/></object>'
    scene = tiled.run(group(others, f'<object {marks} x="20" y="4"><point/></object>')).scenes[0].model
    assert (scene.places[scene.spawn], scene.places["goblin"], scene.entities) == ((2.5, 0.5), (0.125, 0.125), ())


def test_with_no_start_one_is_made_on_a_free_painted_cell(tiled):
    scene = tiled.run(tiled.layer("1,0,0,0,2,0"), tiled.tileset(SOLID)).scenes[0].model
    assert (scene.spawn, scene.places) == ("start", {"start": (0.5, 0.5)})


@pytest.mark.parametrize("x", [4, -30, 300])
def test_a_start_that_is_not_on_free_ground_is_moved(tiled, x):
    body = tiled.layer("2,1,2,2,2,2") + group(f'<object name="start" x="{x}" y="4"><point/></object>')
    assert tiled.run(body, tiled.tileset(SOLID)).scenes[0].model.places == {"start": (1.5, 0.5)}


def test_places_and_entities_share_one_namespace(tiled):
    box, point = '<object name="Well" width="8" height="8"/>', '<object name="well"><point/></object>'
    scene = tiled.run(group(box, point, box)).scenes[0].model
    assert ([entity.id for entity in scene.entities], set(scene.places)) == (["well", "well_3"], {"well_2", "start"})


def test_a_tile_object_stands_on_its_bottom_left_corner(tiled):
    tree = f'<object name="tree" gid="{0x80000006}" x="8" y="16" width="16" height="12"/>'
    old = '<object name="old" gid="1" x="8" y="8" rotation="180"/>'
    entities = resolved(tiled, tiled.run(group(tree, old)))
    position, parts = entities["tree"]
    assert (position, parts.sprite.rect, parts.sprite.size, parts.sprite.flip) == (
        (2, 1.25),
        (8, 8, 8, 8),
        (2, 1.5),
        "x",
    )
    position, parts = entities["old"]
    assert (position, parts.sprite.size, parts.sprite.flip) == ((0.5, 1.5), (1, 1), "both")


def test_a_tile_object_takes_its_tiles_alignment_type_properties_and_animation(tiled):
    tile = """<tile id="0" class="Torch"><properties><property name="lit" type="bool" value="true"/></properties>
        <animation><frame tileid="0" duration="90"/><frame tileid="5" duration="90"/></animation></tile>"""
    imported = tiled.run(group('<object gid="1" x="8" y="8"/>'), tiled.tileset(tile, 'objectalignment="center"'))
    position, parts = resolved(tiled, imported)["torch"]
    assert (position, parts.props["lit"]) == ((1, 1), True)
    assert (parts.sprite.clips["idle"].frames, parts.sprite.clips["idle"].ms) == (((0, 0), (1, 1)), 90)


def test_shapes_become_bodies_that_do_not_block(tiled):
    zone = '<object name="zone" x="8" y="0" width="16" height="8"/>'
    route = '<object name="route" type="Path" x="0" y="8"><polyline points="0,0 16,0"/></object>'
    entities = resolved(tiled, tiled.run(group(zone, route)))
    assert [parts.body.solid for _, parts in entities.values()] == [False, False]
    assert (entities["zone"][0], entities["zone"][1].body.size) == ((2, 0.5), (2, 1))
    assert entities["route"][1].props["polyline"] == [[-1, 0], [1, 0]]


def test_properties_keep_their_types(tiled):
    properties = """<properties><property name="n" type="int" value="3"/><property name="f" type="float" value="0.5"/>
        <property name="s" value="7"/><property name="long">a\nb</property><property name="to" type="object" value="9"/>
        <property name="c" type="class"><properties>
        <property name="b" type="bool" value="false"/></properties></property>
        </properties>"""
    expected = {"n": 3, "f": 0.5, "s": "7", "long": "a\nb", "to": "nest", "c": {"b": False}}
    box = f'<object name="box" width="8" height="8">{properties}</object>'
    scene = (
        tiled.run(properties + group(box, f'<object id="9" name="Nest">{properties}<point/></object>')).scenes[0].model
    )
    assert repr(scene.entities[0].components.props) == repr(expected)
    assert scene.props == expected | {"places": {"nest": expected}}


def test_an_instance_wins_over_its_template_whose_tiles_are_its_own(tiled):
    tiled.image("other.png", (8, 8), (9, 9, 9))
    tiled.write("other.tsx", '<tileset tilewidth="8" tileheight="8"><image source="other.png"/></tileset>')
    tiled.write(
        "parts/crate.tx",
        """<template><tileset firstgid="1" source="../other.tsx"/>
        <object name="crate" type="box" gid="1" width="8" height="8">
        <properties><property name="a" value="1"/><property name="b" value="1"/></properties></object></template>""",
    )
    own = '<properties><property name="b" value="2"/></properties>'
    instances = (
        f'<object template="parts/crate.tx" width="16">{own}</object><object template="parts/crate.tx" gid="2"/>'
    )
    (_, first), (_, second) = resolved(tiled, tiled.run(group(instances))).values()
    assert (first.sprite.image, first.sprite.size, first.props["a"], first.props["b"]) == (
        "assets/other.png",
        (2, 1),
        "1",
        "2",
    )
    assert (second.sprite.image, second.sprite.size, second.sprite.rect) == ("assets/sheet.png", (1, 1), (8, 0, 8, 8))


def test_a_type_does_not_pick_up_the_projects_archetype_but_is_shared_between_maps(tiled):
    replace_files({tiled.game / "archetypes/mine.json": b'{"id": "door", "components": {"body": {}, "door": {}}}'})
    first = tiled.run(group('<object name="a" type="Door" gid="1" x="0" y="8"/>'))
    _, parts = resolved(tiled, first)["a"]
    assert (first.archetypes[0].model.id, parts.door, parts.body.solid) == ("door_2", None, True)
    assert any("'door_2'" in note for note in first.notes)

    second = tiled.run(group('<object name="b" type="Door" width="16" height="8"/>'))
    _, parts = resolved(tiled, second)["b"]
    assert (second.archetypes, second.scenes[0].model.entities[0].archetype) == ([], "door_2")
    assert parts.body.size == (2, 1)


def test_only_visible_tile_objects_of_a_type_have_a_picture(tiled):
    tile, hidden = '<object name="{}" type="{}" gid="1"/>', '<object name="hidden" type="b" gid="1" visible="0"/>'
    shape = '<object name="shape" type="a" width="8" height="8"/>'
    entities = resolved(tiled, tiled.run(group(tile.format("one", "a"), shape, tile.format("two", "b"), hidden)))
    assert [name for name, (_, parts) in entities.items() if parts.sprite.image] == ["one", "two"]


def test_a_shape_keeps_the_looks_of_an_archetype_that_claims_its_type(tiled):
    mine = b'{"id": "gate", "components": {"sprite": {"image": "assets/g.png"}, "props": {"imported_type": "door"}}}'
    replace_files({tiled.game / "archetypes/gate.json": mine})
    _, parts = resolved(tiled, tiled.run(group('<object type="door" width="8" height="8"/>')))["door"]
    assert parts.sprite.image == "assets/g.png"
