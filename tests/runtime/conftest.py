from contextlib import ExitStack

import pytest

from doorsmith.testing import HeadlessRun


@pytest.fixture
def notes():
    """What scripts have noted."""
    return []


@pytest.fixture
def play(game, notes):
    """Starts the `game`, or another folder, with no window. It is closed when the test ends."""
    with ExitStack() as runs:
        yield lambda folder=game.path, **settings: runs.enter_context(
            HeadlessRun(folder, options={"notes": notes}, **settings)
        )
