"""Opening a folder as a build, whether it holds a project or an export."""

from pathlib import Path

from doorsmith.banks.build import Build
from doorsmith.banks.compiler import Compiler
from doorsmith.banks.export import export_folder, open_export
from doorsmith.core.problems import InputError
from doorsmith.model.project.project import read_project


def open_game(path: Path, scene: str | None = None) -> Build:
    """The whole game, or one scene of it. Raises `InputError` for files that cannot be read; it runs no other check."""
    if folder := export_folder(path):
        return open_export(folder).only(scene) if scene else open_export(folder)
    project = read_project(path)
    if scene:
        return Compiler(project).one_scene(project.find_scene(scene))
    if project.unreadable:
        raise InputError(*project.read_problems())
    return Compiler(project).whole_game()
