"""Opening a project, as work for `run_task`."""

from pathlib import Path

from doorsmith.worlds.generated_scene import generate_scene
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.tasks.background import TaskProgress


def open_project(folder: Path, progress: TaskProgress) -> Document:
    """Read a project, and generate its scenes."""
    progress.report("Reading its files")
    document = Document.open(folder)
    scenes = document.project.all_scenes()
    for index, scene in enumerate(scenes):
        progress.report(scene.model.title, index / len(scenes))
        generate_scene(document.project, scene)  # cached, so the window need not wait for it
    return document
