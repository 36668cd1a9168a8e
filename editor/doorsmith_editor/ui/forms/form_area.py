"""A scroll area for a form."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, discard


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
        self._column.addWidget(form)
        form.show()
        form.refresh()
        self.verticalScrollBar().setValue(position)
        return form

    def _show_end(self) -> None:
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(self._scroll_to, Qt.ConnectionType.SingleShotConnection)  # once the form has grown
        bar.setValue(bar.maximum())

    def _scroll_to(self, least: int, most: int) -> None:
        self.verticalScrollBar().setValue(most)
