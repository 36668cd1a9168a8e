"""Saving what is in view as a picture."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog

from doorsmith.core.files import replace_files
from doorsmith_editor.project.naming import slug
from doorsmith_editor.ui.graph.picture import graph_picture
from doorsmith_editor.ui.pictures import scene_picture
from doorsmith_editor.ui.shell.areas.area import Action, Area
from doorsmith_editor.ui.shell.workspace import Workspace
from doorsmith_editor.ui.studio import Studio
from doorsmith_editor.ui.tasks import Progress, run_task


def save_picture(space: Workspace) -> None:
    """The open scene at full size, or else the graph."""
    project = space.session.project
    if canvas := space.tabs.canvas:
        scene = canvas.scene
        _ask_and_save(space, scene.model.title, lambda: scene_picture(Studio(project), scene))
    else:
        name = f"{project.game.model.name} graph"
        _ask_and_save(space, name, partial(graph_picture, project, space.tabs.graph.diagram))


def _ask_and_save(space: Workspace, name: str, draw: Callable[[], QImage]) -> None:
    suggested = space.session.project.files.root.parent / f"{slug(name)}.png"
    chosen, _ = QFileDialog.getSaveFileName(space, "Save a picture", str(suggested), "Pictures (*.png)")
    if chosen:
        path = Path(chosen if chosen.lower().endswith(".png") else f"{chosen}.png")
        run_task(space, f"Saving {path.name}", partial(_write, draw, path))
        space.session.notify(f"Saved {path.name}.")


def _write(draw: Callable[[], QImage], path: Path, progress: Progress) -> None:
    progress.report("Drawing")
    image, buffer = draw(), QBuffer()
    progress.report("Compressing")
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # the stubs ask for bytes, which PySide refuses
    progress.commit()
    replace_files({path: bytes(buffer.data().data())})


AREA = Area({"save_picture": Action("Save a picture…", save_picture, "", "image-outline")}, {"File": "save_picture"})
