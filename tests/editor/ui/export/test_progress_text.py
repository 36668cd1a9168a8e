import threading

import pytest
from PySide6.QtCore import QRect, Qt, QTimer

from doorsmith_editor.ui.tasks.background import ProgressOverlay, run_task

LONGEST = "Compiling Python's libraries for browsers. This takes a minute, once"


@pytest.mark.parametrize(("text", "end"), [(LONGEST, LONGEST), (f"Reading {'cave' * 30}_07.tmx", "_07.tmx")])
def test_a_long_progress_text_is_not_cut_off(keep, text, end):
    seen, fits = threading.Event(), []

    def look():
        overlay = keep.window.findChild(ProgressOverlay)
        if overlay and (detail := overlay.detail).text().endswith(end) and not seen.is_set():
            room = QRect(0, 0, detail.width(), detail.height())
            needed = detail.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, detail.text())
            fits.append(room.contains(needed))
            seen.set()

    timer = QTimer(interval=20, timeout=look)
    timer.start()
    run_task(keep.window, "Exporting", lambda progress: (progress.report(text), seen.wait(20)))
    timer.stop()
    assert fits == [True]
