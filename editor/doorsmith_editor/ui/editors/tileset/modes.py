"""What a click on the sheet does in the tileset editor. Each mode is also the panel of its options."""

from functools import partial
from itertools import product

from PySide6.QtCore import QElapsedTimer, QRect, QRectF, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton, QSpinBox, QWidget

from doorsmith.model.map.tiles import Tile
from doorsmith.model.map.tileset import TileFrame, TileInfo, Tileset
from doorsmith.model.project.sources import Source
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.model.schema.descriptions import field_description
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits import tileset_edits
from doorsmith_editor.project.painting.cell_shapes import Cell
from doorsmith_editor.project.terrain import terrain_edits
from doorsmith_editor.project.terrain.terrain_presets import NEIGHBOUR_OFFSETS, PRESETS, TerrainPreset
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.editors.tileset.sheet_view import TilesetSheetView
from doorsmith_editor.ui.rendering.outlines import outline, outline_all
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named, row, tooltip
from doorsmith_editor.ui.widgets.combo import Combo

_FLAG_HELP = {
    "solid": "Solid tiles block like walls.",
    "platform": "In a platformer scene, a platform can be stood on, and jumped through from below.",
    "ladder": "In a platformer scene, a ladder can be climbed.",
}


class TilesetMode(QWidget):
    """The base of the modes. `pick` handles a click or a drag, and `decorate` draws over the sheet."""

    shows_slicing = True
    """Whether there is room above it for the tileset's own fields."""

    def __init__(self, session: Session, sheet: TilesetSheetView) -> None:
        super().__init__()
        self.session = session
        self.sheet = sheet
        self.source: Source[Tileset] | None = None

    def show_source(self, source: Source[Tileset] | None) -> None:
        self.source = source

    def pick(self, source: Source[Tileset], area: CellRect, secondary: bool) -> None:
        raise NotImplementedError

    def decorate(self, painter: QPainter, tileset: Tileset) -> None:
        raise NotImplementedError


class FlagMode(TilesetMode):
    """Sets one flag on tiles: solid, platform or ladder."""

    def __init__(self, session: Session, sheet: TilesetSheetView, flag: str) -> None:
        super().__init__(session, sheet)
        self._flag = flag
        text = f"{_FLAG_HELP[flag]}\n\nClick or drag over tiles to mark them. The right button clears the mark."
        self.setLayout(column(label(text, "dim", wrap=True), None))

    def pick(self, source: Source[Tileset], area: CellRect, secondary: bool) -> None:
        cells = cells_in(area)
        marked = all(getattr(source.model.info(*cell), self._flag, False) for cell in cells)
        tileset_edits.set_tiles(self.session.document, source, cells, self._flag, not (secondary or marked))

    def decorate(self, painter: QPainter, tileset: Tileset) -> None:
        cells = [cell for cell, info in tileset.special_tiles().items() if getattr(info, self._flag)]
        colour = {"solid": theme.ACCENT, "platform": theme.PLACE, "ladder": theme.GOOD}[self._flag]
        outline_all(painter, [self.sheet.box(*cell).adjusted(3, 3, -3, -3) for cell in cells], colour, 70)


