"""The Solver panel."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QLabel,
    QProgressBar,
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
from doorsmith_editor.project.edits.intent_edits import remove_intent
from doorsmith_editor.solver.mends.edits import Mend, take_mend
from doorsmith_editor.solver.report.verdict import IntentResult, Verdict
from doorsmith_editor.ui.solver.background_solver import BackgroundSolver
from doorsmith_editor.ui.solver.intent_dialog import IntentDialog
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named, row, small_button, tooltip

_MAX_ROWS = 300
_CELL_PADDING = 16
_ICON_AND_MARGINS = 44
_ROW_PADDING = 8
_TARGET = Qt.ItemDataRole.UserRole


class _WrappingDelegate(QStyledItemDelegate):
    """A tree makes a row as tall as its text on one line, even when it wraps the text."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        tree = self.parent()
        assert isinstance(tree, QTreeWidget)
        size = super().sizeHint(option, index)
        indent = tree.indentation() * index.parent().isValid()
        room = QRect(0, 0, max(tree.columnWidth(0) - _ICON_AND_MARGINS - indent, 1), 0)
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
        self.summary = label("", wrap=True)
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.show_win = named(QPushButton(theme.icon("play"), "Show a win"), "show the win")
        self.show_win.setToolTip("Watch the bot win the game")
        self._keep = small_button("content-save-outline", "Keep the winning tour in tours/", self._keep_tour)
        self.shading = named(QCheckBox("Shade the graph"), "shade the graph")
        self.shading.setChecked(True)
        self.shading.setToolTip("Colour and number the scenes by the item or ability that opens them")
        self.add_intent = small_button("flag-plus-outline", "Add an intent", self.ask_for_an_intent)
        self.progress = named(QProgressBar(minimum=0, maximum=0, textVisible=False), "solving")
        self.progress.setFixedSize(70, 6)
        again = small_button("refresh", "Solve again", solver.solve_now)
        self.findings = QTreeWidget(columnCount=2)
        self.findings.setRootIsDecorated(False)
        self.findings.setItemsExpandable(False)
        self.findings.setHeaderHidden(True)
        self.findings.setWordWrap(True)
        self.findings.setItemDelegateForColumn(0, _WrappingDelegate(self.findings))
        self.findings.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.findings.header().sectionResized.connect(self.findings.scheduleDelayedItemsLayout)
        self.findings.header().setStretchLastSection(False)
        self.findings.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        bar = row(
            self._icon,
            self.summary,
            self.progress,
            self.show_win,
            self._keep,
            self.add_intent,
            self.shading,
            again,
            spacing=8,
            margins=(8, 3, 6, 3),
        )
        bar.setStretch(1, 1)
        self.setLayout(column(bar, self.findings))
        self.show_win.clicked.connect(self._show_win)
        self.findings.itemClicked.connect(self._go_to)
        solver.changed.connect(self._reload)
        solver.progressed.connect(self._show_status)
        self._reload()

    def ask_for_an_intent(self) -> None:
        dialog = IntentDialog(self._session, self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    @property
    def _latest(self) -> Verdict | None:
        return self.solver.early_win if self.solver.busy else self.solver.verdict

    def _reload(self) -> None:
        self._show_status()
        self.findings.setEnabled(not self.solver.busy)
        if not self.solver.busy:
            scrolled = self.findings.verticalScrollBar().value()
            self.findings.clear()
            self.findings.setColumnWidth(1, 0)
            if verdict := self.solver.verdict:
                self._list(verdict)
            self.findings.expandAll()
            self.findings.verticalScrollBar().setValue(scrolled)

    def _show_status(self) -> None:
        solver = self.solver
        verdict = self._latest
        icon, colour = _status_icon(None if solver.busy else verdict)
        self._icon.setPixmap(theme.icon(icon, colour).pixmap(18, 18))
        if solver.busy:
            text = f"The game can be won. {solver.doing}…" if verdict else f"Solving: {solver.doing.lower()}…"
        else:
            text = verdict.summary if verdict else solver.blocked_reason or "Solving…"
            text += f" {solver.doing}…" * bool(solver.doing)
        self.summary.setText(text)
        self.summary.setToolTip(tooltip(text))
        self.progress.setVisible(bool(solver.doing))
        for button in (self.show_win, self._keep):
            button.setVisible(bool(verdict and verdict.tour))

    def _list(self, verdict: Verdict) -> None:
        for root, chain in verdict.causes:
            is_sure = verdict.winnable is False
            text = root.text if is_sure else f"Likely cause: {root.text}"
            parent = self._add("close-circle", theme.ERROR if is_sure else theme.WARNING, text, *root[1:])
            for link in chain:
                self._add("subdirectory-arrow-right", theme.DIM, *link, parent=parent)
        for index, trap in enumerate(verdict.traps):
            parent = self._add("alert-octagon", theme.ERROR, trap.message, trap.origin, trap.entity)
            self._set_buttons(parent, self._show_me(trap.tour, "A way into a trap", "show the trap"))
            for mend in (mend for mend in self.solver.mends if mend.trap == index):
                text = f"{mend.text}. {mend.outcome}"
                item = self._add("wrench-outline", theme.GOOD, text, *mend.place, parent=parent)
                take = partial(self._take_mend, mend)
                self._set_buttons(item, _button("check", "Mend", "take the mend", "Make this edit", take))
        for intent in verdict.broken_intents:
            self._add_intent(intent, "flag-remove-outline", theme.ERROR)
        for each in verdict.doubts:
            self._add("help-circle-outline", theme.WARNING, str(each), each.scene, each.entity)
        for intent in (intent for intent in verdict.intents if intent.holds is not False):
            icon, colour = ("flag-checkered", theme.GOOD) if intent.holds else ("flag-outline", theme.WARNING)
            self._add_intent(intent, icon, colour)
        for lost in verdict.first_unreached[:_MAX_ROWS]:
            self._add("map-marker-off-outline", theme.WARNING, lost.message, lost.scene, lost.entity)
        for note in verdict.trusted[:_MAX_ROWS]:
            self._add("information-outline", theme.DIM, note).setForeground(0, QColor(theme.DIM))

    def _add(
        self,
        icon: str,
        colour: str,
        text: str,
        scene: str | None = None,
        entity: str | None = None,
        parent: QTreeWidgetItem | None = None,
    ) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent or self.findings.invisibleRootItem(), [text])
        item.setIcon(0, theme.icon(icon, colour))
        item.setToolTip(0, tooltip(text))
        item.setData(0, _TARGET, [scene or "", entity or ""])
        return item

    def _add_intent(self, intent: IntentResult, icon: str, colour: str) -> None:
        item = self._add(icon, colour, intent.message, intent.scene, intent.entity)
        remove = small_button("close", "Remove this intent", partial(self._remove_intent, intent))
        self._set_buttons(item, remove, self._show_me(intent.tour, "A sequence break", "show the break"))

    def _show_me(self, tour: str | None, title: str, name: str) -> QPushButton | None:
        play = partial(self.tour_requested.emit, tour, title)
        return _button("play", "Show me", name, "Watch the bot do it", play) if tour else None

    def _set_buttons(self, item: QTreeWidgetItem, *buttons: QWidget | None) -> None:
        cell = QWidget()
        cell.setLayout(row(None, *filter(None, buttons), margins=(0, 1, 4, 1)))
        self.findings.setItemWidget(item, 1, cell)
        self.findings.setColumnWidth(1, max(self.findings.columnWidth(1), cell.sizeHint().width() + _CELL_PADDING))

    def _go_to(self, item: QTreeWidgetItem) -> None:
        self._open(*item.data(0, _TARGET))

    def _open(self, scene_id: str, entity: str | None) -> None:
        if scene := self._session.project_index.by_id.get(scene_id):
            name = (entity or "").partition("/")[0]  # a child is selected with its parent
            self._session.open_scene(scene, name if scene.entity(name) else None)

    def _take_mend(self, mend: Mend) -> None:
        if self._is_current():
            with self._session.attempt():
                take_mend(self._session.document, mend)
                self._open(*mend.result)

    def _remove_intent(self, intent: IntentResult) -> None:
        if self._is_current():
            owner = intent.item or self._session.project_index.by_id[intent.scene or ""]
            remove_intent(self._session.document, owner, intent.number)

    def _is_current(self) -> bool:
        if not self.solver.is_up_to_date:
            self._session.notify("The game has changed since it was solved. Wait for the new verdict.", failed=True)
        return self.solver.is_up_to_date

    def _show_win(self) -> None:
        if (verdict := self._latest) and verdict.tour:
            self.tour_requested.emit(verdict.tour, "A way to win")

    def _keep_tour(self) -> None:
        session = self._session
        files = self._session.project.files
        if (verdict := self._latest) and verdict.tour:
            taken = (path.removesuffix(".tour") for path in files.find("tours", ".tour"))
            path = f"{unique_name('tours/solved', taken, '_')}.tour"
            with session.document.history.step("Keep the tour"):
                session.document.history.do(AddAsset(files, path, verdict.tour.encode()))
            session.notify(f"Added {path}. Save writes it.")


def _button(icon: str, text: str, name: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    button = named(QPushButton(theme.icon(icon), text), name)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setToolTip(tip)
    button.clicked.connect(clicked)
    return button


def _status_icon(verdict: Verdict | None) -> tuple[str, str]:
    if verdict is None:
        return "timer-sand", theme.DIM
    if verdict.winnable is False or verdict.traps or verdict.broken_intents:
        return "close-circle", theme.ERROR
    if verdict.is_undecided:
        return "help-circle", theme.WARNING
    return "check-circle", theme.GOOD if verdict.winnable else theme.DIM
