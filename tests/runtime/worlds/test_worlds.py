import hashlib
import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from doorsmith.banks.bank_file import read_bank, write_bank
from doorsmith.banks.compiler import Compiler
from doorsmith.core.random_source import RandomSource, stable_hash
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.project.project import read_project
from doorsmith.navigation.routes import find_route
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.worlds.masks import edge_pieces, label_regions, without_thin_parts
from doorsmith.worlds.noise import random_grid
from support.games import thing, walk

WATER = {"name": "water", "share": 35, "blocks": True, "look": {"tileset": "land", "edges": [0, 2]}}
GRASS = {"name": "grass", "share": 65, "look": {"tileset": "land", "tiles": [[0, 0], [1, 0]]}}
ROCK = {"tileset": "land", "edges": [0, 5], "face": [5, 5], "shadow": [2, 0]}
TREES = {"archetype": "crate", "density": 0.2, "spacing": 2}
FLOWERS = {"look": {"tileset": "land", "tiles": [[3, 0], [4, 0]]}, "density": 0.2, "spacing": 0, "beside": ["water"]}
PLACES = [{"name": "gate", "where": "west"}, {"name": "well", "where": "far"}, {"name": "camp", "where": "near"}]
MARSH = {"size": [40, 30], "scale": 8, "bands": [WATER, GRASS], "scatters": [TREES, FLOWERS], "places": PLACES}
GROTTO = MARSH | {"caves": {}, "clearing": {}, "walls": ROCK}


@pytest.fixture
def grow(game):
    """Makes the hall a generated scene, and gives its bank."""
    game.image("assets/land.png", (160, 160))
    solid = {"5,0": {"solid": True}}
    game.write("tilesets/land.json", {"id": "land", "image": "assets/land.png", "tile_size": [16, 16], "tiles": solid})

    def grow(world, **fields):
        game.write("scenes/hall.json", {"id": "hall", "world": world} | fields)
        return game.build().banks[0].load()

    return grow


def tiles(bank):
    return {layer.id: grid.rows() for layer, grid in bank.tilemap.layers}


def props(bank):
    return {entity.id: entity.pos for entity in bank.scene.entities}


def digest(bank):
    parts = [tiles(bank), bank.blocked.tolist(), props(bank), bank.scene.places]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def first_cell(mask):
    y, x = np.argwhere(mask)[0].tolist()
    return x, y


def unreachable(game, bank, side=0.75):
    archetypes = read_project(game.path).catalogue().resolved
    members = [member for entity in bank.scene.entities for member in resolve_hierarchy(entity, archetypes)]
    solids = [(*m.pos, b.size[0] / 2, b.size[1] / 2) for m in members if (b := m.components.body) and b.solid]
    ground, places = CollisionMap(bank.blocked, np.array(solids)), bank.scene.places
    start = Box(*places[bank.scene.spawn], side / 2, side / 2)
    return [name for name, at in places.items() if find_route(ground, start, at, lambda b, at=at: b[:2] == at) is None]


@pytest.mark.parametrize(
    ("world", "seed", "expected"),
    [
        (MARSH, 1, "1f6033fbd6b48f6c"),
        (GROTTO, -7, "fe16d98ce1b99ea7"),
        (GROTTO | {"size": [150, 90], "octaves": 6, "scale": 40}, 2**53 - 1, "5cf4834d619630c6"),
    ],
)
def test_version_one_grows_what_it_always_has(grow, world, seed, expected):
    assert digest(grow(world, seed=seed)) == expected


def test_the_cell_hash_is_splitmix64():
    source = RandomSource(stable_hash(5, "name"))
    assert random_grid(5, "name", (9, 1))[0, 1:].tolist() == [int(source.random() * 2**32) for _ in range(8)]


def test_a_size_alone_is_open_ground_with_no_art(grow):
    bank = grow({"size": [12, 9]})
    assert (bank.blocked.shape, bank.blocked.any(), tiles(bank), props(bank)) == ((9, 12), False, {}, {})


