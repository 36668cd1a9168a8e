"""The Banks panel."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from doorsmith.banks.texture_packing import packed_size
from doorsmith.core.problems import InputError
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.panels.banks.texture_sheet import TextureSheetView
from doorsmith_editor.ui.panels.banks.usage import MEASURES, BankMeasurer, UsageChart
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, label, named, row, tooltip

if TYPE_CHECKING:
    from doorsmith_editor.ui.panels.banks.plot import BankPlot


class BanksPanel(QWidget):
    """Charts each bank against the budget. It does no work, and imports no plotting library, until shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._measurer = BankMeasurer()
        self._chosen = ""
        self._chart = UsageChart([], "", None, "")
        self.plot: BankPlot | None = None
        self.measure = named(QComboBox(), "Measure")
        self.sheet = named(TextureSheetView(session), "Texture layout")
        self.measure.addItems(MEASURES)
        self.summary = label("", "dim")
        self.caption = label("", "dim")
        self.excess = label("", "error", wrap=True)
        for each in (self.summary, self.caption):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.caption.setMinimumHeight(self.measure.sizeHint().height())
        heading = row(self.measure, self.summary, spacing=8)
        heading.setStretch(1, 1)
        self._left = column(heading, spacing=4)
        right = column(self.caption, self.sheet, spacing=4)
        right.setStretch(1, 1)
        sides = row(self._left, right, spacing=10)
        sides.setStretch(0, 5)
        sides.setStretch(1, 2)
        whole = column(sides, self.excess, spacing=4, margins=(8, 4, 8, 6))
        whole.setStretch(0, 1)
        self.setLayout(whole)
        self.measure.currentIndexChanged.connect(self._refresh)
        session.problems_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        if self.plot is None:
            from doorsmith_editor.ui.panels.banks.plot import BankPlot

            self.plot = named(BankPlot(), "Banks plot")
            self.plot.picked.connect(self._pick)
            self._left.addWidget(self.plot, 1)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        session = self._session
        try:
            self._chart = self._measurer.chart(session.document.compiler.whole_game(), self.measure.currentText())
        except InputError:
            self._chart = UsageChart([], "", None, "")
            text = "Add a scene to the game, and its bank shows here."
        else:
            game = session.project.game.model
            budget = f"{game.budget} budget" if isinstance(game.budget, str) else "your own budget"
            most = "" if game.limits.banks is None else f" of {game.limits.banks}"
            text = f"{self._chart.summary} · {counted(len(self._chart.bars), 'bank')}{most} · {budget}"
        self.summary.setText(text)
        self.summary.setToolTip(tooltip(f"{text}\nSet the budget in the game's settings."))
        over = [f"Over budget: {problem.message}" for problem in session.problems if problem.code == "budget"]
        self.excess.setText("".join(over[:1]) + (f". Problems lists {len(over) - 1} more." if over[1:] else ""))
        self.excess.setVisible(bool(over))
        self._show_chosen()

    def _pick(self, index: int) -> None:
        self._chosen = self._chart.bars[index].bank.scene.id
        self._show_chosen()

    def _show_chosen(self) -> None:
        banks = [bar.bank for bar in self._chart.bars]
        index = next((index for index, bank in enumerate(banks) if bank.scene.id == self._chosen), 0)
        textures = banks[index].textures if banks else ()
        self.sheet.show_textures(textures)
        width, height = packed_size(textures)
        self.caption.setText(f"{width} × {height} · {banks[index].scene.title}" if banks else "")
        self.caption.setToolTip(f"The sheet that the images of bank {index} pack into, in pixels" if banks else "")
        if self.plot:
            self.plot.show_chart(self._chart, index)
