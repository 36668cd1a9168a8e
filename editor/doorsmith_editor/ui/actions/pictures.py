"""Saving what is in view as a picture."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage

from doorsmith.core.files import replace_files
from doorsmith_editor.project.document.naming import slug
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.dialogs.prompts import ask_where_to_save
from doorsmith_editor.ui.graph.graph_picture import graph_picture
from doorsmith_editor.ui.rendering.art_cache import ArtCache
from doorsmith_editor.ui.rendering.scene_pictures import png_bytes, scene_picture
from doorsmith_editor.ui.tasks.background import TaskProgress, run_task
from doorsmith_editor.ui.workspace.workspace import Workspace


def save_picture(space: Workspace) -> None:
    """The open scene at full size, or else the graph."""
    project = space.session.project
    if canvas := space.tabs.canvas:
        scene = canvas.scene
        _ask_and_save(space, scene.model.title, lambda: scene_picture(ArtCache(project), scene))
    else:
        name = f"{project.game.model.name} graph"
        _ask_and_save(space, name, partial(graph_picture, project, space.tabs.graph.diagram))


def _ask_and_save(space: Workspace, name: str, draw: Callable[[], QImage]) -> None:
    suggested = space.session.project.files.root.parent / f"{slug(name)}.png"
    if path := ask_where_to_save(space, "Save a picture", suggested, "Pictures (*.png)"):
        run_task(space, f"Saving {path.name}", partial(_write, draw, path))
        space.session.notify(f"Saved {path.name}.")


def _write(draw: Callable[[], QImage], path: Path, progress: TaskProgress) -> None:
    progress.report("Drawing")
    image = draw()
    progress.report("Compressing")
    data = png_bytes(image)
    progress.commit()
    replace_files({path: data})


ACTION_SET = ActionSet(
    {"save_picture": EditorAction("Save a picture…", save_picture, "", "image-outline")}, {"File": "save_picture"}
)
