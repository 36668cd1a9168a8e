"""The Banks panel's bar chart. Import this lazily: pyqtgraph is slow to load."""

from typing import Any

import pyqtgraph
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip, QWidget

from doorsmith.banks.budget import describe_largest
from doorsmith_editor.ui.panels.banks.usage import UsageChart
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, tooltip


class BankPlot(QWidget):
    """A bar for each bank, and a line for the budget."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.chart = UsageChart([], "", None, "")
        self._plot: Any = pyqtgraph.PlotWidget(enableMenu=False)
        self._plot.setMouseEnabled(False, False)
        self._plot.hideButtons()
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._plot.scene().sigMouseClicked.connect(self._clicked)
        self.setLayout(column(self._plot))
        self.setMinimumSize(160, 60)

    def show_chart(self, chart: UsageChart, chosen: int) -> None:
        self.chart = chart
        plot = self._plot
        values = [bar.value for bar in chart.bars]
        plot.clear()
        plot.setBackground(theme.FIELD)
        brushes = [
            theme.translucent(theme.ERROR if bar.over else theme.PLACE, 255 if index == chosen else 130)
            for index, bar in enumerate(chart.bars)
        ]
        if values:
            bars = {"x": list(range(len(values))), "height": values, "width": 0.7, "brushes": brushes}
            plot.addItem(pyqtgraph.BarGraphItem(**bars, pen=pyqtgraph.mkPen(None)))
        if chart.limit is not None:
            plot.addLine(y=chart.limit, pen=pyqtgraph.mkPen(str(theme.WARNING), style=Qt.PenStyle.DashLine))
        plot.setRange(
            xRange=(-0.6, len(values) - 0.4), yRange=(0, max([1, chart.limit or 0, *values]) * 1.1), padding=0
        )
        for axis in map(plot.getAxis, ("left", "bottom")):
            axis.setPen(str(theme.BORDER))
            axis.setTextPen(str(theme.DIM))
        plot.getAxis("left").enableAutoSIPrefix(False)
        plot.setLabel("left", chart.unit, color=str(theme.DIM))
        self._label_bars()

    def point_of(self, index: int) -> QPoint:
        """A point near the foot of a bank's bar."""
        view = self._plot.getViewBox()
        point: QPoint = self._plot.mapFromScene(view.mapViewToScene(QPointF(index, view.viewRange()[1][1] / 20)))
        return point

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.chart.bars:
            self._label_bars()
        if isinstance(event, QHelpEvent) and (index := self._index_at(self._plot.mapToScene(event.pos()))) is not None:
            bar = self.chart.bars[index]
            text = f"{bar.bank.scene.title}: {round(bar.value, 1):,} {self.chart.unit}"
            QToolTip.showText(
                event.globalPos(), tooltip(f"{text}; {describe_largest(bar.parts)}" if bar.parts else text), self
            )
            return True
        return super().event(event)

    def _label_bars(self) -> None:
        """Label the bars by name if there is room, or else by number."""
        bars = self.chart.bars
        available = (self.width() - 70) // max(1, len(bars)) - 4
        if available >= 70:
            elided = (
                self.fontMetrics().elidedText(b.bank.scene.title, Qt.TextElideMode.ElideRight, available) for b in bars
            )
            ticks = list(enumerate(elided))
        else:
            ticks = [(index, str(index)) for index in range(0, len(bars), 1 + len(bars) * 32 // max(1, self.width()))]
        self._plot.getAxis("bottom").setTicks([ticks])

    def _index_at(self, point: QPointF) -> int | None:
        index: int = round(self._plot.getViewBox().mapSceneToView(point).x())
        return index if 0 <= index < len(self.chart.bars) else None

    def _clicked(self, event: Any) -> None:
        if (index := self._index_at(event.scenePos())) is not None:
            self.picked.emit(index)
