"""The Events panel."""

from collections import deque
from functools import cache, partial
from itertools import islice
from typing import Any

from PySide6.QtWidgets import QLineEdit, QTreeWidgetItem

from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.project.document.naming import random_stem
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.ui.play.controller import PlayController
from doorsmith_editor.ui.play.polled_panel import PolledPanel
from doorsmith_editor.ui.play.tables import table
from doorsmith_editor.ui.widgets.basic import column, empty_note, named, row

_MAX_ROWS = 500


class EventsPanel(PolledPanel):
    """Lists the run's latest events, and keeps them after Stop."""

    def __init__(self, project: ProjectSource, play: PlayController) -> None:
        super().__init__(self._refresh)
        self._project = project
        self._play = play
        self._log: deque[dict[str, Any]] = deque()
        self._last_shown: tuple[object, ...] = ()
        self.search = named(QLineEdit(placeholderText="Filter the events", clearButtonEnabled=True), "filter events")
        self.search.setFixedWidth(170)
        self.tree = table("events", "Tick", "Event", "Details")
        self.tree.setColumnWidth(0, 80)
        self.tree.setColumnWidth(1, 130)
        self._empty = empty_note(self.tree, "Press Play: doors, pickups and all else that happens are listed here.")
        self.setLayout(row(self.tree, column(self.search, None, margins=(0, 4, 6, 0))))
        play.frame_advanced.connect(self._take_log)

    def _take_log(self) -> None:
        if self._play.recorder:
            self._log = self._play.recorder.run.log

    def _titled(self, titles: Titles, value: str) -> str:
        """Only random ids are replaced, since a value may as well name an item or a latch."""
        if random_stem(value) is None:
            return value
        scene = self._project.scenes_by_id().get(value)
        return scene.model.title if scene else titles.anywhere(value)

    def _refresh(self) -> None:
        log = self._log
        search_text = self.search.text().casefold()
        if (shown := (id(log), len(log), log and log[-1], search_text)) == self._last_shown:
            return
        bar = self.tree.verticalScrollBar()
        self._last_shown = shown
        scrolled = bar.value()
        following = bar.value() == bar.maximum()
        titled = cache(partial(self._titled, Titles(self._project)))
        rows = (
            [
                f"Tick {e['tick']}",
                e["name"],
                ", ".join(f"{k}: {titled(str(v))}" for k, v in e.items() if k not in ("tick", "name")),
            ]
            for e in islice(reversed(log), 20 * _MAX_ROWS)
        )
        matching = list(islice((each for each in rows if search_text in " ".join(each).casefold()), _MAX_ROWS))
        self.tree.clear()
        self.tree.addTopLevelItems([QTreeWidgetItem(each) for each in reversed(matching)])
        self._empty.setVisible(not log)
        if following:
            self.tree.scrollToBottom()
        else:
            bar.setValue(scrolled)
