from pathlib import Path

import pytest


@pytest.fixture
def packaging_folder():
    return Path(__file__).parents[2] / "packaging"


@pytest.fixture
def script(packaging_folder, monkeypatch):
    """Imports one of the set-up scripts, which are in no package."""
    monkeypatch.syspath_prepend(packaging_folder)
    return __import__
