"""What every canvas tool is."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from doorsmith_editor.ui import theme
from doorsmith_editor.ui.canvas.surface import Surface
from doorsmith_editor.ui.canvas.toolbox import Toolbox


@dataclass(frozen=True)
class Pointer:
    point: QPointF
    """In scene pixels."""
    shift: bool = False
    control: bool = False
    secondary: bool = False
    """Whether the gesture is with the right button."""


class Tool:
    """All that it changes between a press and its release is one undo step, named `label`."""

    label = ""

    def __init__(self, surface: Surface, toolbox: Toolbox) -> None:
        self.surface = surface
        self.toolbox = toolbox
        self.session = surface.session
        self.document = surface.session.document
        self.scene = surface.scene

    @property
    def hint(self) -> str:
        raise NotImplementedError

    def press(self, pointer: Pointer) -> None:
        """May raise `EditError`, to refuse the gesture."""

    def drag(self, pointer: Pointer) -> None:
        pass

    def release(self, pointer: Pointer) -> None:
        pass

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        """Show what a press, or the release, would do. The painter works in scene pixels."""


def outline(painter: QPainter, box: QRectF, colour: str = theme.ACCENT, fill: int = 0) -> None:
    """A frame that shows on light art and on dark."""
    painter.setBrush(theme.translucent(colour, fill))
    for ink, width in ((QColor(0, 0, 0, 150), 4), (QColor(colour), 2)):
        pen = QPen(ink, width, j=Qt.PenJoinStyle.MiterJoin)
        pen.setCosmetic(True)
        painter.setPen(pen)
        painter.drawRect(box)
        painter.setBrush(Qt.BrushStyle.NoBrush)
