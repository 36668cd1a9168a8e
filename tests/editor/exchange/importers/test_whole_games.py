"""Importing many files at once, and one after another."""

import json
import shutil

import pytest

from doorsmith_editor.exchange.importers.convert import open_source
from doorsmith_editor.project.document.document import Document
from support import ldtk_files
from support.games import contents
from support.linked_maps import thing

PLAYER = thing("", "Player", 1, 1, None)


def ring(linked, names="abc"):
    """Each map leads to the next, by coordinates."""
    after = dict(zip(names, [*names[1:], names[0]], strict=True))
    return [linked.map(x, thing("out", "warp", 9, 2, map=after[x], x=3, y=n + 3)) for n, x in enumerate(names)]


def titles(linked):
    return sorted(scene.model.title for scene in linked.project.scenes.values())


def test_a_folder_gives_its_maps_and_nothing_else(linked):
    ring(linked, ["a", "b", "deep/c"])
    ldtk_files.write(linked.maps / "more", [], [ldtk_files.level("Hill")])
    linked.map(".trash/old")
    rules = linked.map("rules/paths")
    rules.write_text(rules.read_text().replace('"Ground"', '"input_Ground"').replace('"Things"', '"output_Ground"'))
    (linked.maps / "package.json").write_text('{"name": "game"}')
    layers = [{"type": "tilelayer", "name": "Ground", "data": [0] * 96}, {"type": "objectgroup", "name": "Things"}]
    export = {"width": 12, "height": 8, "tilewidth": 16, "tileheight": 16, "layers": layers}
    (linked.maps / "a.json").write_text(json.dumps(export))
    report = linked.bring()
    assert (titles(linked), "skipped" in report, "a.json" in report) == (["Hill", "a", "b", "c"], False, True)
    assert linked.play("use out; use out") == ("c", (3, 4))


def test_progress_names_each_file(linked):
    ring(linked)
    heard = []
    open_source(linked.maps, progress=lambda *report: heard.append(report))
    assert heard == [("Reading a.tmx", 0), ("Reading b.tmx", 1 / 3), ("Reading c.tmx", 2 / 3)]


def test_bad_maps_are_reported_and_the_rest_come_in(linked):
    ring(linked)[2].write_text("<map")
    (linked.maps / "bad.png").write_text("no picture")
    unseen = linked.map("d")
    unseen.write_text(unseen.read_text().replace("sheet.png", "bad.png"))
    (linked.maps / "all.world").write_text(json.dumps({"maps": [{"fileName": "gone.tmx"}, {"fileName": "a.tmx"}]}))
    levels = [
        ldtk_files.level("Hill"),
        ldtk_files.level("Lost", uid=7, layerInstances=None, externalRelPath="no.ldtkl"),
    ]
    ldtk_files.write(linked.maps / "more", [], levels)
    report = linked.bring(exits_with=1)
    skipped = [line for line in report.splitlines() if line.startswith("skipped")]
    assert [sum(name in line for line in skipped) for name in ("c.tmx", "bad.png", "gone.tmx", "no.ldtkl")] == [1] * 4
    assert (titles(linked), "b, out: there is no map 'c'" in report) == (["Hill", "a", "b"], True)


def test_a_folder_with_no_good_map_makes_nothing(linked, cli):
    assert "no Tiled or LDtk maps" in cli("import", linked.maps, "-o", linked.game)[2]
    for path in ring(linked):
        path.write_text("<map")
    status, _, error = cli("import", linked.maps, "-o", linked.game)
    assert (status, error.count("well-formed"), linked.game.exists()) == (1, 3, False)


def test_a_map_that_breaks_keeps_its_scene_and_its_links_and_one_that_is_deleted_goes(linked):
    _, b, _ = ring(linked)
    lone = linked.map("lone")
    linked.bring()
    before, good = contents(linked.game / "scenes"), b.read_text()
    b.write_text("<map")
    lone.unlink()
    report = linked.bring(exits_with=1)
    del before["lone.json"]
    assert (contents(linked.game / "scenes"), "conflict" in report) == (before, False)
    b.write_text(good)
    assert "Updated 0 files" in linked.bring()


@pytest.mark.slow
@pytest.mark.parametrize("order", ["abc", "cba"])
def test_maps_imported_one_by_one_make_the_game_that_the_folder_makes(linked, order):
    ring(linked)
    reports = [linked.bring(linked.maps / f"{name}.tmx") for name in order]
    assert "of earlier imports can now be followed" in reports[-1]
    assert "3 of 3 scenes" in reports[-1]
    tour = "use out; use out; use out"
    assert linked.play(tour) == {"a": ("a", (3, 5)), "c": ("c", (3, 4))}[order[0]]
    for again in ([linked.maps / "a.tmx"], [linked.maps / "b.tmx"], [], [linked.maps / "c.tmx"]):
        assert "conflict" not in linked.bring(*again)
        assert (titles(linked), linked.problems(), linked.play(tour)[0]) == (["a", "b", "c"], [], order[0])


def test_a_waiting_link_is_completed_without_its_file_and_after_edits(linked):
    a = linked.map("a", PLAYER, thing("out", "door", 6, 2, level="b", to="Дверь"), thing("Вход", "", 4, 4, None))
    linked.bring(a)
    a.unlink()
    document = Document.open(linked.game)
    scene = document.project.find_scene("a")
    moved = [each.changed(pos=(7.5, 6.5)) for each in scene.model.entities]
    document.set_model(scene, scene.model.changed(entities=moved), "Move")
    document.save()
    assert "conflict" not in linked.bring(linked.map("b", thing("Дверь", "door", 2, 2, level="a", to="Вход")))
    assert linked.project.find_scene("a").entity("out").pos == (7.5, 6.5)
    assert linked.play("use out") == ("b", (2, 3))
    assert linked.play("use out; use door") == ("a", (4, 4))


def test_one_map_of_a_folder_updates_its_scene_and_other_maps_there_are_new(linked):
    a, *_ = ring(linked)
    linked.bring(*ring(linked))
    linked.bring(linked.map("d"), linked.map("e"))
    a.write_text(a.read_text().replace('value="b"', 'value="e"'))
    assert "conflict" not in linked.bring(a)
    assert (titles(linked), linked.play("use out")) == (list("abcde"), ("e", (3, 3)))


@pytest.mark.slow
def test_a_folder_updates_its_world_and_is_recognised_when_it_moves(linked):
    ring(linked)
    world = linked.maps / "all.world"
    world.write_text(json.dumps({"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "x": 999}]}))
    linked.bring(world)
    assert "conflict" not in linked.bring()
    linked.bring(shutil.move(linked.maps, linked.maps.with_name("moved")))
    assert (titles(linked), linked.problems()) == (["a", "b", "c"], [])
