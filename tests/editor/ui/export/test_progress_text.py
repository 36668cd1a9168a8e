import threading

from PySide6.QtCore import QRect, Qt, QTimer

from doorsmith_editor.ui.tasks.background import ProgressOverlay, run_task

LONGEST = "Compiling Python's libraries for browsers. This takes a minute, once"


def test_the_longest_progress_text_is_shown_whole(keep):
    seen, fits = threading.Event(), []

    def look():
        overlay = keep.window.findChild(ProgressOverlay)
        if overlay and (detail := overlay.detail).text() == LONGEST and not seen.is_set():
            room = QRect(0, 0, detail.width(), detail.height())
            fits.append(room.contains(detail.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, LONGEST)))
            seen.set()

    timer = QTimer(interval=20, timeout=look)
    timer.start()
    run_task(keep.window, "Exporting", lambda progress: (progress.report(LONGEST), seen.wait(20)))
    timer.stop()
    assert fits == [True]
