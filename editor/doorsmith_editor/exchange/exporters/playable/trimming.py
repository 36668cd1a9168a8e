"""Making the Linux player small. It uses binutils, which PyInstaller needs too."""

import re
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

from doorsmith_editor.exchange.exporters.playable.player_contents import QT_IMAGE_PLUGINS

_QT_PLUGINS = (
    *(f"imageformats/lib{name}.so" for name in QT_IMAGE_PLUGINS),
    *("platforms/libqxcb.so", "platforms/libqwayland*.so", "platforms/libqoffscreen.so"),
    *("platforminputcontexts/libcompose*", "wayland-decoration-client/*", "wayland-shell-integration/libxdg-shell.so"),
)
_LOADED_BY_NAME = ("libpython", "libSDL2-")
# Not the libraries that wheels bring: auditwheel has rewritten them, and `strip` would break them.
_STRIPPED = ("libpython*", "**/lib-dynload/*.so", "_miniaudio*.so", "_cffi_backend*.so", "pydantic_core/*.so")
# ICU's own "stub data": a header of 32 bytes, for the format "ToCP", and a table of contents with no entries.
_EMPTY_ICU_DATA = struct.pack("<H2B2H4B4s4B12x32x", 32, 0xDA, 0x27, 20, 0, 0, 0, 2, 0, b"ToCP", 1, 0, 0, 0)


def trim_player(internal: Path) -> None:
    """`internal` is the frozen player's folder of libraries."""
    qt = internal / "PySide6/Qt"
    shutil.rmtree(qt / "translations", ignore_errors=True)
    for plugin in list(qt.glob("plugins/*/*")):
        if not any(map(plugin.match, _QT_PLUGINS)):
            plugin.unlink()
    # Every library is found at the top. A link there would double its size in a zip, or be lost.
    for link in [file for file in internal.glob("lib*") if file.is_symlink()]:
        link.resolve().replace(link)
    _remove_unused_libraries(internal)
    for library in internal.glob("libicudata.so.*"):
        _empty_icu_data(library)
    _run("strip", "--strip-unneeded", *(file for pattern in _STRIPPED for file in internal.glob(pattern)))


def _remove_unused_libraries(internal: Path) -> None:
    """Remove each library that no module or plugin needs, directly or through another."""
    files = set(internal.rglob("*.so*"))
    libraries = {file for file in files if file.name.startswith("lib") and file.parents[1].name != "plugins"}
    spare = {file for file in libraries if not file.name.startswith(_LOADED_BY_NAME)}
    found = files - spare
    while found:
        needed = set(re.findall(r"(?m)^\s*NEEDED\s+(\S+)", _run("objdump", "--private-headers", *found)))
        found = {file for file in spare if file.name in needed}
        spare -= found
    for file in spare:
        file.unlink()


def _empty_icu_data(library: Path) -> None:
    """Replace 32 MB of tables for sorting, time zones and old encodings. Qt draws text without them."""
    symbol = f"icudt{library.name.split('.')[2]}_dat"
    source = (
        f".section .rodata\n.balign 16\n.globl {symbol}\n.type {symbol}, %object\n"
        f"{symbol}: .byte {', '.join(map(str, _EMPTY_ICU_DATA))}\n.size {symbol}, {len(_EMPTY_ICU_DATA)}\n"
    )
    with tempfile.TemporaryDirectory() as work:
        Path(work, "data.s").write_text(source, "ascii")
        _run("as", Path(work, "data.s"), "-o", Path(work, "data.o"))
        library.unlink()
        _run("ld", "-shared", "-s", "-z", "noexecstack", "-soname", library.name, Path(work, "data.o"), "-o", library)


def _run(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, errors="replace", check=True).stdout
