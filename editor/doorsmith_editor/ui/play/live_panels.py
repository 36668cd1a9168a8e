"""Panels that look into the running game: its entities and values, and its events."""

from collections import deque
from collections.abc import Callable
from itertools import islice
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QSplitter, QTreeWidget, QTreeWidgetItem, QWidget

from doorsmith.ecs.entity import Entity
from doorsmith.model.components.entity import COMPONENTS
from doorsmith.model.schema.base import Model
from doorsmith.scenes.context import RunContext
from doorsmith_editor.ui.play.controller import PlayController
from doorsmith_editor.ui.play.debug_overlays import DebugOverlays
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, empty_note, named, row, tooltip

_MOST_ROWS = 500
_ID = Qt.ItemDataRole.UserRole
Groups = dict[str, dict[str, object]]


class PolledPanel(QWidget):
    """Looks a few times a second, and only while it can be seen."""

    def __init__(self, look: Callable[[], None]) -> None:
        super().__init__()
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(look)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()


def table(name: str, *headings: str, nested: bool = False) -> QTreeWidget:
    tree = named(QTreeWidget(columnCount=len(headings)), name)
    tree.setHeaderLabels(list(headings))
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(nested)
    tree.setUniformRowHeights(True)
    tree.setIndentation(14)
    tree.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return tree


def children(item: QTreeWidgetItem) -> list[QTreeWidgetItem]:
    return [child for index in range(item.childCount()) if (child := item.child(index)) is not None]


class LivePanel(PolledPanel):
    """The tree of entities, and under it the values of the chosen one, or else of the game."""

    def __init__(self, play: PlayController, overlays: DebugOverlays) -> None:
        super().__init__(self._look)
        self._play, self._overlays = play, overlays
        self._listed: list[tuple[str, str | None, str, bool]] | None = None
        self._keys: list[tuple[str, list[str]]] = []
        self.search = named(QLineEdit(placeholderText="Find an entity", clearButtonEnabled=True), "find live entity")
        self.tree = table("live entities", "Entity", "Archetype", nested=True)
        self.values = table("live values", "Name", "Value", nested=True)
        for tree in (self.tree, self.values):
            tree.setColumnWidth(0, 140)
            tree.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys stay with the game
        self._empty = empty_note(self.tree, "Press Play to see the game's entities and values as they change.")
        self.tree.itemClicked.connect(self._choose)
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.addWidget(self.tree)
        splitter.addWidget(self.values)
        self.setLayout(column(self.search, splitter, spacing=4, margins=(4, 4, 4, 0)))

    def _choose(self, item: QTreeWidgetItem) -> None:
        self._overlays.marked = item.data(0, _ID)
        self._look()

    def _look(self) -> None:
        run = self._play.recorder.run if self._play.recorder else None
        self._empty.setVisible(run is None)
        if run is None:
            self._listed, self._overlays.marked = None, None
            self.tree.clear()
            self._show({})
        elif not run.director.between_scenes:
            self._list(run.context)
            entity = run.context.world.find(self._overlays.marked or "")
            with run.context.faults.overlooked():
                self._show(_of_entity(run.context, entity) if entity else _of_game(run.context))

    def _list(self, context: RunContext) -> None:
        words = self.search.text().casefold()
        found = (e for e in context.world if words in f"{e.id} {e.archetype or ''}".casefold())
        listed = [
            (e.id, e.parent.id if e.parent else None, e.archetype or "", e.active) for e in islice(found, _MOST_ROWS)
        ]
        if listed == self._listed:
            return
        self._listed, scrolled = listed, self.tree.verticalScrollBar().value()
        self.tree.clear()
        self.tree.setCurrentItem(QTreeWidgetItem(self.tree, ["The game"]))
        items = {name: QTreeWidgetItem([name, archetype]) for name, _, archetype, _ in listed}
        for name, parent, _, active in listed:
            (items.get(parent or "") or self.tree.invisibleRootItem()).addChild(item := items[name])
            item.setData(0, _ID, name)
            for index in (1,) if active else (0, 1):
                item.setForeground(index, QColor(theme.DIM))
        if len(listed) == _MOST_ROWS:
            QTreeWidgetItem(self.tree, ["Search for more…"]).setDisabled(True)
        if chosen := items.get(self._overlays.marked or ""):
            self.tree.setCurrentItem(chosen)
        self.tree.expandAll()
        self.tree.verticalScrollBar().setValue(scrolled)

    def _show(self, groups: Groups) -> None:
        groups, root = {title: rows for title, rows in groups.items() if rows}, self.values.invisibleRootItem()
        if (keys := [(title, list(rows)) for title, rows in groups.items()]) != self._keys:
            self._keys, scrolled = keys, self.values.verticalScrollBar().value()
            self.values.clear()
            for title, names in keys:
                group = QTreeWidgetItem(self.values, [title])
                group.setForeground(0, QColor(theme.DIM))
                for name in names:
                    QTreeWidgetItem(group, [name]).setToolTip(0, tooltip(name))  # a latch's is often cut short
            self.values.expandAll()
            self.values.verticalScrollBar().setValue(scrolled)
        for group, rows in zip(children(root), groups.values(), strict=True):
            for item, value in zip(children(group), rows.values(), strict=True):
                if item.text(1) != (text := _words(value)):
                    item.setText(1, text)
                    item.setToolTip(1, tooltip(text))


