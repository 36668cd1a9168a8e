"""Which import a file updates, and what an update may touch."""

import json
import shutil

import pytest
from PIL import Image

from doorsmith.model.project.project import read_project
from doorsmith_editor.exchange.importers.apply_import import ImportOf, import_to_folder
from doorsmith_editor.exchange.importers.common.source import ImportOptions
from doorsmith_editor.exchange.importers.convert import open_source
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits import entity_edits
from doorsmith_editor.project.refactor import rename
from doorsmith_editor.project.refactor.rewriter import Symbol
from support import ldtk_files


class Desk:
    """Folders of maps, beside the project that they are imported into."""

    def __init__(self, root):
        self.root, self.game = root, root / "game"

    def map(self, path, tiles="1,2,3,4,5,6", *objects):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if not (file.parent / "sheet.png").exists():
            self.paint(file.parent, "green")
        file.write_text(
            f'<map width="{len(tiles.split(",")) // 2}" height="2" tilewidth="8" tileheight="8">'
            '<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="sheet.png"/></tileset>'
            f'<layer id="1" name="ground"><data encoding="csv">{tiles}</data></layer>'
            f'<objectgroup id="2"><object id="1" name="start" x="1" y="1"/>{"".join(objects)}</objectgroup></map>'
        )
        return file

    def paint(self, folder, colour):
        Image.new("RGB", (32, 16), colour).save(self.root / folder / "sheet.png")

    def world(self, path, *names):
        maps = [{"fileName": f"{name}.tmx", "x": 24 * index} for index, name in enumerate(names)]
        (self.root / path).write_text(json.dumps({"maps": maps}))
        return self.root / path

    def bring(self, file, target="recognised", **options):
        return import_to_folder(file, open_source(file), self.game, ImportOptions(**options), target=target)

    def edit(self, change):
        change(document := Document.open(self.game))
        document.save()

    def darken(self, name):
        self.edit(lambda doc: doc.set_model(x := doc.project.find_scene(name), x.model.changed(ambient="#101010"), ""))

    def forget_locations(self):
        """As the first release wrote its records."""
        for file in self.game.glob("imports/*.json"):
            record = json.loads(file.read_text())
            file.write_text(json.dumps({key: record[key] for key in record.keys() - {"location", "origins"}}))

    def scene(self, name):
        return read_project(self.game).find_scene(name)

    def titles(self):
        return sorted(scene.model.title for scene in read_project(self.game).scenes.values())

    def colour(self, name):
        tileset = read_project(self.game).tilesets_by_id()[self.scene(name).grids["ground"].tilesets[0]]
        return Image.open(self.game / tileset.image).getpixel((0, 0))

    def parts(self, scene, entity):
        return read_project(self.game).catalogue().components(self.scene(scene).entity(entity))


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/game.json").write_text("{}")
    return Desk(tmp_path)


def box(number, kind, x=8, side=8, **values):
    inner = "".join(f'<property name="{key}" value="{value}"/>' for key, value in values.items())
    head = f'<object id="{number}" type="{kind}" x="{x}" y="8" width="{side}" height="8">'
    return f"{head}<properties>{inner}</properties></object>"


@pytest.mark.parametrize("first", ["stays", "is deleted", "has no location"])
def test_an_unrelated_file_of_the_same_name_adds_scenes(desk, first):
    for name in ("a/forest", "a/lake", "b/dungeon"):
        desk.map(f"{name}.tmx")
    desk.bring(desk.world("a/main.world", "forest", "lake"))
    desk.bring(desk.map("a/map.tmx", "1,1,1,1,1,1", box(2, "Rock")))
    before = {path: path.read_bytes() for path in desk.game.glob("scenes/*")}
    if first == "is deleted":
        shutil.rmtree(desk.root / "a")
    elif first == "has no location":
        desk.forget_locations()
    desk.bring(desk.world("b/main.world", "dungeon"))
    assert desk.bring(desk.map("b/map.tmx", "5,5,5,5,5,5", box(2, "Dragon", 16))).namesake
    assert desk.titles() == ["dungeon", "forest", "lake", "map", "map 2"]
    assert {path: path.read_bytes() for path in before} == before


def test_a_copy_is_another_map_and_each_updates_its_own_scene(desk):
    for path in ("a/map.tmx", "b/map.tmx", "a/copy.tmx"):
        desk.bring(desk.map(path))
    desk.bring(desk.map("b/map.tmx", "8,8,8,8,8,8"))
    rows = [desk.scene(name).grids["ground"].rows()[0].partition(": ")[2] for name in desk.titles()]
    assert dict(zip(desk.titles(), rows, strict=True)) == {
        "copy": "0,0 1,0 2,0",
        "map": "0,0 1,0 2,0",
        "map 2": "3*3,1",
    }


