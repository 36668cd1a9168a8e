"""A condition as groups of checks, read from an expression and written back as one. What is no check stays typed."""

import ast
from dataclasses import dataclass, replace

from doorsmith.model.logic.expressions import EVENT_FIELDS, Expression
from doorsmith_editor.analysis.lint.logic import try_parse

Value = bool | int | float | str
SIGNS = {ast.GtE: ">=", ast.Gt: ">", ast.Eq: "==", ast.NotEq: "!=", ast.LtE: "<=", ast.Lt: "<"}
LARGEST = 1_000_000
_NAMED_FLAGS = ("has", "equipped", "latch", "visited", "alive", "held")
_BARE_FLAGS = {"cleared": "cleared()", "event.first": "event.first", "event.on": "event.on"}
_EQUALITIES = {"scene": "scene()"} | {f"event.{field}": f"event.{field}" for field in EVENT_FIELDS}
COMPARED = ("count", "var")


@dataclass(frozen=True)
class Check:
    """One question about the game."""

    subject: str
    """A function, such as has, or a field of the event, such as event.item."""
    name: str = ""
    negated: bool = False
    sign: str = ">="
    """With `value`, for the subjects in `COMPARED`. Those are never negated."""
    value: Value = 1


@dataclass(frozen=True)
class Typed:
    """A part that the lists cannot show, as it was typed."""

    text: str


@dataclass(frozen=True)
class Group:
    parts: tuple["Part", ...] = ()
    needs_all: bool = True
    negated: bool = False


Part = Check | Typed | Group


def read(text: str | None) -> Group:
    """The group that is true just when the expression is."""
    if not (text := (text or "").strip()):
        return Group()
    expression = try_parse(text)
    part = Typed(text) if expression is None or _has_comment(expression) else _read(expression, expression.tree)
    return part if isinstance(part, Group) else Group((part,))


def write(group: Group) -> str | None:
    """None for a group with nothing in it."""
    parts = _filled(group)
    text = (" and " if group.needs_all else " or ").join(
        _written(part, len(parts) > 1 or group.negated) for part in parts
    )
    return f"not ({text})" if text and group.negated else text or None


def required_name(condition: str | None, subject: str) -> str | None:
    """The name that a condition requires of a subject, such as event.action, whatever else it asks."""
    checks = (part for part in _conjuncts(read(condition)) if isinstance(part, Check))
    return next((check.name for check in checks if _requires(check, subject)), None)


def with_required_name(condition: str | None, subject: str, name: str | None) -> str | None:
    """The condition with that requirement changed, added, or with None taken out."""
    parts = list(_conjuncts(read(condition)))
    at = next((index for index, part in enumerate(parts) if _requires(part, subject)), None)
    parts[slice(0, 0) if at is None else slice(at, at + 1)] = [] if name is None else [Check(subject, name)]
    return write(Group(tuple(parts)))


def _conjuncts(group: Group) -> tuple[Part, ...]:
    return group.parts if group.needs_all and not group.negated else (group,)


def _requires(part: Part, subject: str) -> bool:
    return isinstance(part, Check) and part.subject == subject and not part.negated


def _read(expression: Expression, node: ast.expr) -> Part:
    match node:
        case ast.BoolOp(op, values):
            return Group(tuple(_read(expression, each) for each in values), isinstance(op, ast.And))
        case ast.UnaryOp(ast.Not(), operand):
            inner = _read(expression, operand)
            if isinstance(inner, Group) or (isinstance(inner, Check) and inner.subject not in COMPARED):
                return replace(inner, negated=not inner.negated)
            if isinstance(inner, Check):
                return Group((inner,), negated=True)
        case _ if check := _check(node):
            return check
    start, end = expression.span(node)
    return Typed(expression.text[start:end])


def _check(node: ast.expr) -> Check | None:
    match node:
        case ast.Call(ast.Name(subject), [ast.Constant(str() as name)]) if subject in _NAMED_FLAGS and name:
            return Check(subject, name)
        case ast.Compare(ast.Call(ast.Name(subject), [ast.Constant(str() as name)]), [sign], [other]):
            value = _constant(other)
            fits = subject == "var" or (subject == "count" and type(value) is int and value >= 0)
            if fits and name and value is not None and type(sign) in SIGNS:
                return Check(subject, name, sign=SIGNS[type(sign)], value=value)
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as sign], [ast.Constant(str() as name)]) if name:
            subjects = (subject for subject, text in _EQUALITIES.items() if text == ast.unparse(left))
            return next((Check(each, name, isinstance(sign, ast.NotEq)) for each in subjects), None)
    return next((Check(subject) for subject, text in _BARE_FLAGS.items() if text == ast.unparse(node)), None)


def _constant(node: ast.expr) -> Value | None:
    """One that a field can show exactly."""
    match node:
        case ast.Constant(bool() | str() as value):
            return value
        case ast.Constant(int() | float() as number) if number <= LARGEST and round(number, 4) == number:
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant() as inner) if type(size := _constant(inner)) in (int, float):
            return -size  # type: ignore[operator]
    return None


def _filled(group: Group) -> list[Part]:
    return [part for part in group.parts if not _is_empty(part)]


def _is_empty(part: Part) -> bool:
    return (
        all(map(_is_empty, part.parts))
        if isinstance(part, Group)
        else isinstance(part, Typed) and not part.text.strip()
    )


def _written(part: Part, is_joined: bool) -> str:
    """`is_joined` says that other text stands beside it, so that it may need brackets."""
    if isinstance(part, Group):
        if len(inner := _filled(part)) == 1 and not part.negated:
            return _written(inner[0], is_joined)
        text = write(part) or ""
        return f"({text})" if text and is_joined and not part.negated else text
    if isinstance(part, Typed):
        return _bracketed(text) if (text := part.text.strip()) and is_joined else _whole(text)
    if part.subject in COMPARED:
        return f"{part.subject}({part.name!r}) {part.sign} {part.value!r}"
    if part.subject in _EQUALITIES:
        return f"{_EQUALITIES[part.subject]} {'!=' if part.negated else '=='} {part.name!r}"
    return "not " * part.negated + (_BARE_FLAGS.get(part.subject) or f"{part.subject}({part.name!r})")


def _whole(text: str) -> str:
    """A part that ran over several lines may have stood inside brackets, and needs them still."""
    return f"({text})" if "\n" in text and not try_parse(text) and try_parse(f"({text})") else text


def _bracketed(text: str) -> str:
    if (expression := try_parse(text)) is None:
        return _whole(text)
    if _has_comment(expression):
        return f"({text}\n)"
    return f"({text})" if isinstance(expression.tree, ast.BoolOp | ast.Tuple) else text


def _has_comment(expression: Expression) -> bool:
    texts = (expression.span(node) for node in ast.walk(expression.tree) if isinstance(node, ast.Constant))
    return expression.text.count("#") > sum(expression.text.count("#", *span) for span in texts)
