"""The inspector panel."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.forms.form_area import FormArea
from doorsmith_editor.ui.inspector.pages.project import page_for
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, label, row


class Inspector(QWidget):
    logic_wanted = Signal(str)
    """Asks for a section of the wide editor of what is selected."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session, self._toolbox = session, toolbox
        self._title, self._kind = label("", "heading"), label("", "dim")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._scroll = FormArea(session)
        heading = row(self._title, self._kind, margins=(10, 2, 10, 6))
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self._scroll))
        self.setMinimumWidth(270)
        self._show_selection()
        session.selection_changed.connect(self._show_selection)
        session.settled.connect(self._refresh)
        toolbox.changed.connect(self._refresh)

    def _show_selection(self) -> None:
        self._page = page_for(self._session, self._toolbox)
        self._rebuild()
        self._scroll.verticalScrollBar().setValue(0)

    def _refresh(self) -> None:
        if self._current_outline() != self._outline:
            self._rebuild()
        else:
            self._title.setText(self._page.title)
            self._form.refresh()

    def _current_outline(self) -> object:
        return self._page.outline(), self._session.survey.scripts.revision

    def _rebuild(self) -> None:
        self._outline = self._current_outline()
        self._form = self._scroll.rebuild(self._page.fill)
        self._form.logic_wanted.connect(self.logic_wanted)
        self._title.setText(self._page.title)
        self._kind.setText(self._page.kind)
