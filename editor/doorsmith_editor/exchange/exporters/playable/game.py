"""Exporting a playable game: the frozen player beside the game's banks."""

import sys
import tempfile
from pathlib import Path

from doorsmith.banks.compiler import Compiler
from doorsmith.banks.export import write_export
from doorsmith.banks.shipped_files import GAME_FOLDER, ICON_FILE
from doorsmith.core.problems import InputError
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.analysis.checks.run import checked_build
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.exchange.exporters.contents.report import left_out_lines
from doorsmith_editor.exchange.exporters.contents.selection import select_contents
from doorsmith_editor.exchange.exporters.folder import check_target, write_folder
from doorsmith_editor.exchange.exporters.playable.freezing import PLAYER
from doorsmith_editor.exchange.exporters.playable.import_checks import import_problems
from doorsmith_editor.exchange.exporters.playable.player_build import player_folder, system_name
from doorsmith_editor.exchange.exporters.progress import ExportProgress, ExportResult
from doorsmith_editor.exchange.exporters.record import Content
from doorsmith_editor.project.document.naming import slug
from doorsmith_resources import FOLDER

_OWN_ICON = "assets/icon.png"


def export_game(project: ProjectSource, folder: Path, progress: ExportProgress) -> ExportResult:
    """Check the project, and export it as a program. Raises `InputError`."""
    check_target(project, folder)
    progress.report("Checking and compiling the scenes")
    build = checked_build(ProjectIndex(project), Compiler(project))
    contents = select_contents(project, build)
    if problems := list(import_problems(contents.scripts)):
        raise InputError(*problems)
    name = slug(build.game.name, "play")
    suffix = ".exe" if sys.platform == "win32" else ""
    program = f"{'play' if name == GAME_FOLDER else name}{suffix}"
    with player_folder(progress) as player, tempfile.TemporaryDirectory() as banks:
        write_export(contents.applied_to(build), Path(banks))
        files = _listing(player) | _listing(Path(banks), f"{GAME_FOLDER}/")
        files[program] = files.pop(PLAYER + suffix)
        files[ICON_FILE] = project.files.read(_OWN_ICON) if project.files.stamp(_OWN_ICON) else FOLDER / "icon.png"
        write_folder(folder, "game", files, progress)
    contents.files.add(_OWN_ICON)
    left_out = tuple(left_out_lines(project, contents, build.left_out.values()))
    return ExportResult(f"the program {program}, for {system_name()},", left_out)


def _listing(folder: Path, prefix: str = "") -> dict[str, Content]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_symlink() or path.is_file())
    return {prefix + path.relative_to(folder).as_posix(): path for path in paths}
