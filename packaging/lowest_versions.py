"""Runs tests against the lowest version of each dependency that pyproject.toml allows.

Run as `python packaging/lowest_versions.py [PYTEST ARGS]`. It keeps an environment of its own in build/lowest.
"""

import os
import re
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

from bootstrap_commands import QUICK_SUITE

CHECKOUT = Path(__file__).resolve().parents[1]
_TEST_TOOLS = ("hypothesis", "pytest", "pytest-qt", "pytest-xdist")


def lowest_pins(pyproject: str) -> list[str]:
    """For what users install. Raises `ValueError` if a dependency declares no lowest version."""
    project = tomllib.loads(pyproject)["project"]
    pins = []
    for requirement in (*project["dependencies"], *project["optional-dependencies"]["ship"]):
        specifier, semicolon, marker = requirement.partition(";")
        if not (floor := re.match(r"([\w.\[\]-]+).*?[>=~]=\s*([\w.]+)", specifier)):
            raise ValueError(f"{requirement!r} declares no lowest version; add one with >=")
        pins.append(f"{floor[1]}=={floor[2]}{semicolon}{marker}")
    return pins


def main(arguments: list[str]) -> int:
    try:
        pins = lowest_pins((CHECKOUT / "pyproject.toml").read_text("utf-8"))
    except ValueError as error:
        sys.exit(f"pyproject.toml: {error}")
    folder = CHECKOUT / "build" / "lowest"
    venv.create(folder, clear=True, symlinks=os.name != "nt", with_pip=True)
    python = str(folder / ("Scripts" if os.name == "nt" else "bin") / "python")
    pinned = (CHECKOUT / "packaging" / "constraints.txt").read_text("utf-8").splitlines()
    tools = [line for line in pinned if line.partition("==")[0] in _TEST_TOOLS]
    print("Testing with", *pins, flush=True)
    install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", ".", *pins, *tools]
    tests = arguments or QUICK_SUITE
    return subprocess.call(install, cwd=CHECKOUT) or subprocess.call([python, "-m", "pytest", *tests], cwd=CHECKOUT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
