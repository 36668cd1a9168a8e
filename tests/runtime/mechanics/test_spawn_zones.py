import numpy as np
import pytest

from doorsmith.model.project.project import read_project
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.worlds.spawn_zones import spawns_in
from doorsmith.worlds.zone_areas import blocks_of, mask_of
from support.games import walk

THERE_AND_BACK = "use east; use west"


def with_zone(game, **fields):
    game.set("hall", zones=[{"id": "swarm", "area": [[0, 0, 11, 8]], "archetypes": [{"archetype": "moth"}]} | fields])


def moths(run):
    return {moth.id: tuple(moth.position) for moth in run.context.world.instances("moth") if moth.active}


def previewed(game):
    project = read_project(game.path)
    return spawns_in(project, project.find_scene("hall"))["swarm"]


def test_play_spawns_what_the_editor_previews_clear_of_walls_the_spawn_and_the_door(game):
    with_zone(game, count=100)
    found = moths(game.start())
    assert found == {each.id: each.pos for each in previewed(game)}
    floor = {(x + 0.5, y + 0.5) for x in range(1, 10) for y in range(1, 7)}
    mouth = {(x + 0.5, y + 0.5) for x in (7, 8, 9) for y in (2, 3, 4)}
    assert set(found.values()) == floor - mouth - {(3.5, 3.5)}
    assert [problem.code for problem in game.problems()] == ["crowded-zone"]


def test_the_arrangement_of_a_seed_never_changes(game):
    with_zone(game)
    assert [each.pos for each in previewed(game)] == [(6.5, 3.5), (7.5, 6.5), (4.5, 1.5)]


@pytest.mark.parametrize(
    ("visit", "revisit", "left"),
    [("first", "keep", 2), ("every", "keep", 3), ("first", "reset", 0), ("every", "reset", 3)],
)
def test_what_a_returning_player_finds_even_after_a_load(game, visit, revisit, left):
    with_zone(game, visit=visit)
    game.set("hall", revisit=revisit)
    run = game.start()
    run.context.world.destroy(run.context.world.find("swarm:2"))
    assert list(moths(walk(run, "save a; load a"))) == ["swarm:1", "swarm:3"]
    assert len(moths(walk(run, f"use east; save a; load a; use west; {THERE_AND_BACK}"))) == left


def test_a_zone_waits_for_its_condition_and_then_fills_once(game):
    with_zone(game, when="visited('vault')")
    run = game.start("expect population('moth') == 0")
    assert len(moths(walk(run, THERE_AND_BACK))) == 3
    run.context.world.destroy(run.context.world.find("swarm:1"))
    assert len(moths(walk(run, THERE_AND_BACK))) == 2


def test_its_names_are_checked_and_its_pictures_are_in_the_bank(game):
    game.image("assets/bat.png", (16, 16))
    game.archetype("bat", sprite={"image": "assets/bat.png"})
    with_zone(game, archetypes=[{"archetype": "bat"}, {"archetype": "ghoul"}], when="1 +")
    assert {problem.code for problem in game.problems()} == {"unknown-archetype", "bad-expression"}
    assert [texture.image for texture in game.build().banks[0].load().textures] == ["assets/bat.png"]


def test_any_painted_area_survives_being_stored():
    for mask in np.random.default_rng(1).random((20, 6, 7)) < 0.6:
        assert (mask_of(blocks_of(mask, 2, 3), CellRect(2, 3, 9, 9)) == mask).all()


def test_a_zone_that_varies_differs_at_each_visit_and_a_load_keeps_it(game):
    with_zone(game, visit="every", varies=True, count=4)
    run = game.start()
    visits = [moths(run), *(moths(walk(run, THERE_AND_BACK)) for _ in range(4))]
    assert visits[0] == {each.id: each.pos for each in previewed(game)}
    assert len({frozenset(each.values()) for each in visits}) == 5
    assert all(len(set(each.values())) == 4 for each in visits)
    assert not any(run.context.scene.blocked(*point) for each in visits for point in each.values())
    assert moths(walk(run, "save a; load a")) == visits[-1]
    assert moths(walk(game.start(), THERE_AND_BACK)) == visits[1]
