"""No test here opens the machine's own sound device."""

import os
import subprocess
import sys
import threading
from contextlib import closing
from unittest.mock import Mock

import miniaudio
import numpy as np
import pytest

from doorsmith.audio import Mixer, Sound, open_device
from doorsmith.audio.device import DeviceOutput


def test_a_device_pulls_the_mix_on_its_own_thread():
    heard = threading.Event()

    class Overheard(Mixer):
        def mix(self, frames):
            block = super().mix(frames)
            if block.any():
                heard.set()
            return block

    mixer = Overheard()
    voice = mixer.play(Sound(np.full(100, 0.5)))
    with closing(DeviceOutput(mixer, miniaudio.Backend.NULL)) as output:
        assert heard.wait(20)
    output.close()
    assert voice.released


def test_the_null_backend_is_no_device(monkeypatch):
    monkeypatch.setattr(miniaudio, "get_enabled_backends", lambda: {miniaudio.Backend.NULL})
    assert open_device(Mixer()) is None


@pytest.mark.skipif(sys.platform != "linux", reason="only ALSA is noisy")
def test_finding_no_device_is_quiet(monkeypatch, capfd):
    def refuse(*_, **__):
        os.write(2, b"ALSA lib: cannot find card")
        raise miniaudio.MiniaudioError

    monkeypatch.setattr(miniaudio, "PlaybackDevice", refuse)
    assert open_device(Mixer()) is None
    os.write(2, b"later")
    assert capfd.readouterr().err == "later"


def test_only_a_stalled_device_is_stood_in_for(monkeypatch):
    device = Mock(running=True)
    monkeypatch.setattr(miniaudio, "PlaybackDevice", lambda *_, **__: device)
    mixer = Mixer()
    with closing(open_device(mixer)) as output:
        (feed,) = device.start.call_args.args
        voice = mixer.play(Sound(np.full(100, 0.5)))
        for _ in range(60):
            assert np.frombuffer(feed.send(1), np.float32).tolist() == [0.5, 0.5]
            output.advance(1 / 60)
        voice.stop()
        output.advance(1 / 60)
        assert not voice.released
        for _ in range(16):
            output.advance(1 / 60)
        assert voice.released


def test_miniaudio_loads_late_and_a_device_left_open_lets_python_exit():
    script = """
import sys
from doorsmith.audio.output import SilentOutput
from doorsmith.audio import Mixer, device
SilentOutput(Mixer()).advance(1)
assert "miniaudio" not in sys.modules
import miniaudio
device.DeviceOutput(Mixer(), miniaudio.Backend.NULL)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
