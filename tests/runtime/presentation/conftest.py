import pytest

from doorsmith.run import Run
from support.presenting import Player


@pytest.fixture
def start(game):
    """Starts the `game`, and gives its player. It is closed when the test ends."""
    players = []

    def start_game(size=(800, 540), layout=None, **settings):
        players.append(Player(Run(game.build(), **settings), size, layout=layout))
        return players[-1]

    yield start_game
    for player in players:
        player.presenter.close()