WHERE = ["anywhere", "centre", "near", "far", "north", "east", "south", "west"]


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    seed=st.integers(0, 10**6),
    size=st.tuples(st.integers(12, 36), st.integers(12, 28)),
    water=st.integers(1, 100),
    caves=st.none() | st.fixed_dictionaries({"rock": st.floats(0.3, 0.8), "scale": st.integers(1, 3)}),
    clearing=st.none() | st.fixed_dictionaries({"border": st.integers(1, 9)}),
    walls=st.sampled_from([{}, ROCK]),
    prop=st.tuples(st.floats(0.2, 3.5), st.floats(0.2, 3.5)),
    player=st.sampled_from([0.5, 0.75, 1, 1.5, 2.5]),
    places=st.lists(st.tuples(st.sampled_from(WHERE), st.integers(0, 3)), min_size=2, max_size=5),
)
def test_every_place_can_be_walked_to(game, grow, seed, size, water, caves, clearing, walls, prop, player, places):
    game.archetype("hero", body={"size": [player, player]})
    game.archetype("tree", body={"size": prop}, children=[{"id": "root", "archetype": "crate", "pos": [1.5, -1]}])
    stones = {"look": {"tileset": "land", "tiles": [[5, 0]]}, "density": 1, "spacing": 0}
    world = {
        "size": size,
        "scale": 5,
        "bands": [WATER | {"share": water}, GRASS | {"share": 101 - water}],
        "caves": caves,
        "clearing": clearing,
        "walls": walls,
        "scatters": [{"archetype": "tree", "density": 0.5, "spacing": 0}, stones],
        "places": [{"name": f"p{index}", "where": where, "room": room} for index, (where, room) in enumerate(places)],
    }
    assert unreachable(game, grow(world, seed=seed, places={"mine": [3.5, 4.5]}), player) == []


@pytest.mark.parametrize("size", [[1, 1], [2, 7], [9, 1], [3, 3]])
def test_a_world_too_small_for_its_settings_still_has_its_places_on_open_ground(grow, size):
    bank = grow(GROTTO | {"size": size, "bands": [WATER]})
    assert [bool(bank.blocked[int(y), int(x)]) for x, y in bank.scene.places.values()] == [False] * 3


def test_paths_go_round_what_was_built_by_hand(game, grow):
    walls = [*["." * 20 + "#" + "." * 19] * 27, *["." * 40] * 3]
    for seed in range(4):
        bank = grow(MARSH | {"scatters": [TREES | {"density": 1, "spacing": 0}]}, walls=walls, seed=seed)
        assert bank.blocked[:27, 20].all()
        assert unreachable(game, bank) == []


def test_places_lie_where_they_would_like_to(grow):
    wanted = [{"name": where, "where": where} for where in WHERE[1:]]
    at = grow({"size": [60, 60], "clearing": {"roughness": 0}, "places": wanted}).scene.places
    assert max(at["north"][1], at["west"][0]) < 9 and min(at["south"][1], at["east"][0]) > 51
    away = {name: np.hypot(x - 30, y - 30) for name, (x, y) in at.items()}
    assert away["centre"] < 4 and away["near"] < 13 and away["far"] > 24


def test_bands_take_their_shares_and_a_solid_tile_blocks_without_being_told(grow):
    stone = {"share": 20, "look": {"tileset": "land", "tiles": [[5, 0]]}}
    bank = grow({"size": [80, 80], "bands": [stone, {"share": 80}]})
    assert bank.tilemap.walls.mean() == pytest.approx(0.2, abs=0.01)


def test_all_caves_are_joined_and_the_border_is_closed(grow):
    for seed in range(5):
        bank = grow({"size": [90, 70], "caves": {"rock": 0.5}, "clearing": {}, "walls": ROCK}, seed=seed)
        assert len(np.unique(label_regions(~bank.blocked))) == 2
        assert bank.blocked[[0, -1]].all() and bank.blocked[:, [0, -1]].all()


def test_tidying_leaves_only_what_an_edge_block_can_draw():
    ragged = random_grid(1, "ragged", (60, 60)) % 10 < 8
    shape = without_thin_parts(ragged)
    assert shape.any() and not (shape & ~ragged).any()
    assert set(edge_pieces(shape)[shape].tolist()) == set(range(13))


