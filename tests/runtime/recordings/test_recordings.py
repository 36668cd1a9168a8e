"""Recording a run, replaying it and rewinding it."""

import ast
import json

import pytest

from doorsmith.autopilot import Autopilot
from doorsmith.banks.open_game import open_game
from doorsmith.model.game.editor_notes import Loadout
from doorsmith.recordings import replay
from doorsmith.recordings.recording import Recording, read_recording, write_recording
from doorsmith.scenes.start_options import StartOptions
from doorsmith.scripting.hidden_state import may_hide_state
from doorsmith_editor.project.storage.new_project import create_project
from support.games import hold, thing, walk

THERE_AND_BACK = "use east; save a; wait 130; use gem; use west; wait 130; load a; wait 5; use west"
COUNTER = """
    from doorsmith import *
    class S(WorldSystem):
        shown: int = 0
        def on_world_load(self):
            self.unsaved = 0
        def fixed_update(self, dt):
            self.unsaved += 1
            self.shown = self.unsaved // {}
"""


@pytest.fixture
def record():
    tapes = []

    def keep(recorder):
        tapes.append(recorder)
        return recorder

    def begin(build, tour="", **start):
        recorder = keep(replay.start_recorded_run(build, Recording(**start)))
        walk(recorder.run, tour)
        return recorder

    begin.keep = keep
    yield begin
    for recorder in tapes:
        recorder.run.close()


def caught_up(recorder, beat):
    for _ in replay.catch_up(recorder, beat):
        pass
    assert recorder.difference is None
    return recorder


def saved(recorder, path):
    path.write_bytes(write_recording(recorder.recorded_so_far()))
    return path


@pytest.mark.parametrize("scripted", [False, True])
def test_rewinding_across_doors_and_giving_the_same_input_gives_the_same_hash(game, record, scripted):
    if scripted:
        game.write("scripts/s.py", COUNTER.format(7))
        game.set(systems=["scripts/s.py:S"])
    recorder = record(game.build(), "use east; wait 130; save a")
    beat, then = recorder.position, recorder.run.state_hash()
    rest = "use gem; use west; wait 130; load a; use west"
    walk(recorder.run, rest)
    back = record.keep(replay.rewind_run(recorder, beat))
    assert (back.position == 0) == scripted, "only members outside the state call for a replay from the start"
    assert caught_up(back, beat).run.state_hash() == then
    assert (back.run.context.scene_id, recorder.run.context.scene_id) == ("vault", "hall")
    walk(back.run, rest)
    assert back.recorded_so_far() == recorder.recorded_so_far()
    assert back.run.state_hash() == recorder.run.state_hash()


def test_play_that_goes_on_after_a_rewind_replaces_what_lay_ahead(game, record, cli, tmp_path):
    back = caught_up(record.keep(replay.rewind_run(record(game.build(), THERE_AND_BACK), 10)), 10)
    hold(back.run, "down", 20)
    status, report, _ = cli("play", game.path, "--headless", "--replay", saved(back, tmp_path / "r"), "--json")
    assert (status, report["ticks"], report["hash"]) == (0, 30, back.run.state_hash())


@pytest.mark.slow
def test_a_tour_of_the_sample_replays_from_a_small_file(record, cli, tmp_path):
    create_project(folder := tmp_path / "sample", "sample")
    lines = (folder / "tours/win.tour").read_text("utf-8").replace(";", ",").splitlines()
    recorder = record(open_game(folder, None), "\n".join(lines[:10]))
    file = saved(recorder, tmp_path / "win.recording")
    status, report, _ = cli("play", folder, "--headless", "--replay", file, "--json")
    assert (status, report["hash"], report["differs_at"]) == (0, recorder.run.state_hash(), None)
    assert file.stat().st_size < 10 * recorder.position
    back = record.keep(replay.rewind_run(recorder, recorder.position))
    assert back.position > 0, "its scripts keep all that they remember in the state"
    assert caught_up(back, recorder.position).run.state_hash() == report["hash"]


