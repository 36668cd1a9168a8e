import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    (folder / "packaging").mkdir(parents=True)
    (folder / "packaging/constraints.txt").write_text("numpy==2.0\n")
    (folder / "pyproject.toml").write_text("")
    return folder


@pytest.fixture
def prepare(script):
    """Prepares a venv whose Python and pip are fakes, and returns the slow steps that this took."""
    module = script("checkout_venv")

    def prepare(checkout, dev=False, offline=False):
        steps = []

        class Fake(module.CheckoutVenv):
            def create(self):
                steps.append("create")
                shutil.rmtree(self.folder, ignore_errors=True)
                Path(self.program("python")).parent.mkdir(parents=True)
                Path(self.program("python")).touch()

            def succeeds(self, *arguments):
                damaged = "-c" in arguments and (self.folder / "damaged").exists()
                return Path(self.program("python")).exists() and not damaged

            def pip_install(self, *arguments):
                if offline:
                    raise module.SetupError
                if "-e" in arguments:
                    steps.append(arguments[-1])
                    Path(self.program("doorsmith")).touch()

        Fake(checkout).prepare(dev)
        return steps

    return prepare


def test_installs_only_when_something_changed(prepare, checkout):
    assert prepare(checkout) == ["create", ".[ship]"]
    assert prepare(checkout) == []
    assert prepare(checkout, dev=True) == [".[dev,ship]"]
    assert prepare(checkout, dev=True) == prepare(checkout) == []
    (checkout / "packaging/constraints.txt").write_text("numpy==2.1\n")
    assert prepare(checkout) == [".[ship]"]


def test_an_install_that_failed_is_tried_again(prepare, checkout, script):
    with pytest.raises(script("checkout_venv").SetupError):
        prepare(checkout, offline=True)
    assert prepare(checkout) == [".[ship]"]


def test_a_half_made_venv_is_made_again(prepare, checkout):
    (checkout / ".venv").mkdir()
    assert prepare(checkout) == ["create", ".[ship]"]
    (checkout / ".venv/damaged").touch()
    assert prepare(checkout, dev=True) == [".[dev,ship]", "create", ".[dev,ship]"]


def test_a_moved_checkout_gets_a_new_venv(prepare, checkout):
    prepare(checkout)
    assert prepare(checkout.rename(checkout.with_name("moved"))) == ["create", ".[ship]"]


def test_an_old_python_is_told_so(packaging_folder):
    code = "import runpy, sys; sys.version_info = (3, 9, 2); runpy.run_path(sys.argv[1], run_name='__main__')"
    done = subprocess.run(
        [sys.executable, "-c", code, packaging_folder / "bootstrap.py"], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "needs Python 3.11 or newer, but this is Python 3.9" in done.stderr


def test_an_unknown_command_shows_the_usage(packaging_folder):
    done = subprocess.run([sys.executable, packaging_folder / "bootstrap.py", "walk"], capture_output=True, text=True)
    assert done.returncode == 2
    assert "bootstrap.py test" in done.stderr


def test_every_dependency_has_a_plain_pin(packaging_folder):
    def name(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    pins = [line for line in (packaging_folder / "constraints.txt").read_text().splitlines() if line[0] != "#"]
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", pin) for pin in pins)
    project = tomllib.loads((packaging_folder.parent / "pyproject.toml").read_text())["project"]
    assert set(map(name, project["dependencies"] + project["optional-dependencies"]["dev"])) <= set(map(name, pins))


@pytest.mark.skipif(os.name == "nt", reason="CI's script is for bash")
@pytest.mark.parametrize(
    ("fault", "status"), [("none", 0), *((each, 1) for each in ("test", "lint", "Xvfb", ".ci/browser", ".ci/wine"))]
)
def test_ci_fails_if_a_step_fails_or_a_window_tool_is_missing(packaging_folder, tmp_path, fault, status):
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    for tool in {"python3", "bash", "Xvfb", "xdotool", "openbox"} - {fault}:
        (tmp_path / tool).write_text(f'#!/bin/sh\n[ "$1" != {fault} ] && [ "$2" != {fault} ]\n')
        (tmp_path / tool).chmod(0o755)
    command = [shutil.which("bash"), packaging_folder.parent / ".ci/run"]
    assert subprocess.run(command, env={"PATH": str(tmp_path)}, capture_output=True).returncode == status
