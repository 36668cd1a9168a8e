"""Finds the system packages that a Linux machine lacks, and installs them or says how to."""

import ctypes
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Need(NamedTuple):
    """Something to install, and its package under each manager."""

    name: str
    apt: str
    dnf: str
    pacman: str
    zypper: str


def _library(soname: str, apt: str, pacman: str) -> Need:
    provider = f"{soname}()(64bit)"  # RPM systems name packages differently, but all find one by its library
    return Need(soname, apt, provider, pacman, provider)


QT_LIBRARIES = (
    _library("libEGL.so.1", "libegl1", "libglvnd"),
    _library("libGL.so.1", "libgl1", "libglvnd"),
    _library("libX11-xcb.so.1", "libx11-xcb1", "libx11"),
    _library("libX11.so.6", "libx11-6", "libx11"),
    _library("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    _library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    _library("libfreetype.so.6", "libfreetype6", "freetype2"),
    _library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    _library("libgthread-2.0.so.0", "libglib2.0-0", "glib2"),
    _library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    _library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    _library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    _library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    _library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    _library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    _library("libxcb-render.so.0", "libxcb-render0", "libxcb"),
    _library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    _library("libxcb-shm.so.0", "libxcb-shm0", "libxcb"),
    _library("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
    _library("libxcb-util.so.1", "libxcb-util1", "xcb-util"),
    _library("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
    _library("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
    _library("libxcb.so.1", "libxcb1", "libxcb"),
    _library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    _library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    _library("libzstd.so.1", "libzstd1", "zstd"),
)
"""What QtGui and the xcb plugin link to, besides the C and C++ runtimes and what PySide6 brings itself."""

_FONT = Need("a font", "fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu", "dejavu-fonts")
_WINDOW_TOOLS = (
    Need("Xvfb", "xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb", "xorg-x11-server-Xvfb"),
    Need("xdotool", "xdotool", "xdotool", "xdotool", "xdotool"),
    Need("openbox", "openbox", "openbox", "openbox", "openbox"),
)


class _Manager(NamedTuple):
    column: str
    install: tuple[str, ...]
    refresh: tuple[str, ...] = ()


_MANAGERS = (
    _Manager("apt", ("apt-get", "install", "-y", "--no-install-recommends"), ("apt-get", "update")),
    _Manager("dnf", ("dnf", "install", "-y")),
    # No refresh: on Arch, refreshing without upgrading everything can break the system.
    _Manager("pacman", ("pacman", "-S", "--needed", "--noconfirm")),
    _Manager("zypper", ("zypper", "--non-interactive", "install")),
)


class Host:
    """Every query of this machine and every change to it, so that tests can replace them."""

    def has_library(self, soname: str) -> bool:
        try:
            ctypes.CDLL(soname)
        except OSError:
            return False
        return True

    def has_program(self, name: str) -> bool:
        return shutil.which(name) is not None

    def has_module(self, name: str) -> bool:
        importlib.invalidate_caches()
        return importlib.util.find_spec(name) is not None

    def has_font(self) -> bool:
        folders = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")
        return any(any(Path(folder).expanduser().rglob("*.[ot]t[fc]")) for folder in folders)

    def is_root(self) -> bool:
        return sys.platform != "win32" and os.geteuid() == 0

    def has_passwordless_sudo(self) -> bool:
        return self.has_program("sudo") and not subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode

    def run(self, command: list[str]) -> None:
        subprocess.call(command, stdin=subprocess.DEVNULL, stdout=2)

    def say(self, text: str) -> None:
        print(text, file=sys.stderr)


def missing_for_qt(host: Host) -> list[Need]:
    libraries = [need for need in QT_LIBRARIES if not host.has_library(need.name)]
    return libraries if host.has_font() else [*libraries, _FONT]


def missing_for_window_tests(host: Host) -> list[Need]:
    return [need for need in _WINDOW_TOOLS if not host.has_program(need.name)]


def missing_for_venv(host: Host) -> list[Need]:
    """Debian and Ubuntu ship part of Python's standard library apart."""
    package = f"python3.{sys.version_info.minor}-venv"
    return [] if host.has_module("ensurepip") else [Need("ensurepip", package, "python3", "python", "python3")]


def provide(find_missing: Callable[[Host], list[Need]], host: Host, consequence: str) -> bool:
    """Install what is missing if that takes no password, or else print the command. True if nothing is missing now."""
    missing = find_missing(host)
    manager = next((manager for manager in _MANAGERS if host.has_program(manager.install[0])), None)
    if missing and manager and (host.is_root() or host.has_passwordless_sudo()):
        host.say(f"Installing system packages for {_names(missing)}")
        prefix = [] if host.is_root() else ["sudo", "-n"]
        for command in _commands(manager, missing):
            # A failed refresh is not the end: one dead source fails it, and the others may still serve.
            host.run([*prefix, "env", "DEBIAN_FRONTEND=noninteractive", *command])
        missing = find_missing(host)
    if not missing:
        return True
    host.say(f"This system lacks {_names(missing)}, so {consequence}.")
    if manager:
        prefix = [] if host.is_root() else ["sudo"]
        line = " && ".join(shlex.join([*prefix, *command]) for command in _commands(manager, missing))
        host.say(f"To install what is missing, run:\n    {line}")
    else:
        host.say("Install what is missing with your system's package manager.")
    return False


def _commands(manager: _Manager, needs: list[Need]) -> list[list[str]]:
    install = [*manager.install, *dict.fromkeys(getattr(need, manager.column) for need in needs)]
    return [list(manager.refresh), install] if manager.refresh else [install]


def _names(needs: list[Need]) -> str:
    return ", ".join(need.name for need in needs)
