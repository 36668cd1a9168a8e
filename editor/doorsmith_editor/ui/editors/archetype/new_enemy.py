"""The New enemy dialog."""

from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QGridLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QToolButton,
    QWidget,
)

from doorsmith.core.files import read_bytes
from doorsmith.core.problems import InputError
from doorsmith.model.components.entity import Archetype
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.io.media import IMAGE_SUFFIXES
from doorsmith.model.project.sources import Source
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits.creatures.creation import add_enemy, starter_sheet
from doorsmith_editor.project.edits.creatures.presets import PRESETS, Preset
from doorsmith_editor.project.edits.creatures.sheet import LAYOUTS, MOST_ROWS, ROW_USES, CreatureSheet, Size
from doorsmith_editor.ui.forms.fields.file_drops import FileDrops
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, label, named, row
from doorsmith_editor.ui.widgets.combo import Combo

_ICON = 48
_FRAME_MS = 140
_MOST_SHOWN = 64
_STRIP = QSize(360, 48)


class NewEnemyDialog(QDialog):
    """Asks for a preset and a sprite sheet. Until a sheet is chosen, it uses the preset's own."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("New enemy")
        self.created: Source[Archetype] | None = None
        self._document = session.document
        self._tile = session.project.game.model.tile_size
        self._has_own_sheet = False
        self._presets = QButtonGroup(self)
        self._about = label("", "dim")
        self._name = named(QLineEdit(), "enemy name")
        self._file_name = label("")
        self._sides = [named(QSpinBox(minimum=1), f"frame {x}") for x in ("width", "height")]
        self._gaps = {name: named(QSpinBox(maximum=1024), f"frame {name}") for name in ("margin", "spacing")}
        self._layout = named(Combo(), "rows are")
        self._layout.addItems(list(LAYOUTS))
        self._faces_left = QCheckBox("The art faces left")
        self._rows = _SheetRows()
        self._error = label("", "error", wrap=True)
        self._error.hide()
        self._lay_out()
        self._presets.idClicked.connect(self._choose_preset)
        self._layout.currentIndexChanged.connect(self._cut)
        for side in (*self._sides, *self._gaps.values()):
            side.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            side.setFixedWidth(60)
            side.setKeyboardTracking(False)
            side.valueChanged.connect(self._cut)
        FileDrops(self, session, ["image"], lambda _, file: self._choose_sheet(file))
        self._choose_preset()

    def accept(self) -> None:
        preset = self._preset
        faces_left = self._faces_left.isChecked()
        look = self._sheet.look(self._frame, self._rows.uses(), self._tile, faces_left, preset.stands)
        try:
            if look is None:
                raise EditError("No row is used. Say what at least one row that has frames is for.")
            name = self._name.text().strip() or self._name.placeholderText()
            self.created = add_enemy(self._document, name, preset, self._file, look)
        except (InputError, EditError) as error:
            self._complain(str(error))
        else:
            super().accept()

    @property
    def _preset(self) -> Preset:
        return PRESETS[self._presets.checkedId()]

    @property
    def _frame(self) -> Size:
        return self._sides[0].value(), self._sides[1].value()

    def _lay_out(self) -> None:
        for index, preset in enumerate(PRESETS):
            button = named(QToolButton(), preset.title.lower())
            button.setText(preset.title)
            button.setIcon(_icon_of(preset))
            button.setIconSize(QSize(_ICON, _ICON))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setMinimumWidth(84)
            button.setCheckable(True)
            button.setChecked(index == 0)
            self._presets.addButton(button, index)
        browse = named(QPushButton("Choose…", autoDefault=False), "choose a sheet")
        browse.clicked.connect(self._browse)
        cancel = QPushButton("Cancel", autoDefault=False)
        cancel.clicked.connect(self.reject)
        create = named(QPushButton("Create", default=True), "create")
        create.clicked.connect(self.accept)
        self._layout.setFixedWidth(190)
        self._layout.setSizePolicy(self._name.sizePolicy())
        form = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        form.addRow("Name", self._name)
        form.addRow("Sprite sheet", row(browse, self._file_name, None, spacing=8))
        gaps = (each for name, box in self._gaps.items() for each in (label(f"  {name.capitalize()}", "dim"), box))
        form.addRow("Frame, pixels", row(self._sides[0], label("×", "dim"), self._sides[1], *gaps, None, spacing=8))
        form.addRow("Rows", row(self._layout, self._faces_left, None, spacing=12))
        presets = column(row(*self._presets.buttons()), self._about, spacing=8)
        buttons = row(None, cancel, create, spacing=8)
        self.setLayout(layout := column(presets, spacing=14, margins=(18,) * 4))
        layout.addLayout(form)
        layout.addLayout(column(self._rows, self._error, buttons, spacing=12))
        self._name.setFocus()

    def _choose_preset(self) -> None:
        self._about.setText(self._preset.about)
        if not self._has_own_sheet:
            self._load(starter_sheet(self._preset))
            self._name.setPlaceholderText(self._preset.title.lower())

    def _browse(self) -> None:
        kinds = f"Images ({' '.join('*' + suffix for suffix in IMAGE_SUFFIXES)})"
        folder = self._document.project.files.root / "assets"
        if chosen := QFileDialog.getOpenFileName(self, "Choose a sprite sheet", str(folder), kinds)[0]:
            self._choose_sheet(Path(chosen))

    def _choose_sheet(self, file: Path) -> None:
        if self._load(file):
            self._has_own_sheet = True
            self._name.setPlaceholderText(file.stem)
            self._file_name.setText(file.name)

    def _load(self, file: Path) -> bool:
        try:
            self._sheet = CreatureSheet(read_bytes(file), str(file))
        except InputError as error:
            self._complain(str(error))
            return False
        self._file = file
        self._image = QImage.fromData(self._sheet.data)
        for widget in (*self._sides, *self._gaps.values(), self._layout):
            widget.setEnabled(self._sheet.tagged is None)
        self._file_name.setText(f"{file.name}, until you choose or drop in your own")
        for side, most, value in zip(self._sides, self._sheet.size, self._sheet.guess_frame(self._tile), strict=True):
            side.blockSignals(True)
            side.setMaximum(most)
            side.setValue(value)
            side.blockSignals(False)
        for box in self._gaps.values():
            with QSignalBlocker(box):
                box.setValue(0)
        self._cut()
        return True

    def _cut(self) -> None:
        self._error.hide()
        sheet = self._sheet
        sheet.grid = Sprite().changed(**{name: box.value() for name, box in self._gaps.items() if box.value()})
        if sheet.tagged:
            clips = dict(islice(sheet.tagged.clips.items(), MOST_ROWS))
            uses, rows = list(clips), [clip.frames[:_MOST_SHOWN] for clip in clips.values()]
        else:
            uses = sheet.guess_uses(self._frame, LAYOUTS[self._layout.currentText()])
            rows = [tuple((x, y) for x in columns) for y, columns in enumerate(sheet.rows(self._frame))]
        frames = [[self._image.copy(*sheet.grid.frame_rect(cell, self._frame)) for cell in cells] for cells in rows]
        self._rows.show_rows(frames, uses, are_tags=sheet.tagged is not None)

    def _complain(self, text: str) -> None:
        self._error.setText(text)
        self._error.show()


class _SheetRows(QScrollArea):
    """Each row of a sheet: its frames, its animation playing, and what it is for."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setMinimumHeight(6 * (_STRIP.height() + 2) + 12)
        self._uses: list[Combo] = []

    def show_rows(self, rows: list[list[QImage]], uses: list[str], are_tags: bool) -> None:
        page = QWidget()
        grid = QGridLayout(page)
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(2)
        grid.setContentsMargins(0, 0, 0, 0)
        timer = QTimer(page, interval=_FRAME_MS)
        self._uses = []
        for y, (images, use) in enumerate(zip(rows, uses, strict=True)):
            self._uses.append(combo := named(Combo(), f"row {y + 1}"))
            for key, text in ({use: use} if are_tags else ROW_USES).items():
                combo.addItem(text, key)
            combo.setCurrentIndex(combo.findData(use))
            combo.setFixedWidth(120)
            combo.setEnabled(bool(images) and not are_tags)
            strip = QLabel()
            if images:
                strip.setPixmap(_fitted(_side_by_side(images), _STRIP))
            playing = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
            playing.setFixedSize(64, _STRIP.height())
            if frames := [_fitted(image, playing.size()) for image in images]:
                timer.timeout.connect(partial(_show_next, playing, frames))
                _show_next(playing, frames)
            for place, widget in enumerate((combo, playing, strip)):
                grid.addWidget(widget, y, place)
        grid.setColumnMinimumWidth(0, 120)
        grid.setColumnStretch(2, 1)
        grid.setRowStretch(len(rows), 1)
        timer.start()
        self.setWidget(page)

    def uses(self) -> list[str]:
        return [combo.currentData() for combo in self._uses]


def _show_next(view: QLabel, frames: list[QPixmap]) -> None:
    view.setPixmap(frames[0])
    frames.append(frames.pop(0))


def _side_by_side(images: list[QImage]) -> QImage:
    width = images[0].width()
    strip = QImage(width * len(images), images[0].height(), QImage.Format.Format_ARGB32_Premultiplied)
    strip.fill(0)
    with QPainter(strip) as painter:
        for index, image in enumerate(images):
            painter.drawImage(index * width, 0, image)
    return strip


def _fitted(image: QImage, room: QSize) -> QPixmap:
    """Pixel art is enlarged by a whole number."""
    zoom = min(room.width() / image.width(), room.height() / image.height())
    return QPixmap.fromImage(image.scaled(image.size() * (int(zoom) or zoom)))


def _icon_of(preset: Preset) -> QIcon:
    file = starter_sheet(preset)
    frame = CreatureSheet(data := read_bytes(file), str(file)).guess_frame(_ICON)
    return QIcon(_fitted(QImage.fromData(data).copy(QRect(0, 0, *frame)), QSize(_ICON, _ICON)))
