"""The base class of the canvas tools."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.toolbox import Toolbox


@dataclass(frozen=True)
class Pointer:
    """The mouse position and modifier keys that a tool is given."""

    point: QPointF
    """In scene pixels."""
    shift: bool = False
    control: bool = False
    secondary: bool = False
    """Whether the gesture is with the right button."""
    zoom: float = 1.0
    """Pixels of the screen for each of the scene."""


class Tool:
    """Turns a mouse gesture into edits. All between a press and its release is one undo step, named `label`."""

    label = ""

    def __init__(self, canvas_scene: CanvasScene, toolbox: Toolbox) -> None:
        self.canvas_scene = canvas_scene
        self.toolbox = toolbox
        self.session = canvas_scene.session
        self.document = canvas_scene.session.document
        self.scene = canvas_scene.scene

    @property
    def hint(self) -> str:
        raise NotImplementedError

    def press(self, pointer: Pointer) -> None:
        """Begin a gesture. Raise `EditError` to refuse it."""

    def drag(self, pointer: Pointer) -> None:
        pass

    def release(self, pointer: Pointer) -> None:
        pass

    def preview_box(self, pointer: Pointer) -> QRectF | None:
        """A box, if the preview lies in it and changes only with it, and a drag edits only between one and the next."""
        return None

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        """Show what a press, or the release, would do. The painter works in scene pixels."""
