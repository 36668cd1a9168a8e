"""A scroll area for a form."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, discard

_MAX_NESTING = 8
_ABOVE_HEADING = 4


class FormArea(QScrollArea):
    """Holds one form at a time."""

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.form: Form | None = None
        self._session = session
        # Forms are created inside this widget, since reparenting one restyles all its widgets, which is slow.
        self._inside = QWidget()
        self._column = column()
        self._inside.setLayout(self._column)
        self.setWidget(self._inside)

    def rebuild(self, fill: Callable[[Form], None]) -> Form:
        """Replace the form with a new one that `fill` populates, and keep the scroll position."""
        position = self.verticalScrollBar().value()
        if old := self.form:
            if old.isAncestorOf(QApplication.focusWidget() or self):
                self.setFocus()
            old.setEnabled(False)
            discard(old)
        self.form = form = Form(self._session)
        form.setParent(self._inside)
        fill(form)
        form.prompt_added.connect(self._show_end)
        form.section_added.connect(self.show_section)
        self._column.addWidget(form)
        form.show()
        form.refresh()
        self.verticalScrollBar().setValue(position)
        return form

    def show_section(self, title: str) -> None:
        """Scroll a section to the top, once the edit that is under way has rebuilt the form."""
        QTimer.singleShot(0, self, partial(self._scroll_to_section, title))

    def _scroll_to_section(self, title: str) -> None:
        if self.form and (heading := self.form.headings.get(title)):
            for _ in range(_MAX_NESTING):  # a new form is laid out a level at a time
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            self.verticalScrollBar().setValue(heading.y() - _ABOVE_HEADING)

    def _show_end(self) -> None:
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(self._scroll_to, Qt.ConnectionType.SingleShotConnection)  # once the form has grown
        bar.setValue(bar.maximum())

    def _scroll_to(self, least: int, most: int) -> None:
        self.verticalScrollBar().setValue(most)
