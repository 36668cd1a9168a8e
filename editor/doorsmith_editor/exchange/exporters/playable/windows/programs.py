"""Making the player's two programs into one game's."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from doorsmith_editor.exchange.exporters.playable.player_contents import PLAYER
from doorsmith_editor.exchange.exporters.playable.windows.pe_files import with_identity

INTERNAL = "_internal"
START_MODULE = "start_game"


def named_programs(player: Path, program: str, title: str, icons: Mapping[int, bytes]) -> dict[str, bytes]:
    """The launcher and Python, by their paths. Explorer shows the first, and Task Manager the second."""
    launcher, python = (
        with_identity((folder / f"{PLAYER}.exe").read_bytes(), program, title, icons)
        for folder in (player, player / INTERNAL)
    )
    # The launcher finds this line before the zip at its own end, and has that Python run the zip.
    # -B, because cached bytecode would hold the path of whoever tried the game before packing it.
    command = f"#!<launcher_dir>\\{INTERNAL}\\{program} -I -B\r\n"
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr(zipfile.ZipInfo("__main__.py"), f"import {START_MODULE}\n{START_MODULE}.main({title!a})\n")
    return {f"{INTERNAL}/{program}": python, program: launcher + command.encode() + script.getvalue()}
