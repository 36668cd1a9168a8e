import math
import random
from itertools import combinations, pairwise

import numpy as np
import pytest

from doorsmith.mechanics.movement.falling import platformer_map, platformer_state
from doorsmith.model.components.movement import Body
from doorsmith.physics.box import Box
from doorsmith.presentation.scene.slope_feet import sink_onto_slopes
from support.games import hold, thing, walk
from support.shapes import TILES, draw, polygon

HILL = r"""
    ......................
    ......................
    ......./#\....ab#BA...
    .P..../###\.ab#####BA.
    ######################
"""


def track(run, action, ticks, entity=None):
    """The state after each tick."""
    states = []
    for _ in range(ticks):
        hold(run, action, 1)
        states.append(platformer_state(entity or run.context.player))
    return states


@pytest.mark.parametrize("speed", [5, 40])
def test_the_player_walks_over_hills_at_full_speed_and_never_leaves_the_ground(game, speed):
    game.archetype("hero", body={"size": [0.75, 0.75]}, walker={"speed": speed})
    draw(game, HILL, "platformer")
    run = game.start("wait 20")
    for action, way in (("right", 1), ("left", -1)):
        states = track(run, action, 1200 // speed)
        assert all(state.on_ground for state in states)
        assert [b.box.x - a.box.x for a, b in pairwise(states)] == pytest.approx([way * speed / 60] * (len(states) - 1))
        assert min(state.box.y for state in states) == pytest.approx(2 - 0.375)


def test_a_body_rests_on_a_slope_and_slides_off_a_cliff(game):
    crates = [
        thing(name, "crate", x, 0.5, body={"size": [0.5, 0.5], "falls": True}) for name, x in (("a", 6.5), ("b", 3.4))
    ]
    draw(game, HILL, "platformer", crates, shapes=[polygon(3, 1, 4, 4, 3, 4, id="cliff")])
    run = game.start("wait 90")
    assert run.context.world.find("a").position == pytest.approx((6.5, 3))
    assert run.context.world.find("b").position == pytest.approx((4.25, 3.75), abs=0.1)
    run.context.player.position = (4.9, 3.6)
    run.context.world.find("b").destroy()
    assert track(run, "left", 30)[-1].box[:2] == pytest.approx((4.375, 3.625))


def test_a_lip_is_walked_over_and_a_half_tile_is_not(game):
    draw(game, "........ .P...._. ########", "platformer", shapes=[polygon(3, 1.875, 4, 1.875, 4, 2, 3, 2, id="lip")])
    assert track(game.start("wait 20"), "right", 70)[-1].box[:2] == pytest.approx((5.625, 1.625))


def test_a_sloped_platform_is_climbed_from_its_foot_and_passed_from_behind(game):
    draw(game, "....... ....s.. ...s... P.s.... #######", "platformer")
    run = game.start("wait 20")
    assert min(state.box.y for state in track(run, "right", 110)) == pytest.approx(0.625)
    assert {round(state.box.y, 6) for state in track(run, "left", 70)} == {3.625}


def test_creatures_walk_down_slopes_and_turn_at_ledges(game):
    game.archetype("hero", body={"size": [0.75, 0.75], "solid": False})
    draw(game, r"........ .##\.... .###\##. P#######", "platformer")
    level = platformer_map(game.start().context)
    assert [level.floor_at(x, y) for x, y in [(3.6, 1), (4.4, 1.6), (0.9, 1), (7.2, 2)]] == [True, True, False, False]


def test_from_above_a_diagonal_wall_is_slid_along(game):
    draw(game, "......... ......../ ......./# ....../## .P.../### #########")
    run = game.start()
    hold(run, "right", 120)
    x, y = run.context.player.position
    assert x > 7.5
    assert x + y == pytest.approx(10 - 0.75)


@pytest.mark.parametrize("movement", ["top-down", "platformer"])
@pytest.mark.parametrize("speed", [90, 1e4, 1e300])
def test_nothing_tunnels_through_a_thin_wall(game, movement, speed):
    crate = thing("a", "crate", 2.5, 6.5, body={"size": [0.1, 0.1], "falls": True})
    draw(game, (11, 8), movement, [crate], shapes=[polygon(5, 0, 5.5, 8, id="thin")])
    run = game.start()
    for _ in range(5):
        run.context.world.find("a").velocity = (speed, 0)
        walk(run, "wait 1")
    assert 5 < run.context.world.find("a").position.x < 5.5


@pytest.mark.parametrize("movement", ["top-down", "grid"])
def test_the_bot_goes_round_a_thin_wall(game, movement):
    gem = thing("gem", "moth", 8.5, 1.5, pickup={"item": "gem"})
    draw(game, (11, 8), movement, [gem], shapes=[polygon(5, 0, 5, 5, id="thin")])
    run = game.start()
    hold(run, "right", 80)
    assert run.context.player.position.x < 5
    assert walk(run, "use gem").context.state.inventory["gem"] == 1


def test_the_player_arrives_clear_of_a_shape(game):
    draw(game, HILL, "platformer", places={"start": [6.6, 3.6]})
    x, y = game.start().context.player.position
    assert x == 6.6
    assert 2.4 < y <= 10 - 0.75 - x


def test_a_large_tile_blocks_where_its_shape_is(game):
    draw(game, (11, 8), layers=[{"id": "trees", "offset": [4, 0], "rows": ["", "", "", "", "big: 4*. 0,0 3*. 0,0d"]}])
    trunk = {"0,0": {"solid": True, "shapes": [polygon(16, 0, 32, 0, 32, 8, 16, 8)]}}
    game.write("tilesets/big.json", {"id": "big", "image": "assets/parts.png", "tile_size": [32, 48], "tiles": trunk})
    scene = game.start().context.scene
    points = [(x / 4 + 0.125, y / 4 + 0.125) for x in range(4, 40) for y in range(4, 28)]
    assert [point for point in points if scene.blocked(*point)] == [
        (x, y) for x, y in points if (5.25 < x < 6.25 and 2 < y < 2.5) or (8.25 < x < 8.75 and 4 < y < 5)
    ]


def test_shapes_stop_sight_and_shots(game):
    game.archetype("hero", body={"size": [0.75, 0.75]}, attack={"shoots": "moth", "speed": 40, "range": 20})
    target = thing("a", "crate", 8.5, 1.5, health={"most": 1})
    for shapes, survives in (([], False), ([polygon(5, 0, 5.4, 3, id="thin")], True)):
        draw(game, (11, 8), entities=[target], shapes=shapes)
        run = game.start("hold right 1; hold attack 1; wait 30")
        assert bool(run.context.world.find("a")) == survives
        assert bool(platformer_map(run.context).raycast((2, 1.5), (8, 1.5))) == survives


@pytest.mark.parametrize(
    ("points", "cause"),
    [((0, 0, 2, 2, 2, 0, 0, 2), "edges cross"), ((0, 0, 1, 1, 2, 2), "on one line"), ((1, 1, 1, 1), "same point")],
)
def test_a_bad_outline_is_named(game, points, cause):
    draw(game, (11, 8), shapes=[polygon(*points, id="bad")])
    (problem,) = [each for each in game.problems() if cause in each.message]
    assert "hall.json" in str(problem)
    assert "shapes[0].points" in str(problem)


def area_inside(box, outline):
    """The oracle: clip the whole outline to the box, by Sutherland and Hodgman, and measure what is left."""
    for axis, sign in ((0, 1), (0, -1), (1, 1), (1, -1)):
        limit = sign * box[axis] + box[2 + axis] - 1e-5
        kept = []
        for a, b in pairwise(outline + outline[:1]):
            over_a, over_b = sign * a[axis] - limit, sign * b[axis] - limit
            kept += [a] if over_a <= 0 else []
            if over_a * over_b < 0:
                kept.append([p + (q - p) * over_a / (over_a - over_b) for p, q in zip(a, b, strict=True)])
        outline = kept
    return abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise(outline + outline[:1]))) / 2


