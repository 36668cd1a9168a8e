"""Opening a project, as work for `run_task`."""

from pathlib import Path

from doorsmith.worlds.grown import grown
from doorsmith_editor.project.document import Document
from doorsmith_editor.ui.tasks import Progress


def open_project(folder: Path, progress: Progress) -> Document:
    progress.report("Reading its files")
    document = Document.open(folder)
    scenes = document.project.all_scenes()
    for index, scene in enumerate(scenes):
        progress.report(scene.model.title, index / len(scenes))
        grown(document.project, scene)  # it is kept, so the window need not wait for it
    return document
