"""The tool that draws and edits a scene's own shapes."""

from PySide6.QtGui import QPainter

from doorsmith_editor.project.edits import shape_edits
from doorsmith_editor.project.painting.outline_gestures import OutlineEdit, OutlineGestures, Touch
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.canvas.tools.tool import Pointer, Tool
from doorsmith_editor.ui.rendering.features import draw_draft

_PICK_RADIUS = 7
"""In pixels of the screen."""


class ShapeTool(Tool):
    label = "Edit shapes"

    def __init__(self, canvas_scene: CanvasScene, toolbox: Toolbox) -> None:
        super().__init__(canvas_scene, toolbox)
        self._gestures = OutlineGestures()

    @property
    def hint(self) -> str:
        if self._gestures.draft:
            return "Click each corner, and the first or the last again to finish. The right button takes one back."
        return (
            "Drag a rectangle, or click out a polygon. Drag a shape or its handles. Right button deletes. Ctrl: fine."
        )

    def press(self, pointer: Pointer) -> None:
        shapes = self.scene.model.shapes
        chosen = self.toolbox.state.shape_in(self.scene)
        self._gestures.chosen = shapes.index(chosen) if chosen else None
        outlines = [each.points for each in shapes]
        self._apply(self._gestures.press(outlines, self._touch(pointer), pointer.secondary, pointer.shift))

    def drag(self, pointer: Pointer) -> None:
        self._apply(self._gestures.drag(self._touch(pointer)))

    def release(self, pointer: Pointer) -> None:
        self._apply(self._gestures.release(len(self.scene.model.shapes), self._touch(pointer)))
        if not self._gestures.draft:  # a change of the toolbox makes a new tool
            chosen = self._gestures.chosen
            self.toolbox.set(shape=None if chosen is None else self.scene.model.shapes[chosen].id)
            self.session.select(self.scene)

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        touch = self._touch(pointer)
        painter.save()
        painter.scale(self.canvas_scene.dimensions.tile_size, self.canvas_scene.dimensions.tile_size)
        draw_draft(painter, self._gestures.preview(touch) or (touch.snapped,))
        painter.restore()

    def _touch(self, pointer: Pointer) -> Touch:
        side = self.canvas_scene.dimensions.tile_size
        point = pointer.point.x() / side, pointer.point.y() / side
        return Touch(point, 1 / side if pointer.control else 0.5, _PICK_RADIUS / pointer.zoom / side)

    def _apply(self, edit: OutlineEdit | None) -> None:
        if edit:
            shape_edits.apply_outline(self.document, self.scene, edit)
