"""Writing a shuffled project into a new folder, whole or not at all."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from doorsmith.core.problems import InputError, Problem, file_error
from doorsmith.model.project.project import GAME_FILE, ProjectSource
from doorsmith.model.project.sources import Source
from doorsmith_editor.shuffle.shuffling import Shuffled

SPOILERS_FILE = "spoilers.txt"
TOUR_FILE = "tours/win.tour"


def check_target(project: ProjectSource, folder: Path) -> None:
    """Raises `InputError` unless the folder is new or empty, and outside the project."""
    try:
        if Path(os.path.realpath(folder)).is_relative_to(project.files.root):
            cause = "this is inside the project; choose a folder outside it"
        elif os.path.lexists(folder) and not folder.is_dir():
            cause = "this is not a folder; choose a new or empty one"
        elif folder.exists() and any(folder.iterdir()):
            cause = "this folder is not empty; choose a new or empty one"
        else:
            return
    except OSError as error:
        raise file_error(folder, error, "write") from error
    raise InputError(Problem("bad-target", str(folder), "", cause))


def write_shuffled(shuffled: Shuffled, folder: Path) -> None:
    """It is written under a hidden name, and then renamed. Raises `InputError`."""
    check_target(shuffled.project, folder)
    exists = folder.exists()  # then it is kept, since it may be someone's working directory or a mount point
    staging = (folder if exists else folder.parent) / f".shuffle-{secrets.token_hex(6)}"
    moved: list[Path] = []
    try:
        for name, data in _files(shuffled):
            (staging / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).write_bytes(data)
        if exists:
            for path in sorted(staging.iterdir(), key=lambda each: each.name == GAME_FILE):
                moved.append(path.rename(folder / path.name))
        else:
            staging.rename(folder)
    except OSError as error:
        for path in moved:
            path.rename(staging / path.name)
        raise file_error(folder, error, "write") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _files(shuffled: Shuffled) -> Iterator[tuple[str, bytes]]:
    """Unsaved edits are included. The project's own tours are not, since they expect the items where they were."""
    project = shuffled.project
    game = project.game.model
    # An id of its own keeps its saved games apart from those of the original, and of other seeds.
    identity = hashlib.sha256(f"{game.id or game.name} {shuffled.seed}".encode()).hexdigest()[:20]
    made = {source.path: source.encode() for source in project.sources()}
    made[GAME_FILE] = Source(GAME_FILE, game.without("saved_as", "saved_with").changed(id=identity)).encode()
    made |= {TOUR_FILE: shuffled.tour.encode(), SPOILERS_FILE: shuffled.spoilers.encode()}
    yield from made.items()
    for path in sorted({*_on_disk(project.files.root), *project.files.unsaved}.difference(made)):
        if project.collection_for(path) is None and not path.startswith("tours/"):
            yield path, project.files.read(path)


def _on_disk(root: Path) -> Iterator[str]:
    """All but hidden files, such as git's, and links that lead out of the project."""
    for folder, folders, names in os.walk(root):
        folders[:] = (name for name in folders if not name.startswith(".") and name != "__pycache__")
        for path in (Path(folder, name) for name in names if not name.startswith(".")):
            if path.is_file() and path.resolve().is_relative_to(root):
                yield path.relative_to(root).as_posix()
