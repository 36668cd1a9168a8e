"""Expressions: a small subset of Python's syntax that can change nothing. They never reach `eval`."""

import ast
import difflib
import math
import operator
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from doorsmith.core.problems import suggestion

FUNCTIONS = {
    "scene": None,
    "visited": "scene",
    "latch": "latch",
    "var": "variable",
    "has": "item",
    "count": "item",
    "capacity": "item",
    "equipped": "item",
    "alive": "entity",
    "population": "archetype",
    "tagged": "tag",
    "has_tag": "tag",
    "cleared": None,
    "active": "entity",
    "health": "entity",
    "max_health": "entity",
    "distance": "target",
    "sees": "target",
    "prop": "property",
    "time": None,
    "held": "action",
    "key": "action",
}
"""Each function, and what its one argument names."""
CONSTANTS = ("player", "self")
"""Bare names for the player's id, and for that of the entity whose expression it is."""
EVENT_FIELDS = {name: name for name in ("scene", "entity", "archetype", "item", "timer", "timeline", "action")} | {
    "needs": "item"
}
"""The fields of events that hold a name, and what it names."""
MAX_LENGTH = 2000
MAX_DEPTH = 50

Functions = Mapping[str, Callable[..., Any]]
KnownNames = Callable[[str], Iterable[str]]
"""Gives a project's names of a kind: item, variable or latch."""
_Step = Callable[[Functions, Mapping[str, Any]], Any]
_Operator = Callable[[Any, Any], Any]

_ARITHMETIC: dict[type, _Operator] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_COMPARISONS: dict[type, _Operator] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}


class ExpressionError(ValueError):
    """An expression is malformed, or has no value."""

    def __init__(self, message: str, span: tuple[int, int] | None = None) -> None:
        super().__init__(message)
        self.span = span
        """The part of the stripped text that is at fault, if one part is."""


