import subprocess
import sys
from pathlib import Path

import pytest

from doorsmith_editor.project.storage.new_project import create_project
from support.shipped_games import export_game, new_desktop

sys.path.insert(0, str(Path(__file__).parents[3] / "packaging"))
from wine import Wine


@pytest.fixture(scope="session")
def desktop():
    with new_desktop() as desktop:
        yield desktop


@pytest.fixture(scope="session")
def wine(desktop, tmp_path_factory):
    """The environment of a new prefix, which has no Python in it."""
    wine = Wine(tmp_path_factory.mktemp("wine"))
    wine.make_prefix()
    environment = {name: value for name, value in wine.environment().items() if not name.startswith("QT_")}
    yield environment | desktop.variables
    subprocess.run(["wineserver", "--kill"], env=environment, check=False)  # of this prefix alone


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    create_project(folder := tmp_path_factory.mktemp("project") / "sample", "sample")
    return folder


@pytest.fixture(scope="session")
def program(sample, tmp_path_factory):
    """The sample's .exe, in a folder with an awkward name."""
    return export_game(sample, tmp_path_factory.mktemp("export") / "My Игры (1)", "windows")
