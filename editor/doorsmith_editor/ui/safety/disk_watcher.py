"""Taking in changes on disk while a project is open."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.storage import disk_changes
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.tasks.time_sliced import TimeSlicedTask
from doorsmith_editor.ui.widgets.banners import Banners

_LEAST_MS, _MOST_MS = 400, 3000
"""Between two scans. Each file adds a millisecond."""


class DiskWatcher(QObject):
    """It asks the folder, and is not told by it: that works on every system, and on network drives."""

    def __init__(self, session: Session, banners: Banners) -> None:
        super().__init__(session)
        self._session, self._banners, self._watch = session, banners, disk_changes.FolderPoller(session.document)
        self._contested: list[str] = []
        self._scanning = TimeSlicedTask(self, session.document.history, self._watch.scan, self._look)
        self._scanning.start(_LEAST_MS)
        session.closed.connect(self._scanning.stop)
        session.settled.connect(self._ask)

    def _look(self, stamps: disk_changes.Stamps) -> None:
        session = self._session
        self._scanning.start(min(_LEAST_MS + len(stamps), _MOST_MS))
        if QApplication.activeModalWidget():
            return
        news = self._watch.look(stamps)
        if news.others or news.broken:
            session.look_at_files()
        if news.broken:
            session.notify(f"{news.broken[0]} was changed on disk, and cannot be read now. See Problems.", failed=True)
        elif news.taken:
            what = news.taken[0] if len(news.taken) == 1 else counted(len(news.taken), "file")
            session.notify(f"Took in the changes to {what} on disk.")
        if news.contested:
            self._contested = list(dict.fromkeys([*self._contested, *news.contested]))
            self._ask()

    def _ask(self) -> None:
        document = self._session.document
        if not self._contested:
            return
        self._contested = [p for p in self._contested if document.project.files.read_disk(p) != document.on_disk(p)]
        if not self._contested:
            self._banners.withdraw("disk")
            return
        path, more = self._contested[0], len(self._contested) - 1
        text = f"{path} was changed on disk, and has unsaved edits here." + (f" So do {more} more." if more else "")
        ways = {
            "Merge both": disk_changes.merge_with_disk,
            "Keep mine": disk_changes.keep_editor_version,
            "Take the disk's": disk_changes.reload_from_disk,
        }
        self._banners.ask("disk", text, {caption: self._choice(path, way) for caption, way in ways.items()})

    def _choice(self, path: str, way: Callable[[Document, str], None]) -> Callable[[], bool]:
        def choose() -> bool:
            with self._session.attempt():
                way(self._session.document, path)
            self._ask()
            return False

        return choose
