import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from doorsmith.backends.qt.images import ImageCache
from doorsmith.backends.qt.sprite_atlas import SpriteAtlas
from doorsmith.backends.qt.sprite_renderer import SpriteRenderer
from doorsmith.model.entities.appearance import AppearanceTable, Placeholder
from doorsmith.presentation.geometry import PixelRect
from doorsmith.presentation.scene.sprites import SpriteBatch, SpriteLayout
from doorsmith.presentation.view import View

COUNT = 900


@pytest.mark.parametrize("scale", [0.3, 1, 3])
def test_a_crowd_drawn_from_an_atlas_looks_as_it_does_drawn_singly(qapp, monkeypatch, scale):
    rng = np.random.default_rng(1)
    table = AppearanceTable()
    kinds = [table.index(Placeholder(kind, (w, 1))) for kind, w in (("solid", 1), ("pickup", 0.7), ("player", 0.45))]
    facings = rng.integers(0, 4, COUNT).astype(np.int8)
    batch = SpriteBatch(rng.random((COUNT, 2)) * 8, np.zeros(COUNT), rng.choice(kinds, COUNT), facings, facings > 1)
    images = ImageCache(lambda path: b"")
    sprites = SpriteLayout(table, images.size, 16).lay_out(View(scale, 3, 5, PixelRect(0, 0, 400, 400)), 16, batch)
    atlas_calls = []
    draw = SpriteAtlas.draw
    monkeypatch.setattr(SpriteAtlas, "draw", lambda *arguments: atlas_calls.append(draw(*arguments)))

    def drawn(rows_per_call):
        (image := QImage(400, 400, QImage.Format.Format_RGB32)).fill(0)
        with QPainter(image) as painter:
            draw_range = SpriteRenderer(images).range_drawer(painter, sprites)
            for start in range(0, COUNT, rows_per_call):
                draw_range(start, start + rows_per_call)
        return image

    assert drawn(COUNT // 2) == drawn(1)
    assert len(atlas_calls) == 2
