"""The Live panel: the running game's entities and values."""

from functools import partial
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QSplitter, QTreeWidgetItem

from doorsmith.ecs.entity import Entity
from doorsmith.model.components.entity import COMPONENTS
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.schema.base import Model
from doorsmith.scenes.context import RunContext
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.ui.play.controller import PlayController
from doorsmith_editor.ui.play.debug_overlays import DebugOverlays
from doorsmith_editor.ui.play.polled_panel import PolledPanel
from doorsmith_editor.ui.play.tables import children, table
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, empty_note, named, tooltip

_MAX_ROWS = 500
_ID = Qt.ItemDataRole.UserRole
_ValueGroups = dict[str, dict[str, object]]


class LivePanel(PolledPanel):
    """The tree of entities, and under it the values of the selected one, or else of the game."""

    def __init__(self, project: ProjectSource, play: PlayController, overlays: DebugOverlays) -> None:
        super().__init__(self._refresh)
        self._project = project
        self._play = play
        self._overlays = overlays
        self._listed: list[tuple[str, str | None, str, bool, str]] | None = None
        self._keys: list[tuple[str, list[str]]] = []
        self.search = named(QLineEdit(placeholderText="Find an entity", clearButtonEnabled=True), "find live entity")
        self.tree = table("live entities", "Entity", "Archetype", nested=True)
        self.values = table("live values", "Name", "Value", nested=True)
        for tree in (self.tree, self.values):
            tree.setColumnWidth(0, 140)
            tree.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys stay with the game
        self._empty = empty_note(self.tree, "Press Play to see the game's entities and values as they change.")
        self.tree.itemClicked.connect(self._select)
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.addWidget(self.tree)
        splitter.addWidget(self.values)
        self.setLayout(column(self.search, splitter, spacing=4, margins=(4, 4, 4, 0)))

    def _select(self, item: QTreeWidgetItem) -> None:
        self._overlays.selected = item.data(0, _ID)
        self._refresh()

    def _refresh(self) -> None:
        run = self._play.recorder.run if self._play.recorder else None
        self._empty.setVisible(run is None)
        if run is None:
            self._listed = None
            self._overlays.selected = None
            self.tree.clear()
            self._show_values({})
        elif not run.director.between_scenes:
            self._list_entities(run.context)
            entity = run.context.world.find(self._overlays.selected or "")
            with run.context.faults.overlooked():
                self._show_values(_entity_values(run.context, entity) if entity else _game_values(run.context))

    def _list_entities(self, context: RunContext) -> None:
        search_text = self.search.text().casefold()
        scene = self._project.scenes_by_id().get(context.scene_id or "")
        title = partial(Titles(self._project).of, scene)
        found = (e for e in context.world if search_text in f"{title(e.id)} {e.id} {e.archetype or ''}".casefold())
        listed = [
            (e.id, e.parent.id if e.parent else None, e.archetype or "", e.active, title(e.id))
            for e in islice(found, _MAX_ROWS)
        ]
        if listed == self._listed:
            return
        self._listed = listed
        scrolled = self.tree.verticalScrollBar().value()
        self.tree.clear()
        self.tree.setCurrentItem(QTreeWidgetItem(self.tree, ["The game"]))
        items = {name: QTreeWidgetItem([text, archetype]) for name, _, archetype, _, text in listed}
        for name, parent, _, active, _ in listed:
            (items.get(parent or "") or self.tree.invisibleRootItem()).addChild(item := items[name])
            item.setData(0, _ID, name)
            for index in (1,) if active else (0, 1):
                item.setForeground(index, QColor(theme.DIM))
        if len(listed) == _MAX_ROWS:
            QTreeWidgetItem(self.tree, ["Search for more…"]).setDisabled(True)
        if chosen := items.get(self._overlays.selected or ""):
            self.tree.setCurrentItem(chosen)
        self.tree.expandAll()
        self.tree.verticalScrollBar().setValue(scrolled)

    def _show_values(self, groups: _ValueGroups) -> None:
        groups = {title: rows for title, rows in groups.items() if rows}
        root = self.values.invisibleRootItem()
        if (keys := [(title, list(rows)) for title, rows in groups.items()]) != self._keys:
            self._keys = keys
            scrolled = self.values.verticalScrollBar().value()
            self.values.clear()
            for title, names in keys:
                group = QTreeWidgetItem(self.values, [title])
                group.setForeground(0, QColor(theme.DIM))
                for name in names:
                    QTreeWidgetItem(group, [name]).setToolTip(0, tooltip(name))  # a latch's name is often cut short
            self.values.expandAll()
            self.values.verticalScrollBar().setValue(scrolled)
        for group, rows in zip(children(root), groups.values(), strict=True):
            for item, value in zip(children(group), rows.values(), strict=True):
                if item.text(1) != (text := _format_value(value)):
                    item.setText(1, text)
                    item.setToolTip(1, tooltip(text))


def _game_values(context: RunContext) -> _ValueGroups:
    state = context.state
    return {
        "Run": {"scene": context.scene.name, "tick": state.tick, "won": state.won},
        "Items": dict(sorted((+state.inventory).items())),
        "Variables": dict(sorted(state.variables.items())),
        "Latches": dict.fromkeys(sorted(state.latches)[:_MAX_ROWS], "on"),
        **context.systems.to_data(),
    }


def _entity_values(context: RunContext, entity: Entity) -> _ValueGroups:
    groups: _ValueGroups = {
        "Entity": {name: getattr(entity, name) for name in ("position", "velocity", "facing", "active")},
        "State": dict(entity.record.state),
        "Props": dict(entity.record.props),
    }
    scripts = context.behaviours.to_data(entity)
    groups |= scripts.get("scripts", {}) | scripts.get("components", {})
    for name, kind in COMPONENTS.items():
        if isinstance(component := entity.get(kind), Model):
            groups[name.capitalize()] = component.model_dump(mode="json", exclude_none=True)
    return groups


def _format_value(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    if isinstance(value, tuple | list):
        return ", ".join(map(_format_value, value[:20]))
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_format_value(item)}" for key, item in islice(value.items(), 20))
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)[:500]
