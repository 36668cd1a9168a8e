"""The inspector panel."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QScrollArea, QSizePolicy, QWidget

from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.inspector.form import Form
from doorsmith_editor.ui.inspector.pages import page_for
from doorsmith_editor.ui.session import Session
from doorsmith_editor.ui.widgets import column, discard, label, row


class Inspector(QWidget):
    logic_wanted = Signal(str)
    """Asks for a section of the wide editor of what is selected."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session, self._toolbox = session, toolbox
        self._title, self._kind = label("", "heading"), label("", "dim")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Forms are made inside this, and stay there: giving one a new parent restyles its every widget, slowly.
        self._holder, self._forms = QWidget(), column()
        self._holder.setLayout(self._forms)
        self._scroll.setWidget(self._holder)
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
            position = self._scroll.verticalScrollBar().value()
            self._rebuild()
            self._scroll.verticalScrollBar().setValue(position)
        else:
            self._title.setText(self._page.title)
            self._form.refresh()

    def _current_outline(self) -> object:
        return self._page.outline(), self._session.survey.scripts.revision

    def _show_end(self) -> None:
        bar = self._scroll.verticalScrollBar()
        bar.rangeChanged.connect(self._scroll_to, Qt.ConnectionType.SingleShotConnection)  # once the form has grown
        bar.setValue(bar.maximum())

    def _scroll_to(self, least: int, most: int) -> None:
        self._scroll.verticalScrollBar().setValue(most)

    def _rebuild(self) -> None:
        if (item := self._forms.itemAt(0)) and (old := item.widget()):
            if old.isAncestorOf(QApplication.focusWidget() or self):
                self.setFocus()
            old.setEnabled(False)
            discard(old)
        self._form, self._outline = Form(self._session), self._current_outline()
        self._form.setParent(self._holder)
        self._page.fill(self._form)
        self._form.logic_wanted.connect(self.logic_wanted)
        self._form.asked.connect(self._show_end)
        self._forms.addWidget(self._form)
        self._form.show()
        self._form.refresh()
        self._title.setText(self._page.title)
        self._kind.setText(self._page.kind)