def test_props_keep_their_distance_and_their_ground_and_are_named_by_cell(grow):
    bank = grow(MARSH)
    assert len(props(bank)) > 15
    for name, (x, y) in props(bank).items():
        assert name == f"crate_{int(x)}_{int(y)}" and not bank.blocked[int(y), int(x)]
    assert all(max(abs(a[0] - b[0]), abs(a[1] - b[1])) > 2 for a, b in combinations(props(bank).values(), 2))


def test_one_more_scatter_or_place_reshuffles_nothing(grow):
    before = grow(MARSH)
    lilies = FLOWERS | {"look": {"tileset": "land", "tiles": [[6, 0]]}, "on": ["water"], "beside": []}
    strewn = grow(MARSH | {"scatters": [lilies, TREES, FLOWERS]})
    assert tiles(strewn)["world-details"] != tiles(before)["world-details"]
    assert (tiles(strewn)["world-ground"], props(strewn)) == (tiles(before)["world-ground"], props(before))
    placed = grow(MARSH | {"places": [*PLACES, {"name": "extra"}]})
    assert placed.scene.places.items() > before.scene.places.items()
    assert (placed.blocked != before.blocked).mean() < 0.05


def test_a_tile_on_the_lowest_layer_is_a_bridge_and_one_above_it_is_not(grow):
    x, y = first_cell(grow(MARSH).blocked)
    rows = [""] * y + [f"land: {f'{x}*. ' if x else ''}7,0"]
    bridge = grow(MARSH, layers=[{"id": "low", "rows": rows}])
    lily = grow(MARSH, layers=[{"id": "low"}, {"id": "high", "rows": rows}])
    assert (bridge.blocked[y, x], lily.blocked[y, x]) == (False, True)
    assert list(tiles(lily))[-2:] == ["low", "high"]


def test_hand_placed_things_are_dug_out_and_anchors_follow_their_places(game, grow):
    gem = thing("gem", "moth", 38.5, 28.5, pickup={"item": "gem"})
    chest = thing("chest", "crate", 1, 0) | {"anchor": "well"}
    for seed in (1, 2):
        bank = grow(GROTTO, entities=[gem, chest], seed=seed)
        x, y = bank.scene.places["well"]
        assert (props(bank)["chest"], bank.scene.entities[1].anchor) == ((x + 1, y), None)
    game.start("goto well; use gem; expect has('gem')").close()


def test_an_anchor_works_in_a_hand_built_scene(game):
    game.add("hall", thing("box", "crate", 2, -1) | {"anchor": "start"})
    assert props(game.build().banks[0].load())["box"] == (5.5, 2.5)


def test_seeds_depend_on_no_other_scene_and_both_profiles_agree(game, grow):
    game.set(world=MARSH)
    game.write("scenes/vault.json", {"id": "vault"})
    hall, vault = grow(MARSH), game.build().banks[1].load()
    assert (hall.scene.seed, vault.scene.seed) == (3, stable_hash(3, "scene/vault"))
    assert digest(vault) != digest(hall)
    game.write("scenes/fen.json", {"id": "fen"})
    game.set(scenes=["scenes/hall.json", "scenes/fen.json", "scenes/vault.json"])
    project = read_project(game.path)
    alone = Compiler(project).one_scene(project.find_scene("vault"))
    assert digest(game.build().banks[2].load()) == digest(alone.banks[0].load()) == digest(vault)


def test_a_grown_bank_survives_its_file(grow):
    bank = grow(GROTTO)
    assert digest(read_bank(write_bank(bank), "bank")) == digest(bank)


def test_a_save_remembers_which_generated_prop_was_taken(game, grow):
    game.archetype("berry", "moth", pickup={"item": "berry"})
    berry = next(iter(props(grow({"size": [12, 12], "scatters": [{"archetype": "berry", "density": 0.1}]}))))
    run = game.start(f"save before; use {berry}; save after; load before; expect alive('{berry}')")
    walk(run, f"load after; expect not alive('{berry}')").close()
