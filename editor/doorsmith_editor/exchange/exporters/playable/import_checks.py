"""Checks that a game's scripts import nothing that the player lacks."""

import ast
import sys
from collections.abc import Collection, Iterator, Mapping

from doorsmith.core.problems import Problem
from doorsmith_editor.analysis.lint.script_imports import own_modules, required_imports
from doorsmith_editor.exchange.exporters.playable.player_contents import PACKAGES, QT_MODULES, is_left_out


def import_problems(scripts: Mapping[str, ast.Module]) -> Iterator[Problem]:
    """Report imports that the player lacks. They may work in the editor, where the package is installed."""
    own = own_modules(scripts)
    for path, tree in sorted(scripts.items()):
        for line, module in required_imports(tree):
            if not _is_available(module, own):
                message = f"a playable game cannot import {module}; copy the code that you need into scripts/"
                yield Problem("unavailable-import", path, f"line {line}", message)


def _is_available(module: str, own: Collection[str]) -> bool:
    top, _, rest = module.partition(".")
    if top in own:
        return True
    if top == "PySide6":
        return rest in ("", *QT_MODULES)
    return not is_left_out(module) and (top in sys.stdlib_module_names or top in PACKAGES)
