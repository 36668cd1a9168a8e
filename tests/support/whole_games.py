"""The small games in tests/games, which were built in the editor with no script."""

from pathlib import Path

import pytest

GAMES = sorted(path.parent for path in Path(__file__).parents[1].glob("games/*/game.json"))
each_game = pytest.mark.parametrize("folder", GAMES, ids=lambda folder: folder.name, scope="module")
