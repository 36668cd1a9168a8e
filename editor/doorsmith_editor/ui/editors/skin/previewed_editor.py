"""A form beside a preview that stays in sight."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QSplitter, QWidget

from doorsmith_editor.ui.editors.skin.screen_preview import ScreenPreview
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column

_FORM_WIDTH = 560
_WIDTH_FOR_SIDE_BY_SIDE = 1060


class PreviewedEditor(FieldEditor):
    """The preview is above the form, or to its left where there is room."""

    def __init__(self, session: Session, screens: Sequence[str], editor: FieldEditor) -> None:
        super().__init__()
        self._editor = editor
        editor.edited.connect(self.edited)
        body = QWidget()
        body.setLayout(column(editor, None, margins=(16, 10, 12, 12)))
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(body)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._splitter.addWidget(ScreenPreview(session, screens))
        self._splitter.addWidget(scroll)
        self.setLayout(column(self._splitter))

    def show_value(self, value: Any) -> None:
        self._editor.show_value(value)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= _WIDTH_FOR_SIDE_BY_SIDE
        self._splitter.setOrientation(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)
        self._splitter.setSizes([self.width() - _FORM_WIDTH, _FORM_WIDTH] if is_wide else [self.height() // 2] * 2)