class TerrainMode(TilesetMode):
    """Makes a terrain value and its rules from a block of tiles in a known layout."""

    def __init__(self, session: Session, sheet: TilesetSheetView, toolbox: Toolbox) -> None:
        super().__init__(session, sheet)
        self._toolbox = toolbox
        self._name = named(QLineEdit(placeholderText="Such as Water", maxLength=60), "terrain name")
        self._layout = named(Combo(), "terrain layout")
        self._solid = named(QCheckBox("Solid"), "terrain solid")
        for key, preset in PRESETS.items():
            self._layout.addItem(preset.title, key)
        text = (
            "Name it, choose its layout, and click its top left tile. The tint shows where each tile should be filled."
        )
        parts = (label("Name", "dim"), self._name, label("Layout", "dim"), self._layout, self._solid)
        self.setLayout(column(label(text, "dim", wrap=True), *parts, None, spacing=6))

    @property
    def _preset(self) -> TerrainPreset:
        return PRESETS[self._layout.currentData()]

    def pick(self, source: Source[Tileset], area: CellRect, secondary: bool) -> None:
        block = CellRect(0, 0, *self._preset.size).moved(area.left, area.top)
        if block.within(*self.sheet.count) != block:
            raise EditError(
                f"This layout needs {block.size[0]} × {block.size[1]} tiles, and the sheet ends before that."
            )
        if not (name := self._name.text().strip()):
            self._name.setFocus()
            raise EditError("Give the terrain a name first.")
        terrain, value = terrain_edits.add_from_preset(
            self.session.document, source.model, name, self._preset, block[:2], self._solid.isChecked()
        )
        self._toolbox.set_paint("terrain", value=(terrain.model.id, value.id))
        self._name.clear()
        self.session.notify(f"{name} is in hand. Open a scene and paint with it.")

    def decorate(self, painter: QPainter, tileset: Tileset) -> None:
        for terrain in self.session.project.terrains_by_id().values():
            for group in (group for art in terrain.art if art.tileset == tileset.id for group in art.groups):
                cells = {tile for rule in group.rules for choice in rule.choices for tile in choice.tiles}
                value = next((each for each in terrain.values if each.title == group.name), None)
                boxes = [self.sheet.box(*cell).adjusted(2, 2, -2, -2) for cell in sorted(cells)]
                if boxes:
                    outline_all(painter, boxes, value.colour if value else theme.PLACE)
                    draw_tag(painter, boxes[0].united(boxes[len(boxes) // 2]).center(), group.name)
        if corner := self.sheet.hovered:
            tint = theme.translucent(theme.over_art(theme.ACCENT), 150)
            preset = self._preset
            for x, y, mask in preset.tiles():
                box = self.sheet.box(corner[0] + x, corner[1] + y)
                parts = [spot for bit, spot in enumerate(NEIGHBOUR_OFFSETS) if mask >> bit & 1]
                ninth = QRectF(box.topLeft(), box.size() / 3)
                for dx, dy in parts if preset.kind == "corners" else [*parts, (0, 0)]:
                    painter.fillRect(ninth.translated((dx + 1) * ninth.width(), (dy + 1) * ninth.height()), tint)
            last = self.sheet.box(corner[0] + preset.size[0] - 1, corner[1] + preset.size[1] - 1)
            outline(painter, self.sheet.box(*corner).united(last))


class AnimationMode(TilesetMode):
    """Builds a tile's animation from the frames that are clicked."""

    def __init__(self, session: Session, sheet: TilesetSheetView) -> None:
        super().__init__(session, sheet)
        self.cell: Cell | None = None
        self._note = label("", "dim", wrap=True)
        self.preview = _AnimationPreview(self)
        self._time = named(QSpinBox(minimum=1, maximum=60_000, value=150, suffix=" ms"), "frame time")
        self._time.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._time.setKeyboardTracking(False)
        self._time.valueChanged.connect(self._set_frame_time)
        self._loops = named(QCheckBox("Loops"), "animation loops")
        self._loops.setToolTip(tooltip(field_description(TileInfo, "loops")))
        self._loops.clicked.connect(self._set_loops)
        self._clear = named(QPushButton("Remove the last frame"), "remove frame")
        self._clear.clicked.connect(lambda: self._store(self.frames[:-1]))
        self._done = named(QPushButton("Choose another tile"), "another tile")
        self._done.clicked.connect(partial(self._choose, None))
        time = row(label("Each frame", "dim"), self._time, self._loops, spacing=8)
        self.setLayout(column(self._note, self.preview, time, self._clear, self._done, None, spacing=6))

    @property
    def frames(self) -> tuple[TileFrame, ...]:
        info = self.source.model.info(*self.cell) if self.source and self.cell else None
        return info.frames if info else ()

    def show_source(self, source: Source[Tileset] | None) -> None:
        self.cell = self.cell if source is self.source else None
        self.source = source
        adding = "Click its frames in order, or drag over several."
        self._note.setText(adding if self.cell else "Click the tile to animate. Animated tiles have a blue frame.")
        self._clear.setEnabled(bool(self.frames))
        self._loops.setEnabled(bool(self.frames))
        self._loops.setChecked(not (source and self.cell and (info := source.model.info(*self.cell))) or info.loops)
        self._done.setEnabled(bool(self.cell))
        with QSignalBlocker(self._time):
            self._time.setValue(self.frames[0].ms if self.frames else self._time.value())
        self.sheet.update()

    def pick(self, source: Source[Tileset], area: CellRect, secondary: bool) -> None:
        if self.cell is None or secondary:
            self._choose(area[:2])
        else:
            self._store((*self.frames, *(TileFrame(tile=cell, ms=self._time.value()) for cell in cells_in(area))))

    def decorate(self, painter: QPainter, tileset: Tileset) -> None:
        cells = [cell for cell, info in tileset.special_tiles().items() if info.frames]
        outline_all(painter, [self.sheet.box(*cell).adjusted(3, 3, -3, -3) for cell in cells], theme.PLACE)
        if self.cell:
            outline(painter, self.sheet.box(*self.cell))
        for number, frame in enumerate(self.frames, 1):
            draw_tag(painter, self.sheet.box(*frame.tile).center(), str(number))

    def _choose(self, cell: Cell | None, *_: object) -> None:
        self.cell = cell
        self.show_source(self.source)

    def _set_loops(self, loops: bool) -> None:
        if self.source and self.cell:
            tileset_edits.set_tiles(self.session.document, self.source, [self.cell], "loops", loops)

    def _set_frame_time(self, ms: int) -> None:
        self._store(tuple(frame.changed(ms=ms) for frame in self.frames), ("frame time", self.source, self.cell))

    def _store(self, frames: tuple[TileFrame, ...], merge: tuple[object, ...] | None = None) -> None:
        if self.source and self.cell:
            tileset_edits.set_tiles(self.session.document, self.source, [self.cell], "frames", frames, merge)


class _AnimationPreview(QWidget):
    """Plays the animation that is being edited."""

    def __init__(self, mode: AnimationMode) -> None:
        super().__init__()
        self._mode = mode
        self._clock = QElapsedTimer()
        self._clock.start()
        self.setFixedHeight(80)
        timer = QTimer(self, interval=33)
        timer.timeout.connect(self.update)
        timer.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        mode = self._mode
        art_cache = self._mode.session.art_cache
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            if mode.source and mode.cell:
                tile = Tile(mode.source.model.id, *mode.cell)
                info = mode.source.model.info(*mode.cell)
                time = self._clock.elapsed()
                if info and not info.loops:  # it is shown again after a rest
                    time %= sum(frame.ms for frame in info.frames) + 1000
                picture = art_cache.tile_image(art_cache.tile_catalogue.frame(tile, time) or tile)
                box = QRect(self.rect().topLeft(), picture.size().scaled(64, 64, Qt.AspectRatioMode.KeepAspectRatio))
                box.moveCenter(self.rect().center())
                painter.drawImage(box, picture)


def cells_in(area: CellRect) -> list[Cell]:
    return [(x, y) for y, x in product(range(area.top, area.bottom), range(area.left, area.right))]
