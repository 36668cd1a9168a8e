import pytest

from doorsmith import ScriptError
from support.scripts import CUT, actor, frames_of_transition, script, taken

PRESSES = """
class Ear(WorldSystem):
    def fixed_update(self, dt):
        if self.game.input.pressed: note(self, self.game.tick)
"""


def test_fixed_update_runs_for_each_tick_due_and_update_once_a_frame(game, play, notes):
    script(
        game,
        """
        class Clock(WorldSystem):
            def fixed_update(self, dt): note(self, "tick", dt)
            def update(self, dt): note(self, "frame", dt)
        """,
        "Clock",
    )
    run = play().run
    for seconds, ticks in [(0.01, 0), (0.01, 1), (0.05, 3)]:
        notes.clear()
        run.frame(seconds)
        assert notes == [("tick", 1 / 60)] * ticks + [("frame", seconds)]


def test_phases_run_in_order_with_dt_and_the_tick(play):
    run, calls = play().run, []
    names = list(run.phases)
    run.phases.update({name: lambda *given, name=name: calls.append((name, *given)) for name in names})
    run.frame(2 / 60)
    assert calls == [(name, 1 / 60, tick) for tick in (1, 2) for name in names]


@pytest.mark.parametrize(("settings", "ticks"), [({}, 8), ({"max_catch_up": 3}, 3)])
def test_a_late_frame_catches_up_only_so_far_and_counts_the_rest(play, settings, ticks):
    run = play(**settings).run
    run.frame(1)
    run.frame(0)
    assert (run.game.tick, run.dropped_ticks) == (ticks, 60 - ticks)


@pytest.mark.parametrize("rate", [30, 60, 144, 1000])
def test_ticks_do_not_drift(play, rate):
    run = play().run
    for _ in range(rate * 2):
        run.frame(1 / rate)
    assert run.game.tick == 120


def test_drawing_gets_the_last_two_positions_and_the_share_between(play):
    run = play().run
    run.input.press("right")
    run.frame(1.25 / 60)
    columns, slot = run.game.world.columns, run.game.player.slot
    assert (columns.previous[slot, 0], columns.position[slot, 0], run.alpha) == pytest.approx((3.5, 3.5 + 5 / 60, 0.25))


def test_a_press_reaches_exactly_one_tick(game, play, notes):
    script(game, PRESSES, "Ear")
    run = play().run
    run.input.press("use")
    run.input.release("use")
    run.frame(0.001)
    run.frame(4 / 60)
    run.input.press("use")
    run.frame(4 / 60)
    assert notes == [1, 5]


@pytest.mark.parametrize("hold", ["pause", "transition"])
def test_a_hold_stops_the_clocks_discards_presses_and_keeps_held_keys(game, play, notes, hold):
    script(game, PRESSES, "Ear")
    run = play().run
    run.game.emit_later(0.1, "bell")
    run.paused = hold == "pause"
    if not run.paused:
        run.game.request_scene("vault")
    run.input.press("down")
    run.frame(1)
    run.paused = False
    if run.holding:
        list(frames_of_transition(run))
    assert (run.game.tick, run.dropped_ticks, run.game.player.position) == (0, 0, (3.5, 3.5))
    run.frame(1 / 60)
    assert (notes, run.game.player.position.y > 3.5) == ([], True)
    assert "bell" not in [event["name"] for event in run.log]


@pytest.mark.parametrize(
    "change",
    [
        "self.count = 1",
        "self.entity.position = (1, 1)",
        "self.entity.velocity = (1, 1)",
        "self.entity.props['a'] = 1",
        "self.entity.set_active(False)",
        "self.entity.set(Body())",
        "self.entity.destroy()",
        "self.game.spawn('moth', 'start')",
        "self.game.random.random()",
        "self.game.scene.random.random()",
        "self.game.scene.set_wall(2, 2, True)",
        "self.game.variables['a'] = 1",
        "self.game.latches.add('a')",
        "self.game.give('gem')",
        "self.game.emit_later(1, 'a')",
        "self.game.request_scene('vault')",
    ],
)
def test_changing_state_from_update_raises_and_changes_nothing(game, play, notes, change):
    script(game, f"class A(Behaviour):\n count: int = 0\n def update(self, dt):\n  if dt == 0.001: {change}")
    game.add("hall", actor("a", "A"))
    run = play().run
    before = run.state_hash()
    with pytest.raises(ScriptError, match="update must not change the game's state; do that in fixed_update"):
        run.frame(0.001)
    assert run.state_hash() == before


def test_scripts_get_the_deferred_calls_and_the_direct_ones_raise(game, play, notes):
    script(
        game,
        """
        class A(Behaviour):
            def fixed_update(self, dt):
                self.entity.destroy()
                note(self, self.entity.alive, self.game.spawn("crate", (8.5, 5.5)).get())
                self.game.world.create()
        """,
    )
    game.add("hall", actor("a", "A"))
    run = play()
    with pytest.raises(ScriptError, match="create_later"):
        run.wait(ticks=1)
    assert (notes, run.game.world.find("a"), len(run.game.world.instances("crate"))) == ([(True, None)], None, 1)


def test_no_tick_slips_between_a_cut_and_the_move_that_its_hook_asked_for(game, play, notes):
    script(
        game,
        """
        class Bounce(WorldSystem):
            def fixed_update(self, dt):
                note(self, self.game.current_scene())
                if self.game.tick == 1: self.game.request_scene("vault")
            def on_scene_enter(self, scene):
                if scene.id == "vault": self.game.request_scene("hall")
        """,
        "Bounce",
    )
    game.set(transition=CUT)
    run = play().run
    for _ in range(3):
        run.frame(4 / 60)
    assert set(taken(notes)) == {"hall"}
    assert [event["scene"] for event in run.log if event["name"] == "scene.entered"] == ["hall", "vault", "hall"]
