"""Bringing an imported file into a project."""

from pathlib import Path

from doorsmith.model.game import Game
from doorsmith.model.project import GAME_FILE, ProjectSource
from doorsmith.model.project_files import ProjectFiles
from doorsmith.model.sources import Source
from doorsmith_editor.exchange.imported import Imported
from doorsmith_editor.exchange.importing import import_file
from doorsmith_editor.project.commands import AddAsset, AddOrRemove
from doorsmith_editor.project.document import Document
from doorsmith_editor.project.scene_edits import set_registered
from doorsmith_editor.project.templates import create_empty_project


def import_into(document: Document, file: Path) -> Imported:
    """Add a file's scenes to an open project, as one undo step. Raises `InputError`, with nothing changed."""
    project, history = document.project, document.history
    imported = import_file(file, project)
    with history.step(f"Import {file.name}"):
        for path, data in imported.assets.items():
            history.do(AddAsset(project.files, path, data))
        for tileset in imported.tilesets:
            history.do(AddOrRemove(project.tilesets, tileset))
        for archetype in imported.archetypes:
            history.do(AddOrRemove(project.archetypes, archetype))
        for scene in imported.scenes:
            history.do(AddOrRemove(project.scenes, scene))
            set_registered(document, scene, True)
    return imported


def import_to_folder(file: Path, folder: Path, name: str | None = None) -> Imported:
    """Add a file's scenes to the project in a folder, making one if there is none. Raises `InputError`."""
    if not (folder / GAME_FILE).exists():
        # A trial run first, so that a file that cannot be imported leaves no project behind.
        import_file(file, ProjectSource(ProjectFiles(folder), Source(GAME_FILE, Game())))
        create_empty_project(folder, name or folder.resolve().name)
    document = Document.open(folder)
    imported = import_into(document, file)
    document.save()
    return imported
