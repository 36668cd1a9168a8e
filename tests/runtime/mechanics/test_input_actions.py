import pytest

from doorsmith import UnknownName
from doorsmith.core.problems import InputError
from doorsmith.recordings import replay
from doorsmith.recordings.recording import Recording, read_recording, write_recording
from doorsmith.testing import HeadlessRun
from support.games import heard, hold, thing, walk


def on(event, action, *do):
    return {"on": f"action.{event}", "where": f"event.action == '{action}'", "do": list(do)}


@pytest.fixture
def shielded(game):
    raised = on("pressed", "shield", {"latch": "up"}, {"give": "effort"})
    game.set(
        actions={"shield": {"keys": ["C"]}}, rules=[raised, on("released", "shield", {"latch": "up", "to": "off"})]
    )
    return game


def test_rules_hear_a_press_once_and_then_its_release(shielded):
    with shielded.start("hold right+shield 8") as run:
        walk(run, "expect latch('up') and held('shield') and held('right') and count('effort') == 1")
        walk(run, "hold shield 1; expect latch('up') and count('effort') == 2")
        walk(run, "wait 1; expect not latch('up') and not held('shield')")


def test_a_release_in_a_menu_or_before_a_load_is_still_heard(shielded):
    with shielded.start("hold shield 2; save 1; hold shield+menu 1; hold menu 1; wait 1") as run:
        walk(run, "expect not latch('up'); load 1; expect latch('up'); wait 1; expect not latch('up')")


def test_a_press_in_a_cutscene_is_not_heard(shielded):
    shielded.set(timelines={"intro": {"holds_player": True, "steps": [{"wait": 0.2}]}})
    shielded.set("hall", rules=[{"on": "scene.entered", "do": [{"timeline": "intro"}]}])
    with shielded.start("wait 1; hold shield 30") as run:
        assert run.game.count("effort") == 0


def test_built_in_actions_send_events_only_where_something_listens(game):
    game.set("vault", rules=[on("pressed", "jump", {"give": "hop"})])
    with game.start("hold jump 1; use east") as run:
        assert not heard(run, "action.pressed")
        walk(run, "hold jump 1; expect has('hop')")


def test_a_script_reads_and_hears_an_action(game):
    script = """
        from doorsmith import SceneSystem
        class Dash(SceneSystem):
            def on_scene_enter(self, scene):
                self.listen("action.released", lambda event: self.game.give(event["action"]))
            def fixed_update(self, dt):
                if "dash" in self.game.input.held:
                    self.game.give("tick")
    """
    game.write("scripts/dash.py", script)
    game.set(actions={"dash": {"keys": ["C"]}}, systems=["scripts/dash.py:Dash"])
    with HeadlessRun(game.path) as run:
        run.hold("dash", ticks=3)
        run.wait(ticks=1)
        assert (run.game.count("tick"), run.game.count("dash")) == (3, 1)
        with pytest.raises(UnknownName, match="no action 'dahs'; did you mean 'dash'"):
            run.hold("dahs")


def test_a_tour_names_the_line_of_an_unknown_action(shielded):
    with shielded.start() as run, pytest.raises(InputError, match=r"line 2.*no action 'sheild'"):
        walk(run, "wait 1; hold right+sheild 8")


def test_a_recording_replays_and_rewinds_with_an_action_held(shielded):
    shielded.add("hall", thing("bars", "crate", 4.5, 3.5, follow={"when": "held('shield')"}))
    recorder = replay.start_recorded_run(shielded.build(), Recording())
    with recorder.run as run:
        walk(run, "hold shield 118")
        run.input.press("shield")
        hold(run, "right", 20)
        walk(run, "hold shield 1; wait 2")
        recording = read_recording(write_recording(recorder.recorded_so_far()), "a.recording")
        assert recorder.keyframes
        for again in (replay.start_recorded_run(shielded.build(), recording), replay.rewind_run(recorder, 130)):
            with again.run:
                list(replay.catch_up(again, len(recording.steps)))
                assert (again.difference, again.run.state_hash()) == (None, run.state_hash())