@pytest.mark.parametrize(
    "code",
    [
        "SEEN = []",
        "def f():\n global n",
        "def f(seen={}): pass",
        "class S:\n seen = []",
        "class S:\n n: int = 0\n def f(self): self.m = 1",
        "class S:\n fade: Tween\n def f(self): self.fade = Tween()",
        "class S:\n def f(self): self.game.scene.scheduler.after(1, self.f)",
        "class S:\n def on_use(self): self.listen('x', self.f)",
    ],
)
def test_scripts_that_may_remember_more_than_the_state_are_told_apart(code):
    assert may_hide_state(ast.parse(code))


def test_menus_clicks_and_earlier_saves_replay_at_any_frame_rate(game, record, cli, tmp_path):
    saves = record(game.build(), "use east; use gem; save 2").saves.contents()
    recorder = record(game.build(), saves=saves)
    run = recorder.run
    run.bot_task = Autopilot(run.mechanics.facts, run.input).walk_to((6.2, 5.1))
    for seconds in (0.05, 0.003, 0.021) * 9:
        run.frame(seconds)
    for key, hovered in [("menu", None), ("use", 2), ("use", None)]:  # the mouse rests on Load
        if hovered:
            run.context.stack.top.selected = hovered
        hold(run, key, 2)
    assert run.game.count("gem") == 1
    status, report, _ = cli("play", game.path, "--headless", "--replay", saved(recorder, tmp_path / "r"), "--json")
    assert (status, report["hash"]) == (0, run.state_hash())


def test_a_replay_names_the_first_tick_that_differs_even_from_an_older_version(game, record, cli, tmp_path):
    game.write("scripts/s.py", COUNTER.format(200))
    game.set(systems=["scripts/s.py:S"])
    file = saved(record(game.build(), THERE_AND_BACK), tmp_path / "r")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"doorsmith": "0.0.1", "hash_version": 0, "hash": "?"}))
    assert cli("play", game.path, "--headless", "--replay", file)[0] == 0
    game.write("scripts/s.py", COUNTER.format(173))
    status, report, errors = cli("play", game.path, "--headless", "--replay", file, "--json")
    assert (status, report["differs_at"]) == (1, 173)
    assert "at tick 173 (it was recorded by Doorsmith 0.0.1)" in errors


def test_a_run_opens_at_a_point_with_a_loadout_or_from_a_state(game, record):
    game.add("vault", thing("box", "crate", 4.5, 4.5))
    loadout = Loadout(items={"key": 2}, latches={"lit": True}, variables={"score": 5})
    first = record(game.build(), opening=StartOptions(scene="vault", point=(7.5, 2.5), loadout=loadout))
    assert first.run.game.player.position == (7.5, 2.5)
    walk(first.run, "expect count('key') == 2 and latch('lit') and var('score') == 5; use gem")
    second = record(game.build(), "use west", opening=StartOptions(state=first.run.context.snapshot()))
    again = record.keep(
        replay.start_recorded_run(game.build(), read_recording(write_recording(second.recorded_so_far()), "r"))
    )
    assert caught_up(again, second.position).run.state_hash() == second.run.state_hash()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 2}, "from a newer Doorsmith"),
        ({"prints": "!"}, "not base64"),
        ({"prints": "AAAA"}, "input for 2 ticks but fingerprints for 1"),
        ({"input": "AAAA"}, "cannot be unpacked"),
        ({"opening": {"scene": "attic"}}, "'attic'"),
        ({"opening": {"state": {"scene": "hall"}}}, "starting state is damaged"),
    ],
)
def test_a_bad_recording_gets_a_clear_error(game, record, cli, tmp_path, change, words):
    file = saved(record(game.build(), "wait 2"), tmp_path / "bad.recording")
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    status, _, errors = cli("play", game.path, "--headless", "--replay", file)
    assert status == 1
    assert "bad.recording" in errors
    assert words in errors
