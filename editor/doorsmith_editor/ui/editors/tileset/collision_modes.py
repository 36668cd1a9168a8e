"""The tileset editor's modes for shapes and surfaces. Each edits all the chosen tiles at once."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import get_args

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPixmap, QPolygonF
from PySide6.QtWidgets import QCheckBox, QPushButton, QToolButton

from doorsmith.model.map.polygons import Corner, Polygon
from doorsmith.model.map.shapes import Breakable, ShapeKind, Surface, TileShape
from doorsmith.model.map.tiles import Tile
from doorsmith.model.map.tileset import TileInfo, Tileset
from doorsmith.model.project.sources import Source
from doorsmith.model.scene.geometry import rectangle, tile_features
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.model.schema.descriptions import field_description
from doorsmith_editor.project.edits import tileset_edits
from doorsmith_editor.project.painting.cell_shapes import Cell
from doorsmith_editor.project.painting.outline_gestures import OutlineEdit, OutlineGestures
from doorsmith_editor.ui.editors.tileset.modes import TilesetMode, cells_in
from doorsmith_editor.ui.editors.tileset.shape_view import TileShapeView
from doorsmith_editor.ui.editors.tileset.sheet_view import TilesetSheetView
from doorsmith_editor.ui.forms.model_editor import ModelEditor, with_value
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.rendering.features import draw_features
from doorsmith_editor.ui.rendering.outlines import outline_all
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named, row, small_button, tooltip
from doorsmith_editor.ui.widgets.combo import Combo

_SHAPES: dict[str, Polygon] = {
    "Whole tile": rectangle(0, 0, 1, 1),
    "Half tile": rectangle(0, 0.5, 1, 1),
    "45° slope": ((0, 1), (1, 0), (1, 1)),
    "22.5° slope, low half": ((0, 1), (1, 0.5), (1, 1)),
    "22.5° slope, high half": ((0, 1), (0, 0.5), (1, 0), (1, 1)),
}
"""In shares of a tile's size."""
_TURNS: dict[tuple[str, str], Callable[[float, float], Corner]] = {
    ("flip-horizontal", "Flip the shapes left to right"): lambda x, y: (1 - x, y),
    ("flip-vertical", "Flip the shapes top to bottom"): lambda x, y: (x, 1 - y),
    ("rotate-right", "Turn the shapes to the right"): lambda x, y: (1 - y, x),
}
_SURFACES: dict[str, dict[str, object]] = {
    "Hazard": {"damage": 1},
    "Pit": {"pit": True, "damage": 1},
    "Water": {"water": True},
    "Ice": {"grip": 0.15},
    "Conveyor": {"flow": (3, 0)},
    "Bridge": {},
}


class ChosenTilesMode(TilesetMode):
    """A click or a drag chooses tiles, and Shift adds more. The panel shows the first."""

    shows_slicing = False

    def __init__(self, session: Session, sheet: TilesetSheetView) -> None:
        super().__init__(session, sheet)
        self.cells: list[Cell] = []

    @property
    def info(self) -> TileInfo:
        return (self.source.model.info(*self.cells[0]) if self.source and self.cells else None) or TileInfo()

    def show_source(self, source: Source[Tileset] | None) -> None:
        self.cells = self.cells if source is self.source else []
        self.source = source
        self.refresh()
        self.sheet.update()

    def refresh(self) -> None:
        raise NotImplementedError

    def pick(self, source: Source[Tileset], area: CellRect, secondary: bool) -> None:
        self.cells = list(dict.fromkeys([*(self.cells if secondary else ()), *cells_in(area)]))
        self.show_source(source)

    def decorate(self, painter: QPainter, tileset: Tileset) -> None:
        unshifted = tileset.without("offset")
        for cell, info in tileset.special_tiles().items():
            if info.has_features:
                painter.save()
                painter.translate(self.sheet.box(*cell).topLeft())
                painter.scale(self.sheet.zoom, self.sheet.zoom)
                draw_features(painter, tile_features(Tile(tileset.id, *cell), unshifted, info, tileset.rect(*cell)[2:]))
                painter.restore()
        outline_all(painter, [self.sheet.box(*cell) for cell in self.cells], theme.TEXT)


