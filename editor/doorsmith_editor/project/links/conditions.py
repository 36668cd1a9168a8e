"""Adding a latch to a condition, and taking it out again."""

import ast

from doorsmith_editor.project.document.document import EditError


def with_latch(condition: str | None, latch: str) -> str:
    """A condition that also needs the latch to be on."""
    test = f"latch({latch!r})"
    if not (condition and condition.strip()):
        return test
    parts = _parts(condition)
    return " and ".join(parts if any(_is_same(each, test) for each in parts) else [*parts, test])


def without_latch(condition: str, latch: str) -> str | None:
    """None if nothing else is left. Raises `EditError` unless the latch is simply one of the things that it needs."""
    parts = _parts(condition)
    if (kept := [each for each in parts if not _is_same(each, f"latch({latch!r})")]) == parts:
        raise EditError("This link is part of a longer condition. Change that in the inspector.")
    return " and ".join(kept) or None


def _parts(condition: str) -> list[str]:
    """What it joins with `and`, as they were typed."""
    text = condition.strip()
    try:
        root = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        raise EditError("Its condition cannot be read. Mend that in the inspector first.") from None
    nodes = root.values if isinstance(root, ast.BoolOp) and isinstance(root.op, ast.And) else [root]
    sources = ((node, ast.get_source_segment(text, node) or "") for node in nodes)
    return [
        f"({source})" if isinstance(node, ast.BoolOp | ast.IfExp) or "\n" in source else source
        for node, source in sources
    ]


def _is_same(one: str, other: str) -> bool:
    return ast.dump(ast.parse(one)) == ast.dump(ast.parse(other))
