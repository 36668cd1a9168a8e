"""The Tilesets tab."""

from pathlib import Path

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFileDialog, QPushButton, QScrollArea, QSizePolicy, QStackedWidget, QTabBar, QWidget

from doorsmith.model.io.media import IMAGE_SUFFIXES
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import Source
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.edits import tileset_edits
from doorsmith_editor.project.edits.library_edits import add_tileset
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.editors.tileset.collision_modes import ShapeMode, SurfaceMode
from doorsmith_editor.ui.editors.tileset.data_mode import DataMode
from doorsmith_editor.ui.editors.tileset.modes import AnimationMode, FlagMode, TerrainMode, TilesetMode
from doorsmith_editor.ui.editors.tileset.sheet_view import TilesetSheetScroll, TilesetSheetView
from doorsmith_editor.ui.forms.model_editor import ModelEditor
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, empty_note, named, row
from doorsmith_editor.ui.widgets.combo import Combo
from doorsmith_editor.ui.widgets.image_drops import ImageDrops


class TilesetEditor(QWidget):
    """Edits how a tileset is sliced, and its tiles' flags, shapes, surfaces, terrains, animations and data."""

    hint = "Drop an image here to make a tileset. Ctrl and the wheel zoom."

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self.setWindowTitle("Tilesets")
        self._session = session
        self.source: Source[Tileset] | None = None
        self.sheet = TilesetSheetView(session, self._decorate)
        self._scroll = TilesetSheetScroll(self.sheet)
        self._choice = named(Combo(), "edited tileset")
        self._empty = empty_note(self._scroll, "Drop an image here to make a tileset of it.")
        self._form = ModelEditor(FieldScope(session), Tileset, ("name", "tile_size", "margin", "spacing"))
        self._modes: dict[str, TilesetMode] = {
            **{flag.capitalize(): FlagMode(session, self.sheet, flag) for flag in ("solid", "platform", "ladder")},
            "Terrain": TerrainMode(session, self.sheet, toolbox),
            "Animation": AnimationMode(session, self.sheet),
            "Shapes": ShapeMode(session, self.sheet),
            "Surface": SurfaceMode(session, self.sheet),
            "Data": DataMode(session, self.sheet),
        }
        self.bar = named(QTabBar(expanding=False, drawBase=False), "tileset mode")
        self._options = QStackedWidget()
        for title, mode in self._modes.items():
            self.bar.addTab(title)
            self._options.addWidget(mode)
        add = QPushButton("New…")
        self._replace = named(QPushButton("Replace image…"), "replace image")
        self._replace.setToolTip("Or drop an image on this button. Scenes keep their columns and rows")
        fields = QWidget()
        side = QScrollArea(widgetResizable=True)
        side.setFixedWidth(272)
        top = (self._choice, row(add, self._replace), self._form)
        fields.setLayout(column(*top, self._options, spacing=6))
        side.setWidget(fields)
        self.setLayout(column(self.bar, row(self._scroll, side, spacing=12), spacing=6, margins=(10, 8, 10, 8)))
        ImageDrops(self, self._add)
        ImageDrops(self._replace, self._replace_image)
        add.clicked.connect(lambda: self._ask(replace=False))
        self._replace.clicked.connect(lambda: self._ask(replace=True))
        self.bar.currentChanged.connect(self._options.setCurrentIndex)
        self.bar.currentChanged.connect(self._refresh)
        self._choice.activated.connect(lambda index: self.show_source(self._sources()[index]))
        self._form.edited.connect(self._store)
        self.sheet.picked.connect(self._pick)
        session.edit_finished.connect(self._refresh)
        self._refresh()

    def show_source(self, source: Source[Tileset] | None) -> None:
        self.source = source
        self._refresh()

    def show_mode(self, title: str) -> None:
        self.bar.setCurrentIndex(list(self._modes).index(title))

    def _sources(self) -> list[Source[Tileset]]:
        return sorted(self._session.project.tilesets.values(), key=lambda source: source.model.title.lower())

    def _refresh(self, *_: object) -> None:
        sources = self._sources()
        source = self.source = self.source if self.source in sources else next(iter(sources), None)
        self._choice.clear()
        self._choice.addItems([each.model.title for each in sources])
        self._scroll.show_tileset(source.model if source else None)
        self._empty.setVisible(self.sheet.tileset is None)
        for widget in (self._form, self._replace, self._options):
            widget.setEnabled(source is not None)
        self._form.setVisible(self._mode().shows_slicing)
        for mode in self._modes.values():
            # Or the tallest mode would make every other one scroll.
            height = QSizePolicy.Policy.Preferred if mode is self._mode() else QSizePolicy.Policy.Ignored
            mode.setSizePolicy(QSizePolicy.Policy.Preferred, height)
            mode.show_source(source)
        if source:
            self._choice.setCurrentIndex(sources.index(source))
            self._form.show_value(source.model)

    def _mode(self) -> TilesetMode:
        return list(self._modes.values())[self.bar.currentIndex()]

    def _decorate(self, painter: QPainter) -> None:
        if self.source:
            self._mode().decorate(painter, self.source.model)

    def _pick(self, area: CellRect, secondary: bool) -> None:
        with self._session.attempt():
            if self.source:
                self._mode().pick(self.source, area, secondary)

    def _store(self, tileset: Tileset) -> None:
        if source := self.source:
            fields = tuple(name for name, value in tileset if value != getattr(source.model, name))
            self._session.document.set_model(source, tileset, "Edit tileset", (source, fields))

    def _ask(self, replace: bool) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in IMAGE_SUFFIXES)
        if file := QFileDialog.getOpenFileName(self, "Choose an image", filter=f"Images ({patterns})")[0]:
            (self._replace_image if replace else self._add)(Path(file))

    def _add(self, file: Path) -> None:
        with self._session.attempt():
            self.show_source(add_tileset(self._session.document, file))

    def _replace_image(self, file: Path) -> None:
        with self._session.attempt():
            if self.source:
                tileset_edits.replace_image(self._session.document, self.source, file)
