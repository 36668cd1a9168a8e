"""The strings that scripts contain or build. In a pattern, `*` stands for a part that is known only at run time."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable

_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%(\(\w+\))?[-+ 0-9.]*[sdirx]|\$\w+")
_PATH_JOINERS = ("Path", "PurePath", "PurePosixPath", "join")
_MEDIA_ARGUMENTS = {"play_sound": "sound", "play_music": "sound", "image": "image"}
"""The functions and the keywords that take a file of one kind."""
_NAME_ARGUMENTS = {
    "archetype": (("spawn",), ("archetype", "shoots", "effect")),
    "tileset": (("Tile",), ("tileset",)),
}
"""For each kind of name, the functions that take one first, and the keywords that take one."""
_PASS_THROUGH_CALLS = (
    "choice",
    "get",
    "pop",
    "keys",
    "values",
    "items",
    "sorted",
    "list",
    "tuple",
    "enumerate",
    "zip",
    "str",
)
"""Functions that return strings taken from their arguments."""


def pattern_of(node: ast.expr) -> str:
    """The pattern of the strings that an expression can build."""
    match node:
        case ast.Constant(str() as text):
            return _PLACEHOLDER.sub("*", text)
        case ast.BinOp(template, ast.Mod()) | ast.Call(ast.Attribute(template, "format")):
            return pattern_of(template)
    separator, parts = _parts(node)
    return re.sub(r"\*+", "*", separator.join(map(pattern_of, parts))) if parts else "*"


def is_specific(pattern: str) -> bool:
    """Whether a pattern has enough literal characters to tell one name from another."""
    return len(re.findall(r"[^\W_]", pattern)) >= 2


def _parts(node: ast.expr) -> tuple[str, list[ast.expr]]:
    """The separator and the parts, if the expression may join texts."""
    match node:
        case ast.JoinedStr(values):
            return "", values
        case ast.BinOp(left, ast.Add() | ast.Div() as op, right):
            return "/" if isinstance(op, ast.Div) else "", [left, right]
        case ast.Call(ast.Attribute(ast.Constant(str() as separator), "join"), [ast.List(items) | ast.Tuple(items)]):
            return separator, items
        case ast.Call(ast.Attribute(first, "joinpath"), arguments):
            return "/", [first, *arguments]
        case ast.Call(function, arguments) if _name_of(function) in _PATH_JOINERS:
            return "/", arguments
    return "", []


def _name_of(node: ast.AST) -> str | None:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else None


class ScriptTexts:
    """The strings and patterns of several scripts, analysed together since they pass strings to each other."""

    def __init__(self, trees: Iterable[ast.Module]) -> None:
        self.texts: set[str] = set()
        self.patterns: set[tuple[str, str | None]] = set()
        """Each with the kind of media that it must name, where that is known."""
        self.replacements: set[tuple[str, str]] = set()
        """The old text and the new pattern of each `replace`."""
        self._attributes: set[str] = set()
        self._values: dict[str, list[ast.expr | None]] = defaultdict(list)
        """All that is assigned to each name. None stands for a value that cannot be followed."""
        self._name_arguments: dict[str, list[ast.expr | None]] = {kind: [] for kind in _NAME_ARGUMENTS}
        for tree in trees:
            self._collect_texts(tree, None)
            self._collect_names(tree)

    @property
    def loads_data(self) -> bool:
        """Whether they can read files other than images, sounds and fonts."""
        return "assets" in self._attributes

    def passes_on(self, kind: str) -> bool:
        """Whether the scripts pass the game an archetype's or a tileset's name that is not a literal."""
        return any(not isinstance(each, ast.Constant) for each in self._name_arguments[kind])

    def could_name_any(self, kind: str) -> bool:
        """Whether the scripts could build such a name in a way that no string or pattern reveals."""
        lists_all = kind == "archetype" and "archetypes" in self._attributes
        return lists_all or any(self._is_unknown(each, set()) for each in self._name_arguments[kind])

    def _collect_texts(self, node: ast.AST, kind: str | None) -> None:
        match node:
            case ast.Expr(ast.Constant()):  # a docstring
                return
            case ast.Constant(str() as text):
                self.texts.add(text)
            case ast.Call(ast.Attribute(attr="replace"), [ast.Constant(str() as old), new]):
                self.replacements.add((old, pattern_of(new)))
        if isinstance(node, ast.expr) and (pattern := pattern_of(node)).strip("*/"):
            self.patterns.add((pattern, kind))
            self._collect_within(node)
            return
        for child in ast.iter_child_nodes(node):
            receiver = _name_of(node.func) if isinstance(node, ast.Call) else getattr(node, "arg", None)
            self._collect_texts(child, _MEDIA_ARGUMENTS.get(receiver or ""))

    def _collect_within(self, node: ast.expr) -> None:
        """Collect the strings behind a pattern's `*`. Its literal parts do not count as strings of their own."""
        parts = _parts(node)[1]
        for child in parts or ast.iter_child_nodes(node):
            if parts and isinstance(child, ast.expr) and pattern_of(child) != "*":
                self._collect_within(child)
            else:
                self._collect_texts(child, None)

    def _collect_names(self, tree: ast.Module) -> None:
        called = set()
        for node in ast.walk(tree):
            match node:
                case ast.Assign(targets, value):
                    self._assign(targets, value)
                case (
                    ast.AnnAssign(target, value=ast.expr() as value)
                    | ast.NamedExpr(target, value)
                    | ast.For(target, value)
                    | ast.comprehension(target, value)
                ):
                    self._assign([target], value)
                case ast.AugAssign(target):
                    self._assign([target], None)
                case ast.arg(name) | ast.alias(asname=str() as name):
                    self._values[name].append(None)
                case ast.Call(function):
                    called.add(function)
                    self._collect_call(node)
                case ast.Attribute(attr=name):
                    self._attributes.add(name)
                    if name == "spawn" and node not in called:  # it is handed on, as to `partial`
                        self._name_arguments["archetype"].append(None)

    def _collect_call(self, call: ast.Call) -> None:
        name = _name_of(call.func)
        for kind, (functions, keywords) in _NAME_ARGUMENTS.items():
            self._name_arguments[kind] += call.args[:1] if name in functions else []
            self._name_arguments[kind] += [each.value for each in call.keywords if each.arg in keywords]
        if isinstance(call.func, ast.Attribute) and name in ("append", "add", "extend", "insert", "update"):
            for argument in call.args:
                self._assign([call.func.value], argument)

    def _assign(self, targets: list[ast.expr], value: ast.expr | None) -> None:
        for target in targets:
            match target:
                case ast.Tuple(items) | ast.List(items):
                    self._assign(items, value)
                case ast.Subscript(container) | ast.Starred(container):
                    self._assign([container], value)
                case _:
                    self._values[_name_of(target) or ""].append(value)

    def _is_unknown(self, node: ast.expr | None, seen: set[str]) -> bool:
        """Whether a value cannot be traced to strings.

        An unassigned name, such as `props`, holds strings from the project.
        """
        sources: list[ast.expr | None]
        match node:
            case None | ast.Subscript(slice=ast.Slice()):
                return True
            case ast.Constant() | ast.Subscript(slice=ast.Constant("archetype")):
                return False
            case ast.Name(name) | ast.Attribute(attr=name):
                sources = [] if name in seen else self._values.get(name, [])
                seen.add(name)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.BoolOp(values=items):
                sources = [*items]
            case ast.Dict(keys, items):
                sources = [*filter(None, keys), *items]
            case ast.IfExp(body=one, orelse=other):
                sources = [one, other]
            case ast.Subscript(container) | ast.Starred(container):
                sources = [container]
            case ast.Call(function, arguments) if _name_of(function) in _PASS_THROUGH_CALLS:
                sources = [*arguments, *([function.value] if isinstance(function, ast.Attribute) else [])]
            case _:
                return not is_specific(pattern_of(node))
        return any(self._is_unknown(each, seen) for each in sources)
