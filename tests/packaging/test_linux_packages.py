import re
import shutil
import subprocess
from pathlib import Path

import PySide6
import pytest

PACKAGES = {"libxcb-cursor0": "libxcb-cursor.so.0", "fonts-dejavu-core": "font", "xvfb": "Xvfb"}


class FakeHost:
    def __init__(self, lacks, manager="apt-get", root=False, sudo=False, online=True):
        self.lacks = {*lacks, *{"apt-get", "dnf", "pacman", "zypper"} - {manager}}
        self.root, self.sudo, self.online = root, sudo, online
        self.commands = []
        self.said = ""

    def has_library(self, name):
        return name not in self.lacks

    has_program = has_module = has_library

    def has_font(self):
        return "font" not in self.lacks

    def is_root(self):
        return self.root

    def has_passwordless_sudo(self):
        return self.sudo

    def run(self, command):
        self.commands.append(command)
        if self.online:
            self.lacks -= set(map(PACKAGES.get, command))

    def say(self, text):
        self.said += f"{text}\n"


@pytest.fixture
def linux(script):
    return script("linux_packages")


def test_a_complete_machine_is_left_alone(linux):
    host = FakeHost([], root=True)
    assert linux.provide(linux.missing_for_qt, host, "")
    assert (host.commands, host.said) == ([], "")


@pytest.mark.parametrize("root", [True, False])
def test_installs_only_what_is_missing_when_it_may(linux, root):
    host = FakeHost(["libxcb-cursor.so.0", "font"], root=root, sudo=not root)
    assert linux.provide(linux.missing_for_qt, host, "")
    refresh, install = host.commands
    assert refresh[-2:] == ["apt-get", "update"]
    assert install[-3:] == ["--no-install-recommends", "libxcb-cursor0", "fonts-dejavu-core"]
    assert (install[:2] == ["sudo", "-n"]) != root


@pytest.mark.parametrize(
    ("manager", "advice"),
    [
        ("apt-get", "sudo apt-get update && sudo apt-get install -y --no-install-recommends libxcb-cursor0\n"),
        ("dnf", "sudo dnf install -y 'libxcb-cursor.so.0()(64bit)'\n"),
        ("pacman", "sudo pacman -S --needed --noconfirm xcb-util-cursor\n"),
        ("zypper", "sudo zypper --non-interactive install 'libxcb-cursor.so.0()(64bit)'\n"),
        (None, "your system's package manager"),
    ],
)
def test_prints_the_command_when_it_may_not(linux, manager, advice):
    host = FakeHost(["libxcb-cursor.so.0"], manager)
    assert not linux.provide(linux.missing_for_qt, host, "no window opens")
    assert not host.commands
    assert "lacks libxcb-cursor.so.0, so no window opens" in host.said
    assert advice in host.said


def test_a_failed_install_is_reported(linux):
    host = FakeHost(["Xvfb"], root=True, online=False)
    assert not linux.provide(linux.missing_for_window_tests, host, "a test is skipped")
    assert "lacks Xvfb, so a test is skipped" in host.said


def test_a_python_without_ensurepip_is_noticed(linux):
    host = FakeHost(["ensurepip"])
    assert not linux.provide(linux.missing_for_venv, host, "")
    assert re.search(r"python3\.\d+-venv", host.said)


def test_the_list_covers_what_the_installed_qt_links_to(linux):
    qt = Path(PySide6.__file__).parent / "Qt"
    plugin = qt / "plugins/platforms/libqxcb.so"
    if not (plugin.exists() and shutil.which("readelf")):
        pytest.skip("needs Qt's xcb plugin and readelf")
    files = [plugin, *(qt / f"lib/libQt6{name}.so.6" for name in ("XcbQpa", "Gui", "Core", "DBus", "Widgets"))]
    listing = subprocess.run(["readelf", "-d", *files], capture_output=True, text=True, check=True).stdout
    linked = set(re.findall(r"\(NEEDED\).*\[(.+)\]", listing))
    always_there = re.compile(r"(lib(Qt6|icu|stdc|gcc_s)|lib(c|m|z|dl|rt|pthread)\.so|ld-linux)")
    assert linked
    assert {name for name in linked if not always_there.match(name)} <= {need.name for need in linux.QT_LIBRARIES}
