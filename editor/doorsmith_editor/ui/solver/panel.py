"""The Solver panel."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QLabel,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from doorsmith_editor.project.document.commands import AddAsset
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.solver.report.verdict import Verdict
from doorsmith_editor.ui.solver.background_solver import BackgroundSolver
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named, row, small_button, tooltip

_MAX_ROWS = 300
_CELL_PADDING = 16
_ICON_AND_MARGINS = 44
_ROW_PADDING = 8


class _WrappingDelegate(QStyledItemDelegate):
    """A tree makes a row as tall as its text on one line, even when it wraps the text."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        tree = self.parent()
        assert isinstance(tree, QTreeWidget)
        size = super().sizeHint(option, index)
        room = QRect(0, 0, max(tree.columnWidth(0) - _ICON_AND_MARGINS, 1), 0)
        metrics = tree.fontMetrics()
        wrapped = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, index.data()).height()
        return QSize(size.width(), max(size.height(), wrapped + _ROW_PADDING))


class SolverPanel(QWidget):
    """Shows the verdict and its findings, with buttons that play a win or a trap."""

    tour_requested = Signal(str, str)
    """Carries a tour's text and a title for it."""

    def __init__(self, session: Session, solver: BackgroundSolver) -> None:
        super().__init__()
        self._session = session
        self.solver = solver
        self._icon = QLabel()
        self.summary = label("")
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.show_win = named(QPushButton(theme.icon("play"), "Show a win"), "show the win")
        self.show_win.setToolTip("Watch the bot win the game")
        self._keep = small_button("content-save-outline", "Keep the winning tour in tours/", self._keep_tour)
        self.shading = named(QCheckBox("Shade the graph"), "shade the graph")
        self.shading.setChecked(True)
        self.shading.setToolTip("Colour and number the scenes in the order in which they open up")
        again = small_button("refresh", "Solve again", solver.solve_now)
        self.findings = QTreeWidget(columnCount=2)
        self.findings.setRootIsDecorated(False)
        self.findings.setHeaderHidden(True)
        self.findings.setWordWrap(True)
        self.findings.setItemDelegateForColumn(0, _WrappingDelegate(self.findings))
        self.findings.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.findings.header().sectionResized.connect(self.findings.scheduleDelayedItemsLayout)
        self.findings.header().setStretchLastSection(False)
        self.findings.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._targets: list[tuple[str, str | None] | None] = []
        bar = row(
            self._icon, self.summary, self.show_win, self._keep, self.shading, again, spacing=8, margins=(8, 3, 6, 3)
        )
        bar.setStretch(1, 1)
        self.setLayout(column(bar, self.findings))
        self.show_win.clicked.connect(self._show_win)
        self.findings.itemClicked.connect(self._go_to)
        solver.changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        solver = self.solver
        verdict = self.solver.verdict
        icon, colour = _status_icon(None if solver.busy else verdict)
        self._icon.setPixmap(theme.icon(icon, colour).pixmap(18, 18))
        text = (
            "Solving…"
            if solver.busy or not (verdict or solver.blocked_reason)
            else verdict.headline
            if verdict
            else solver.blocked_reason
        )
        self.summary.setText(text)
        self.summary.setToolTip(tooltip(text))
        for button in (self.show_win, self._keep):
            button.setVisible(bool(verdict and verdict.tour))
        for widget in (self.show_win, self._keep, self.findings):
            widget.setEnabled(not solver.busy)
        if not solver.busy:
            self._list(verdict)

    def _list(self, verdict: Verdict | None) -> None:
        self.findings.clear()
        self._targets = []
        for trap in verdict.traps if verdict else ():
            play = partial(self.tour_requested.emit, trap.tour, "A way into a trap") if trap.tour else None
            self._add("alert-octagon", theme.ERROR, trap.message, (trap.origin, trap.entity), play)
        for assumption in verdict.doubts if verdict else ():
            self._add(
                "help-circle-outline", theme.WARNING, str(assumption), (assumption.scene or "", assumption.entity)
            )
        for each in verdict.first_unreached if verdict else ():
            self._add("map-marker-off-outline", theme.WARNING, each.message, (each.scene, each.entity))
        for note in verdict.trusted if verdict else ():
            self._add("information-outline", theme.DIM, note, None)

    def _add(
        self,
        icon: str,
        colour: str,
        text: str,
        target: tuple[str, str | None] | None,
        play: Callable[[], object] | None = None,
    ) -> None:
        if len(self._targets) == _MAX_ROWS:
            return
        self._targets.append(target)
        item = QTreeWidgetItem(self.findings, [text])
        item.setIcon(0, theme.icon(icon, colour))
        item.setToolTip(0, tooltip(text))
        if target is None:
            item.setForeground(0, QColor(theme.DIM))
        if play:
            button = named(QPushButton(theme.icon("play"), "Show me"), "show the trap")
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setToolTip("Watch the bot walk into this trap")
            button.clicked.connect(play)
            self.findings.setItemWidget(item, 1, button)
            self.findings.setColumnWidth(1, button.sizeHint().width() + _CELL_PADDING)

    def _go_to(self, item: QTreeWidgetItem) -> None:
        target = self._targets[self.findings.indexOfTopLevelItem(item)]
        if target and (scene := self._session.project_index.by_id.get(target[0])):
            self._session.open_scene(scene, target[1] if scene.entity(target[1] or "") else None)

    def _show_win(self) -> None:
        if (verdict := self.solver.verdict) and verdict.tour:
            self.tour_requested.emit(verdict.tour, "A way to win")

    def _keep_tour(self) -> None:
        session = self._session
        files = self._session.project.files
        if (verdict := self.solver.verdict) and verdict.tour:
            taken = (path.removesuffix(".tour") for path in files.find("tours", ".tour"))
            path = f"{unique_name('tours/solved', taken, '_')}.tour"
            with session.document.history.step("Keep the tour"):
                session.document.history.do(AddAsset(files, path, verdict.tour.encode()))
            session.notify(f"Added {path}. Save writes it.")


def _status_icon(verdict: Verdict | None) -> tuple[str, str]:
    if verdict is None:
        return "timer-sand", theme.DIM
    if verdict.winnable is False or verdict.traps:
        return "close-circle", theme.ERROR
    if verdict.is_undecided:
        return "help-circle", theme.WARNING
    return "check-circle", theme.GOOD if verdict.winnable else theme.DIM
