import math
from itertools import pairwise

import pytest

from support.games import thing
from support.shapes import draw

CHASE = {"name": "hunt", "acts": "chase", "speed": 4}
PACE = {"name": "pace", "acts": "patrol", "speed": 3}


def stage(game, picture, *states, movement="platformer", falls=True, size=(0.75, 0.75), path=None, **brain):
    """In the picture, C is the creature, H a ladder and - a platform. The rest is as for `draw`."""
    rows = picture.split()
    x, y = next((row.index("C"), y) for y, row in enumerate(rows) if "C" in row)
    parts = {"brain": {"states": list(states), **brain}, "body": {"size": list(size), "falls": falls}}
    it = thing("it", "hero", x + 0.5, y + 1 - size[1] / 2, "east", **parts, **({"path": path} if path else {}))
    draw(game, picture, movement, [it])
    game.image("assets/marks.png", (32, 16))
    tiles = {"0,0": {"platform": True}, "1,0": {"ladder": True}}
    game.write(
        "tilesets/marks.json", {"id": "marks", "image": "assets/marks.png", "tile_size": [16, 16], "tiles": tiles}
    )
    marks = ["marks: " + " ".join({"-": "0,0", "H": "1,0"}.get(each, ".") for each in row) for row in rows]
    game.set("hall", layers=[*game.read("scenes/hall.json")["layers"], {"id": "marks", "rows": marks}])


def track(run, seconds):
    """Where the creature is after each tick."""
    it = run.game.scene.find("it")
    return [run.wait(ticks=1) or it.position for _ in range(round(seconds * 60))]


def turns(points):
    steps = [b.x - a.x for a, b in pairwise(points) if b.x != a.x]
    return sum(a * b < 0 for a, b in pairwise(steps))


def reaches_player(run, seconds):
    it = run.game.scene.find("it")
    return any(run.wait(0.1) or math.dist(it.position, run.game.player.position) < 0.9 for _ in range(seconds * 10))


HILL = r"""
    ##################
    #P...............#
    ##...............#
    #................#
    #................#
    #.C.../##BA......#
    #.############...#
    #................#
    ##################
"""


def test_a_pacer_crosses_slopes_on_the_ground_at_full_speed_and_turns_at_ledges(game, play):
    size = (1.5, 1.5)  # wide, so that on a slope its far corner is well off the ground
    stage(game, HILL.replace("#.C..", "#..C."), PACE, size=size)
    run = play()
    it = run.game.scene.find("it")
    run.wait(ticks=2)
    points = []
    for _ in range(480):
        points += track(run, 1 / 60)
        assert run.game.on_ground(it)
    assert all(abs(b.x - a.x) == pytest.approx(3 / 60) for a, b in pairwise(points) if 3.5 < b.x < 12.5)
    assert max(each.x for each in points) + size[0] / 2 == pytest.approx(14, abs=0.1)
    assert min(each.y for each in points) + size[1] / 2 == pytest.approx(5)
    assert turns(points) == 2


@pytest.mark.parametrize("floor", ["#.C.....^^...#", "#.C..........#"])
def test_a_pacer_keeps_off_spikes_and_does_not_skid_off_ice(game, play, floor):
    ground = "##############" if "^" in floor else "#iiiiiii.....#"
    stage(game, f"############## #...........P# {'#' * 14} {floor} {ground} #............# {'#' * 14}", PACE)
    if "^" not in floor:
        tileset = game.read("tilesets/parts.json")
        tileset["tiles"]["8,0"]["solid"] = True
        game.write("tilesets/parts.json", tileset)
    points = track(play(), 3)
    assert 6.5 < max(each.x for each in points) < 8
    assert max(each.y for each in points) < 4


COURSE = """
    ####################
    #..................#
    #..................#
    #..................#
    #.......##.........#
    #.C..#..##.......P.#
    ############..######
    ############^^######
    ####################
"""


@pytest.mark.parametrize(("jump", "arrives"), [(1.2, False), (2.5, True)])
def test_a_chaser_jumps_the_walls_and_gaps_that_it_can_and_no_others(game, play, jump, arrives):
    stage(game, COURSE, CHASE, jump=jump)
    run = play()
    assert reaches_player(run, 5) == arrives
    assert run.game.scene.find("it").position.y < 6


def test_a_chaser_stops_at_a_gap_that_is_too_wide(game, play):
    stage(
        game,
        f"{'#' * 14} #............# #............# #.C........P.# ####......#### ####^^^^^^####",
        CHASE,
        jump=1.5,
        drops=True,
    )
    assert max(each.y for each in track(play(), 3)) < 4


TOWER = """
    ############
    #..........#
    #.1........#
    #######H####
    #......H...#
    #......H...#
    ####H#######
    #...H......#
    #...H....2.#
    ############
"""


