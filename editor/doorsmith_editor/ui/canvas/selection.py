"""The canvas selection, and the edits that act on it."""

import dataclasses
import math
from collections.abc import Callable, Hashable, Mapping

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from doorsmith.model.map.layers import Layer
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.clipboard import fragments, pasting, transforms
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits import entity_edits
from doorsmith_editor.project.edits.entity_edits import Point
from doorsmith_editor.project.painting.cell_shapes import Cell
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.drawing import draw_sprites
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.rendering.outlines import outline_all
from doorsmith_editor.ui.style import theme

Arrangement = Callable[[dict[str, Point]], Mapping[str, Point]]


class CanvasSelection:
    """A rectangle of cells, or some entities and places. It is false when nothing is selected."""

    def __init__(self, canvas_scene: CanvasScene, toolbox: Toolbox) -> None:
        self._canvas_scene = canvas_scene
        self._toolbox = toolbox
        self._session = canvas_scene.session
        self._document = canvas_scene.session.document
        self._scene = canvas_scene.scene

    def __bool__(self) -> bool:
        return bool(self._canvas_scene.area or self.names)

    @property
    def names(self) -> tuple[str, ...]:
        return self._session.selected_in(self._scene)

    @property
    def area(self) -> CellRect:
        """The selected rectangle, or else the bounds of the selected entities and places."""
        if self._canvas_scene.area:
            return self._canvas_scene.area
        xs, ys = zip(*self._canvas_scene.positions_of(self.names).values(), strict=True)
        return CellRect(math.floor(min(xs)), math.floor(min(ys)), math.floor(max(xs)) + 1, math.floor(max(ys)) + 1)

    def select_area(self, area: CellRect | None) -> None:
        canvas_scene = self._canvas_scene
        area = area and area.within(*canvas_scene.dimensions.size)
        area = area if area and all(area.size) else None
        names = canvas_scene.names_in(canvas_scene.pixels(area)) if area and self._toolbox.state.all_layers else []
        self._select(area, names)

    def paste(self, fragment: SceneSource, corner: Cell, label: str) -> None:
        """Paste a copy of a fragment, and select it. Raises `EditError` if it does not fit."""
        pasted = pasting.paste_fragment(self._document, self._scene, fragment, corner, label)
        has_cells = fragments.has_ground(fragment)
        self._toolbox.set_tool("area" if has_cells else "select")
        self._select(fragments.area_of(fragment, corner) if has_cells else None, pasted.names, pasted)

    def fragment(self) -> SceneSource:
        """A copy of the selection, as a small scene of its own."""
        if floating := self._floating():
            copied = fragments.copy_fragment(self._document, self._scene, self.area, self.names, [], False).model
            model = floating.fragment.model.changed(id=copied.id, entities=copied.entities, places=copied.places)
            return dataclasses.replace(floating.fragment, model=model, derived={})
        return fragments.copy_fragment(self._document, self._scene, self.area, self.names, *self._cells())

    def delete(self, label: str = "Delete") -> None:
        with self._document.history.step(label):
            self._remove_cells()
            entity_edits.delete(self._document, self._scene, set(self.names))
        self._canvas_scene.floating = None

    def replace(self, fragment: SceneSource, corner: Cell, label: str = "Move", merge: Hashable = None) -> None:
        """Replace the selection with a fragment made from it. Raises `EditError` if it does not fit."""
        with self._document.history.step(label, merge):
            self._remove_cells()
            pasted = pasting.move_fragment(self._document, self._scene, fragment, corner)
        if self._canvas_scene.area:
            self._select(fragments.area_of(fragment, corner), list(self.names), pasted)

    def turn(self, turn: transforms.Turn) -> None:
        area = self.area
        from_the_side = self._scene.model.movement == "platformer"
        fragment = transforms.transform_fragment(self.fragment(), turn, self._document.project, from_the_side)
        spare = [int((old - new) / 2) for old, new in zip(area.size, fragments.area_of(fragment).size, strict=True)]
        corner = self._canvas_scene.clamped(fragments.area_of(fragment, area[:2]).moved(*spare))[:2]
        self.replace(fragment, corner, "Flip" if turn in ("across", "over") else "Turn")

    def nudge(self, step: Cell, fine: bool) -> None:
        merge = ("nudge", self._scene, self.names)
        if not self._canvas_scene.area:
            self.arrange(lambda positions: self._canvas_scene.shifted(positions, step, fine), "Move", merge)
        elif (target := self._canvas_scene.clamped(self.area.moved(*step))) != self.area:
            self.replace(self.fragment(), target[:2], merge=merge)

    def arrange(self, place: Arrangement, label: str, merge: Hashable = None) -> None:
        canvas_scene = self._canvas_scene
        with self._document.history.step(label, merge):
            entity_edits.move_in_scene(
                self._document, self._scene, place(canvas_scene.positions_of(self.names)), canvas_scene.places
            )

    def draw_arranged(self, painter: QPainter, place: Arrangement) -> None:
        canvas_scene = self._canvas_scene
        side = self._canvas_scene.dimensions.tile_size
        if len(positions := canvas_scene.positions_of(self.names)) == 0:
            return
        moved = {name: point for name, point in place(positions).items() if point != positions[name]}
        previews = tuple(each.changed(pos=moved[each.id]) for each in canvas_scene.entities if each.id in moved)
        draw_sprites(painter, canvas_scene, self._session.art_cache.sprite_batch(previews), 0.7)
        shifts = {name: (QPointF(*point) - QPointF(*positions[name])) * side for name, point in moved.items()}
        boxes = [box.translated(shift) for name, shift in shifts.items() for box in canvas_scene.boxes_of((name,))]
        outline_all(painter, boxes, theme.PLACE)

    def duplicate(self) -> None:
        """Paste a copy next to the selection, on the first side that has room."""
        area = self.area
        fragment = self.fragment()
        width, height = area.size if self._canvas_scene.area else (1, 1)
        sides = [area.moved(*step) for step in ((width, 0), (0, height), (-width, 0), (0, -height))]
        sides += [] if self._canvas_scene.area else [area]  # entities, unlike cells, can lie on their originals
        free = next((side for side in sides if side.within(*self._canvas_scene.dimensions.size) == side), None)
        if free is None:
            raise EditError("There is no room for a copy beside it. Copy it, and paste it where you want it.")
        with self._document.history.step("Duplicate"):
            self.paste(fragment, free[:2], "Duplicate")

    def _floating(self) -> pasting.PasteResult | None:
        """The last paste, if it is still selected and the scene has not been edited since."""
        edit_key, pasted = self._canvas_scene.floating or (None, None)
        return pasted if self._canvas_scene.area and edit_key == self._edit_key() else None

    def _edit_key(self) -> object:
        return self._canvas_scene.area, self._scene.revision, self._toolbox.state.all_layers

    def _remove_cells(self) -> None:
        if floating := self._floating():
            pasting.restore_covered(self._document, floating)
        else:
            fragments.clear_cells(self._document, self._scene, self.area, *self._cells())

    def _cells(self) -> tuple[list[Layer], bool]:
        """The layers that the selection covers, and whether it covers the walls."""
        tool_state = self._toolbox.state
        if self._canvas_scene.area is None:
            return [], False
        layers = self._scene.model.layers if tool_state.all_layers else filter(None, [tool_state.layer_in(self._scene)])
        return [layer for layer in layers if layer.visible and not layer.locked], tool_state.all_layers

    def _select(self, area: CellRect | None, names: list[str], pasted: pasting.PasteResult | None = None) -> None:
        self._session.select(self._scene, names)
        self._canvas_scene.area = area
        self._canvas_scene.floating = (self._edit_key(), pasted) if pasted else None
        self._session.selection_changed.emit()
