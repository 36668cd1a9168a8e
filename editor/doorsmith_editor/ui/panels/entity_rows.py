"""The model and the delegate of the entity tree. It is a flat list of the visible rows, for speed."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from doorsmith.model.components.entity import Placement
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.ui.forms.fields.sprite_icons import sprite_icon
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import tooltip

Index = QModelIndex | QPersistentModelIndex
INDENT = 16
SWITCH_WIDTH = 28


class EntityRow(NamedTuple):
    """One visible row: an entity, a child or a place."""

    path: str
    title: str
    entity: Placement | None = None
    """None for a place."""
    depth: int = 0
    is_open: bool | None = None
    """None if it has no children."""

    @property
    def name(self) -> str:
        """The entity's id. It is not taken from the path, since a hand-written id may contain a slash."""
        return self.entity.id if self.entity else self.path

    @property
    def parent(self) -> str | None:
        return self.path.removesuffix(f"/{self.name}") if self.depth else None


def entity_rows(
    project: ProjectSource, catalogue: ArchetypeCatalogue, scene: SceneSource, opened: Collection[str], search: str
) -> Iterator[EntityRow]:
    """The visible rows. A search matches titles, ids and archetypes, and expands the parents of each match."""
    titles = Titles(project)
    of_roots = titles.in_scene(scene)

    def rows(entity: Placement, path: str, depth: int, above: tuple[str | None, ...]) -> list[EntityRow]:
        inherits = entity.components.children is None
        children = () if inherits and entity.archetype in above else catalogue.children(entity)
        below = []
        for child in children if search or path in opened else ():
            below += rows(child, f"{path}/{child.id}", depth + 1, (*above, entity.archetype) if inherits else above)
        title = titles.alone(scene, entity) if depth else of_roots[entity.id]
        if search and not below and search not in f"{title} {entity.id} {entity.archetype or ''}".casefold():
            return []
        return [EntityRow(path, title, entity, depth, bool(below) if children else None), *below]

    for entity in scene.model.entities:
        yield from rows(entity, entity.id, 0, ())


class EntityRowsModel(QAbstractListModel):
    """A list model over the rows, with each row's index by its path."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: list[EntityRow] = []
        self.numbers: dict[str, int] = {}

    def show_rows(self, rows: list[EntityRow]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.numbers = {row.path: number for number, row in enumerate(rows)}
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self.rows[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole and row.entity:
            return tooltip(f"{row.title}\nScripts and tours know it as {row.path}")
        return row.title if role == Qt.ItemDataRole.DisplayRole else None


class EntityRowDelegate(QStyledItemDelegate):
    """Draws a row's indent, arrow, icon, name and active switch."""

    def __init__(self, session: Session, model: EntityRowsModel) -> None:
        super().__init__(model)
        self._session = session
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._model.rows[index.row()]
        box = option.rect
        entity = row.entity
        left = box.x() + 4 + row.depth * INDENT
        top = box.center().y() - 7
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(theme.SELECTION))
        if row.is_open is not None:
            theme.icon("chevron-down" if row.is_open else "chevron-right", theme.DIM).paint(painter, left, top, 16, 16)
        icon = theme.icon("map-marker-outline", theme.PLACE)
        if entity:
            icon = sprite_icon(self._session, self._session.art_cache.catalogue.components(entity).sprite)
            icon = theme.icon("shape-outline", theme.DIM) if icon.isNull() else icon
            switch = ("toggle-switch", theme.DIM) if entity.active else ("toggle-switch-off-outline", theme.FAINT)
            theme.icon(*switch).paint(painter, box.right() - SWITCH_WIDTH + 4, top - 1, 18, 18)
        icon.paint(painter, left + INDENT, top, 16, 16)
        available = QRect(box)
        available.setLeft(left + INDENT + 22)
        available.setRight(box.right() - SWITCH_WIDTH)
        painter.setPen(QColor(theme.FAINT if entity and not entity.active else theme.TEXT))
        text = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, available.width())
        painter.drawText(available, Qt.AlignmentFlag.AlignVCenter, text)
