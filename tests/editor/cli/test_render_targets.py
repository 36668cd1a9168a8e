import pytest
from PIL import Image


@pytest.fixture
def render(game, cli, qapp):
    return lambda path: cli("render", game.path, "--scene", "hall", "-o", game.path / path)


@pytest.mark.parametrize("path", ["game.json", "scenes/new.json", "notes.png", "assets/unused.png", "art/logo.png"])
def test_nothing_of_the_users_is_replaced(game, render, path):
    game.write("notes.png", "not a picture")
    game.image("assets/unused.png", (4, 4))
    game.image("art/logo.png", (4, 4))
    game.set(transition={"image": "art/logo.png"})
    before = game.files()
    status, _, error = render(path)
    assert (status, game.files()) == (1, before)
    assert error.startswith(f"error: {game.path / path}: ")


def test_an_earlier_picture_is_replaced_even_among_the_assets(game, render):
    game.image("preview.png", (4, 4))
    assert render("assets/map.png")[0] == 0
    game.set("hall", size=[12, 8], walls=...)
    for path in ("preview.png", "assets/map.png"):
        assert render(path)[0] == 0
        with Image.open(game.path / path) as image:
            assert image.size == (12 * 16, 8 * 16)
