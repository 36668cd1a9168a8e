"""Crash recovery: journalling unsaved edits, and offering to restore them."""

import secrets
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from doorsmith.model.io.project_files import ProjectFiles
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.storage.journal import AbandonedJournal, Journal, discard, project_key
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.banners import Answers, Banners

_DELAY_MS = 300


class Recovery(QObject):
    """Writes the open project's journal, and offers any that a crash left.

    Each open editor locks its own journal, so an unlocked journal is from a crash.
    """

    def __init__(self, session: Session, banners: Banners, home: Path) -> None:
        super().__init__(session)
        self._session = session
        self._banners = banners
        self._journals_folder = home / project_key(session.project.files.root)
        self._journal = Journal(self._journals_folder / secrets.token_hex(6), session.document)
        with suppress(OSError):
            self._journals_folder.mkdir(parents=True, exist_ok=True)
        self._lock = _lock_of(self._journal.folder)
        self._lock.tryLock(0)
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._write)
        session.edit_finished.connect(self._write_soon)
        session.about_to_run.connect(self.write_now)
        session.closed.connect(self._close)
        QTimer.singleShot(0, self, self._check_other_journals)  # deferred until the previous project has closed

    def write_now(self) -> None:
        """Write the journal, and wait for it. Called before scripts run, since one may crash the process."""
        self._timer.stop()
        wait([self._journal.write()])

    def _write_soon(self) -> None:
        if not self._timer.isActive():  # never restarted, or continuous edits would never be written
            self._timer.start()

    def _write(self) -> None:
        if self._session.document.history.in_step:
            self._timer.start()
            return
        if (failure := self._journal.failure) and not self._warned:
            self._warned = True
            self._session.notify(
                f"Unsaved edits cannot be kept safe from a crash, so save often. {failure}", failed=True
            )
        self._journal.write()

    def _close(self) -> None:
        self._timer.stop()
        self._journal.close()
        self._lock.unlock()

    def _check_other_journals(self) -> None:
        locks = (lock.with_suffix("") for lock in self._journals_folder.glob("*.lock"))
        if any(folder != self._journal.folder and _is_in_use(folder) for folder in locks):
            text = "This project is open in another Doorsmith window too. Each will take in what the other saves."
            self._banners.ask("twice", text, {"OK": lambda: None})
        for leftover in leftovers(self._journals_folder):  # skips those of another project at this path
            if paths := leftover.missing_from(self._session.document):
                text = describe(leftover, counted(len(paths), "file"))
                answers: Answers = {
                    "Restore": partial(self._restore, leftover),
                    "Discard": partial(discard, leftover.folder),
                }
                self._banners.ask(leftover.folder.name, text, answers)
            else:
                discard(leftover.folder)

    def _restore(self, leftover: AbandonedJournal) -> bool:
        with self._session.attempt():
            leftover.restore(self._session.document)
            self.write_now()
            if self._journal.failure is None:
                discard(leftover.folder)
            self._session.notify("Your edits are back. They are not saved yet.")
            return True
        return False


def leftovers(journals_folder: Path, pattern: str = "*") -> Iterator[AbandonedJournal]:
    """The journals left by crashes, for projects that are still at their paths."""
    for folder in sorted(journals_folder.glob(pattern)):
        leftover = AbandonedJournal.read(folder) if folder.is_dir() and not _is_in_use(folder) else None
        if leftover and leftover.belongs_to(ProjectFiles(leftover.root)):
            yield leftover


def describe(leftover: AbandonedJournal, what: str) -> str:
    """The banner's text for a journal that a crash left."""
    when = "some time ago"
    with suppress(OverflowError, OSError, ValueError):
        when = f"{datetime.fromtimestamp(leftover.time).astimezone():%d %B, %H:%M}"
    return f"Doorsmith ended unexpectedly, with unsaved edits to {what} from {when}."


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # never stale while its process lives
    return lock


def _is_in_use(folder: Path) -> bool:
    lock = _lock_of(folder)
    taken = not lock.tryLock(0) and lock.error() == QLockFile.LockError.LockFailedError
    lock.unlock()
    return taken
