"""Finding the parts of an expression that fail, or cannot do what was meant, whatever the state of the game."""

import ast
from collections.abc import Callable
from enum import Flag, auto
from itertools import pairwise
from typing import NamedTuple

from doorsmith.model.expressions import EVENT_FIELDS, FUNCTIONS, Expression
from doorsmith.model.rules import EVENTS


class Type(Flag):
    """The types that a value may have. A switch counts as a number, as it does in play."""

    NUMBER = auto()
    TEXT = auto()
    LIST = auto()
    NONE = auto()
    ANY = NUMBER | TEXT | LIST | NONE


class TypeFault(NamedTuple):
    message: str
    span: tuple[int, int]
    is_error: bool
    """An error has no value in play. Any other fault has one, which never changes."""


_NOUNS = {Type.NUMBER: "a number", Type.TEXT: "text", Type.LIST: "a list", Type.NONE: "None"}
_ORDERED = Type.NUMBER | Type.TEXT | Type.LIST
_EVENT_TYPES = dict.fromkeys([*EVENT_FIELDS, "by"], Type.TEXT) | dict.fromkeys(
    ("first", "count", "on", "amount"), Type.NUMBER
)


def type_of_value(value: object) -> Type:
    match value:
        case None:
            return Type.NONE
        case str():
            return Type.TEXT
        case int() | float():
            return Type.NUMBER
    return Type.LIST if isinstance(value, list) else Type.ANY


class TypeCheck:
    """A part is at fault only if it is so with every type that its operands may have.

    `event` is that of the rule that the expression is in, and None outside a rule. `stored_type` is given "var" or
    "prop" and a name, and gives the types that this may have.
    """

    def __init__(self, expression: Expression, event: str | None, stored_type: Callable[[str, str], Type]) -> None:
        self._expression, self._event, self._stored_type = expression, event, stored_type
        self.faults: list[TypeFault] = []
        self.result = self._type(expression.tree)

    def _type(self, node: ast.expr) -> Type:
        match node:
            case ast.Constant(value):
                return type_of_value(value)
            case ast.Tuple(items) | ast.List(items):
                for item in items:
                    self._type(item)
                return Type.LIST
            case ast.Attribute(attr=field):
                return self._event_field(field)
            case ast.Name(name):
                return Type.TEXT if name == "player" else Type.TEXT | Type.NONE
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments)
            case ast.BoolOp(values=operands):
                result = Type(0)
                for operand in operands:
                    result |= self._type(operand)
                return result
            case ast.UnaryOp(ast.Not(), operand):
                self._type(operand)
            case ast.UnaryOp(operand=operand):
                self._need_number(operand)
            case ast.BinOp(left, op, right):
                joins = "; to show a value among words, put it in braces" if isinstance(op, ast.Add) else ""
                self._need_number(left, joins)
                self._need_number(right, joins)
                if isinstance(op, ast.Div | ast.FloorDiv | ast.Mod) and getattr(right, "value", None) == 0:
                    self._add(node, f"{self._source(node)} divides by zero")
            case ast.Compare(first, ops, others):
                sides = [(side, self._type(side)) for side in (first, *others)]
                for comparison, (one, other) in zip(ops, pairwise(sides), strict=True):
                    self._compare(node, comparison, one, other)
        return Type.NUMBER

    def _event_field(self, field: str) -> Type:
        if self._event is None:
            return Type.NONE
        # A script may send any event, with fields of its own.
        is_built_in = self._event in EVENTS and field in EVENTS[self._event].fields
        return _EVENT_TYPES[field] | Type.NONE if is_built_in and field in _EVENT_TYPES else Type.ANY

    def _call(self, name: str, arguments: list[ast.expr]) -> Type:
        for argument in arguments:
            if Type.TEXT not in (given := self._type(argument)):
                message = f"{name}() takes one {FUNCTIONS[name]}'s name, and {self._describe(argument, given)}"
                self._add(argument, message, is_error=given is Type.LIST and name != "visited")
        match name, arguments:
            case "var" | "prop", [ast.Constant(str() as stored)]:
                return self._stored_type(name, stored)
            case "var" | "prop", _:
                return Type.ANY
        return Type.TEXT | Type.NONE if name == "scene" else Type.NUMBER

    def _need_number(self, node: ast.expr, hint_for_text: str = "") -> None:
        if Type.NUMBER not in (found := self._type(node)):
            hint = self._hint(node) or (hint_for_text if Type.TEXT in found else "")
            self._add(node, f"arithmetic needs numbers, and {self._describe(node, found)}{hint}")

    def _compare(self, whole: ast.expr, op: ast.cmpop, *sides: tuple[ast.expr, Type]) -> None:
        (left, left_type), (right, right_type) = sides
        both = f"{self._describe(left, left_type)} and {self._describe(right, right_type)}"
        hint = self._hint(left) or self._hint(right) if Type.NUMBER in left_type | right_type else ""
        if isinstance(op, ast.In | ast.NotIn):
            if not (Type.LIST in right_type or Type.TEXT in left_type & right_type):
                self._add(whole, f"'in' looks in a list, or for text in text, but {both}")
        elif isinstance(op, ast.Eq | ast.NotEq):
            if not left_type & right_type:
                self._add(whole, f"{both}, so they are never equal{hint}", is_error=False)
        elif not left_type & right_type & _ORDERED:
            self._add(whole, f"{both}, so they cannot be compared{hint}")

    def _hint(self, node: ast.expr) -> str:
        """For a text that stands where a number is wanted."""
        match node:
            case ast.Constant(str() as text) if text.lstrip("-").replace(".", "", 1).isdecimal():
                return f"; write {text} without quotes"
            case ast.Constant(str() as text) if text.isidentifier():
                return self._expression.hint_for_name(text, as_number=True)
        return ""

    def _describe(self, node: ast.expr, found: Type) -> str:
        if isinstance(node, ast.Attribute) and self._event is None:
            return f"{self._source(node)} is None outside a rule"
        if isinstance(node, ast.Call) and found is Type.NONE:
            return f"{self._source(node)} is set nowhere"
        return f"{self._source(node)} is {' or '.join(_NOUNS[each] for each in found & _ORDERED or found)}"

    def _source(self, node: ast.expr) -> str:
        return self._expression.text[slice(*self._expression.span(node))]

    def _add(self, node: ast.expr, message: str, is_error: bool = True) -> None:
        self.faults.append(TypeFault(message, self._expression.span(node), is_error))
