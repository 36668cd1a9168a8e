"""The page for one auto-tiling rule."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QScrollArea, QTabWidget, QWidget

from doorsmith.model.map.terrain_set import ANY, NEAREST, PAINTED, PatternRule, RuleTiles, TerrainArt, TerrainSet
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.ui.editors.terrain.pattern_grid import PatternGrid
from doorsmith_editor.ui.editors.terrain.rule_preview import RulePreview
from doorsmith_editor.ui.editors.tileset.sheet_view import TilesetSheetScroll, TilesetSheetView
from doorsmith_editor.ui.forms.fields.basic import ChoiceEditor
from doorsmith_editor.ui.forms.model_editor import ModelEditor, with_value
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.rendering.outlines import outline_all
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named, row, swatch
from doorsmith_editor.ui.widgets.combo import Combo

_GRAPHICAL_FIELDS = ("pattern", "choices", "outside")


class RulePage(QWidget):
    """Edits a rule: its pattern, its tiles and its settings, with a preview."""

    edited = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rule = PatternRule()
        self._terrain: TerrainSet | None = None
        self.pattern = PatternGrid()
        self.preview = RulePreview(session)
        self.sheet = TilesetSheetView(session, self._decorate)
        self._value_combo = named(Combo(), "pattern value")
        self._size = named(Combo(), "pattern size")
        self._scroll = TilesetSheetScroll(self.sheet)
        self._size.addItems([f"{side} × {side}" for side in (1, 3, 5, 7, 9)])
        self._form = ModelEditor(
            FieldScope(session), PatternRule, [x for x in PatternRule.model_fields if x not in _GRAPHICAL_FIELDS]
        )
        self._outside = ChoiceEditor(self._outside_options)
        self._form.add_row("Beyond the edge", self._outside, "What the pattern finds outside the scene", first=True)
        tiles = QWidget()
        settings = QScrollArea(widgetResizable=True)
        tabs = QTabWidget(documentMode=True)
        text = "Click a tile, or drag a stamp. Shift adds or removes one to be chosen by chance."
        tiles.setLayout(column(label(text, "dim", wrap=True), self._scroll, spacing=4, margins=(0, 4, 0, 0)))
        holder = QWidget()
        holder.setLayout(column(self._form, None, margins=(0, 6, 8, 0)))
        settings.setWidget(holder)
        tabs.addTab(tiles, "Tiles")
        tabs.addTab(settings, "Settings")
        tabs.tabBar().setDrawBase(False)
        hint = label("Click: must be.\nRight click: must not be.", "dim", wrap=True)
        top = row(self.pattern, column(self._value_combo, self._size, hint, None, spacing=6), self.preview, spacing=10)
        top.setAlignment(self.pattern, Qt.AlignmentFlag.AlignTop)
        layout = column(top, tabs, spacing=6)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._value_combo.activated.connect(self._choose_value)
        self._size.activated.connect(lambda index: self.pattern.resize_to(index * 2 + 1))
        self.pattern.edited.connect(lambda rows: self.edited.emit(self._rule.changed(pattern=rows)))
        self._outside.edited.connect(lambda word: self.edited.emit(with_value(self._rule, "outside", word)))
        self._form.edited.connect(self.edited)
        self.sheet.picked.connect(self._pick)

    def show_rule(self, terrain: TerrainSet, art: TerrainArt, rule: PatternRule, is_new_rule: bool) -> None:
        self._terrain = terrain
        self._rule = rule
        tests = sorted(rule.tests(), key=lambda test: (test[2].startswith("!"), abs(test[0]) + abs(test[1])))
        word = tests[0][2].removeprefix("!") if is_new_rule and tests else self.pattern.word
        self._value_combo.clear()
        for value in terrain.values:
            self._value_combo.addItem(swatch(value.colour), value.title, value.id)
        for name in sorted({name for value in terrain.values for name in value.groups}):
            self._value_combo.addItem(f"Any of {name}", f"@{name}")
        self._value_combo.addItem("Anything painted", PAINTED)
        self._value_combo.setCurrentIndex(max(0, self._value_combo.findData(word)))
        self._size.setCurrentIndex(len(rule.pattern) // 2)
        self._choose_value()
        self.pattern.show_rule(terrain, rule)
        self._form.show_value(rule)
        self._outside.show_value(rule.outside)
        self._scroll.show_tileset(self._session.art_cache.tile_catalogue.tilesets.get(art.tileset))
        if is_new_rule and rule.choices:
            self._scroll.ensureVisible(*self.sheet.box(*rule.choices[0].tiles[0]).center().toPoint().toTuple())

    def _outside_options(self) -> list[tuple[str, object]]:
        values = [(each.title, each.id) for each in self._terrain.values] if self._terrain else []
        return [("No match", None), ("The nearest cell", NEAREST), ("Nothing", ANY), *values]

    def _choose_value(self, *_: object) -> None:
        self.pattern.word = self._value_combo.currentData()
        if terrain := self._terrain:
            self.preview.show_terrain(
                terrain, next((x.id for x in terrain.values_matching(self.pattern.word)), None), self._rule
            )

    def _pick(self, area: CellRect, adding: bool) -> None:
        tiles = tuple((x, y) for y in range(area.top, area.bottom) for x in range(area.left, area.right))
        kept = [each for each in self._rule.choices if each.tiles != tiles] if adding else []
        with self._session.attempt():
            removed = adding and len(kept) < len(self._rule.choices)
            self.edited.emit(self._rule.changed(choices=kept if removed else [*kept, RuleTiles(tiles=tiles)]))

    def _decorate(self, painter: QPainter) -> None:
        ends = ((self.sheet.box(*each.tiles[0]), self.sheet.box(*each.tiles[-1])) for each in self._rule.choices)
        outline_all(painter, [first.united(last) for first, last in ends], theme.PLACE, 60)
