"""Asking whether to wait for a slow script, which is held in the middle of its frame meanwhile."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget
from shiboken6 import isValid

_REPAINT_MS = 80


def ask_to_wait(window: QWidget, game: QWidget | None, place: str, waited: float, offered: float) -> bool:
    """`game` may not be in the window yet. `waited` and `offered` are in seconds."""
    how_long = "a second" if waited == 1 else f"{waited:g} seconds"
    box = QMessageBox(
        QMessageBox.Icon.Warning, "Slow script", f"A script has held up the game for {how_long}.", parent=window
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(f"It is at {place}, and can go on from there. Stopping it ends this run.")
    wait = box.addButton(f"Allow {offered:g} seconds", QMessageBox.ButtonRole.AcceptRole)
    box.setEscapeButton(box.addButton("Stop the script", QMessageBox.ButtonRole.RejectRole))
    box.setDefaultButton(wait)
    with _timers_stopped(filter(None, (window, game))):  # nothing may advance, draw or replace a run in mid-frame
        box.exec()
        if box.clickedButton() is wait:
            _let_windows_repaint()
    box.deleteLater()
    return box.clickedButton() is wait


def _let_windows_repaint() -> None:
    """Without this, the dialog's picture can stay on the screen for as long as the script runs."""
    loop = QEventLoop()
    QTimer.singleShot(_REPAINT_MS, loop.quit)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


@contextmanager
def _timers_stopped(owners: Iterable[QObject]) -> Iterator[None]:
    timers = [timer for owner in owners for timer in owner.findChildren(QTimer) if timer.isActive()]
    for timer in timers:
        timer.stop()
    try:
        yield
    finally:
        for timer in filter(isValid, timers):
            timer.start()
