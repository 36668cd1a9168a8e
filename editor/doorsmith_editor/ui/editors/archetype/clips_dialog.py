"""The clips editor for an entity that has a sheet of its own."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QScrollArea, QWidget

from doorsmith_editor.ui.editors.archetype.clips import ClipsEditor
from doorsmith_editor.ui.editors.archetype.edited_archetype import EditedSprite
from doorsmith_editor.ui.widgets.basic import column, named, row


class ClipsDialog(QDialog):
    """Each edit applies at once, as in the inspector."""

    def __init__(self, parent: QWidget, edited: EditedSprite) -> None:
        super().__init__(parent)
        self.setWindowTitle("This entity's clips")
        self.resize(860, 600)
        self.clips = ClipsEditor(edited)
        self.clips.setFixedWidth(300)
        scroll = QScrollArea(alignment=Qt.AlignmentFlag.AlignCenter)
        scroll.setWidget(self.clips.sheet)
        done = named(QPushButton("Done", autoDefault=False), "done")
        done.clicked.connect(self.accept)
        body = row(column(self.clips.hint_label, scroll, spacing=6), self.clips)
        self.setLayout(column(body, row(None, done), spacing=8, margins=(14,) * 4))
        edited.session.edit_finished.connect(self.clips.refresh)
        self.clips.refresh()
