import threading

import numpy as np
import pytest

from doorsmith.audio import SAMPLE_RATE, Mixer, Sound, SoundError
from doorsmith.audio.output import SilentOutput

STEADY = Sound(np.full(SAMPLE_RATE, 0.5))
RISING = Sound(np.arange(1000) / 1000)


def test_voices_add_up_by_volume_and_pan_and_end():
    mixer = Mixer()
    mixer.play(STEADY, volume=0.5)
    short = mixer.play(Sound(np.full(4, 0.5)), pan=-1)
    block = mixer.mix(6)
    assert block.dtype == np.float32
    assert block.tolist() == [[0.75, 0.25]] * 4 + [[0.25, 0.25]] * 2
    assert short.released and len(mixer) == 1


def test_the_sum_is_clipped():
    mixer = Mixer()
    mixer.play(Sound([0.5, -0.5]), volume=9)
    assert mixer.mix(2).tolist() == [[1, 1], [-1, -1]]


def test_a_loop_is_seamless_at_any_block_size():
    mixer = Mixer()
    mixer.play(RISING, loop=True)
    heard = np.concatenate([mixer.mix(frames) for frames in (1, 0, 999, 700, 3300)])
    assert np.array_equal(heard, np.tile(RISING.samples, (5, 1)))


@pytest.mark.parametrize("frames", [7, 1024])
def test_stopping_ramps_and_release_waits_for_the_mixing_side(frames):
    mixer = Mixer()
    voice = mixer.play(STEADY)
    blocks = [mixer.mix(10)]
    voice.stop()
    assert not voice.released
    blocks += [mixer.mix(frames) for _ in range(40)]
    heard = np.concatenate(blocks)[:, 0]
    assert voice.released
    assert np.abs(np.diff(heard)).max() < 0.003
    assert not heard[270:].any()


def test_a_voice_stopped_before_it_was_mixed_is_never_heard():
    mixer = Mixer()
    voice = mixer.play(STEADY)
    voice.stop()
    assert not mixer.mix(8).any() and voice.released


def test_fade_multiplies_volumes_smoothly_and_leaves_them_unchanged():
    mixer = Mixer()
    voice = mixer.play(STEADY, volume=0.5)
    mixer.mix(1)
    mixer.fade = 0.5
    assert np.allclose(mixer.mix(100)[:, 0], np.linspace(0.25, 0.125, 101)[1:])
    assert np.allclose(mixer.mix(100), 0.125)
    assert voice.volume == 0.5


def test_a_sound_started_while_faded_out_is_silent_from_its_first_sample():
    mixer = Mixer()
    mixer.fade = 0
    mixer.play(STEADY)
    assert not mixer.mix(100).any()


def test_pause_keeps_the_place_and_still_releases():
    mixer = Mixer()
    mixer.play(RISING)
    other = mixer.play(STEADY)
    mixer.mix(100)
    mixer.paused = True
    assert not mixer.mix(5000)[256:].any()
    other.stop()
    assert not mixer.mix(5000).any() and other.released
    mixer.paused = False
    resumed = mixer.mix(300)
    assert resumed[0, 0] < 0.01
    assert resumed[-1, 0] == RISING.samples[100 + 256 + 299, 0]


def test_voices_are_bounded_and_music_is_spared():
    mixer = Mixer(max_voices=2)
    music, old, new = mixer.play(STEADY, loop=True), mixer.play(STEADY), mixer.play(STEADY)
    mixer.mix(512)
    assert [music.released, old.released, new.released] == [False, True, False]
    for _ in range(100):
        mixer.play(STEADY)
    assert len(mixer) == 4
    assert not mixer.play(STEADY, loop=True).released
    mixer.mix(512)
    assert mixer.play(STEADY).released


def test_silent_output_takes_a_sounds_time_without_mixing(monkeypatch):
    mixer = Mixer()
    monkeypatch.delattr(Mixer, "mix")
    output = SilentOutput(mixer)
    once, music = mixer.play(STEADY), mixer.play(STEADY, loop=True)
    for _ in range(143):
        output.advance(1 / 144)
    assert not once.released
    output.advance(1 / 144)
    assert once.released and not music.released
    mixer.paused = True
    music.stop()
    output.advance(0)
    assert music.released


def test_playing_while_another_thread_mixes_loses_no_voice():
    mixer, voices = Mixer(), []
    game = threading.Thread(target=lambda: voices.extend(mixer.play(RISING) for _ in range(3000)))
    game.start()
    while game.is_alive():
        mixer.mix(64)
    mixer.mix(1000)
    assert len(voices) == 3000 and all(voice.released for voice in voices)


def test_misuse_raises():
    mixer = Mixer()
    for options in ({"volume": -1}, {"volume": float("nan")}, {"pan": 2}):
        with pytest.raises(ValueError):
            mixer.play(STEADY, **options)
    with pytest.raises(ValueError):
        mixer.fade = 1.5
    with pytest.raises(TypeError, match="decode"):
        mixer.play("coin.wav")
    for samples in ([], [float("nan")], np.zeros((4, 3))):
        with pytest.raises(SoundError):
            Sound(samples)
    assert len(mixer) == 0
