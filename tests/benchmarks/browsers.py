"""The sample in Chromium, beside a bare Pyodide and the desktop."""

import statistics
import sys
import zipfile

from PySide6.QtGui import QImage

from benchmarks.measuring import Row, call, in_turn, timed
from doorsmith.backends.qt.application import application
from doorsmith.backends.qt.game_widget import GameWidget
from doorsmith.banks.export import open_export
from doorsmith.core.incremental import run_to_end
from doorsmith.core.loop import TICK
from doorsmith.run import Run
from doorsmith.scenes.start_options import StartOptions
from doorsmith.testing.reports import tour_report
from doorsmith_editor.exchange.exporters.downloads import fetch_npm_package
from doorsmith_editor.exchange.exporters.progress import SilentProgress
from doorsmith_editor.exchange.exporters.web import pins
from doorsmith_editor.exchange.exporters.web.bytecode import pyodide_files
from support.browser import DESKTOP, FileServer, GamePage, chromium

BARE_PAGE = """<script>
window.doorsmith = {ready: import("./pyodide.mjs").then((module) => module.loadPyodide())};
</script>"""
READY_MS = "doorsmith.ready.then(() => performance.now())"
FRAMES = 240
COUNT_FRAMES = """(count) => new Promise((resolve) => {
  const times = [];
  const frame = (time) => (times.push(time) > count ? resolve(times) : requestAnimationFrame(frame));
  requestAnimationFrame(frame);
})"""
GO_TO_SCENE = """
from doorsmith.run import Run
from doorsmith.scenes.start_options import StartOptions
run = Run(run.context.build, host=run.context.host, start_options=StartOptions(scene={scene!r}))
game.presenter.replace_run(run)
"""


def _export(scratch):
    doorsmith = (sys.executable, "-m", "doorsmith_editor")
    call(*doorsmith, "new", scratch / "sample", "--template", "sample")
    call(*doorsmith, "export", scratch / "sample", "-o", scratch / "www/game", "--format", "web", "--zip", "--no-solve")
    (bare := scratch / "www" / "bare").mkdir()
    for name, data in pyodide_files(fetch_npm_package(pins.PYODIDE, SilentProgress())).items():
        (bare / name).write_bytes(data)
    (bare / "index.html").write_text(BARE_PAGE)


def _start(url):
    """In a new browser, so that it has neither the files nor any compiled code."""
    with chromium() as browser:
        page = browser.new_page(**DESKTOP)
        page.goto(url)
        return page.evaluate(READY_MS)


def _desktop_frame(build, scene):
    """The mean time to update a frame and draw it."""
    widget = GameWidget(Run(build, start_options=StartOptions(scene=scene)))
    widget.resize(*DESKTOP["viewport"].values())
    widget.start()
    image = QImage(widget.size(), QImage.Format.Format_RGB32)

    def frame():
        widget.presenter.update(TICK)
        widget.render(image)

    times = [timed(frame) for _ in range(60 + FRAMES)][60:]
    widget.stop()
    return statistics.mean(times)


def _page_frame(tab, scene):
    """The main thread's time for each frame, which includes painting the canvas, and the time between frames."""

    def busy_seconds():
        metrics = tab.devtools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    tab.set_hidden(False)
    tab.run_python(GO_TO_SCENE.format(scene=scene))
    tab.until("run.context.state.tick > 60")
    before = busy_seconds()
    times = tab.page.evaluate(COUNT_FRAMES, FRAMES)
    spent = busy_seconds() - before
    tab.set_hidden(True)
    return spent * 1000 / FRAMES, (times[-1] - times[0]) / FRAMES


def _tours(tab, build, tour):
    """The page is hidden throughout, as its own game would slow the desktop's turn."""
    hashes = set()

    def in_page():
        hashes.add(tab.page.evaluate("(text) => doorsmith.playTour(text).then((it) => it.hash)", tour))

    def on_desktop():
        hashes.add(run_to_end(tour_report(Run(build), tour))["hash"])

    tab.set_hidden(True)
    times = in_turn(3, lambda: timed(in_page), lambda: timed(on_desktop))
    assert len(hashes) == 1
    return times


def browser(scratch):
    _export(scratch)
    archive = scratch / "www" / "game.zip"
    yield Row("The sample for browsers, zipped", "The limit", archive.stat().st_size / 1e6, 16, 1, "MB")
    yield Row("Its files", "The limit", len(zipfile.ZipFile(archive).namelist()), 200, 1, "files")
    build = open_export(scratch / "www/game/game")
    application(needs_display=False)
    busiest = max(build.banks, key=lambda bank: _desktop_frame(build, bank.id))
    with FileServer(scratch / "www", knows_types=True) as server:
        ours, bare = in_turn(5, lambda: _start(f"{server.url}/game/"), lambda: _start(f"{server.url}/bare/"))
        yield Row("To its title screen, with an empty cache", "Pyodide starting alone", ours, bare, 1.5)
        with chromium() as opened:
            tab = GamePage(opened.new_context(**DESKTOP)).open(f"{server.url}/game/")
            tab.devtools.send("Performance.enable")
            ours, theirs = _tours(tab, build, (scratch / "sample/tours/win.tour").read_text("utf-8"))
            yield Row("`win.tour` in the page, to the same hash", "The desktop", ours, theirs, 1.5)
            (ours, gap), theirs = in_turn(
                3, lambda: _page_frame(tab, busiest.id), lambda: _desktop_frame(build, busiest.id)
            )
    yield Row(f"A frame's work in the page, in the busiest scene, {busiest.name}", "The desktop", ours, theirs, 2)
    yield Row("The time between those frames", "At 60 a second", gap, 1000 / 60, 1.02)
