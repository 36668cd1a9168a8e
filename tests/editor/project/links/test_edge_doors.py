"""Scenes set edge to edge, and played."""

import random

import numpy as np
import pytest

from doorsmith.mechanics.arrival import player_is_stuck
from doorsmith.testing.bot import step_once
from doorsmith_editor.project.document.commands import PaintCells
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.overrides import with_field
from doorsmith_editor.project.edits.entity_edits import set_entities
from doorsmith_editor.project.links.edge_door_sync import sync_edge_doors
from doorsmith_editor.project.links.edge_doors import edge_doors, entities_with_edge_doors, place_scenes
from doorsmith_editor.project.links.world_map import neighbours
from support.games import heard, hold, room, walk


def walls(*holes):
    rows = [list(row) for row in room(11, 8)]
    for x, y in holes:
        rows[y][x] = "."
    return ["".join(row) for row in rows]


def joined(game, hall, vault, at, **fields):
    """The hall at the world's origin, and the vault so many tiles from it."""
    game.scene("hall", walls=hall, **fields)
    game.scene("vault", walls=vault, **fields)
    document = Document.open(game.path)
    a, b = document.project.all_scenes()
    tile = document.project.game.model.tile_size
    place_scenes(document, {a: (0, 0), b: (at[0] * tile, at[1] * tile)})
    document.save()
    return document, a, b


def until_in(run, scene, key=None):
    if key:
        run.input.press(key)
    for _ in range(200):
        step_once(run)
        if run.context.scene_id == scene:
            break
    if key:
        run.input.release(key)
    assert run.context.scene_id == scene


def test_each_open_stretch_is_a_pair_of_doors_that_keeps_its_lock_and_undoes_in_one_step(game):
    document, hall, vault = joined(
        game, walls((10, 2), (10, 3), (10, 5), (10, 6)), walls((0, 1), (0, 2), (0, 4)), (11, 1)
    )
    assert [(each.pos, each.components.body.size) for each, _ in edge_doors(hall)] == [
        ((10.75, 3), (0.5, 2)),
        ((10.75, 5.5), (0.5, 1)),
    ]
    assert [door.at for _, door in edge_doors(vault)] == [each.id for each, _ in edge_doors(hall)]
    assert game.problems() == []
    (beside,) = neighbours(document.project, vault)
    tile = document.project.game.model.tile_size
    assert beside == (hall, "west", (-11 * tile, -tile))

    lower = hall.model.entities[1]
    set_entities(
        document, hall, [lower.changed(components=with_field(lower.components, "door", "needs", "gem"))], "Lock"
    )
    before = hall.encode(), vault.encode()
    place_scenes(document, {vault: (11 * tile, 4 * tile)})
    assert [(each.id, door.needs) for each, door in edge_doors(hall)] == [(lower.id, "gem")]
    document.history.undo()
    assert (hall.encode(), vault.encode()) == before
    place_scenes(document, {vault: None})
    assert hall.model.entities == vault.model.entities == ()


def test_painting_a_wall_remakes_the_doors_in_the_same_step(game):
    document, hall, vault = joined(game, walls((10, 3)), walls((0, 3)), (11, 0))
    sync_edge_doors(document)
    with document.history.step("Paint"):
        document.history.do(PaintCells(hall, None, np.array([3]), np.array([10]), np.array([True])))
    assert edge_doors(vault) == []
    document.history.undo()
    assert not document.modified
    document.history.redo()
    assert edge_doors(vault) == []


@pytest.mark.parametrize("movement", ["top-down", "grid", "platformer"])
def test_the_player_keeps_their_place_along_the_edge_and_can_turn_straight_back(game, movement):
    east, west = [(10, y) for y in range(2, 7)], [(0, y) for y in range(2, 7)]
    joined(game, walls(*east), walls(*west), (11, 0), movement=movement)
    run = game.start("wait 60")
    level = run.context.player.position.y
    until_in(run, "vault", "right")
    assert run.context.player.position.y == pytest.approx(level)
    assert run.context.player.position.x < 1
    walk(run, "wait 30; expect scene() == 'vault'")
    until_in(run, "hall", "left")
    walk(run, "use edge_to_vault; expect scene() == 'vault'; use edge_to_hall; expect scene() == 'hall'")


def test_a_fall_keeps_its_speed_and_a_jump_gets_back_up(game):
    upper, lower = walls((3, 7), (4, 7)), walls((3, 0), (4, 0))
    lower[3] = "#" * 11
    joined(game, upper, lower, (0, 8), movement="platformer")
    run, speed = game.start(), 0
    while run.context.scene_id == "hall":
        speed = run.context.player.velocity.y
        step_once(run)
    assert run.context.player.velocity.y >= speed > 5
    assert run.context.player.position.x == 3.5
    walk(run, "wait 60")
    until_in(run, "hall", "jump")
    assert run.context.player.velocity.y < 0
    hold(run, "left", 20)
    walk(run, "wait 60; expect scene() == 'hall'; use edge_to_vault; expect scene() == 'vault'")
    walk(run, "use edge_to_hall; expect scene() == 'hall'; wait 90; expect scene() == 'vault'")


def test_a_locked_edge_door_says_so_once(game):
    joined(game, walls((10, 3)), walls((0, 3)), (11, 0))
    game.door("hall", needs="gem")
    run = game.start()
    hold(run, "right", 180)
    assert (run.context.scene_id, len(heard(run, "door.locked"))) == ("hall", 1)


@pytest.mark.parametrize("seed", range(8))
def test_arrival_is_never_in_a_wall(game, seed):
    dice = random.Random(seed)
    hall = [row[:10] + dice.choice("..#") for row in room(11, 8)]
    vault = [dice.choice("..#") + dice.choice(".#") + row[2:] for row in room(11, 8)]
    hall[3], vault[3] = "#" + "." * 10, "." + vault[3][1:]
    document, first, _ = joined(game, hall, vault, (11, 0), movement=("top-down", "grid")[seed % 2])
    assert entities_with_edge_doors(document.project) == {}
    for door in [each for each, _ in edge_doors(first) if 1 < each.pos[1] < 7]:
        run = game.start(f"use {door.id}; expect scene() == 'vault'")
        assert not player_is_stuck(run.context)
        assert run.context.player.position.x < 1
        assert abs(run.context.player.position.y - door.pos[1]) < door.components.body.size[1] / 2
