"""Making a new project."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

from doorsmith.core.files import replace_files
from doorsmith.core.problems import InputError, Problem, file_error
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.project.project import GAME_FILE, build_shared_models, read_files
from doorsmith.model.project.sources import Source
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.uids import new_game_id
from doorsmith_editor.project.edits.skin_edits import ready_skins
from doorsmith_resources import FOLDER

Template = Literal["blank", "sample", "metroidvania"]


def create_project(folder: Path, template: Template = "blank", name: str | None = None) -> None:
    """Create a project from a template. Raises `InputError` if the folder is in use or cannot be written."""
    files = _files_in(FOLDER / "starter") | _files_in(FOLDER / "templates" / template)
    game = read_model(GameModel, files[GAME_FILE], GAME_FILE).changed(id=new_game_id())
    if name or template == "blank":
        game = game.changed(name=name or folder.resolve().name)
    for ready in ready_skins().values():
        if game.skin and game.skin.font == ready.skin.font:
            files = ready.files() | files
    files[GAME_FILE] = Source(GAME_FILE, game).encode()
    _write_new(folder, files)


def empty_document(scratch: Path, name: str) -> Document:
    """A project with the starter art and no scenes, for an import to fill. Raises `InputError`.

    Its files are all unsaved, and its folder, `scratch`, stays empty. `save_as_new` writes them.
    """
    build_shared_models()
    game = GameModel(format=1, id=new_game_id(), name=name, tile_size=16, player="hero", scenes=())
    game = game.changed(screens={"show_ending": True, "inventory": True, "map": True})
    files = ProjectFiles(scratch)
    files.unsaved |= _files_in(FOLDER / "starter") | {GAME_FILE: Source(GAME_FILE, game).encode()}
    return Document(read_files(files))


def save_as_new(document: Document, folder: Path) -> None:
    """Write what began as an `empty_document` into a new or empty folder. Raises `InputError`."""
    _write_new(folder, {path: data for path, data in document.encoded_changes().items() if data is not None})


def _files_in(folder: Path) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _write_new(folder: Path, files: dict[str, bytes]) -> None:
    try:
        in_use = folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir())
    except OSError as error:
        raise file_error(folder, error, "make a project in") from error
    if in_use:
        raise InputError(Problem("bad-target", str(folder), "", "this folder is not empty; choose a new or empty one"))
    # game.json comes last: a folder that has one is a whole project.
    ordered = sorted(files, key=lambda path: path == GAME_FILE)
    with ThreadPoolExecutor(8, "doorsmith-flush") as workers:
        replace_files({folder / path: files[path] for path in ordered}, workers)
