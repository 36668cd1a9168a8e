"""The player and a game's banks, put together."""

import sys
import tempfile
from pathlib import Path

from doorsmith.banks.compiler import Compiler
from doorsmith.banks.export import export
from doorsmith.banks.shipped import GAME_FOLDER, ICON_FILE
from doorsmith.core.problems import InputError
from doorsmith.model.project import ProjectSource
from doorsmith_editor.analysis.checks import checked_build
from doorsmith_editor.analysis.survey import Survey
from doorsmith_editor.exchange.export.contents.report import left_out_lines
from doorsmith_editor.exchange.export.contents.selection import select_contents
from doorsmith_editor.exchange.export.folder import check_target, write_folder
from doorsmith_editor.exchange.export.playable.freezing import PLAYER
from doorsmith_editor.exchange.export.playable.import_checks import import_problems
from doorsmith_editor.exchange.export.playable.players import player_folder, system_name
from doorsmith_editor.exchange.export.progress import Exported, Progress
from doorsmith_editor.exchange.export.record import Content
from doorsmith_editor.project.naming import slug
from doorsmith_resources import FOLDER

_OWN_ICON = "assets/icon.png"


def export_game(project: ProjectSource, folder: Path, progress: Progress) -> Exported:
    """Raises `InputError`."""
    check_target(project, folder)
    progress.report("Checking and compiling the scenes")
    build = checked_build(Survey(project), Compiler(project))
    contents = select_contents(project, build)
    if problems := list(import_problems(contents.scripts)):
        raise InputError(*problems)
    name, suffix = slug(build.game.name, "play"), ".exe" if sys.platform == "win32" else ""
    program = f"{'play' if name == GAME_FOLDER else name}{suffix}"
    with player_folder(progress) as player, tempfile.TemporaryDirectory() as banks:
        export(contents.applied_to(build), Path(banks))
        files = _listing(player) | _listing(Path(banks), f"{GAME_FOLDER}/")
        files[program] = files.pop(PLAYER + suffix)
        files[ICON_FILE] = project.files.read(_OWN_ICON) if project.files.stamp(_OWN_ICON) else FOLDER / "icon.png"
        write_folder(folder, "game", files, progress)
    contents.files.add(_OWN_ICON)
    left_out = tuple(left_out_lines(project, contents, build.left_out.values()))
    return Exported(f"the program {program}, for {system_name()},", left_out)


def _listing(folder: Path, prefix: str = "") -> dict[str, Content]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_symlink() or path.is_file())
    return {prefix + path.relative_to(folder).as_posix(): path for path in paths}
