"""The Material Design icons that come with QtAwesome.

Its font is used directly: importing the package loads every enum of Qt and a dozen fonts, which takes 0.15 s.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPainter

_GLYPH_SCALE = 0.875


def glyph(name: str) -> str:
    """The font's character for an icon's name. Raises `KeyError`."""
    return chr(int(_font()[1][name], 16))


def draw_glyph(painter: QPainter, box: QRect, character: str, colour: str) -> None:
    font = QFont(_font()[0])
    font.setPixelSize(max(1, round(_GLYPH_SCALE * box.height())))
    font.setStyleStrategy(QFont.StyleStrategy.NoFontMerging | QFont.StyleStrategy.NoSubpixelAntialias)
    painter.save()
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, character)
    painter.restore()


@cache
def _font() -> tuple[str, dict[str, str]]:
    package = find_spec("qtawesome")
    assert package and package.submodule_search_locations
    fonts = Path(package.submodule_search_locations[0], "fonts")
    file, names = (max(fonts.glob(f"materialdesignicons6-*.{extension}")) for extension in ("ttf", "json"))
    (family, *_) = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(file)))
    return family, json.loads(names.read_bytes())