def random_outlines(dice):
    """A layer of flipped tiles, some stars that are seldom convex, and the outlines of them all."""
    rows, outlines = [["."] * 14 for _ in range(10)], []
    for _ in range(22):
        x, y, column = dice.randrange(1, 13), dice.randrange(1, 9), dice.randrange(4)
        flips = "".join(letter for letter in "hvd" if dice.random() < 0.4)
        if rows[y][x] == ".":
            rows[y][x] = f"{column},0{flips}"
            points = [p[::-1] if "d" in flips else p for p in list(TILES.values())[column]["shapes"][0]["points"]]
            outlines.append([[x + abs(("h" in flips) - a / 16), y + abs(("v" in flips) - b / 16)] for a, b in points])
    stars = []
    for name in "abc":
        x, y, count = dice.uniform(2, 12), dice.uniform(2, 8), dice.randrange(3, 10)
        spokes = [((at + dice.random() * 0.4) * math.tau / count, dice.uniform(0.3, 1.8)) for at in range(count)]
        stars.append({"id": name, "points": [[x + far * math.cos(a), y + far * math.sin(a)] for a, far in spokes]})
    walls = [
        [[x, y], [x + w, y], [x + w, y + h], [x, y + h]]
        for x, y, w, h in [(-9, -9, 10, 30), (13, -9, 9, 30), (0, -9, 14, 10), (0, 9, 14, 9)]
    ]
    layers = [{"id": "ground", "rows": ["parts: " + " ".join(row) for row in rows]}]
    return {"layers": layers, "shapes": stars}, outlines + walls + [star["points"] for star in stars]


