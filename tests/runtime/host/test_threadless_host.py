import json
import subprocess
import sys

import pytest

from doorsmith import InputError
from doorsmith.audio import Sound, SoundError
from doorsmith.host import threadless_host
from doorsmith.run import Run
from doorsmith.save import MemoryStorage, SaveError
from doorsmith.testing import HeadlessRun
from doorsmith.testing.bot import settle
from doorsmith_editor.cli.main import main
from doorsmith_editor.project.storage.new_project import create_project
from support import threadless


@pytest.mark.slow
def test_the_sample_plays_saves_and_loads_without_threads_ctypes_miniaudio_or_pillow(tmp_path):
    sample, export = tmp_path / "sample", tmp_path / "export"
    create_project(sample, "sample")
    assert main(["export", str(sample), "-o", str(export)]) == 0
    tour = sample / "tours/win.tour"
    done = subprocess.run([sys.executable, "-P", threadless.__file__, export, tour], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    report = json.loads(done.stdout)

    with HeadlessRun(export) as desktop:
        desktop.tour(*tour.read_text().splitlines())
        assert report["toured"]["hash"] == desktop.run.state_hash()
    assert report["toured"]["variables"]["places"] > 1  # a script counts them
    friendship = "Biscuit is your friend for life."  # at the third pat, of which the save holds two
    assert friendship not in report["saved"]["told"]
    assert friendship in report["loaded"]["told"]


def test_the_host_decodes_the_sounds(game):
    def decode(data, path):
        if data == b"damaged":
            raise SoundError(f"{path}: the host cannot read it")
        return Sound([0.25] * 4410, path)

    game.write("assets/good.wav", b"any format that the host knows")
    game.write("assets/bad.wav", b"damaged")
    with Run(game.build(), host=threadless_host(decode_sound=decode)) as run:
        settle(run)
        run.game.play_sound("assets/good.wav")
        assert run.context.sounds.mixer.mix(1024)[-1].tolist() == [0.25, 0.25]
        with pytest.raises(InputError, match="the host cannot read it"):
            run.game.play_sound("assets/bad.wav")


def test_a_save_that_the_storage_refuses_fails_its_future(game):
    class Full(MemoryStorage):
        def write(self, name, data):
            raise OSError("no room")

    with Run(game.build(), host=threadless_host(Full())) as run:
        settle(run)
        outcome = run.game.save("a")
        run.frame(1 / 60)
        assert isinstance(outcome.exception(), SaveError)
