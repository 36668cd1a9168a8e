"""The Tours panel."""

import time
from collections.abc import Generator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QTreeWidgetItem, QWidget

from doorsmith.banks.build import Build
from doorsmith.core.files import decode_text
from doorsmith.core.problems import InputError
from doorsmith.host import desktop_host
from doorsmith.model.project.tour import read_tour
from doorsmith.run import Run
from doorsmith.testing.bot import iterate_tour
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.ui.play.controller import PlayController
from doorsmith_editor.ui.play.step_words import StepWords
from doorsmith_editor.ui.play.tables import table
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, empty_note, named, row, tooltip

_SLICE_SECONDS = 0.012
_NOT_RUN = "Not run yet"
_STALE = "Before the last edit: "
_PATH = Qt.ItemDataRole.UserRole


class ToursPanel(QWidget):
    """Lists the project's tours and runs them, in time slices, each in a run of its own with no saves."""

    def __init__(self, session: Session, play: PlayController) -> None:
        super().__init__()
        self._session = session
        self._play = play
        self._items: dict[str, QTreeWidgetItem] = {}
        self._work: Generator[None, None, None] | None = None
        self.tree = table("tours", "Tour", "Result")
        self.tree.setColumnWidth(0, 160)
        self._empty = empty_note(self.tree, "A tour is a text file of steps for a bot. Put one in tours/, as win.tour.")
        self.run_all = named(QPushButton("Run all"), "run tours")
        self.watch = named(QPushButton("Watch"), "watch tour")
        self.watch.setToolTip("Play the chosen tour in the game view")
        self.setLayout(row(self.tree, column(self.run_all, self.watch, None, spacing=4, margins=(0, 4, 6, 0))))
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._run_slice)
        self.run_all.clicked.connect(self.run_or_stop)
        self.watch.clicked.connect(self._watch)
        self.tree.itemActivated.connect(self._watch)
        session.changed.connect(self._mark_results_stale)
        play.tour_ended.connect(self._show_watched_result)
        self._results_are_current = False

    def showEvent(self, event: QShowEvent) -> None:
        if self._work is None:
            self._list_tours()

    def run_or_stop(self) -> None:
        if self._work:
            self.stop()
            return
        self._list_tours()
        if self._items and (build := self._play.build_or_refuse(None)):
            self._work = self._run_tours(build)
            self._results_are_current = True
            self.run_all.setText("Stop")
            self._timer.start()

    def stop(self) -> None:
        work = self._work
        self._work = None
        self._timer.stop()
        self.run_all.setText("Run all")
        if work:
            work.close()

    def _list_tours(self) -> None:
        paths = sorted(self._session.project.files.find("tours", ".tour"))
        if paths != list(self._items):
            self.tree.clear()
            self._items = {path: QTreeWidgetItem(self.tree, [_title(path)]) for path in paths}
            for path, item in self._items.items():
                item.setData(0, _PATH, path)
                _show_status(item, "circle-outline", theme.FAINT, _NOT_RUN)
            if paths:
                self.tree.setCurrentItem(self._items[paths[0]])
        self._empty.setVisible(not paths)
        self.watch.setEnabled(bool(paths))

    def _mark_results_stale(self) -> None:
        if self._results_are_current:
            self._results_are_current = False
            self.stop()
            for item in self._items.values():
                if item.text(1) != _NOT_RUN:
                    _show_status(item, "circle-outline", theme.FAINT, _STALE + item.text(1).removeprefix(_STALE))

    def _show_watched_result(self, title: str, why: str, failed: bool) -> None:
        if item := self._items.get(f"tours/{title}.tour"):
            self._results_are_current = True
            if failed:
                _show_status(item, "close-circle", theme.ERROR, f"Failed{why.removeprefix(f'{title} failed')}")
            else:
                _show_status(item, "check-circle", theme.GOOD, "Passed")

    def _run_slice(self) -> None:
        end = time.monotonic() + _SLICE_SECONDS
        for _ in self._work or ():
            if time.monotonic() > end:
                return
        self.stop()

    def _run_tours(self, build: Build) -> Generator[None, None, None]:
        for item in self._items.values():
            _show_status(item, "circle-outline", theme.FAINT, _NOT_RUN)
        for path, item in self._items.items():
            outcome = ("circle-outline", theme.FAINT, "Stopped")
            shown = None
            try:
                steps = read_tour(self._session.project.files.read(path), path)
                host = desktop_host(script_seconds=self._play.script_seconds, ask_for_time=self._play.ask_for_time)
                with Run(build, host=host) as run:
                    words = StepWords(self._session.project, run)
                    for step in iterate_tour(run, steps, path):
                        if words.follow(step):
                            shown = step
                            _show_status(item, "progress-clock", theme.ACCENT, f"Line {step.line}: {words.text}")
                        yield
                outcome = ("check-circle", theme.GOOD, f"Passed in {run.context.state.tick} ticks")
            except InputError as error:
                first = error.problems[0]
                where = first.where if first.file == path else f"line {shown.line}" if shown else ""
                cause = Titles(self._session.project).in_text(None, first.message) if first.file == path else first
                outcome = ("close-circle", theme.ERROR, f"Failed{f' at {where}' if where else ''}: {cause}")
            finally:
                _show_status(item, *outcome)

    def _watch(self) -> None:
        if item := self.tree.currentItem():
            path = item.data(0, _PATH)
            with self._session.attempt():
                self._play.show_tour(decode_text(self._session.project.files.read(path), path), _title(path))


def _title(path: str) -> str:
    return path.removeprefix("tours/").removesuffix(".tour")


def _show_status(item: QTreeWidgetItem, icon: str, colour: str, text: str) -> None:
    item.setIcon(0, theme.icon(icon, colour))
    item.setText(1, text)
    item.setToolTip(1, tooltip(text))