@pytest.mark.parametrize(("ends", "climbs"), [("PC", True), ("CP", True), ("PC", False)])
def test_a_climber_goes_out_of_its_way_to_ladders_up_and_down(game, play, ends, climbs):
    stage(game, TOWER.translate(str.maketrans("12", ends)), CHASE, climbs=climbs)
    assert reaches_player(play(), 7) == climbs


SHELVES = "########## #........# #......1.# #....----# #........# #.----...# #.......2# ##########"


@pytest.mark.parametrize(("ends", "brain"), [("PC", {"jump": 2.5}), ("CP", {"drops": True})])
def test_a_chaser_jumps_up_through_platforms_and_drops_through_them(game, play, ends, brain):
    picture = SHELVES.replace("#.----...#", "#..------#").translate(str.maketrans("12", ends))
    stage(game, picture, CHASE, **brain)
    assert reaches_player(play(), 4)


def test_a_chaser_that_drops_walks_away_to_the_end_of_its_floor(game, play):
    stage(game, "########## #.C......# ######...# #........# #P.......# ##########", CHASE, drops=True)
    assert reaches_player(play(), 5)


ROOM = f"{'#' * 14} " + "#............# " * 5 + "#.C.........P# " + "#" * 14


def test_a_hop_is_as_high_as_it_says_and_is_followed_by_its_pause(game, play):
    stage(game, ROOM, {"name": "hop", "acts": "hop", "height": 2, "speed": 3, "pause": 0.5})
    points = track(play(), 2)
    assert 6.625 - min(each.y for each in points) == pytest.approx(2, abs=0.05)
    assert sum(a == b for a, b in pairwise(points[10:80])) == pytest.approx(30, abs=1)
    assert points[-1].x - 2.5 == pytest.approx(3.6, abs=0.15)


def test_a_hopper_that_lands_on_the_player_bounces_off(game, play):
    hop = {"name": "hop", "acts": "hop", "height": 3, "speed": 4, "changes": [{"to": "sit", "stopped": True}]}
    stage(game, ROOM.replace("#.C.........P#", "#.C.P........#"), hop, {"name": "sit"})
    points = track(play(), 2)
    assert any(each == pytest.approx((4.5, 5.875)) for each in points)
    assert points[-1].y == pytest.approx(6.625)


def test_a_hopper_never_hops_into_a_pit(game, play):
    picture = "############ #..........# #..........# #.C.......P# #####....### #####^^^^###"
    stage(game, picture, {"name": "hop", "acts": "hop", "speed": 3})
    points = track(play(), 4)
    assert max(each.x for each in points) > 4
    assert max(each.y for each in points) < 4


@pytest.mark.parametrize("movement", ["platformer", "top-down"])
def test_a_charge_keeps_its_course_until_a_wall_stops_it(game, play, movement):
    charge = {"name": "charge", "acts": "charge", "speed": 8, "changes": [{"to": "back", "stopped": True}]}
    back = {"name": "back", "acts": "return", "speed": 8, "changes": [{"to": "done", "stopped": True}]}
    stage(game, ROOM, charge, back, {"name": "done"}, movement=movement)
    run = play()
    run.wait(0.1)
    run.game.player.position = (1.5, 6.5)
    points = track(run, 3)
    assert max(each.x for each in points) == pytest.approx(12.625, abs=0.15)
    assert points[-1].x == pytest.approx(2.5, abs=0.03)
    assert run.game.brain(run.game.scene.find("it")).state == "done"


@pytest.mark.parametrize(("ends", "visits"), [("loop", "bcabc"), ("reverse", "bcbab"), ("stop", "bc")])
def test_a_flyer_follows_its_drawn_path(game, play, ends, visits):
    path = {"points": [[0, -3], [4, -3]], "ends": ends}
    stage(game, ROOM, PACE | {"speed": 8, "pause": 0.1}, falls=False, path=path)
    corners = {(2.5, 6.625): "a", (2.5, 3.625): "b", (6.5, 3.625): "c"}
    names = [corners.get((round(x, 3), round(y, 3)), "") for x, y in track(play(), 3.5)]
    assert "".join(b for a, b in pairwise(names) if a != b)[:5] == visits


def test_a_walker_follows_its_path_over_a_wall_and_up_a_ladder(game, play):
    picture = "############ #..........# #..........# #...####H### #P......H..# ##......H..# #.C..#..H..# ############"
    stage(game, picture, PACE, path={"points": [[6, 0], [6, -4], [3, -4]], "ends": "stop"}, jump=1.5, climbs=True)
    assert track(play(), 6)[-1] == pytest.approx((5.5, 2.625), abs=0.03)