def test_another_world_in_the_same_place_adds_scenes(desk):
    for name in ("forest", "lake", "dungeon"):
        desk.map(f"a/{name}.tmx")
    desk.bring(desk.world("a/main.world", "forest", "lake"))
    desk.bring(desk.world("a/main.world", "dungeon"))
    assert desk.titles() == ["dungeon", "forest", "lake"]


@pytest.mark.parametrize("has_location", [True, False])
@pytest.mark.parametrize("path", ["a/map.tmx", "deep/down/map.tmx", "a/cave.tmx", "b/cave.tmx"])
def test_a_moved_or_renamed_map_updates_its_scene(desk, path, has_location):
    desk.bring(old := desk.map("a/map.tmx", "1,2,3,4,5,6", box(2, "Rock")))
    desk.darken("map")
    if not has_location:
        desk.forget_locations()
    old.unlink()
    file = desk.map(path, "1,2,3,4,5,6", box(2, "Rock", 16))
    assert desk.bring(file).update.conflicts == []
    scene = desk.scene("map")
    assert (desk.titles(), scene.model.ambient, scene.entity("rock").pos) == ([file.stem], "#101010", (2.5, 1.5))
    assert len(list(desk.game.glob("imports/*"))) == len(list(desk.game.glob("tilesets/t*"))) == 1


def test_a_map_that_was_widened_on_both_sides_is_known_by_its_tiles(desk):
    desk.bring(desk.map("a/map.tmx"))
    desk.forget_locations()
    desk.bring(desk.map("a/map.tmx", "8,8,1,2,3,8,8,8,4,5,6,8"))
    assert (desk.titles(), desk.scene("map").model.size) == (["map"], (6, 2))


def test_a_moved_world_keeps_the_scene_of_a_renamed_map(desk):
    desk.map("a/forest.tmx")
    desk.map("a/lake.tmx", "6,5,4,3,2,1", box(2, "Boat"))
    desk.bring(desk.world("a/main.world", "forest", "lake"))
    desk.darken("lake")
    (desk.root / "a/lake.tmx").rename(desk.root / "a/sea.tmx")
    (desk.root / "a").rename(desk.root / "moved")
    plan = desk.bring(desk.world("moved/all.world", "forest", "sea"))
    assert (desk.titles(), plan.update.conflicts, desk.scene("sea").model.ambient) == (["forest", "sea"], [], "#101010")
    assert "(formerly main.world)" in plan.summary


def test_ldtk_projects_of_one_name_stay_apart_and_a_moved_one_is_found(desk):
    def write(folder, name, iid, values):
        walls = ldtk_files.walls_def()
        level = ldtk_files.level(name, ldtk_files.layer(walls, values), iid=iid * 36)
        return ldtk_files.write(desk.root / folder, [walls], [level])

    desk.bring(write("a", "Hill", "a", "1111 1001 1111"))
    shutil.rmtree(desk.root / "a")
    desk.bring(write("b", "Cave", "b", "1111 1001 1111"))
    desk.bring(write("c", "Summit", "a", "0000 0010 0000"))
    assert desk.titles() == ["Cave", "Summit"]


def test_the_user_can_say_which_import_a_file_updates(desk, cli):
    desk.bring(desk.map("a/map.tmx"))
    other = desk.map("b/map.tmx", "8,8,8,8,8,8")
    assert "did you mean 'map'" in cli("import", other, "-o", desk.game, "--update", "mapp")[2]
    desk.bring(other, ImportOf("map"))
    assert (desk.titles(), desk.scene("map").grids["ground"].rows()[0]) == (["map"], "t: 3*3,1")
    assert "give --update map" in cli("import", desk.root / "a/map.tmx", "-o", desk.game)[1]


def test_a_new_projects_record_names_no_folder_and_holds_in_a_clone(desk, tmp_path_factory):
    shutil.rmtree(desk.game)
    desk.bring(desk.map("private/map.tmx"))
    text = next(desk.game.glob("imports/*")).read_text()
    assert "private" not in text and desk.root.name not in text
    clone = Desk(shutil.copytree(desk.root, tmp_path_factory.mktemp("clone") / "work"))
    clone.bring(clone.map("private/map.tmx", "8,8,8,8,8,8"))
    assert clone.titles() == ["map"]


