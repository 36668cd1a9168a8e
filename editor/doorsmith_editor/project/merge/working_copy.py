"""What the merge driver reads of the project around a file."""

from contextlib import suppress
from pathlib import Path

from doorsmith.core.problems import InputError
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.project.project import GAME_FILE, ProjectSource, read_source
from doorsmith.model.project.sources import Source


def enclosing_project(file: Path) -> tuple[str, ProjectSource | None]:
    """The file's path in its project, and that project with only its game and terrains, if those can be read."""
    root = next((folder for folder in file.parents if (folder / GAME_FILE).is_file()), None)
    if root is None:
        return file.as_posix(), None
    files = ProjectFiles(root)
    project = None
    with suppress(InputError):
        project = ProjectSource(files, Source(GAME_FILE, read_model(GameModel, files.read(GAME_FILE), GAME_FILE)))
        for path in files.find("terrains", ".json"):
            with suppress(InputError):
                project.terrains[path] = read_source(path, files.read(path), project.game.model)
    return file.relative_to(root).as_posix(), project
