"""Checks that a game's scripts import nothing that the player lacks."""

import ast
import sys
from collections.abc import Collection, Iterator, Mapping

from doorsmith.core.problems import Problem
from doorsmith_editor.exchange.exporters.playable.freezing import LEFT_OUT

_IN_THE_PLAYER = ("doorsmith", "numpy", "PIL", "PySide6", "miniaudio", "platformdirs", "pydantic", "typing_extensions")


def import_problems(scripts: Mapping[str, ast.Module]) -> Iterator[Problem]:
    """Report imports that the player lacks. They may work in the editor, where the package is installed."""
    own = {"scripts", *(path.split("/")[1].removesuffix(".py") for path in scripts)}
    for path, tree in sorted(scripts.items()):
        for line, module in _required_imports(tree):
            if not _is_available(module, own):
                message = f"a playable game cannot import {module}; copy the code that you need into scripts/"
                yield Problem("unavailable-import", path, f"line {line}", message)


def _is_available(module: str, own: Collection[str]) -> bool:
    top = module.partition(".")[0]
    if top in own and top not in sys.stdlib_module_names:
        return True
    is_left_out = any(f"{module}.".startswith(f"{each}.") for each in LEFT_OUT)
    return not is_left_out and (top in sys.stdlib_module_names or top in _IN_THE_PLAYER)


def _required_imports(node: ast.AST) -> Iterator[tuple[int, str]]:
    """The line and module of each unconditional import. Those under an `if` or a `try` may be optional."""
    match node:
        case ast.Import(names):
            yield from ((node.lineno, each.name) for each in names)
        case ast.ImportFrom(str() as module, level=0):
            yield node.lineno, module
        case ast.If() | ast.Try():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _required_imports(child)
