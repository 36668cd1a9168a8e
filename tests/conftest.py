import json
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from support.games import Folder

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":
    from doorsmith.backends.qt.application import keep_xinput_loaded

    keep_xinput_loaded()  # pytest-qt makes the application, and so skips this
    # The offscreen platform finds no fonts by itself there.
    os.environ["QT_QPA_FONTDIR"] = str(Path(os.environ["WINDIR"], "Fonts"))
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def game(tmp_path):
    """A small project on disk: a hall and a vault, joined by a pair of doors."""
    return Folder(tmp_path / "game")


@pytest.fixture
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "corpus").is_dir():
        pytest.skip("there is no folder of outside test files beside the checkout")
    return folder


@pytest.fixture
def cli(capsys):
    """Runs the command in this process. Gives its status, then its output (parsed, for --json) and its errors."""
    from doorsmith_editor.cli.main import main

    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in arguments and status != 2 else out, err

    return run
