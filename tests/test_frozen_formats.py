"""The files in tests/frozen/ were stored by a release. Mend the code, never them."""

import hashlib
import json
import shutil

import pytest

from doorsmith.banks.opening import open_game
from doorsmith.model.project import read_project
from doorsmith.recordings.recording import read_recording
from doorsmith.run import Run
from doorsmith.save import FileStorage
from support.games import contents, walk
from support.readers import FROZEN


@pytest.fixture
def frozen(tmp_path):
    return shutil.copytree(FROZEN, tmp_path / "frozen")


def test_nobody_has_changed_them():
    digest = hashlib.sha256()
    for name, data in sorted(contents(FROZEN).items()):
        digest.update(name.encode() + hashlib.sha256(data).digest())
    assert digest.hexdigest()[:16] == "02b9db987f77da1c"


def test_the_project_opens_with_every_value(frozen, cli):
    project = read_project(frozen / "project")
    held = {source.path: source.whole().stored() for source in project.sources()}
    assert held == {name: json.loads(data) for name, data in contents(frozen / "project").items() if ".json" in name}
    assert cli("check", frozen / "project")[0] == 0


def test_the_banks_hold_what_the_project_did(frozen):
    exported, compiled = open_game(frozen / "export"), open_game(frozen / "project")
    assert len(exported.banks) == 12
    for stored, fresh in zip(exported.banks, compiled.banks, strict=True):
        old, new = stored.load(), fresh.load()
        assert old.scene.entities == new.scene.entities
        assert (old.blocked == new.blocked).all()
        assert [grid.rows() for _, grid in old.terrain.layers] == [grid.rows() for _, grid in new.terrain.layers]
    assert all(exported.read_asset(path) == compiled.read_asset(path) for path in exported.assets)


@pytest.mark.parametrize("game", ["project", "export"])
def test_the_save_goes_on_where_it_was_made(frozen, game):
    with Run(open_game(frozen / game), storage=FileStorage(frozen / "saves")) as run:
        walk(run, "load 1")
        assert (run.stage.scene_id, run.game.count("glowcap"), run.game.count("sword")) == ("grotto", 5, 1)
        walk(run, "expect population('glowcap') == 0 and population('wisp') == 1; use rope; expect scene() == 'marsh'")


def test_the_recording_replays(frozen, cli):
    recording = read_recording((frozen / "grotto.recording").read_bytes(), "grotto.recording")
    assert len(recording.beats) > 1000
    status, report, _ = cli("play", frozen / "export", "--headless", "--replay", frozen / "grotto.recording", "--json")
    assert (status, report["scene"], report["differs_at"]) == (0, "grotto", None)
