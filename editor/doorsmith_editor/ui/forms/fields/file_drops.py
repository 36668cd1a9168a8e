"""Accepting asset files that are dropped on a widget."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from doorsmith_editor.project.edits.asset_edits import SUFFIXES
from doorsmith_editor.ui.state.session import Session


class FileDrops(QObject):
    """Calls `on_drop` with the kind and the path of each file. One drop is one undo step."""

    def __init__(
        self, widget: QWidget, session: Session, kinds: Sequence[str], on_drop: Callable[[str, Path], object]
    ) -> None:
        super().__init__(widget)
        self._session = session
        self._kinds = kinds
        self._on_drop = on_drop
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        files = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.acceptProposedAction()
            if event.type() == QEvent.Type.Drop:
                self._handle_files(files)
        return bool(files)

    def _handle_files(self, files: list[Path]) -> None:
        session = self._session
        with session.attempt(), session.document.history.step(f"Add {files[0].name if not files[1:] else 'files'}"):
            for file in files:
                if kind := next((each for each in self._kinds if file.suffix.lower() in SUFFIXES[each]), None):
                    self._on_drop(kind, file)
                else:
                    wanted = ", ".join(suffix for each in self._kinds for suffix in SUFFIXES[each])
                    session.notify(f"{file.name} was left out: only {wanted} files can be dropped here.", failed=True)
