"""Which of a project's scripts a script imports. It follows the rules of `doorsmith.scripting.loader`."""

import ast
import sys
from collections.abc import Collection, Iterator

from doorsmith_editor.analysis.index.include_list import matches
from doorsmith_editor.exchange.exporters.contents.script_texts import pattern_of


def imported_scripts(path: str, tree: ast.Module, scripts: Collection[str]) -> set[str]:
    """The scripts that one imports, with the `__init__.py` of every package above it and them."""
    package = path.split("/")[1:-1]
    found = set()
    for parts in (package, *_imported_modules(tree, package)):
        for depth in range(len(parts) + 1):
            stem = "/".join(["scripts", *parts[:depth]])
            wanted = (f"{stem}.py", f"{stem}/__init__.py")
            found |= {script for script in scripts if any(matches(each, script) for each in wanted)}
    return found


def _imported_modules(tree: ast.Module, package: list[str]) -> Iterator[list[str]]:
    """Each imported module as path parts below scripts/. A part may contain `*`, and the module need not exist."""
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                yield from (parts for each in names if (parts := _absolute(each.name)) is not None)
            case ast.ImportFrom(module, names, level):
                relative = [*package[: len(package) - level + 1], *filter(None, (module or "").split("."))]
                if (base := relative if level else _absolute(module or "")) is not None:
                    yield base
                    yield from ([*base, each.name] for each in names if each.name != "*")
            case ast.Call(ast.Name("__import__"), [name, *_]) if (computed := _absolute(pattern_of(name))) is not None:
                yield computed


def _absolute(module: str) -> list[str] | None:
    """None for a module that is never a script."""
    parts = module.split(".")
    if parts[0] in sys.stdlib_module_names or parts[0] == "doorsmith":
        return None
    return parts[1:] if parts[0] == "scripts" else parts
