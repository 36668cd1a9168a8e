import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter

from doorsmith.backends.qt.images import ImageCache
from doorsmith.backends.qt.sprite_atlas import SpriteAtlas
from doorsmith.backends.qt.sprite_renderer import SpriteBatch, SpriteRenderer, Standee
from doorsmith.backends.qt.view import View
from doorsmith.model.entities.appearance import AppearanceTable, Placeholder


@pytest.mark.parametrize("scale", [0.3, 1, 3])
def test_a_crowd_drawn_in_one_call_looks_as_it_does_drawn_singly(qapp, monkeypatch, scale):
    dice, looks, count = np.random.default_rng(1), AppearanceTable(), 900
    kinds = [
        looks.index(Placeholder(kind, (side, 1))) for kind, side in (("solid", 1), ("pickup", 0.7), ("player", 0.45))
    ]
    facings = dice.integers(0, 4, count).astype(np.int8)
    crowd = SpriteBatch(dice.random((count, 2)) * 8, np.zeros(count), dice.choice(kinds, count), facings, facings > 1)
    (wall := QImage(40, 40, QImage.Format.Format_RGB32)).fill(QColor("red"))
    calls, draw = [], SpriteAtlas.draw
    monkeypatch.setattr(SpriteAtlas, "draw", lambda *arguments: calls.append(draw(*arguments)))

    def picture():
        (image := QImage(400, 400, QImage.Format.Format_RGB32)).fill(0)
        view, standees = View(scale, 3, 5, image.rect()), [Standee(3.0, QRect(10, 10, 40, 40), wall, 1.0)]
        with QPainter(image) as painter:
            SpriteRenderer(looks, ImageCache(lambda path: b""), 16).paint(painter, view, 16, crowd, standees=standees)
        return image

    batched = picture()
    monkeypatch.setattr("doorsmith.backends.qt.sprite_renderer._LEAST_IN_A_BATCH", count)
    assert picture() == batched
    assert len(calls) == 2