class EventsPanel(PolledPanel):
    def __init__(self, play: PlayController) -> None:
        super().__init__(self._look)
        self._play = play
        self._log: deque[dict[str, Any]] = deque()
        self._seen: tuple[object, ...] = ()
        self.search = named(QLineEdit(placeholderText="Filter the events", clearButtonEnabled=True), "filter events")
        self.search.setFixedWidth(170)
        self.tree = table("events", "Tick", "Event", "Details")
        self.tree.setColumnWidth(0, 80)
        self.tree.setColumnWidth(1, 130)
        self._empty = empty_note(self.tree, "Press Play: doors, pickups and all else that happens are listed here.")
        self.setLayout(row(self.tree, column(self.search, None, margins=(0, 4, 6, 0))))
        play.framed.connect(self._take_log)

    def _take_log(self) -> None:
        if self._play.recorder:
            self._log = self._play.recorder.run.log  # and it is kept after Stop

    def _look(self) -> None:
        log, words = self._log, self.search.text().casefold()
        if (seen := (id(log), len(log), log and log[-1], words)) == self._seen:
            return
        bar = self.tree.verticalScrollBar()
        self._seen, scrolled, following = seen, bar.value(), bar.value() == bar.maximum()
        rows = (
            [f"Tick {e['tick']}", e["name"], ", ".join(f"{k}: {v}" for k, v in e.items() if k not in ("tick", "name"))]
            for e in islice(reversed(log), 20 * _MOST_ROWS)
        )
        fitting = list(islice((each for each in rows if words in " ".join(each).casefold()), _MOST_ROWS))
        self.tree.clear()
        self.tree.addTopLevelItems([QTreeWidgetItem(each) for each in reversed(fitting)])
        self._empty.setVisible(not log)
        if following:
            self.tree.scrollToBottom()
        else:
            bar.setValue(scrolled)


def _of_game(context: RunContext) -> Groups:
    state = context.state
    return {
        "Run": {"scene": context.scene.name, "tick": state.tick, "won": state.won},
        "Items": dict(sorted((+state.inventory).items())),
        "Variables": dict(sorted(state.variables.items())),
        "Latches": dict.fromkeys(sorted(state.latches)[:_MOST_ROWS], "on"),
        **context.systems.to_data(),
    }


def _of_entity(context: RunContext, entity: Entity) -> Groups:
    groups: Groups = {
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


def _words(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    if isinstance(value, tuple | list):
        return ", ".join(map(_words, value[:20]))
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_words(item)}" for key, item in islice(value.items(), 20))
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)[:500]
