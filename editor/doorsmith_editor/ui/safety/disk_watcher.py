"""Reloading files that change on disk while a project is open."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.storage import disk_changes
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.tasks.time_sliced import TimeSlicedTask
from doorsmith_editor.ui.widgets.banners import Banners

_MIN_MS = 400
_MAX_MS = 3000
"""The time between two scans. Each file adds a millisecond."""


class DiskWatcher(QObject):
    """Polls the project's folder, because file events are unreliable on network drives.

    A file that also has unsaved edits gets a banner that asks which to keep.
    """

    def __init__(self, session: Session, banners: Banners) -> None:
        super().__init__(session)
        self._session = session
        self._banners = banners
        self._watch = disk_changes.FolderPoller(session.document)
        self._conflicts: list[str] = []
        self._scan_task = TimeSlicedTask(self, session.document.history, self._watch.scan, self._apply_changes)
        self._scan_task.start(_MIN_MS)
        session.closed.connect(self._scan_task.stop)
        session.edit_finished.connect(self._ask)

    def _apply_changes(self, stamps: disk_changes.Stamps) -> None:
        session = self._session
        self._scan_task.start(min(_MIN_MS + len(stamps), _MAX_MS))
        if QApplication.activeModalWidget():
            return
        changes = self._watch.handle_scan(stamps)
        if changes.others or changes.broken:
            session.refresh_files()
        if changes.broken:
            session.notify(
                f"{changes.broken[0]} was changed on disk, and cannot be read now. See Problems.", failed=True
            )
        elif changes.reloaded:
            what = changes.reloaded[0] if len(changes.reloaded) == 1 else counted(len(changes.reloaded), "file")
            session.notify(f"Took in the changes to {what} on disk.")
        if changes.conflicting:
            self._conflicts = list(dict.fromkeys([*self._conflicts, *changes.conflicting]))
            self._ask()

    def _ask(self) -> None:
        document = self._session.document
        if not self._conflicts:
            return
        self._conflicts = [p for p in self._conflicts if document.project.files.read_disk(p) != document.on_disk(p)]
        if not self._conflicts:
            self._banners.remove("disk")
            return
        path = self._conflicts[0]
        more = len(self._conflicts) - 1
        text = f"{path} was changed on disk, and has unsaved edits here." + (f" So do {more} more." if more else "")
        resolutions = {
            "Merge both": disk_changes.merge_with_disk,
            "Keep mine": disk_changes.keep_editor_version,
            "Take the disk's": disk_changes.reload_from_disk,
        }
        self._banners.ask(
            "disk", text, {caption: self._choice(path, resolve) for caption, resolve in resolutions.items()}
        )

    def _choice(self, path: str, resolve: Callable[[Document, str], None]) -> Callable[[], bool]:
        def choose() -> bool:
            with self._session.attempt():
                resolve(self._session.document, path)
            self._ask()
            return False

        return choose
