"""Exporting a playable game: the frozen player beside the game's banks."""

import tempfile
from pathlib import Path

from doorsmith.banks.export import write_export
from doorsmith.banks.shipped_files import GAME_FOLDER, ICON_FILE
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.exchange.exporters.contents.shipped_game import OWN_ICON, shipped_game
from doorsmith_editor.exchange.exporters.folder import check_target, write_folder
from doorsmith_editor.exchange.exporters.playable.import_checks import import_problems
from doorsmith_editor.exchange.exporters.playable.player_build import player_folder
from doorsmith_editor.exchange.exporters.playable.player_contents import PLAYER
from doorsmith_editor.exchange.exporters.playable.targets import HOST, system_name
from doorsmith_editor.exchange.exporters.playable.windows.icon import icon_images
from doorsmith_editor.exchange.exporters.playable.windows.programs import named_programs
from doorsmith_editor.exchange.exporters.progress import ExportProgress, ExportResult
from doorsmith_editor.exchange.exporters.record import Content
from doorsmith_editor.project.document.naming import slug


def export_game(project: ProjectSource, folder: Path, progress: ExportProgress, target: str = HOST) -> ExportResult:
    """Check the project, and export it as a program for one of `TARGETS`. Raises `InputError`."""
    check_target(project, folder)
    build, icon, left_out = shipped_game(project, progress, import_problems)
    name = slug(build.game.name, "play")
    program = ("play" if name == GAME_FOLDER else name) + (".exe" if target == "windows" else "")
    with player_folder(target, progress) as player, tempfile.TemporaryDirectory() as banks:
        write_export(build, Path(banks))
        files = _listing(player) | _listing(Path(banks), f"{GAME_FOLDER}/") | {ICON_FILE: icon}
        if target == "windows":
            files = {name: file for name, file in files.items() if Path(name).name != f"{PLAYER}.exe"}
            files |= named_programs(player, program, build.game.name, icon_images(icon, OWN_ICON))
        else:
            files[program] = files.pop(PLAYER)
        write_folder(folder, "game", files, progress)
    return ExportResult(f"the program {program}, for {system_name(target)},", left_out)


def _listing(folder: Path, prefix: str = "") -> dict[str, Content]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_symlink() or path.is_file())
    return {prefix + path.relative_to(folder).as_posix(): path for path in paths}
