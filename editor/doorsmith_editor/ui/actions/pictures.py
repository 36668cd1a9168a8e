"""The action that saves the current view as a PNG."""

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


def save_picture(workspace: Workspace) -> None:
    """Save the open scene at full size, or the graph if no scene is open."""
    project = workspace.session.project
    if canvas := workspace.tabs.canvas:
        scene = canvas.scene
        _ask_and_save(workspace, scene.model.title, lambda: scene_picture(ArtCache(project), scene))
    else:
        name = f"{project.game.model.name} graph"
        _ask_and_save(workspace, name, partial(graph_picture, project, workspace.tabs.graph.diagram))


def _ask_and_save(workspace: Workspace, name: str, draw: Callable[[], QImage]) -> None:
    suggested = workspace.session.project.files.root.parent / f"{slug(name)}.png"
    if path := ask_where_to_save(workspace, "Save a picture", suggested, "Pictures (*.png)"):
        run_task(workspace, f"Saving {path.name}", partial(_write, draw, path))
        workspace.session.notify(f"Saved {path.name}.")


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
