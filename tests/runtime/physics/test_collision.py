import numpy as np
import pytest

from doorsmith.physics.box import SKIN, Box
from doorsmith.physics.bulk import overlapping
from support.games import room, thing
from support.scripts import running, script, taken

SENSOR = """
class Sensor(Behaviour):
    def on_trigger_enter(self, other): note(self, self.entity.id, "enter", other.id)
    def on_trigger_stay(self, other): note(self, self.entity.id, "stay", other.id)
    def on_trigger_exit(self, other): note(self, self.entity.id, "exit", other.id)
"""


def launch(run, name, velocity, ticks=1):
    entity = run.game.world.find(name)
    entity.velocity = velocity
    run.wait(ticks=ticks)
    return entity.position


def test_a_body_slides_along_a_wall_and_a_row_of_crates(game, play):
    game.add("hall", thing("a", "crate", 1.5, 1.5), thing("b", "crate", 1.5, 5.5))
    game.add("hall", *(thing(f"floor{x}", "crate", x + 0.5, 6.5) for x in range(1, 9)))
    run = play()
    assert launch(run, "a", (6, -6), 30) == pytest.approx((4.5, 1.5))
    assert launch(run, "b", (6, 6), 30) == pytest.approx((4.5, 5.5))


@pytest.mark.parametrize("speed", [90, 1e4, 1e300])
def test_nothing_tunnels_through_a_wall_or_a_thin_body(game, play, speed):
    walls = room(11, 8)
    walls[1] = "#....#....#"
    thin = thing("thin", "crate", 5.5, 5.5, body={"size": [0.02, 1]})
    movers = [thing(name, "crate", x, y) for name, x, y in [("a", 2.5, 1.5), ("b", 8.5, 1.5), ("c", 1.5, 5.5)]]
    game.scene("hall", [thin, *movers], walls=walls)
    run = play()
    ends = [launch(run, name, (way * speed, 0), 4).x for name, way in [("a", 1), ("b", -1), ("c", 1)]]
    assert ends == pytest.approx([4.5, 6.5, 4.99])


def test_two_fast_bodies_meet_and_do_not_swap(game, play):
    game.add("hall", thing("a", "crate", 1.5, 5.5), thing("b", "crate", 9.5, 5.5))
    run = play()
    run.game.world.find("b").velocity = (-400, 0)
    assert (launch(run, "a", (400, 0)).x, run.game.world.find("b").position.x) == pytest.approx((5, 6))


@pytest.mark.parametrize(
    ("body", "end"),
    [({}, 4.5), ({"mask": ["glass"]}, 4.5), ({"mask": ["walls"]}, 9.5), ({"solid": False}, 9.5), ({"mask": []}, 11.5)],
)
def test_a_mask_says_which_layers_stop_a_body(game, play, body, end):
    game.add("hall", thing("a", "crate", 1.5, 5.5, body=body), thing("b", "crate", 5.5, 5.5, body={"layer": "glass"}))
    assert launch(play(), "a", (60, 0), 10).x == pytest.approx(end)


def test_a_crowd_of_fast_bodies_never_overlaps_itself_or_a_wall(game, play):
    dice = np.random.default_rng(4)
    cells = [(x + 0.5, y + 0.5) for x in range(1, 10) for y in (1, 2, 5, 6)]
    game.add("hall", *(thing(f"c{n}", "crate", *at, body={"size": [0.6, 0.7]}) for n, at in enumerate(cells)))
    run = play()
    crowd = run.game.world.instances("crate")
    for _ in range(60):
        for entity in crowd:
            entity.velocity = dice.normal(0, 1, 2) * dice.choice([0, 5, 200])
        run.wait(ticks=1)
        boxes = [Box.of(entity) for entity in run.game.world]
        assert not any(a.overlaps(b) for n, a in enumerate(boxes) for b in boxes[:n])
        assert all(
            abs(b.x - 5.5) + b.half_width < 4.5 + SKIN and abs(b.y - 4) + b.half_height < 3 + SKIN for b in boxes
        )


@pytest.mark.parametrize("seed", range(5))
def test_the_broad_phase_finds_what_brute_force_does(seed):
    dice = np.random.default_rng(seed)
    a, b = (np.round(dice.uniform(-20, 40, (count, 2)) * 2) / 2 for count in (300, 400))
    half_a, half_b = (dice.choice([0, 0.25, 0.5, 9], each.shape, p=[0.1, 0.4, 0.48, 0.02]) for each in (a, b))
    expected = np.argwhere((np.abs(a[:, None] - b) < half_a[:, None] + half_b - SKIN).all(axis=2)).tolist()
    assert expected
    assert sorted(map(list, zip(*overlapping(a, half_a, b, half_b), strict=True))) == expected


@pytest.fixture
def sensing(game, play):
    def start(**body):
        script(game, SENSOR)
        pad = thing("pad", "crate", 5.5, 5.5, body={"trigger": True, **body}, scripts=running("Sensor"))
        game.add("hall", pad, thing("ball", "crate", 1.5, 5.5, scripts=running("Sensor")))
        return play()

    return start


def both(*steps):
    return [note for step in steps for note in (("pad", step, "ball"), ("ball", step, "pad"))]


@pytest.mark.parametrize(("speed", "steps"), [(42, ["enter", "stay", "stay", "exit"]), (5000, ["enter", "exit"])])
def test_a_trigger_blocks_nothing_and_tells_both_sides_at_any_speed(sensing, notes, speed, steps):
    assert launch(sensing(), "ball", (speed, 0), 20).x == 9.5
    assert notes == both(*steps)


def test_a_trigger_notices_only_the_layers_of_its_mask(sensing, notes):
    launch(sensing(mask=["ghosts"]), "ball", (30, 0), 20)
    assert notes == []


@pytest.mark.parametrize("end", [lambda ball: ball.destroy(), lambda ball: ball.set_active(False)])
def test_a_trigger_hears_of_a_body_that_ends_or_is_switched_off_and_not_again_after_a_load(sensing, notes, end):
    run = sensing()
    run.game.world.find("ball").position = (5.5, 5.5)
    run.tour("wait 1", "save a")
    assert taken(notes) == both("enter")
    run.tour("load a", "wait 1")
    assert taken(notes) == both("stay")
    end(run.game.world.find("ball"))
    run.wait(ticks=3)
    assert notes == [("pad", "exit", "ball")]