@pytest.mark.parametrize("renames_file", [False, True])
def test_an_update_follows_renamed_scenes_archetypes_and_entities(desk, renames_file):
    desk.map("a/forest.tmx")
    desk.map("a/lake.tmx", "6,5,4,3,2,1", box(2, "Boat"))
    desk.bring(world := desk.world("a/main.world", "forest", "lake"))
    desk.edit(lambda document: rename.rename(document, Symbol("scene", "lake"), "pond"))
    desk.edit(lambda document: rename.rename(document, Symbol("archetype", "boat"), "raft"))
    desk.edit(lambda document: rename.rename(document, Symbol("target", "start", "pond"), "jetty"))
    if renames_file:
        (desk.game / "scenes/lake.json").rename(desk.game / "scenes/pond.json")
        (desk.game / "game.json").write_text((desk.game / "game.json").read_text().replace("lake.", "pond."))
    desk.map("a/forest.tmx", "1,2,3,4,5,6", box(2, "Warp", map="lake", at="start"), box(3, "Boat"))
    for x in (16, 0):
        desk.map("a/lake.tmx", "6,5,4,3,2,1", box(2, "Boat", x))
        assert desk.bring(world).update.conflicts == []
        assert desk.scene("pond").entity("boat").pos == (x / 8 + 0.5, 1.5)
    door = desk.parts("forest", "warp").door
    assert (desk.titles(), door.to, door.at) == (["forest", "lake"], "pond", "jetty")
    assert desk.scene("forest").entity("boat").archetype == "raft"


def test_a_removed_scene_is_named_and_one_that_is_edited_or_used_stays(desk, cli):
    names = ["a", "plain", "edited", "used"]
    for index, name in enumerate(names):
        desk.map(f"w/{name}.tmx", ",".join([str(index + 1)] * 6))
    desk.bring(desk.world("w/main.world", *names))
    desk.darken("edited")
    desk.edit(lambda doc: doc.set_model(doc.project.game, doc.project.game.model.changed(goal="visited('used')"), ""))
    _, said, _ = cli("import", desk.world("w/main.world", "a"), "-o", desk.game)
    assert "removed: the scene plain," in said and "edited here; kept" in said and "game.json refers to it" in said
    assert desk.titles() == ["a", "edited", "used"]
    desk.bring(desk.world("w/main.world", *names))
    assert desk.titles() == sorted(names)


def test_a_new_object_arrives_though_both_sides_deleted_one_of_its_type(desk):
    desk.bring(desk.map("a/map.tmx", "1,2,3,4,5,6", box(2, "Rock")))
    desk.edit(lambda document: entity_edits.delete(document, document.project.find_scene("map"), ["rock"]))
    plan = desk.bring(desk.map("a/map.tmx", "1,2,3,4,5,6", box(3, "Rock", 16)))
    assert (plan.update.conflicts, [each.id for each in desk.scene("map").model.entities]) == ([], ["rock_2"])


def test_an_update_never_takes_over_another_imports_scene_of_a_deleted_ones_name(desk):
    first = desk.map("a/map.tmx")
    desk.bring(first)
    (desk.game / "scenes/map.json").unlink()
    (desk.game / "game.json").write_text("{}")
    desk.bring(desk.map("b/map.tmx", "8,8,8,8,8,8"))
    desk.bring(desk.map("a/map.tmx", "1,2,3,4,5,7"))
    assert desk.titles() == ["map", "map 2"]
    assert desk.scene("map").grids["ground"].rows()[0].endswith("3*3,1")


def test_repainting_an_image_reaches_only_the_maps_that_use_that_file(desk):
    files = [desk.map(path) for path in ("a/one.tmx", "a/two.tmx", "b/other.tmx")]
    for file in files:
        desk.bring(file)
    desk.paint("a", "red")
    desk.bring(files[0])
    assert [desk.colour(name) for name in ("one", "two", "other")] == [(255, 0, 0), (255, 0, 0), (0, 128, 0)]


def test_types_of_one_name_share_an_archetype_only_if_they_agree(desk):
    desk.bring(desk.map("a/one.tmx", "1,2,3,4,5,6", box(2, "Rock")))
    desk.bring(desk.map("a/two.tmx", "1,2,3,4,5,6", box(2, "Rock")))
    desk.bring(desk.map("b/other.tmx", "1,2,3,4,5,6", box(2, "Rock")), roles={"Rock": "pickup"})
    assert [desk.scene(name).entity("rock").archetype for name in ("one", "two", "other")] == ["rock", "rock", "rock_2"]
    assert desk.parts("other", "rock").pickup and not desk.parts("one", "rock").pickup
    desk.bring(wide := desk.map("a/one.tmx", "1,2,3,4,5,6", box(2, "Rock", side=16)))
    assert [desk.parts(name, "rock").body.size for name in ("one", "two")] == [(2, 1), (1, 1)]
    desk.bring(wide, roles={"Rock": "pickup"})
    assert [bool(desk.parts(name, "rock").pickup) for name in ("one", "two")] == [True, False]
