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


class ImportFolders:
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
        return import_to_folder(open_source(file), self.game, ImportOptions(**options), target=target)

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
def folders(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/game.json").write_text("{}")
    return ImportFolders(tmp_path)


def box(number, kind, x=8, side=8, **values):
    inner = "".join(f'<property name="{key}" value="{value}"/>' for key, value in values.items())
    head = f'<object id="{number}" type="{kind}" x="{x}" y="8" width="{side}" height="8">'
    return f"{head}<properties>{inner}</properties></object>"


@pytest.mark.parametrize("first", ["stays", "is deleted", "has no location"])
def test_an_unrelated_file_of_the_same_name_adds_scenes(folders, first):
    for name in ("a/forest", "a/lake", "b/dungeon"):
        folders.map(f"{name}.tmx")
    folders.bring(folders.world("a/main.world", "forest", "lake"))
    folders.bring(folders.map("a/map.tmx", "1,1,1,1,1,1", box(2, "Rock")))
    before = {path: path.read_bytes() for path in folders.game.glob("scenes/*")}
    if first == "is deleted":
        shutil.rmtree(folders.root / "a")
    elif first == "has no location":
        folders.forget_locations()
    folders.bring(folders.world("b/main.world", "dungeon"))
    assert folders.bring(folders.map("b/map.tmx", "5,5,5,5,5,5", box(2, "Dragon", 16))).namesake
    assert folders.titles() == ["dungeon", "forest", "lake", "map", "map 2"]
    assert {path: path.read_bytes() for path in before} == before


def test_a_copy_is_another_map_and_each_updates_its_own_scene(folders):
    for path in ("a/map.tmx", "b/map.tmx", "a/copy.tmx"):
        folders.bring(folders.map(path))
    folders.bring(folders.map("b/map.tmx", "8,8,8,8,8,8"))
    rows = [folders.scene(name).grids["ground"].rows()[0].partition(": ")[2] for name in folders.titles()]
    assert dict(zip(folders.titles(), rows, strict=True)) == {
        "copy": "0,0 1,0 2,0",
        "map": "0,0 1,0 2,0",
        "map 2": "3*3,1",
    }


def test_another_world_in_the_same_place_adds_scenes(folders):
    for name in ("forest", "lake", "dungeon"):
        folders.map(f"a/{name}.tmx")
    folders.bring(folders.world("a/main.world", "forest", "lake"))
    folders.bring(folders.world("a/main.world", "dungeon"))
    assert folders.titles() == ["dungeon", "forest", "lake"]


@pytest.mark.parametrize("has_location", [True, False])
@pytest.mark.parametrize("path", ["a/map.tmx", "deep/down/map.tmx", "a/cave.tmx", "b/cave.tmx"])
def test_a_moved_or_renamed_map_updates_its_scene(folders, path, has_location):
    folders.bring(old := folders.map("a/map.tmx", "1,2,3,4,5,6", box(2, "Rock")))
    folders.darken("map")
    if not has_location:
        folders.forget_locations()
    old.unlink()
    file = folders.map(path, "1,2,3,4,5,6", box(2, "Rock", 16))
    assert folders.bring(file).update.conflicts == []
    scene = folders.scene("map")
    assert (folders.titles(), scene.model.ambient, scene.entity("rock").pos) == ([file.stem], "#101010", (2.5, 1.5))
    assert len(list(folders.game.glob("imports/*"))) == len(list(folders.game.glob("tilesets/t*"))) == 1


def test_a_map_that_was_widened_on_both_sides_is_known_by_its_tiles(folders):
    folders.bring(folders.map("a/map.tmx"))
    folders.forget_locations()
    folders.bring(folders.map("a/map.tmx", "8,8,1,2,3,8,8,8,4,5,6,8"))
    assert (folders.titles(), folders.scene("map").model.size) == (["map"], (6, 2))


def test_a_moved_world_keeps_the_scene_of_a_renamed_map(folders):
    folders.map("a/forest.tmx")
    folders.map("a/lake.tmx", "6,5,4,3,2,1", box(2, "Boat"))
    folders.bring(folders.world("a/main.world", "forest", "lake"))
    folders.darken("lake")
    (folders.root / "a/lake.tmx").rename(folders.root / "a/sea.tmx")
    (folders.root / "a").rename(folders.root / "moved")
    plan = folders.bring(folders.world("moved/all.world", "forest", "sea"))
    assert (folders.titles(), plan.update.conflicts, folders.scene("sea").model.ambient) == (
        ["forest", "sea"],
        [],
        "#101010",
    )
    assert "(formerly main.world)" in plan.summary


def test_ldtk_projects_of_one_name_stay_apart_and_a_moved_one_is_found(folders):
    def write(folder, name, iid, values):
        walls = ldtk_files.walls_def()
        level = ldtk_files.level(name, ldtk_files.layer(walls, values), iid=iid * 36)
        return ldtk_files.write(folders.root / folder, [walls], [level])

    folders.bring(write("a", "Hill", "a", "1111 1001 1111"))
    shutil.rmtree(folders.root / "a")
    folders.bring(write("b", "Cave", "b", "1111 1001 1111"))
    folders.bring(write("c", "Summit", "a", "0000 0010 0000"))
    assert folders.titles() == ["Cave", "Summit"]


def test_the_user_can_say_which_import_a_file_updates(folders, cli):
    folders.bring(folders.map("a/map.tmx"))
    other = folders.map("b/map.tmx", "8,8,8,8,8,8")
    assert "did you mean 'map'" in cli("import", other, "-o", folders.game, "--update", "mapp")[2]
    folders.bring(other, ImportOf("map"))
    assert (folders.titles(), folders.scene("map").grids["ground"].rows()[0]) == (["map"], "t: 3*3,1")
    assert "give --update map" in cli("import", folders.root / "a/map.tmx", "-o", folders.game)[1]


def test_a_new_projects_record_names_no_folder_and_holds_in_a_clone(folders, tmp_path_factory):
    shutil.rmtree(folders.game)
    folders.bring(folders.map("private/map.tmx"))
    text = next(folders.game.glob("imports/*")).read_text()
    assert "private" not in text and folders.root.name not in text
    clone = ImportFolders(shutil.copytree(folders.root, tmp_path_factory.mktemp("clone") / "work"))
    clone.bring(clone.map("private/map.tmx", "8,8,8,8,8,8"))
    assert clone.titles() == ["map"]


@pytest.mark.parametrize("renames_file", [False, True])
def test_an_update_follows_renamed_scenes_archetypes_and_entities(folders, renames_file):
    folders.map("a/forest.tmx")
    folders.map("a/lake.tmx", "6,5,4,3,2,1", box(2, "Boat"))
    folders.bring(world := folders.world("a/main.world", "forest", "lake"))
    folders.edit(lambda document: rename.rename(document, Symbol("scene", "lake"), "pond"))
    folders.edit(lambda document: rename.rename(document, Symbol("archetype", "boat"), "raft"))
    folders.edit(lambda document: rename.rename(document, Symbol("target", "start", "pond"), "jetty"))
    if renames_file:
        (folders.game / "scenes/lake.json").rename(folders.game / "scenes/pond.json")
        (folders.game / "game.json").write_text((folders.game / "game.json").read_text().replace("lake.", "pond."))
    folders.map("a/forest.tmx", "1,2,3,4,5,6", box(2, "Warp", map="lake", at="start"), box(3, "Boat"))
    for x in (16, 0):
        folders.map("a/lake.tmx", "6,5,4,3,2,1", box(2, "Boat", x))
        assert folders.bring(world).update.conflicts == []
        assert folders.scene("pond").entity("boat").pos == (x / 8 + 0.5, 1.5)
    door = folders.parts("forest", "warp").door
    assert (folders.titles(), door.to, door.at) == (["forest", "lake"], "pond", "jetty")
    assert folders.scene("forest").entity("boat").archetype == "raft"


def test_a_removed_scene_is_named_and_one_that_is_edited_or_used_stays(folders, cli):
    names = ["a", "plain", "edited", "used"]
    for index, name in enumerate(names):
        folders.map(f"w/{name}.tmx", ",".join([str(index + 1)] * 6))
    folders.bring(folders.world("w/main.world", *names))
    folders.darken("edited")
    folders.edit(
        lambda doc: doc.set_model(doc.project.game, doc.project.game.model.changed(goal="visited('used')"), "")
    )
    _, said, _ = cli("import", folders.world("w/main.world", "a"), "-o", folders.game)
    assert "removed: the scene plain," in said and "edited here; kept" in said and "game.json refers to it" in said
    assert folders.titles() == ["a", "edited", "used"]
    folders.bring(folders.world("w/main.world", *names))
    assert folders.titles() == sorted(names)


def test_a_new_object_arrives_though_both_sides_deleted_one_of_its_type(folders):
    folders.bring(folders.map("a/map.tmx", "1,2,3,4,5,6", box(2, "Rock")))
    folders.edit(lambda document: entity_edits.delete(document, document.project.find_scene("map"), ["rock"]))
    plan = folders.bring(folders.map("a/map.tmx", "1,2,3,4,5,6", box(3, "Rock", 16)))
    assert (plan.update.conflicts, [each.id for each in folders.scene("map").model.entities]) == ([], ["rock_2"])


def test_an_update_never_takes_over_another_imports_scene_of_a_deleted_ones_name(folders):
    first = folders.map("a/map.tmx")
    folders.bring(first)
    (folders.game / "scenes/map.json").unlink()
    (folders.game / "game.json").write_text("{}")
    folders.bring(folders.map("b/map.tmx", "8,8,8,8,8,8"))
    folders.bring(folders.map("a/map.tmx", "1,2,3,4,5,7"))
    assert folders.titles() == ["map", "map 2"]
    assert folders.scene("map").grids["ground"].rows()[0].endswith("3*3,1")


def test_repainting_an_image_reaches_only_the_maps_that_use_that_file(folders):
    files = [folders.map(path) for path in ("a/one.tmx", "a/two.tmx", "b/other.tmx")]
    for file in files:
        folders.bring(file)
    folders.paint("a", "red")
    folders.bring(files[0])
    assert [folders.colour(name) for name in ("one", "two", "other")] == [(255, 0, 0), (255, 0, 0), (0, 128, 0)]


def test_types_of_one_name_share_an_archetype_only_if_they_agree(folders):
    folders.bring(folders.map("a/one.tmx", "1,2,3,4,5,6", box(2, "Rock")))
    folders.bring(folders.map("a/two.tmx", "1,2,3,4,5,6", box(2, "Rock")))
    folders.bring(folders.map("b/other.tmx", "1,2,3,4,5,6", box(2, "Rock")), roles={"Rock": "pickup"})
    assert [folders.scene(name).entity("rock").archetype for name in ("one", "two", "other")] == [
        "rock",
        "rock",
        "rock_2",
    ]
    assert folders.parts("other", "rock").pickup and not folders.parts("one", "rock").pickup
    folders.bring(wide := folders.map("a/one.tmx", "1,2,3,4,5,6", box(2, "Rock", side=16)))
    assert [folders.parts(name, "rock").body.size for name in ("one", "two")] == [(2, 1), (1, 1)]
    folders.bring(wide, roles={"Rock": "pickup"})
    assert [bool(folders.parts(name, "rock").pickup) for name in ("one", "two")] == [True, False]
