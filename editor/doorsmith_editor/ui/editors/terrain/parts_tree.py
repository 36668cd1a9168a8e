"""The tree in the Terrains tab."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from doorsmith.model.map.terrain_set import PatternRule, RuleGroup, TerrainArt, TerrainSet, TerrainValue
from doorsmith.model.map.tiles import Tile
from doorsmith.model.schema.base import Model
from doorsmith_editor.ui.canvas.options.terrain_choice import value_icon
from doorsmith_editor.ui.editors.terrain.parts import PartPath, all_parts
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme


class TerrainPartsTree(QTreeWidget):
    """Lists a terrain's values, art layers, rule groups and rules."""

    chosen = Signal(object)
    """Carries a part's path."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.items_by_path: dict[PartPath, QTreeWidgetItem] = {}
        self.setHeaderHidden(True)
        self.setIndentation(12)
        self.setAccessibleName("Values and rules")
        self.currentItemChanged.connect(self._emit_chosen)

    def show_terrain(self, terrain: TerrainSet | None, current: PartPath) -> None:
        parts = dict(all_parts(terrain)) if terrain else {}
        with QSignalBlocker(self):
            if list(parts) != list(self.items_by_path):
                self._rebuild(list(parts))
            for path, part in parts.items():
                item = self.items_by_path[path]
                if terrain and isinstance(part, TerrainValue):
                    text, icon = part.title, value_icon(self._session, terrain, part)
                else:
                    text, icon = self._text_and_icon(part, path, parts[path[:2]])
                item.setText(0, text)
                item.setIcon(0, icon)
                item.setForeground(0, QColor(theme.TEXT if getattr(part, "active", True) else theme.FAINT))
            if current in parts:
                self.setCurrentItem(self.items_by_path[current])

    def _rebuild(self, paths: list[PartPath]) -> None:
        opened = {path for path, item in self.items_by_path.items() if item.isExpanded()}
        self.items_by_path = {}
        self.clear()
        for path in paths:
            item = self.items_by_path[path] = QTreeWidgetItem(
                self.items_by_path.get(path[:-2], self.invisibleRootItem())
            )
            item.setExpanded(len(path) == 2 or path in opened)

    def _text_and_icon(self, part: Model, path: PartPath, art: Model) -> tuple[str, QIcon]:
        if isinstance(part, TerrainArt):
            return f"Art: {part.name or part.id}", theme.icon("layers-outline", theme.DIM)
        if isinstance(part, RuleGroup):
            return part.name, theme.icon("folder-outline", theme.DIM)
        if not (isinstance(part, PatternRule) and isinstance(art, TerrainArt) and part.choices):
            return f"Rule {path[-1] + 1} (no tile)", QIcon()
        picture = self._session.art_cache.tile_image(Tile(art.tileset, *part.choices[0].tiles[0]))
        return f"Rule {path[-1] + 1}", QIcon(
            QPixmap.fromImage(picture.scaled(32, 32, Qt.AspectRatioMode.KeepAspectRatio))
        )

    def _emit_chosen(self, current: QTreeWidgetItem | None, _: object) -> None:
        self.chosen.emit(next((path for path, item in self.items_by_path.items() if item is current), ()))
