"""Opening and importing, as work for `run_task`."""

from pathlib import Path

from doorsmith.model.game import Game
from doorsmith.model.project import GAME_FILE, ProjectSource
from doorsmith.model.project_files import ProjectFiles
from doorsmith.model.sources import Source
from doorsmith.worlds.grown import grown
from doorsmith_editor.exchange.imported import Imported
from doorsmith_editor.project.commands import AddAsset, AddOrRemove
from doorsmith_editor.project.document import Document
from doorsmith_editor.project.scene_edits import set_registered
from doorsmith_editor.project.templates import create_empty_project
from doorsmith_editor.ui.tasks import Progress


def open_project(folder: Path, progress: Progress) -> Document:
    progress.report("Reading its files")
    document = Document.open(folder)
    scenes = document.project.all_scenes()
    for index, scene in enumerate(scenes):
        progress.report(scene.model.title, index / len(scenes))
        grown(document.project, scene)  # it is kept, so the window need not wait for it
    return document


def read_import(file: Path, project: ProjectSource, progress: Progress) -> Imported:
    # The importer brings an XML parser and an image library that starting up has no need of.
    from doorsmith_editor.exchange.importing import import_file

    progress.report("Reading the map and its images")
    return import_file(file, project)


def adopt(document: Document, imported: Imported, label: str) -> None:
    """Add what was read to a project, as one undo step."""
    project, history = document.project, document.history
    with history.step(label):
        for path, data in imported.assets.items():
            history.do(AddAsset(project.files, path, data))
        for tileset in imported.tilesets:
            history.do(AddOrRemove(project.tilesets, tileset))
        for archetype in imported.archetypes:
            history.do(AddOrRemove(project.archetypes, archetype))
        for scene in imported.scenes:
            history.do(AddOrRemove(project.scenes, scene))
            set_registered(document, scene, True)


def import_as_project(file: Path, folder: Path, name: str, progress: Progress) -> Imported:
    if not (folder / GAME_FILE).exists():
        # A trial run first, so that an import that fails or is cancelled leaves no project behind.
        read_import(file, ProjectSource(ProjectFiles(folder), Source(GAME_FILE, Game())), progress)
        progress.commit()
        create_empty_project(folder, name)
    document = Document.open(folder)
    imported = read_import(file, document.project, progress)
    progress.commit()
    adopt(document, imported, "Import")
    document.save()
    return imported
