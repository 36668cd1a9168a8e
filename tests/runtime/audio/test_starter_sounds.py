from importlib.resources import files

import numpy as np
import pytest

from doorsmith.audio import decode


def starter(name):
    return decode((files("doorsmith_resources") / "starter/assets/sounds" / name).read_bytes(), name)


@pytest.mark.parametrize("name", ["door", "locked", "coin", "pickup", "hurt", "win"])
def test_effects_leave_headroom_and_start_and_end_in_silence(name):
    samples = np.abs(starter(f"{name}.wav").samples)
    assert 0.3 < samples.max() < 0.6
    assert samples[[0, -1]].max() < 0.001


@pytest.mark.parametrize(("name", "seconds"), [("village", 24), ("cave", 28)])
def test_music_loops_in_time_and_without_a_click(name, seconds):
    sound = starter(f"{name}.ogg")
    assert sound.seconds == seconds
    assert 0.2 < np.abs(sound.samples).max() < 0.4
    assert np.abs(sound.samples[0] - sound.samples[-1]).max() < np.abs(np.diff(sound.samples, axis=0)).mean()