class ShapeMode(ChosenTilesMode):
    def __init__(self, session: Session, sheet: TilesetSheetView) -> None:
        super().__init__(session, sheet)
        self.view = named(TileShapeView(session), "tile shapes")
        self.view.edited.connect(self._apply)
        self.view.chosen_changed.connect(self.refresh)
        self._presets = [_preset_button(title, points) for title, points in _SHAPES.items()]
        for button, points in zip(self._presets, _SHAPES.values(), strict=True):
            button.clicked.connect(partial(self._use_preset, points))
        self._changes = [
            named(small_button(icon, tip, partial(self._turn, turn)), tip) for (icon, tip), turn in _TURNS.items()
        ]
        self._changes.append(named(small_button("trash-can-outline", "Remove the shapes", self._clear), "no shapes"))
        self._kind = named(Combo(), "shape kind")
        self._kind.addItems([kind.capitalize() for kind in get_args(ShapeKind)])
        self._kind.setToolTip(tooltip(field_description(TileShape, "kind")))
        self._kind.activated.connect(self._set_kind)
        text = (
            "Drag a rectangle, or click out a polygon and end on its first corner. Drag a shape or its handles. "
            "The right button deletes, and Shift draws over a shape."
        )
        rows = row(label("Presets", "dim"), None, *self._presets), row(self._kind, *self._changes)
        self.setLayout(column(rows[0], self.view, rows[1], label(text, "dim", wrap=True), None, spacing=6))

    def pick(self, source: Source[Tileset], area: CellRect, secondary: bool) -> None:
        self.view.gestures = OutlineGestures()
        super().pick(source, area, secondary)

    def refresh(self) -> None:
        shapes = self.info.shapes
        tile = Tile(self.source.model.id, *self.cells[0]) if self.source and self.cells else None
        self.view.show_tile(self.session.art_cache.tile_image(tile) if tile else QImage(), shapes)
        for button in self._presets:
            button.setEnabled(bool(tile))
        for widget in (*self._changes, self._kind):
            widget.setEnabled(bool(shapes))
        if (chosen := self.view.gestures.chosen) is not None:
            self._kind.setCurrentIndex(get_args(ShapeKind).index(shapes[chosen].kind))

    def _apply(self, edit: OutlineEdit, gesture: Hashable) -> None:
        shapes = edit.applied_to(self.info.shapes, lambda points: TileShape(points=points))
        self._store(lambda *_: shapes, gesture)

    def _use_preset(self, points: Polygon, *_: object) -> None:
        self._store(lambda _, width, height: [TileShape(points=tuple((x * width, y * height) for x, y in points))])

    def _turn(self, turn: Callable[[float, float], Corner]) -> None:
        def turned(shape: TileShape, width: int, height: int) -> TileShape:
            shares = (turn(x / width, y / height) for x, y in shape.points)
            return shape.changed(points=[(round(x * width, 6), round(y * height, 6)) for x, y in shares])

        self._store(lambda shapes, *size: [turned(each, *size) for each in shapes])

    def _clear(self) -> None:
        self._store(lambda *_: [])

    def _set_kind(self, index: int) -> None:
        chosen, kind = self.view.gestures.chosen, get_args(ShapeKind)[index]
        self._store(lambda all_, *_: [with_value(x, "kind", kind) if at == chosen else x for at, x in enumerate(all_)])

    def _store(
        self, change: Callable[[Sequence[TileShape], int, int], Sequence[TileShape]], merge: Hashable = None
    ) -> None:
        """`change` is given each chosen tile's shapes, width and height."""
        document = self.session.document
        if source := self.source:
            with self.session.attempt(), document.history.step("Edit tile shapes", merge):
                for cell in self.cells:
                    shapes = change((source.model.info(*cell) or TileInfo()).shapes, *source.model.rect(*cell)[2:])
                    tileset_edits.set_tiles(document, source, [cell], "shapes", tuple(shapes))


class SurfaceMode(ChosenTilesMode):
    def __init__(self, session: Session, sheet: TilesetSheetView) -> None:
        super().__init__(session, sheet)
        self._note = label("Click a tile, or drag over several.", "dim", wrap=True)
        self._presets = [named(QPushButton(title), f"{title.lower()} preset") for title in _SURFACES]
        for button, fields in zip(self._presets, _SURFACES.values(), strict=True):
            button.clicked.connect(partial(self._store, "surface", Surface.model_validate(fields)))
        self._presets[-1].setToolTip("Plain ground, which covers the surfaces of the layers beneath it")
        self._parts: dict[str, tuple[QCheckBox, ModelEditor]] = {}
        for field, kind, text in (("surface", Surface, "Has a surface"), ("breakable", Breakable, "Can be broken")):
            box, form = named(QCheckBox(text), f"tile {field}"), ModelEditor(FieldScope(session), kind)
            box.setToolTip(tooltip(field_description(TileInfo, field)))
            box.clicked.connect(lambda on, field=field, kind=kind: self._store(field, kind() if on else None))
            form.edited.connect(partial(self._store, field))
            self._parts[field] = box, form
        parts = (widget for pair in self._parts.values() for widget in pair)
        self.setLayout(column(self._note, row(*self._presets[:3]), row(*self._presets[3:]), *parts, None, spacing=6))

    def refresh(self) -> None:
        self._note.setVisible(not self.cells)
        for button in self._presets:
            button.setEnabled(bool(self.cells))
        for field, (box, form) in self._parts.items():
            value = getattr(self.info, field)
            box.setEnabled(bool(self.cells))
            box.setChecked(value is not None)
            form.setVisible(value is not None)
            if value is not None:
                form.show_value(value)

    def _store(self, field: str, value: Surface | Breakable | None, *_: object) -> None:
        if self.source:
            tileset_edits.set_tiles(self.session.document, self.source, self.cells, field, value)


def _preset_button(title: str, points: Polygon) -> QToolButton:
    picture = QPixmap(40, 40)
    picture.fill(theme.translucent(theme.TEXT, 35))
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.ACCENT))
        painter.drawPolygon(QPolygonF([QPointF(*point) * 40 for point in points]))
    button = named(QToolButton(), title)
    button.setIcon(QIcon(picture))
    button.setIconSize(QSize(20, 20))
    button.setToolTip(title)
    return button
