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
    """Shows one form at a time. Forms that it is told to keep stay hidden in it, to be shown again."""

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would change the width, and so have each form laid out twice.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.setEnabled(False)  # the theme draws no handle then
        bar.rangeChanged.connect(self._enable_bar)
        self.form: Form | None = None
        self._session = session
        # Forms are created inside this widget, since reparenting one restyles all its widgets, which is slow.
        self._inside = QWidget()
        self._column = column()
        self._inside.setLayout(self._column)
        self.setWidget(self._inside)

    def rebuild(self, fill: Callable[[Form], None], keep_old: bool = False) -> Form:
        """Replace the form with a new one that `fill` populates, and keep the scroll position."""
        position = self.verticalScrollBar().value()
        self._put_away(keep_old)
        self.form = form = Form(self._session)
        form.setParent(self._inside)
        form.resize(self.viewport().size())
        fill(form)
        form.prompt_added.connect(self._show_end)
        form.section_added.connect(self.show_section)
        self._bring_out(form, position)
        return form

    def show_again(self, form: Form, keep_old: bool) -> None:
        """Show a form that was kept, or refresh the one that is showing."""
        position = self.verticalScrollBar().value()
        if form is self.form:
            form.refresh()
        else:
            self._put_away(keep_old)
            self.form = form
            self._bring_out(form, position)

    def end_typing(self) -> None:
        """Commit the field that has the focus, while its row still stands for what it was typed for."""
        if form := self.form:
            if form.isAncestorOf(QApplication.focusWidget() or self):
                self.setFocus()
            form.drop_prompts()

    def _put_away(self, keep: bool) -> None:
        self.end_typing()
        if (old := self.form) and keep:
            old.hide()
            self._column.removeWidget(old)
        elif old:
            old.setEnabled(False)
            discard(old)

    def _bring_out(self, form: Form, position: int) -> None:
        form.refresh()  # while it is hidden, so that it is laid out once
        self._inside.setMinimumHeight(form.height())  # or it is first squeezed into the last form's height
        self._column.addWidget(form)
        form.show()
        self._inside.setMinimumHeight(0)
        self.verticalScrollBar().setValue(position)

    def show_section(self, title: str) -> None:
        """Scroll a section to the top, once the edit that is under way has rebuilt the form."""
        QTimer.singleShot(0, self, partial(self._scroll_to_section, title))

    def _scroll_to_section(self, title: str) -> None:
        if self.form and (heading := self.form.headings.get(title)):
            for _ in range(_MAX_NESTING):  # a new form is laid out a level at a time
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            self.verticalScrollBar().setValue(heading.y() - _ABOVE_HEADING)

    def _enable_bar(self, least: int, most: int) -> None:
        self.verticalScrollBar().setEnabled(most > least)

    def _show_end(self) -> None:
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(self._scroll_to, Qt.ConnectionType.SingleShotConnection)  # once the form has grown
        bar.setValue(bar.maximum())

    def _scroll_to(self, least: int, most: int) -> None:
        self.verticalScrollBar().setValue(most)
