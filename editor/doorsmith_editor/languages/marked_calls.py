"""Finding the calls of `tr` in Python source, without running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from importlib.util import decode_source
from typing import NamedTuple

_NOTE = re.compile(r"\s*#\s*Translators:\s*(.*)")


class MarkedCall(NamedTuple):
    source: str | None
    """None if it is put together as the script runs, so that it cannot be translated."""
    context: str
    line: int
    note: str


def marked_calls(data: bytes, is_engine: bool = False) -> list[MarkedCall]:
    """There are none in a file that is not Python. A call that is passed a variable marks nothing new."""
    if not re.search(rb"\btr\b", data):
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(data)
        lines = decode_source(data).split("\n")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    names = {"tr"} if is_engine else set(_names_for_tr(tree))  # the module that defines it calls it too
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and _name(node.func) in names]
    found = []
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        note = _NOTE.fullmatch(lines[call.lineno - 2]) if call.lineno > 1 else None
        match call.args:
            case [ast.Constant(str() as source)]:
                found.append(MarkedCall(source, "", call.lineno, note[1] if note else ""))
            case [ast.Constant(str() as source), ast.Constant(str() as context)]:
                found.append(MarkedCall(source, context, call.lineno, note[1] if note else ""))
            case [ast.JoinedStr() | ast.BinOp() | ast.Call(ast.Attribute(attr="format")), *_] | [ast.Constant(), _]:
                found.append(MarkedCall(None, "", call.lineno, ""))
    return found


def _names_for_tr(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (each.asname or "tr" for each in node.names if each.name in ("tr", "*"))
        elif isinstance(node, ast.Import):
            yield from (f"{each.asname or each.name}.tr" for each in node.names if each.name == "doorsmith")


def _name(node: ast.expr) -> str | None:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name(module), name):
            return f"{module}.{name}"
    return None
