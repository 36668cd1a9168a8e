"""The History panel."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.document.history import UndoStep
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme


class HistoryPanel(QListWidget):
    """Lists the undo steps. A click undoes or redoes up to that step."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("History")
        self.setIconSize(QSize(16, 16))
        self.setUniformItemSizes(True)
        self._session = session
        self._saved: UndoStep | None = None
        """The last step that the files on disk hold."""
        self._rows: list[tuple[str, bool, bool, bool]] = []
        self._icons = theme.icon("circle-small", theme.DIM), theme.icon("content-save-outline", theme.GOOD)
        self.itemClicked.connect(self._go_to)
        self.itemActivated.connect(self._go_to)
        session.edit_finished.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        history = self._session.document.history
        if not self._session.document.modified:
            self._saved = history.next_undo
        if not self.isVisible():
            return
        steps = enumerate([None, *history.steps])
        light = theme.is_light()
        rows = [(_step_text(step), step is self._saved, index > history.position, light) for index, step in steps]
        while self.count() > len(rows):
            self.takeItem(self.count() - 1)
        for index, row in enumerate(rows):
            if index >= len(self._rows) or row != self._rows[index]:
                text, saved, undone, _ = row
                item = self.item(index) if index < self.count() else QListWidgetItem(self)
                item.setText(f"{text}  (saved)" if saved else text)
                item.setIcon(self._icons[saved])
                item.setForeground(QColor(theme.FAINT if undone else theme.TEXT))
        self._rows = rows
        self.setCurrentRow(history.position)

    def _go_to(self, item: QListWidgetItem) -> None:
        self._session.document.history.go_to(self.row(item))


def _step_text(step: UndoStep | None) -> str:
    if step is None:
        return "As opened"
    scenes = [source.model.title for source in step.edited if isinstance(source, SceneSource)]
    return f"{step.label}  ·  {scenes[0]}" if len(scenes) == 1 and scenes[0] not in step.label else step.label
