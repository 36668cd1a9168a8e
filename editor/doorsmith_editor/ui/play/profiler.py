"""The Profiler panel."""

from collections import deque
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QTreeWidget, QTreeWidgetItem

from doorsmith.core.loop import TICK
from doorsmith_editor.ui.play.controller import PlayController
from doorsmith_editor.ui.play.drivers import SeekDriver
from doorsmith_editor.ui.play.polled_panel import PolledPanel
from doorsmith_editor.ui.play.tables import table
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, row

_FRAMES_KEPT = 300
_CAPTIONS = {"fixed_update": "Scripts", "update": "Update"}


@dataclass
class SceneLoadTime:
    """How long one scene took to load."""

    scene: str
    seconds: float = 0.0
    """Spent on the work itself, and not on fades."""


class ProfilerPanel(PolledPanel):
    """Shows where each frame's time goes. It measures even while hidden, so it can be opened after a hitch."""

    def __init__(self, play: PlayController) -> None:
        super().__init__(self._refresh)
        self.frames: deque[dict[str, float]] = deque(maxlen=_FRAMES_KEPT)
        self.loads: deque[SceneLoadTime] = deque(maxlen=100)
        self.setProperty("tall", True)
        self._play = play
        self._last_transition: tuple[int, int] | None = None
        """The id of the run last measured, and how many transitions it had begun."""
        self._loading = self._stale = False
        self._colours: dict[str, QColor] = {}
        self._curves: dict[str, Any] = {}
        self.plot: Any = None
        self.counts = label("Press Play to see where each frame's time goes.", "dim")
        self.counts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.systems = table("systems", "System", "Mean ms", "Worst")
        self.transitions = table("transitions", "Loaded", "ms")
        for tree, widths in ((self.systems, (116, 74, 56)), (self.transitions, (96, 44))):
            tree.setHeaderHidden(False)
            tree.header().setMinimumSectionSize(30)
            tree.setFixedWidth(sum(widths) + 14)
            tree.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            for index, width in enumerate(widths):
                tree.setColumnWidth(index, width)
        self._row = row(self.systems, self.transitions)
        self.setLayout(column(self.counts, self._row, spacing=2, margins=(6, 2, 0, 0)))
        play.started.connect(self.frames.clear)
        play.stopped.connect(self._on_stopped)
        play.frame_advanced.connect(self._measure)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.plot is None:  # pyqtgraph is slow to import, so wait until the panel is shown
            self.plot = import_module("pyqtgraph").PlotWidget(enableMenu=False)
            self.plot.setMouseEnabled(False, False)
            self.plot.hideButtons()
            self.plot.hideAxis("bottom")
            self.plot.setXRange(0, _FRAMES_KEPT - 1, padding=0)
            self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.plot.setToolTip(
                f"Milliseconds in each of the last {_FRAMES_KEPT} frames. The dashed line is one tick."
            )
            self._budget = self.plot.addLine(y=TICK * 1000)
            self._row.insertWidget(0, self.plot, 1)
        self._stale = True
        self._refresh()

    def _on_stopped(self) -> None:
        self._last_transition = None

    def _measure(self) -> None:
        if (recorder := self._play.recorder) is None:
            return
        run = recorder.run
        spent = recorder.run.timings.take()
        if isinstance(self._play.driver, SeekDriver) or (run.paused and "movement" not in spent):
            return
        if self._last_transition is None:
            self.loads.clear()
        if (transition := (id(run), run.director.transitions_begun)) != self._last_transition:
            self._loading = self._last_transition is None or self._last_transition[0] == id(
                run
            )  # a rewind is not a transition
            self._last_transition = transition
            if self._loading:
                self.loads.append(SceneLoadTime(run.director.transition.destination))
        if self._loading:
            self.loads[-1].seconds += spent.get("loading", 0)
            self._loading = run.director.changing_scene
        self.frames.append(spent)
        self._stale = True

    def _refresh(self) -> None:
        if not self._stale:
            return
        self._stale = False
        if recorder := self._play.recorder:
            run = recorder.run
            world = recorder.run.context.world
            self.counts.setText(
                f"Entities: {len(world)} ({int(world.columns.active.sum())} active)     "
                f"Slots: {len(world.columns)}     Dropped ticks: {run.dropped_ticks}     "
                f"Refused spawns: {run.refused_spawns}"
            )
        names = sorted({name for frame in self.frames for name in frame})
        times = {name: np.array([frame.get(name, 0) for frame in self.frames]) * 1000 for name in names}
        self._plot_times(times)
        rows = [
            [_CAPTIONS.get(name, name.capitalize()), f"{times[name].mean():.2f}", f"{times[name].max():.1f}", name]
            for name in sorted(names, key=lambda name: -times[name].mean())
        ]
        for item, (*_, name) in zip(_set_rows(self.systems, [each[:3] for each in rows]), rows, strict=True):
            swatch = QPixmap(10, 10)
            swatch.fill(self._colours[name])
            item.setIcon(0, QIcon(swatch))
        _set_rows(self.transitions, [[load.scene, f"{load.seconds * 1000:.0f}"] for load in reversed(self.loads)])

    def _plot_times(self, times: dict[str, np.ndarray]) -> None:
        """A stacked plot, made by drawing each running total behind the one before."""
        self.plot.setBackground(QColor(theme.FIELD))
        self.plot.getAxis("left").setTextPen(QColor(theme.DIM))
        self._budget.setPen(color=QColor(theme.DIM), style=Qt.PenStyle.DashLine)
        total = np.zeros(len(self.frames))
        for name in self._curves.keys() - times.keys():
            self._curves[name].setData([], [])
        for depth, (name, spent) in enumerate(times.items()):
            if name not in self._curves:
                self._colours[name] = colour = QColor.fromHsv((30 + len(self._curves) * 137) % 360, 140, 215)
                self._curves[name] = self.plot.plot(pen=None, fillLevel=0, brush=colour)
            total = total + spent
            self._curves[name].setData(np.arange(_FRAMES_KEPT - len(total), _FRAMES_KEPT), total)
            self._curves[name].setZValue(-1 - depth)
        self.plot.setYRange(0, max(20, float(total.max(initial=0)) * 1.05), padding=0.04)


def _set_rows(tree: QTreeWidget, rows: list[list[str]]) -> list[QTreeWidgetItem]:
    """Reuses the items, so that the table does not scroll."""
    root = tree.invisibleRootItem()
    while root.childCount() > len(rows):
        root.takeChild(len(rows))
    items = [root.child(index) or QTreeWidgetItem(tree) for index in range(len(rows))]
    for item, texts in zip(items, rows, strict=True):
        for index, text in enumerate(texts):
            item.setText(index, text)
    return items