class Expression:
    """A parsed expression. Making one raises `ExpressionError` if the text is malformed.

    `known_names` only improves the hints in messages.
    """

    def __init__(self, text: str, known_names: KnownNames = lambda _: ()) -> None:
        self.text = text.strip()
        self._known_names = known_names
        self.mentions: list[tuple[str, str]] = []
        """What it names, as pairs such as ("item", "key")."""
        self.spans: list[tuple[int, int]] = []
        """Where each of those stands in `text`, quotes included."""
        self.event_fields: list[str] = []
        if len(text) > MAX_LENGTH:
            raise ExpressionError(f"an expression can be at most {MAX_LENGTH} characters long")
        if not self.text:
            raise ExpressionError("the expression is empty")
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(self.text, mode="eval").body
        except SyntaxError as error:
            start = min(max((error.offset or 1) - 1, 0), len(self.text) - 1)
            place = f" at column {error.offset}" if error.offset else ""
            cause = _in_plain_words(error.msg, self.text[start:])
            raise ExpressionError(
                f"{self.text!r} is not a whole expression: {cause}{place}", (start, start + 1)
            ) from None
        except (RecursionError, MemoryError, ValueError):
            raise ExpressionError("the expression cannot be read") from None
        self._root = self._compile(self.tree, 0)
        self.only_in = _required_scene(self.tree)
        """The one scene in which it can be true, if it says so with `scene() == ...`."""

    def evaluate(self, functions: Functions, event: Mapping[str, Any] | None = None) -> Any:
        """Raises `ExpressionError`, for a division by zero or values of the wrong kind."""
        try:
            return self._root(functions, event or {})
        except (TypeError, ArithmeticError) as error:
            raise ExpressionError(f"{self.text!r} has no value: {error}") from None

    def hint_for_name(self, word: str, as_number: bool) -> str:
        """How to read the item, variable or latch that a bare word may mean, to append to a message."""
        readers = {"item": "count" if as_number else "has", "variable": "var"} | (
            {} if as_number else {"latch": "latch"}
        )
        calls = {
            name.lower(): f"{reader}({name!r})"
            for kind, reader in reversed(readers.items())
            for name in sorted(self._known_names(kind))
        }
        if nearest := difflib.get_close_matches(word.lower(), calls, n=1):
            return f"; did you mean {calls[nearest[0]]}?"
        return "; write " + ", or ".join(f"{reader}({word!r}) for the {kind}" for kind, reader in readers.items())

    def _compile(self, node: ast.expr, depth: int) -> _Step:
        if depth > MAX_DEPTH:
            raise ExpressionError(f"an expression can be nested at most {MAX_DEPTH} deep")

        def inner(*nodes: ast.expr) -> list[_Step]:
            return [self._compile(child, depth + 1) for child in nodes]

        match node:
            case ast.Constant(value=bool() | int() | str() | None as value):
                return lambda _f, _e: value
            case ast.Constant(value=float() as number) if math.isfinite(number):
                return lambda _f, _e: number
            case ast.Tuple(elts=items) | ast.List(elts=items):
                steps = inner(*items)
                return lambda f, e: [step(f, e) for step in steps]
            case ast.Attribute(value=ast.Name(id="event"), attr=name) if not name.startswith("_"):
                self.event_fields.append(name)
                return lambda _f, e: e.get(name)
            case ast.UnaryOp(op=ast.Not()):
                (operand,) = inner(node.operand)
                return lambda f, e: not operand(f, e)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                (operand,), sign = inner(node.operand), -1 if isinstance(node.op, ast.USub) else 1
                return lambda f, e: sign * _number(operand(f, e))
            case ast.BinOp() if type(node.op) in _ARITHMETIC:
                (left, right), apply = inner(node.left, node.right), _ARITHMETIC[type(node.op)]
                return lambda f, e: apply(_number(left(f, e)), _number(right(f, e)))
            case ast.BoolOp():
                return _short_circuit(inner(*node.values), stop_at=isinstance(node.op, ast.Or))
            case ast.Compare() if all(type(op) in _COMPARISONS for op in node.ops):
                self._note_compared(node)
                return _chain(inner(node.left, *node.comparators), [_COMPARISONS[type(op)] for op in node.ops])
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                self._check_call(name, node)
                if not node.args:
                    return lambda f, _e: f[name]()
                (argument,) = inner(*node.args)
                if isinstance(node.args[0], ast.Constant):
                    text = node.args[0].value
                    return lambda f, _e: f[name](text)
                return lambda f, e: f[name](argument(f, e))
            case ast.Name(id=name) if name in CONSTANTS:
                return lambda f, _e: f[name]()
            case ast.Name(id=name):
                raise ExpressionError(f"{name!r} means nothing here{self._hint_for_bare(node)}", self.span(node))
        raise ExpressionError(
            f"{ast.get_source_segment(self.text, node)!r} is not allowed in an expression", self.span(node)
        )

    def _hint_for_bare(self, node: ast.Name) -> str:
        """Quotes are advised only where text is wanted: anywhere else they would hide the mistake."""
        word = node.id
        parent = next((each for each in ast.walk(self.tree) if node in ast.iter_child_nodes(each)), None)
        built_in = suggestion(word, ["True", "False", "None", *CONSTANTS, *(f"{known}()" for known in FUNCTIONS)])
        if word.title() in ("True", "False", "None") or word.lower() in CONSTANTS:
            return built_in
        match parent:
            case ast.Call() | ast.List() | ast.Tuple():
                return f"; put text in quotes, as {word!r}"
            case ast.Compare(left, ops, others):
                other = others[0] if node is left else left
                if isinstance(ops[0], ast.Eq | ast.NotEq) and _may_be_text(other) and word not in FUNCTIONS:
                    return f"; put text in quotes, as {word!r}"
        as_number = isinstance(parent, ast.Compare | ast.BinOp)
        hint = self.hint_for_name(word, as_number)
        if hint.endswith("?"):
            return hint
        if word in FUNCTIONS:
            return built_in
        return hint if parent else f"{hint}, or put text in quotes"

    def _check_call(self, name: str, call: ast.Call) -> None:
        arguments = call.args
        if name not in FUNCTIONS:
            raise ExpressionError(f"there is no function {name!r}{suggestion(name, FUNCTIONS)}", self.span(call.func))
        kind = FUNCTIONS[name]
        if len(arguments) != (1 if kind else 0):
            raise ExpressionError(
                f"{name}() takes " + (f"one argument, the {kind}" if kind else "no argument"), self.span(call)
            )
        if kind and isinstance(arguments[0], ast.Constant):
            if not isinstance(arguments[0].value, str):
                raise ExpressionError(f"{name}() takes the {kind} as text in quotes", self.span(arguments[0]))
            self._note(kind, arguments[0])

    def _note_compared(self, node: ast.Compare) -> None:
        """Text that is compared with scene(), or with a field such as event.item, names something too."""
        sides = [node.left, *node.comparators]
        if len(sides) == 2 and not (isinstance(node.ops[0], ast.In | ast.NotIn) and isinstance(sides[1], ast.Constant)):
            for one, other in (sides, sides[::-1]):
                if kind := _kind_of_value(one):
                    for member in other.elts if isinstance(other, ast.Tuple | ast.List) else [other]:
                        self._note(kind, member)

    def _note(self, kind: str, node: ast.expr) -> None:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            self.mentions.append((kind, node.value))
            self.spans.append(self.span(node))

    def span(self, node: ast.expr) -> tuple[int, int]:
        """Where a node of `tree` stands in `text`."""
        lines = self.text.encode(errors="surrogatepass").splitlines(keepends=True)  # Python counts columns in bytes

        def position(line: int, column: int) -> int:
            return len((b"".join(lines[: line - 1]) + lines[line - 1][:column]).decode(errors="surrogatepass"))

        return position(node.lineno, node.col_offset), position(node.end_lineno or 1, node.end_col_offset or 0)


