from doorsmith.model.project.project import read_project
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.refactor.rename import rename
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.project.resize import resize
from support.shapes import draw, polygon


def test_renaming_reaches_tiles_and_resizing_moves_shapes(game):
    draw(game, "P.oX", shapes=[polygon(0, 0, 1, 0.5, id="rail")])
    game.set(items={"wings": {}})
    document = Document(read_project(game.path))
    rename(document, Symbol("item", "wings"), "boots")
    rename(document, Symbol("damage", "blast"), "fire")
    tiles = document.project.tilesets_by_id()["parts"].tiles
    assert (tiles["6,0"].surface.unless, tiles["11,0"].breakable.by) == ("has('boots')", ("fire",))
    resize(document, hall := document.project.scenes_by_id()["hall"], CellRect(-2, -1, 4, 1))
    assert hall.model.shapes[0].points == ((2, 1), (3, 1.5))


def test_the_checks_read_tiles_and_terrain_values(game):
    draw(game, "P.oX")
    value = {"id": "lava", "surface": {"unless": "has("}, "breakable": {"sound": "assets/gone.wav"}}
    game.write("terrains/cave.json", {"id": "cave", "values": [value]})
    found = [str(each) for each in game.problems() if each.file == "terrains/cave.json"]
    assert [any(f"values[0].{key}" in text for text in found) for key in ("surface.unless", "breakable.sound")] == [
        1,
        1,
    ]


def test_a_spawn_zone_keeps_off_shapes_and_pits(game):
    zone = {"id": "moths", "area": [[2, 0, 5, 1]], "count": 5, "archetypes": [{"archetype": "moth"}]}
    draw(game, "P.o/...", zones=[zone], shapes=[polygon(5.2, 0, 5.8, 1, id="thin")])
    assert sorted(each.position.x for each in game.start().context.world.instances("moth")) == [4.5, 6.5]