@pytest.mark.parametrize("movement", ["top-down", "platformer"])
@pytest.mark.parametrize("seed", range(2))
def test_no_body_ends_a_tick_inside_a_shape(game, movement, seed):
    dice = random.Random(seed)
    fields, outlines = random_outlines(dice)
    crates = []
    while len(crates) < 6:
        box = Box(dice.uniform(1, 13), dice.uniform(1, 9), dice.choice([0.1, 0.25, 0.5]), dice.choice([0.2, 0.5, 0.7]))
        is_apart = all(math.dist(box[:2], each["pos"]) > 2 for each in crates)
        if is_apart and not any(area_inside(box.grown(0.01), outline) for outline in outlines):
            body = {"size": [2 * box[2], 2 * box[3]], "falls": True, "solid": dice.random() < 0.7}
            crates.append(thing(f"c{len(crates)}", "crate", box.x, box.y, body=body))
    draw(game, (14, 10), movement, crates, **fields)
    run = game.start()
    bodies = [run.context.player, *run.context.world.instances("crate")]
    visited = set()
    for tick in range(150):
        if tick % 10 == 0:
            run.input.steer(dice.choice([-1, 0, 1]), dice.choice([-1, 0, 1]))
            for body in bodies[1:]:
                body.velocity = [dice.choice([-1, 0, 1, dice.uniform(-1, 1)]) * dice.choice([4, 25, 90]) for _ in "xy"]
        run.frame(1 / 60)
        solids = [Box.of(each) for each in bodies if each[Body].solid]
        assert not any(a.overlaps(b) for a, b in combinations(solids, 2))
        for box in map(Box.of, bodies):
            visited.add((int(box.x), int(box.y)))
            near = (each for each in outlines if len(each) != 3 or math.dist(each[0], box[:2]) < 5)
            assert max(area_inside(box, outline) for outline in near) < 1e-12, (tick, box)
    assert len(visited) > 20


def test_a_box_follows_any_gentle_ground_at_any_speed(game):
    """It must rest on the highest point of the ground beneath it."""
    dice = random.Random(7)
    xs = np.cumsum([0, *(dice.uniform(0.1, 2) for _ in range(30))])
    ys = 15 + np.cumsum([0, *(run * dice.choice([0, 1, -1, dice.uniform(-1.25, 1.25)]) for run in np.diff(xs))])
    ground = {"id": "ground", "points": [*np.transpose([xs, ys]).tolist(), [float(xs[-1]), 40], [0, 40]]}
    draw(game, " ".join(["." * 60] * 40), "platformer", shapes=[ground])
    level = platformer_map(game.start().context)

    def resting(x, half):
        beneath = [x - half, x + half, *xs[np.abs(xs - x) < half]]
        return Box(x, float(np.interp(beneath, xs, ys).min()) - 0.5, half, 0.5)

    for _ in range(60):
        box = resting(dice.uniform(9, xs[-1] - 9), dice.choice([0.05, 0.375, 1]))
        step = dice.choice([-1, 1]) * dice.choice([0.01, 0.083, 0.7])
        for _ in range(10):
            slide = level.slide(box, step, 0.0125, on_ground=True)
            assert (*slide.box, slide.landed, slide.wall) == pytest.approx(
                (*resting(box.x + step, box[2]), 1, 0), abs=1e-5
            )
            box = slide.box


def test_the_bot_crosses_hills(game):
    draw(game, HILL, "platformer", [thing("gem", "moth", 21.5, 3.5, pickup={"item": "gem"})])
    assert game.start("use gem").context.state.inventory["gem"] == 1


def test_a_sprite_has_its_feet_on_a_slope_but_does_not_sink_at_a_ledge(game):
    draw(game, r"........ ./##_... ########", "platformer")
    context = game.start().context
    spots = [(1.25, 1), (1.25, 0.375), (3.5, 0.625), (4.3, 0.625), (5.3, 1.125)]
    drawn = np.array(spots)
    sink_onto_slopes(context, np.array([context.player.slot] * len(spots)), drawn)
    assert (drawn - spots)[:, 1] == pytest.approx([0.2625, 0, 0, 0, 0])
