"""How PyInstaller is run, for the player and for the editor.

`python -m doorsmith_editor.exchange.exporters.playable.freezing DIR` builds the player into DIR/player.
"""

import pkgutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import doorsmith
from doorsmith_editor.exchange.exporters.playable.notices import NOTICES_FILE, frozen_notices, notices_text
from doorsmith_editor.exchange.exporters.playable.player_contents import LEFT_OUT, LEFT_OUT_OF_PLAYER, PLAYER
from doorsmith_editor.exchange.exporters.playable.private_paths import remove_private_paths, sysconfig_options
from doorsmith_editor.exchange.exporters.playable.trimming import trim_player
from doorsmith_resources import FOLDER


def freeze(
    script: Path, name: str, into: Path, more: Sequence[str] = (), trim: Callable[[Path], None] | None = None
) -> Path:
    """Build a program as the folder `into/name`, with the licences of all that `trim` leaves in it."""
    from PyInstaller.__main__ import run

    # Scripts are loaded at run time, so PyInstaller cannot see their imports.
    hidden = ["_cffi_backend", *modules_of(*sorted(sys.stdlib_module_names), "numpy", "doorsmith")]
    hidden += ["sdl2", "sdl2dll"]
    with tempfile.TemporaryDirectory() as work:
        # A copy, since PyInstaller takes the modules beside a script for top-level ones.
        (start := Path(work) / "start.py").write_bytes(script.read_bytes())
        options = [f"--name={name}", f"--distpath={into}", f"--workpath={work}", f"--specpath={work}"]
        options += ["--noconfirm", "--noupx", "--log-level=WARN", f"--paths={Path(doorsmith.__file__).parents[1]}"]
        if sys.platform != "linux":
            options.append(f"--icon={FOLDER / 'icon.png'}")
        if sys.platform == "win32":  # it prints when started from a console, and shows none when started by a click
            options.append("--hide-console=hide-early")
        options += [f"--exclude-module={module}" for module in LEFT_OUT]
        options += [*_sdl_options(), *sysconfig_options(Path(work))]
        run([str(start), *options, *(f"--hidden-import={module}" for module in hidden), *more])
        if trim:
            trim(into / name / "_internal")
        for built in (into / name, into / f"{name}.app"):
            remove_private_paths(built)
        (into / name / NOTICES_FILE).write_text(notices_text(frozen_notices(Path(work) / name, into / name)), "utf-8")
    return into / name


def freeze_player(into: Path) -> Path:
    unused = ("doorsmith_editor", "PySide6.QtNetwork", "PySide6.QtDBus", *LEFT_OUT_OF_PLAYER)
    script = Path(doorsmith.__file__).with_name("player.py")
    options = [f"--exclude-module={module}" for module in unused]
    return freeze(script, PLAYER, into, options, trim_player if sys.platform == "linux" else None)


def _sdl_options() -> list[str]:
    """PyInstaller options that bundle SDL's core, which is loaded by its path, and none of its add-ons."""
    if not ((spec := find_spec("sdl2dll")) and spec.origin):
        return []
    folder = Path(spec.origin).with_name("dll")
    libraries = [*folder.glob("libSDL2-*.so"), *folder.glob("SDL2.dll"), *folder.glob("SDL2.framework/Versions/A/SDL2")]
    return [f"--add-binary={file}:{file.parent.relative_to(folder.parents[1]).as_posix()}" for file in libraries]


def modules_of(*names: str) -> Iterator[str]:
    """The named modules that are installed, and all their submodules except tests."""
    for name in names:
        if name not in LEFT_OUT and (spec := find_spec(name)):
            yield name
            for folder in spec.submodule_search_locations or ():
                yield from _submodules(name, Path(folder))


def _submodules(package: str, folder: Path) -> Iterator[str]:
    for _, name, is_package in pkgutil.iter_modules([str(folder)]):
        if name not in ("test", "tests", "conftest", "__main__") and (module := f"{package}.{name}") not in LEFT_OUT:
            yield module
            if is_package:
                yield from _submodules(module, folder / name)


if __name__ == "__main__":
    freeze_player(Path(sys.argv[1]))