def _kind_of_value(node: ast.expr) -> str | None:
    match node:
        case ast.Call(ast.Name("scene")):
            return "scene"
        case ast.Attribute(ast.Name("event"), field):
            return EVENT_FIELDS.get(field)
    return None


def _may_be_text(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Name("var" | "prop")) | ast.Name("player" | "self") | ast.Attribute(attr="by"):
            return True
    return _kind_of_value(node) is not None


def _required_scene(node: ast.expr) -> str | None:
    match node:
        case ast.BoolOp(op=ast.And()):
            return next(filter(None, map(_required_scene, node.values)), None)
        case ast.Compare(ast.Call(ast.Name("scene")), [ast.Eq()], [ast.Constant(str() as scene)]):
            return scene
    return None


def _number(value: Any) -> Any:
    if not isinstance(value, int | float):
        raise TypeError(f"{value!r} is not a number")
    return value


def _short_circuit(steps: list[_Step], stop_at: bool) -> _Step:
    def evaluate(functions: Functions, event: Mapping[str, Any]) -> Any:
        for step in steps:
            value = step(functions, event)
            if bool(value) is stop_at:
                break
        return value

    return evaluate


def _chain(steps: list[_Step], comparisons: list[_Operator]) -> _Step:
    if len(comparisons) == 1:
        (first, second), (holds,) = steps, comparisons
        return lambda f, e: holds(first(f, e), second(f, e))

    def evaluate(functions: Functions, event: Mapping[str, Any]) -> bool:
        left = steps[0](functions, event)
        for compare, step in zip(comparisons, steps[1:], strict=True):
            right = step(functions, event)
            if not compare(left, right):
                return False
            left = right
        return True

    return evaluate


def _in_plain_words(complaint: str, rest: str) -> str:
    """Python's own words mean little to someone who does not program. `rest` is the text from the fault on."""
    if "unterminated" in complaint:
        return "a quote is not closed"
    if "was never closed" in complaint:
        return "a bracket is not closed"
    if complaint.startswith(("unmatched", "closing parenthesis")):
        return "a bracket is closed that was not opened"
    if "'=='" in complaint or (rest.startswith("=") and not rest.startswith("==")):
        return "write == to compare"
    if rest.startswith(("&", "|", "!")) and not rest.startswith("!="):
        return "write and, or, not in place of &&, ||, !"
    return "something is missing or out of place" if complaint.startswith("invalid syntax") else complaint
