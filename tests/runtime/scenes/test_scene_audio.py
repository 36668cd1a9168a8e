import io
import wave
from contextlib import ExitStack

import numpy as np
import pytest

from doorsmith import Run
from doorsmith.audio import SAMPLE_RATE
from doorsmith.host import desktop_host
from doorsmith.testing.bot import settle
from support.games import thing
from support.scripts import CUT, frames_of_transition

LOUD, SOFT = "assets/loud.wav", "assets/soft.wav"


class Speaker:
    """Keeps the last sample of each frame. While `stalled` it mixes nothing, and so lets go of nothing."""

    def __init__(self):
        self.level, self.stalled = 0.0, False

    def open(self, mixer):
        self.mixer = mixer
        return self

    def advance(self, seconds):
        if seconds and not self.stalled:
            self.level = round(float(self.mixer.mix(1024)[-1, 0]), 3)

    def close(self):
        self.mixer.skip(0)


@pytest.fixture
def speaker():
    return Speaker()


@pytest.fixture
def start(game, speaker):
    for path, level in ((LOUD, 0.5), (SOFT, 0.125)):
        with wave.open(data := io.BytesIO(), "wb") as file:
            file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            file.writeframes(np.full(SAMPLE_RATE // 4, level * 32768, "<i2").tobytes())
        game.write(path, data.getvalue())

    def start(open_output=speaker.open):
        settle(run := runs.enter_context(Run(game.build(), host=desktop_host(open_output=open_output))))
        return run

    with ExitStack() as runs:
        yield start


def level_after(run, speaker, frames=1):
    for _ in range(frames):
        run.frame(1 / 60)
    return speaker.level


def test_each_scenes_music_loops_and_fades_with_the_picture(game, start, speaker):
    game.set("hall", music=LOUD, music_volume=0.5)
    game.set("vault", music=SOFT)
    run = start()
    assert level_after(run, speaker, 40) == 0.25
    run.game.request_scene("vault")
    for transition in frames_of_transition(run):
        full = 0.25 if run.game.current_scene() == "hall" else 0.125
        assert speaker.level == pytest.approx(full * (1 - transition.darkness), abs=0.001)
    assert (speaker.level, len(speaker.mixer)) == (0.125, 1)
    run.paused = True
    assert level_after(run, speaker) == 0


def test_an_entity_sounds_only_while_it_is_active(game, start, speaker):
    game.add("hall", thing("mill", "moth", 5, 5, children=[thing("wheel", "moth", 0, 0, sound={"file": LOUD})]))
    run = start()
    mill, levels = run.game.world.find("mill"), []
    run.game.play_sound(LOUD, 0.25, loop=True, owner=mill)
    for change in (lambda: None, lambda: mill.set_active(False), lambda: mill.set_active(True), mill.destroy):
        change()
        levels.append(level_after(run, speaker))
    assert levels == [0.625, 0, 0.5, 0]


@pytest.mark.parametrize(("loop", "level"), [(True, 0.5), (False, 0)])
def test_the_players_own_sound_goes_on_past_a_door_only_if_it_loops(game, start, speaker, loop, level):
    game.archetype("hero", sound={"file": LOUD, "loop": loop})
    run = start()
    run.game.request_scene("vault", **CUT)
    list(frames_of_transition(run))
    assert level_after(run, speaker) == level


def test_a_transition_waits_for_the_mixer_to_let_go(game, start, speaker):
    game.set("hall", music=LOUD)
    run = start()
    speaker.stalled = True
    run.game.request_scene("vault", **CUT)
    level_after(run, speaker, 10)
    assert (run.game.current_scene(), run.game.tick, run.game.world.find("east").alive) == ("hall", 0, True)
    speaker.stalled = False
    assert (level_after(run, speaker, 2), run.game.current_scene()) == (0, "vault")


def test_a_sounding_slot_is_quarantined_which_changes_no_state_and_refuses_no_spawn(game, start, speaker):
    game.set(budget="psx")
    game.archetype("bee", sound={"file": SOFT})
    hashes = []
    for stalled in (False, True):
        speaker.stalled, run = stalled, start()
        bee = run.game.spawn("bee", "start")
        run.frame(1 / 60)
        bee.get().destroy()
        run.frame(1 / 60)
        slots = [run.game.spawn("moth", "start").slot for _ in range(32)]
        run.frame(1 / 60)
        assert (bee.slot in slots, run.refused_spawns) == (not stalled, 0)
        hashes.append(run.state_hash())
    speaker.stalled = False
    run.frame(1 / 60)
    assert (hashes[0], run.game.spawn("moth", "start").slot) == (hashes[1], bee.slot)


def test_with_no_device_the_game_runs_silently_and_says_so_once(game, start):
    game.set("vault", music=LOUD)
    run, lines = start(lambda mixer: None), []
    run.context.notices.on("log", lambda event: lines.append(event["text"]))
    for scene in ("vault", "hall", "vault"):
        run.game.request_scene(scene)
        settle(run)
    assert lines == ["There is no sound device, so the game runs silently."]
