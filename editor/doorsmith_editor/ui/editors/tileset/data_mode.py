"""The tileset editor's mode for the designer's own tags and props."""

from functools import partial

from PySide6.QtGui import QPainter

from doorsmith.model.map.tileset import TileInfo, Tileset
from doorsmith_editor.project.edits import tileset_edits
from doorsmith_editor.ui.editors.tileset.collision_modes import ChosenTilesMode
from doorsmith_editor.ui.editors.tileset.sheet_view import TilesetSheetView
from doorsmith_editor.ui.forms.model_editor import field_editor, with_value
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.rendering.outlines import outline_all
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named


class DataMode(ChosenTilesMode):
    def __init__(self, session: Session, sheet: TilesetSheetView) -> None:
        super().__init__(session, sheet)
        scope = FieldScope(session)
        self._note = label("Click a tile, or drag over several. Those with data have a blue frame.", "dim", wrap=True)
        self._editors = {
            field: named(field_editor(scope, TileInfo, field), f"tile {field}") for field in ("tags", "props")
        }
        for field, editor in self._editors.items():
            editor.edited.connect(partial(self._store, field))
        self._shared = named(field_editor(scope, Tileset, "props"), "tileset props")
        self._shared.edited.connect(self._store_shared)
        tags = label("Tags", "heading"), self._editors["tags"]
        props = label("Props", "heading"), self._editors["props"]
        shared = label("Props of every tile", "heading"), self._shared
        self.setLayout(column(self._note, *tags, *props, *shared, None, spacing=6))

    def refresh(self) -> None:
        self._note.setVisible(not self.cells)
        for field, editor in self._editors.items():
            editor.setEnabled(bool(self.cells))
            editor.show_value(getattr(self.info, field))
        self._shared.show_value(self.source.model.props if self.source else {})

    def decorate(self, painter: QPainter, tileset: Tileset) -> None:
        cells = [cell for cell, info in tileset.special_tiles().items() if info.tags or info.props]
        outline_all(painter, [self.sheet.box(*cell).adjusted(3, 3, -3, -3) for cell in cells], theme.PLACE)
        outline_all(painter, [self.sheet.box(*cell) for cell in self.cells], theme.TEXT)

    def _store(self, field: str, value: object) -> None:
        if self.source:
            with self.session.attempt():
                tileset_edits.set_tiles(self.session.document, self.source, self.cells, field, value)
            self.refresh()

    def _store_shared(self, props: object) -> None:
        if source := self.source:
            self.session.document.set_model(source, with_value(source.model, "props", props), "Set the tileset's props")
