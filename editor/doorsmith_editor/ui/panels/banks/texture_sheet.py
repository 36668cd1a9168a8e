"""A bank's texture layout."""

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from doorsmith.banks.build import Texture
from doorsmith.banks.texture_packing import packed_size
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import tooltip


class TextureSheetView(QWidget):
    """Draws a bank's images as they are packed, with the budget's sheet size."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.textures: tuple[Texture, ...] = ()
        self.setMinimumSize(140, 50)

    def show_textures(self, textures: tuple[Texture, ...]) -> None:
        self.textures = textures
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet = self._session.project.game.model.limits.texture_size
        scale = self._scale()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale < 1)
            for texture in self.textures:
                box = self._box(texture)
                if image := self._session.art_cache.images.get(texture.image):
                    painter.drawImage(box, image)
                over = sheet and (texture.x + texture.width > sheet[0] or texture.y + texture.height > sheet[1])
                painter.setPen(QColor(theme.ERROR if over else theme.BORDER))
                painter.drawRect(box)
            if not self.textures:
                painter.setPen(QColor(theme.DIM))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No images")
            elif sheet:
                painter.setPen(QPen(QColor(theme.WARNING), 1, Qt.PenStyle.DashLine))
                painter.drawRect(QRectF(0, 0, sheet[0] * scale, sheet[1] * scale))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            under = [each for each in self.textures if self._box(each).contains(event.pos())]
            text = "".join(f"{each.image}, {each.width} × {each.height}" for each in under[:1])
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)

    def _scale(self) -> float:
        sheet = self._session.project.game.model.limits.texture_size or (1, 1)
        width, height = packed_size(self.textures)
        return min((self.width() - 1) / max(1, width, sheet[0]), (self.height() - 1) / max(1, height, sheet[1]), 2)

    def _box(self, texture: Texture) -> QRectF:
        scale = self._scale()
        return QRectF(texture.x * scale, texture.y * scale, texture.width * scale, texture.height * scale)
