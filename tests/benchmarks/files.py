"""Starting, reading, checking and exporting."""

import json
import shutil
from functools import partial

import pytiled_parser

from benchmarks import projects
from benchmarks.measuring import Row, call, in_turn, python, timed
from benchmarks.windows import close, new_editor, open_project
from doorsmith.model.project.project import read_project
from doorsmith_editor.exchange.exporters.banks import export_saved_banks
from doorsmith_editor.exchange.exporters.progress import SilentProgress
from doorsmith_editor.exchange.importers.apply_import import import_to_folder
from doorsmith_editor.exchange.importers.common.source import ImportOptions
from doorsmith_editor.exchange.importers.convert import import_file, open_source
from doorsmith_editor.project.storage.new_project import create_project

_LEAVE_WHEN_PAINTED = """
import os
from {module} import {view}
def paint(self, event, paint={view}.paintEvent):
    paint(self, event)
    os._exit(0)
"""
# The graph's view is patched as the event loop starts, so that the program imports in its own order.
_OUR_START = f"""
import doorsmith_editor.ui
from PySide6.QtWidgets import QApplication
def run(_, run=QApplication.exec):
    exec({_LEAVE_WHEN_PAINTED.format(module="doorsmith_editor.ui.graph.graph_view", view="GraphView")!r}, globals())
    GraphView.paintEvent = paint
    return run()
QApplication.exec = run
from doorsmith_editor.cli.main import main
main()
"""
_OUR_WINDOW = (
    _LEAVE_WHEN_PAINTED.format(module="doorsmith_editor.ui.window.main_window", view="StartingLabel")
    + """
StartingLabel.paintEvent = paint
from doorsmith_editor.cli.main import main
main()
"""
)
_BARE_START = (
    _LEAVE_WHEN_PAINTED.format(module="PySide6.QtWidgets", view="QWidget")
    + """
import numpy
from pydantic import BaseModel
from PySide6.QtWidgets import QApplication
app, window = QApplication(), type("Window", (QWidget,), {"paintEvent": paint})()
window.show()
app.exec()
"""
)
_COMMAND = "from doorsmith_editor.cli.main import main; raise SystemExit(main())"
_STEPS = """
import json, sys
from pathlib import Path
from benchmarks.measuring import peak_megabytes, timed
from doorsmith_editor.cli.main import main
from doorsmith_editor.project.document.document import Document
step, folder = sys.argv[1:]
if step == "open":
    spent = timed(Document.open, Path(folder))
elif step == "save":
    document = Document.open(Path(folder))
    for scene in document.project.scenes.values():
        scene.model, scene.revision = scene.model.changed(props={"stamp": id(document)}), 1
    spent = timed(document.save)
else:
    arguments = [step, folder, *(["-o", folder + ".out"] if step == "export" else [])]
    spent = timed(lambda: main(arguments) == 0 or sys.exit(f"{step} failed"))
print(json.dumps([spent, peak_megabytes()]))
"""


def start(scratch):
    create_project(sample := scratch / "sample", "sample")
    window, graph, bare = in_turn(
        5, *(partial(timed, python, each, sample) for each in (_OUR_WINDOW, _OUR_START, _BARE_START))
    )
    peer = "Python with Qt, NumPy and pydantic, to a window"
    yield Row("Cold start to the window, still empty", peer, window, bare, 2)
    yield Row("Cold start to the sample's graph", peer, graph, bare, 2)


def tiled(scratch):
    file = projects.large_map(scratch / "maps", 1024, 10_000)
    project = read_project(scratch / "maps/art")
    ours, theirs = in_turn(3, lambda: timed(import_file, file, project), lambda: timed(pytiled_parser.parse_map, file))
    yield Row("Reading a 1024 × 1024 × 3 `.tmx` with 10,000 objects", "`pytiled_parser`", ours, theirs, 1 / 3)

    def command():
        shutil.rmtree(scratch / "imported", ignore_errors=True)
        return timed(python, _COMMAND, "import", file, "-o", scratch / "imported")

    ours, theirs = in_turn(5, command, lambda: timed(call, "tiled", "--export-map", "json", file, scratch / "map.json"))
    yield Row("The whole `import` command on that map", "`tiled --export-map json`", ours, theirs, 1)
    (scene,) = import_to_folder(open_source(file), scratch / "game", ImportOptions()).imported.scenes

    def opening():
        spent = timed(open_project, editor := new_editor(scratch), scratch / "game", scene.model.id)
        close(editor)
        return spent

    ours, theirs = in_turn(3, opening, lambda: timed(call, "tmxrasterizer", "--size", 1024, file, scratch / "map.png"))
    yield Row("Opening that scene, to the first paint", "`tmxrasterizer --size 1024`", ours, theirs, 1 / 3)


def export(scratch):
    folder, out = projects.many_scenes(scratch / "game", 200, 64, 200), scratch / "out"

    def full():
        shutil.rmtree(out, ignore_errors=True)
        return timed(export_saved_banks, folder, out, SilentProgress())

    def after_an_edit():
        scene = json.loads((file := folder / "scenes/s5.json").read_text())
        scene["entities"][-1]["pos"][0] += 0.01
        file.write_text(json.dumps(scene))
        return timed(export_saved_banks, folder, out, SilentProgress())

    theirs, ours = in_turn(3, full, after_an_edit)
    yield Row("Export after one edit, 200 scenes", "a full export", ours, theirs, 1 / 10)


def growth(scratch):
    large, usual = (projects.many_scenes(scratch / str(count), count, 32, 30) for count in (500, 50))
    for step in ("check", "solve", "export", "open", "save"):

        def measure(folder, step=step):
            shutil.rmtree(f"{folder}.out", ignore_errors=True)
            return tuple(json.loads(python(_STEPS, step, folder).splitlines()[-1]))

        ours, theirs = in_turn(3, lambda: measure(large), lambda: measure(usual))
        yield Row(f"`{step}`, 500 scenes", "50 scenes", ours[0], theirs[0], 12)
        yield Row(f"`{step}`, peak memory", "50 scenes", ours[1], theirs[1], 12, "MB")
