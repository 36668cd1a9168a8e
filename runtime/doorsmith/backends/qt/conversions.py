"""Between the presentation layer's plain values and Qt's."""

from functools import lru_cache

from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QRegion

from doorsmith.presentation.geometry import PixelRect


def pixel_rect(rect: QRect) -> PixelRect:
    return PixelRect(rect.x(), rect.y(), rect.width(), rect.height())


def pixel_rects(region: QRegion) -> tuple[PixelRect, ...]:
    return tuple(map(pixel_rect, region))  # type: ignore[call-overload]  # the stubs do not say that it is a sequence


@lru_cache(maxsize=512)
def qt_colour(colour: str) -> QColor:
    """From #rrggbb or #rrggbbaa. Qt would take the first two of eight digits for the alpha. Do not change it."""
    return QColor(f"#{colour[7:]}{colour[1:7]}")
