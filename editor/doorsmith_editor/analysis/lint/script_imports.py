"""What scripts import, and whether a browser has it."""

import ast
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping

from doorsmith.core.problems import Problem

ScriptImport = tuple[int, str]
"""A line and a module."""

BROWSER_PACKAGES = ("doorsmith", "numpy", "pydantic", "pydantic_core", "annotated_types", "typing_extensions")
MISSING_IN_BROWSERS = frozenset(
    [
        *("curses", "dbm", "grp", "msvcrt", "pwd", "readline", "resource", "syslog"),
        *("ensurepip", "idlelib", "tkinter", "turtle", "turtledemo", "venv", "winreg", "winsound", "nt", "pydoc_data"),
        # Removed from Python by the version that browsers run.
        *("aifc", "asynchat", "asyncore", "audioop", "cgi", "cgitb", "chunk", "crypt", "distutils", "imghdr", "imp"),
        *("lib2to3", "mailcap", "msilib", "nis", "nntplib", "ossaudiodev", "pipes", "smtpd", "sndhdr", "spwd"),
        *("sunau", "telnetlib", "uu", "xdrlib"),
    ]
)
_NOT_WORKING_IN_BROWSERS = {
    **dict.fromkeys(("threading", "_thread", "concurrent.futures.thread"), "start a thread"),
    **dict.fromkeys(("subprocess", "multiprocessing", "concurrent.futures.process"), "start a process"),
    **dict.fromkeys(("socket", "socketserver", "ssl", "http.client", "http.server", "urllib.request"), "open a socket"),
    "ctypes": "load a system library",
}


def required_imports(node: ast.AST) -> Iterator[ScriptImport]:
    """Each unconditional import. Those under an `if` or a `try` may be optional."""
    match node:
        case ast.Import(names):
            yield from ((node.lineno, each.name) for each in names)
        case ast.ImportFrom(str() as module, level=0):
            yield node.lineno, module
        case ast.If() | ast.Try():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from required_imports(child)


def own_modules(scripts: Iterable[str]) -> set[str]:
    """The top-level names by which these scripts import each other."""
    return {"scripts", *(path.split("/")[1].removesuffix(".py") for path in scripts)} - sys.stdlib_module_names


def browser_import_warnings(path: str, imports: Iterable[ScriptImport], own: Collection[str]) -> Iterator[Problem]:
    """They are only warnings, since a game need not be for browsers."""
    for line, module in imports:
        failing = (act for name, act in _NOT_WORKING_IN_BROWSERS.items() if f"{module}.".startswith(f"{name}."))
        if _is_missing(module, own):
            message = f"a browser cannot import {module}, so the game cannot be exported for browsers"
        elif act := next(failing, None):
            message = f"{module} does not work in a browser, which cannot {act}"
        else:
            continue
        yield Problem("browser-import", path, f"line {line}", message, "warning")


def browser_import_errors(scripts: Mapping[str, ast.Module]) -> Iterator[Problem]:
    """The imports that stop an export for browsers."""
    own = own_modules(scripts)
    for path, tree in sorted(scripts.items()):
        for line, module in required_imports(tree):
            if _is_missing(module, own):
                message = f"a browser cannot import {module}; copy the code that you need into scripts/"
                yield Problem("unavailable-import", path, f"line {line}", message)


def _is_missing(module: str, own: Collection[str]) -> bool:
    top = module.partition(".")[0]
    if top in sys.stdlib_module_names:
        return top in MISSING_IN_BROWSERS
    return top not in own and top not in BROWSER_PACKAGES
