import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter

from doorsmith.model.looks import Looks, Token
from doorsmith.qt.batches import Batch
from doorsmith.qt.images import Images
from doorsmith.qt.sprite_renderer import Crowd, SpriteRenderer, Standee
from doorsmith.qt.view import View


@pytest.mark.parametrize("scale", [0.3, 1, 3])
def test_a_crowd_drawn_in_one_call_looks_as_it_does_drawn_singly(qapp, monkeypatch, scale):
    dice, looks, count = np.random.default_rng(1), Looks(), 900
    kinds = [looks.index(Token(kind, (side, 1))) for kind, side in (("solid", 1), ("pickup", 0.7), ("player", 0.45))]
    facings = dice.integers(0, 4, count).astype(np.int8)
    crowd = Crowd(dice.random((count, 2)) * 8, np.zeros(count), dice.choice(kinds, count), facings, facings > 1)
    (wall := QImage(40, 40, QImage.Format.Format_RGB32)).fill(QColor("red"))
    calls, draw = [], Batch.draw
    monkeypatch.setattr(Batch, "draw", lambda *arguments: calls.append(draw(*arguments)))

    def picture():
        (image := QImage(400, 400, QImage.Format.Format_RGB32)).fill(0)
        view, standees = View(scale, 3, 5, image.rect()), [Standee(3.0, QRect(10, 10, 40, 40), wall, 1.0)]
        with QPainter(image) as painter:
            SpriteRenderer(looks, Images(lambda path: b""), 16).paint(painter, view, 16, crowd, standees=standees)
        return image

    batched = picture()
    monkeypatch.setattr("doorsmith.qt.sprite_renderer._LEAST_IN_A_BATCH", count)
    assert picture() == batched
    assert len(calls) == 2
