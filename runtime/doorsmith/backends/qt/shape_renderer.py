"""Drawing shapes, text and images, and measuring them for layout."""

from collections.abc import Iterable
from functools import lru_cache
from typing import assert_never

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPainterPath, QPen

from doorsmith.backends.qt.conversions import qt_colour
from doorsmith.backends.qt.images import ImageCache
from doorsmith.backends.qt.patch_pictures import PatchPictures
from doorsmith.presentation.geometry import Size
from doorsmith.presentation.shapes import (
    Alignment,
    ArchShape,
    ArcShape,
    BoxShape,
    EllipseShape,
    FillShape,
    ImageShape,
    LineShape,
    PatchShape,
    PolygonShape,
    Shape,
    Stroke,
    TextShape,
)

_TEXT_FLAGS: dict[Alignment, int] = {
    "centre": Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
    "left": Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap,
    "top left": Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap,
    "bottom right": Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap,
}
_MAX_MEASURED_TEXTS = 1000


class ShapeRenderer:
    """Draws lists of shapes with one font and one set of images. It is also the `Measurer` for laying them out."""

    def __init__(self, images: ImageCache, font: QFont, bold_font: QFont | None = None) -> None:
        self._images = images
        self._patches = PatchPictures(images)
        self._bold_font = bold_font
        self._font = font
        self._sized_fonts: dict[tuple[int, bool], QFont] = {}
        self._text_sizes: dict[tuple[str, int, float, bool], tuple[float, float]] = {}

    def image_size(self, path: str) -> Size | None:
        return self._images.size(path)

    def text_size(self, text: str, size: int, max_width: float = 10_000, bold: bool = False) -> tuple[float, float]:
        key = (text, size, max_width, bold)
        if key not in self._text_sizes:
            if len(self._text_sizes) >= _MAX_MEASURED_TEXTS:
                self._text_sizes.clear()
            metrics = QFontMetricsF(self._sized_font(size, bold))
            rect = metrics.boundingRect(QRectF(0, 0, max_width, 0), _TEXT_FLAGS["centre"], text)
            self._text_sizes[key] = rect.width(), rect.height()
        return self._text_sizes[key]

    def draw(self, painter: QPainter, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            match shape:
                case ImageShape():
                    self._draw_image(painter, shape)
                case PatchShape():
                    self._draw_patches(painter, shape)
                case TextShape(drawn_as=tuple() as parts):
                    self.draw(painter, parts)
                case TextShape(rect, text, size, colour, alignment, bold):
                    painter.setFont(self._sized_font(size, bold))
                    painter.setPen(qt_colour(colour))
                    painter.drawText(QRectF(*rect), _TEXT_FLAGS[alignment], text)
                case FillShape(rect, colour):
                    painter.fillRect(QRectF(*rect), qt_colour(colour))
                case BoxShape(rect, radius, fill, stroke):
                    _set_style(painter, fill, stroke)
                    painter.drawRoundedRect(QRectF(*rect), radius, radius)
                case PolygonShape(points, fill, stroke):
                    _set_style(painter, fill, stroke)
                    painter.drawPolygon([QPointF(*point) for point in points])
                case EllipseShape(centre, radii, fill, stroke):
                    _set_style(painter, fill, stroke)
                    painter.drawEllipse(QPointF(*centre), *radii)
                case LineShape(start, end, stroke):
                    _set_style(painter, None, stroke)
                    painter.drawLine(QPointF(*start), QPointF(*end))
                case ArcShape(rect, start_angle, span, stroke):
                    _set_style(painter, None, stroke)
                    painter.drawArc(QRectF(*rect), round(start_angle * 16), round(span * 16))
                case ArchShape(rect, bottom, fill):
                    path = QPainterPath(QPointF(rect.x, bottom))
                    path.arcTo(QRectF(*rect), 180, -180)
                    path.lineTo(rect.right, bottom)
                    _set_style(painter, fill, None)
                    painter.drawPath(path)
                case _:
                    assert_never(shape)

    def _draw_image(self, painter: QPainter, shape: ImageShape) -> None:
        if (image := self._images.get(shape.image)) is None:
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, shape.smooth)
        painter.setOpacity(shape.opacity)
        if shape.clip:
            painter.setClipRect(QRectF(*shape.clip))
        # A copy, or smoothing would blend in the pixels around the source.
        painter.drawImage(QRectF(*shape.rect), image.copy(*shape.source) if shape.source else image)
        painter.restore()

    def _draw_patches(self, painter: QPainter, shape: PatchShape) -> None:
        if (picture := self._patches.get(shape)) is not None:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, shape.smooth)
            painter.drawImage(QRectF(*shape.rect), picture)

    def _sized_font(self, size: int, bold: bool) -> QFont:
        if (size, bold) not in self._sized_fonts:
            own = self._bold_font if bold else None
            font = self._sized_fonts[size, bold] = QFont(own or self._font)
            font.setPixelSize(size)
            if own is None:
                font.setBold(bold)
        return self._sized_fonts[size, bold]


def _set_style(painter: QPainter, fill: str | None, stroke: Stroke | None) -> None:
    # Antialiasing stays on afterwards, so that bars and icons have edges as soft as the plate that they are on.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(qt_colour(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.setPen(_pen(stroke) if stroke else Qt.PenStyle.NoPen)


@lru_cache(maxsize=64)
def _pen(stroke: Stroke) -> QPen:
    pen = QPen(qt_colour(stroke.colour), stroke.width)
    if stroke.style == "dashed":
        pen.setStyle(Qt.PenStyle.DashLine)
    elif stroke.style == "round ends":
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    return pen