def test_a_flyer_weaves_about_its_line(game, play):
    stage(
        game,
        ROOM.replace("#.C..", "#....").replace("#....", "#.C..", 3).replace("C", ".", 2),
        PACE | {"sway": 1},
        falls=False,
    )
    heights = [each.y - 3.625 for each in track(play(), 3.2)]
    assert (min(heights), max(heights), heights[-1]) == pytest.approx((-1, 1, 0), abs=0.01)


def test_a_crawler_goes_round_an_island_and_over_its_slopes(game, play):
    picture = r"############ #P.........# #..........# #..C./#BA..# #..#######.# #..........# #..........# ############"
    stage(
        game, picture.replace("#..#######.#", "#..######..#"), {"name": "c", "acts": "crawl", "speed": 4}, falls=False
    )
    points = track(play(), 6)
    xs, ys = zip(*points, strict=True)
    assert (min(xs), min(ys), max(xs), max(ys)) == pytest.approx((2.625, 2.625, 9.375, 5.375), abs=0.08)
    assert min(math.dist(each, (3.5, 3.625)) for each in points[200:]) < 0.1


def test_a_crawler_finds_the_nearest_wall_and_goes_round_the_room(game, play):
    stage(
        game,
        "######### #.....#P# #.C...### #.....### #.....### #.....### #########",
        {"name": "c", "acts": "crawl", "speed": 6},
        falls=False,
    )
    xs, ys = zip(*track(play(), 4), strict=True)
    assert (min(xs), min(ys), max(xs), max(ys)) == pytest.approx((1.375, 1.375, 5.625, 5.625))


def test_each_phase_begins_once_and_in_order(game, play):
    states = [
        {"name": name, "at_health": share, "do": [{"give": name}], "changes": [{"to": "calm", "after": 0.3}]}
        for name, share in (("wild", 0.3), ("cross", 0.7))
    ]
    stage(game, ROOM, {"name": "calm"}, *states)
    game.archetype("hero", body={"size": [0.75, 0.75]}, health={"most": 10})
    run = play()
    counts = []
    for damage in (2, 1, 1, 3, 1):
        run.game.hurt(run.game.scene.find("it"), damage)
        run.tour("wait 30", "save s", "load s")
        counts.append((run.game.count("cross"), run.game.count("wild")))
    assert counts == [(0, 0), (1, 0), (1, 0), (1, 1), (1, 1)]


@pytest.mark.parametrize(("picture", "falls"), [(TOWER.translate(str.maketrans("12", "CP")), True), (HILL, False)])
def test_a_save_and_load_at_any_tick_changes_nothing(game, play, picture, falls):
    acts = ["chase", "hop", "wander", "crawl", "charge", "return", "flee"]
    after = [2, *[0.25] * 6]
    states = [
        {"name": act, "acts": act, "speed": 5, "sway": 0.3, "changes": [{"to": following, "after": seconds}]}
        for (act, following), seconds in zip(pairwise([*acts, "chase"]), after, strict=True)
    ]
    stage(game, picture, *states, falls=falls, jump=2.5, climbs=True, drops=True)
    straight, broken = play(), play()
    for _ in range(21):
        straight.tour("wait 11")
        broken.tour("wait 11", "save s", "load s")
        assert broken.run.state_hash() == straight.run.state_hash()


def test_a_script_reads_and_changes_one_brain_and_the_change_is_saved(game, play):
    stage(game, ROOM, {"name": "doze"}, CHASE | {"do": [{"give": "growl"}]})
    run = play()
    run.wait(0.2)
    brain = run.game.brain(run.game.scene.find("it"))
    assert (brain.state, brain["hunt"].speed, brain.settings.jump) == ("doze", 4, 0)
    brain.change("hunt", speed=1)
    brain.change(jump=2)
    brain.enter("hunt")
    run.tour("save s", "load s", "wait 60", "expect count('growl') == 1")
    it = run.game.scene.find("it")
    assert (run.game.brain(it).state, run.game.brain(it).settings.jump) == ("hunt", 2)
    assert it.position.x == pytest.approx(3.5, abs=0.05)


def test_a_script_is_told_what_is_wrong_with_a_change_to_a_brain(game, play):
    stage(game, ROOM, CHASE)
    run = play()
    brain = run.game.brain(run.game.scene.find("it"))
    with pytest.raises(KeyError, match=r"no state 'hnut'.*'hunt'"):
        brain.enter("hnut")
    with pytest.raises(ValueError, match=r"setting 'sped'.*'speed'"):
        brain.change("hunt", sped=1)
    with pytest.raises(ValueError, match=r"jump.*0"):
        brain.change(jump=-1)
    with pytest.raises(KeyError, match="has no brain"):
        run.game.brain(run.game.player)
