"""Mistakes in a script's class that fail silently: misspelt hooks, and fields that are not saved."""

import ast
import difflib
import re
from collections.abc import Container, Iterator

from doorsmith import Behaviour, SceneSystem, Screen, WorldSystem, helpers
from doorsmith.core.problems import Problem
from doorsmith.model.schema.script_fields import field_kind

HOOKS = {
    base.__name__: {name for name in dir(base) if not name.startswith("_")}
    for base in (Behaviour, SceneSystem, WorldSystem, Screen)
}
_MEANT_AS_MEMBER = re.compile(
    rf"\b({'|'.join(['ClassVar', 'Final', 'Query', 'Subscription', 'Voice', *helpers.__all__])})\b"
)


def class_warnings(path: str, node: ast.ClassDef, base: str, used: Container[str]) -> Iterator[Problem]:
    """`used` holds the attribute names that any script mentions."""
    for line in node.body:
        match line:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) if name not in used:
                if message := _misspelt_hook_message(name, base):
                    yield Problem("unknown-hook", path, f"line {line.lineno}", message, "warning")
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr()) if base == "Behaviour":
                kind = ast.unparse(line.annotation)
                if not (name.startswith("_") or _MEANT_AS_MEMBER.search(kind) or field_kind(name, kind)):
                    message = (
                        f"{name!r} starts anew whenever its scene is entered, as it is a {kind}; "
                        "use text, numbers, Vec or Handle, or start its name with _"
                    )
                    yield Problem("unsaved-field", path, f"line {line.lineno}", message, "warning")


def _misspelt_hook_message(name: str, base: str) -> str | None:
    near = difflib.get_close_matches(name.lower().strip("_"), HOOKS[base], n=1, cutoff=0.75)
    if name in HOOKS[base] or not (near or name.startswith("on_") or any(name in each for each in HOOKS.values())):
        return None
    return f"{name!r} is not a hook of a {base}, and nothing calls it" + (
        f"; did you mean {near[0]!r}?" if near else ""
    )
