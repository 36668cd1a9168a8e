"""The fields of a `tiles` action that are picked from a picture: its area, and its tile."""

from typing import Any

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QDialog, QPushButton, QScrollArea, QWidget

from doorsmith.mechanics.story.tile_changes import area_of
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.logic.actions import TilesAction
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.edits.action_edits import origin_of
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.fields.image_region import RegionPicker, label_as_rectangle
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.rendering.scene_pictures import scene_picture
from doorsmith_editor.ui.widgets.basic import column, label, named, row

_LARGEST_PICTURE = 4096
_LARGEST_VIEW = QSize(900, 600)


class _PickedField(FieldEditor):
    """Numbers, beside a button that picks them."""

    def __init__(self, scope: FieldScope, numbers: FieldEditor, text: str) -> None:
        super().__init__()
        self._scope = scope
        self._numbers = numbers
        numbers.edited.connect(self.edited)
        self._button = named(QPushButton(text), text.lower().removesuffix("…"))
        self._button.setProperty("compact", True)
        self._button.clicked.connect(self._pick)
        self.setLayout(line := row(numbers, self._button, None))
        line.setStretch(0, 100)

    @property
    def _action(self) -> TilesAction:
        assert isinstance(self._scope.parent, TilesAction)
        return self._scope.parent

    def _pick(self) -> None:
        raise NotImplementedError


class AreaEditor(_PickedField):
    def __init__(self, scope: FieldScope, numbers: FieldEditor) -> None:
        super().__init__(scope, numbers, "Pick in the scene…")
        label_as_rectangle(numbers)

    def show_value(self, value: Any) -> None:
        self._numbers.show_value(value)
        self._button.setVisible(self._scene_and_origin() is not None)

    def _scene_and_origin(self) -> tuple[SceneSource, tuple[float, float]] | None:
        """For an action that is in no scene, it is the first that has the place or the entity to count from."""
        scope = self._scope
        scenes = [scope.scene] if scope.scene else scope.session.project.all_scenes() if self._action.at else []
        origins = ((each, origin_of(self._action, each.model, scope.entity)) for each in scenes)
        return next(((scene, origin) for scene, origin in origins if origin is not None), None)

    def _pick(self) -> None:
        if (found := self._scene_and_origin()) is None:
            return
        scene, origin = found
        art = self._scope.session.art_cache
        dimensions = art.tiles(scene).tilemap.dimensions
        side = max(1, min(dimensions.tile_size, 32, _LARGEST_PICTURE // max(dimensions.size)))
        width, height = (-(-pixels * side // dimensions.tile_size) for pixels in dimensions.pixel_size)
        area = area_of(self._action, origin)
        picker = RegionPicker(scene_picture(art, scene, fit=QSize(width, height)), QSize(side, side), _box(area, side))
        if box := _ask(self, picker, f"Pick an area of {scene.model.title}", "Drag over the cells to change."):
            left, top = self._action.tiles[:2]
            corner = box.x() // side - area.left + left, box.y() // side - area.top + top
            self.edited.emit((*corner, -(-box.width() // side), -(-box.height() // side)))


class TileEditor(_PickedField):
    def __init__(self, scope: FieldScope, numbers: FieldEditor) -> None:
        super().__init__(scope, numbers, "Pick a tile…")

    def show_value(self, value: Any) -> None:
        self._numbers.show_value(value)
        sheet = self._sheet()
        self._button.setVisible(sheet is not None)
        self._button.setIcon(QIcon(QPixmap.fromImage(sheet[1].copy(*sheet[0].rect(*value)))) if sheet else QIcon())

    def _sheet(self) -> tuple[Tileset, QImage] | None:
        session = self._scope.session
        tileset = session.project.tilesets_by_id().get(self._action.tileset or "")
        return (tileset, image) if tileset and (image := session.art_cache.images.get(tileset.image)) else None

    def _pick(self) -> None:
        if (sheet := self._sheet()) is None:
            return
        tileset, image = sheet
        picker = RegionPicker(image, QSize(*tileset.tile_size), QRect(*tileset.rect(*self._action.tile)))
        picker.grid = Sprite(margin=tileset.margin, spacing=tileset.spacing)
        if box := _ask(self, picker, f"Pick a tile of {tileset.title}", "Click the tile to paint with."):
            self.edited.emit(picker.grid.cell_at((box.x(), box.y()), tileset.tile_size))


def _box(area: CellRect, side: int) -> QRect:
    return QRect(area.left * side, area.top * side, area.size[0] * side, area.size[1] * side)


def _ask(parent: QWidget, picker: RegionPicker, title: str, about: str) -> QRect | None:
    dialog = QDialog(parent.window())
    dialog.setWindowTitle(title)
    picker.picked.connect(dialog.accept)
    scroll = QScrollArea(alignment=Qt.AlignmentFlag.AlignCenter)
    scroll.setWidget(picker)
    scroll.setMinimumSize((picker.size() + QSize(14, 14)).boundedTo(_LARGEST_VIEW))
    cancel = QPushButton("Cancel", autoDefault=False)
    cancel.clicked.connect(dialog.reject)
    dialog.setLayout(column(label(about, "dim"), scroll, row(None, cancel), spacing=12, margins=(16,) * 4))
    middle = picker.chosen.center() * picker.zoom
    QTimer.singleShot(0, scroll, lambda: scroll.ensureVisible(middle.x(), middle.y(), 200, 200))
    is_picked = dialog.exec()
    dialog.deleteLater()
    return picker.chosen if is_picked and not picker.chosen.isEmpty() else None
