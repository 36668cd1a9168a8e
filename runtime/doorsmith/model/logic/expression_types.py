"""Finding the parts of an expression that fail, or cannot do what was meant, whatever the state of the game."""

import ast
from collections.abc import Callable
from enum import Flag, auto
from itertools import pairwise
from typing import NamedTuple

from doorsmith.model.logic.expressions import EVENT_FIELDS, FUNCTIONS, Expression
from doorsmith.model.logic.rules import EVENTS


class ValueType(Flag):
    """The types that a value may have. A switch counts as a number, as it does in play."""

    NUMBER = auto()
    TEXT = auto()
    LIST = auto()
    NONE = auto()
    ANY = NUMBER | TEXT | LIST | NONE


class TypeMismatch(NamedTuple):
    message: str
    span: tuple[int, int]
    is_error: bool
    """An error has no value in play. Any other fault has one, which never changes."""


_NOUNS = {ValueType.NUMBER: "a number", ValueType.TEXT: "text", ValueType.LIST: "a list", ValueType.NONE: "None"}
_ORDERED = ValueType.NUMBER | ValueType.TEXT | ValueType.LIST
_EVENT_TYPES = dict.fromkeys([*EVENT_FIELDS, "by"], ValueType.TEXT) | dict.fromkeys(
    ("first", "count", "on", "amount", "column", "row"), ValueType.NUMBER
)


def type_of_value(value: object) -> ValueType:
    match value:
        case None:
            return ValueType.NONE
        case str():
            return ValueType.TEXT
        case int() | float():
            return ValueType.NUMBER
    return ValueType.LIST if isinstance(value, list) else ValueType.ANY


class TypeChecker:
    """A part is at fault only if it is so with every type that its operands may have.

    `event` is that of the rule that the expression is in, and None outside a rule. `stored_type` is given "var" or
    "prop" and a name, and gives the types that this may have.
    """

    def __init__(self, expression: Expression, event: str | None, stored_type: Callable[[str, str], ValueType]) -> None:
        self._expression = expression
        self._event = event
        self._stored_type = stored_type
        self.faults: list[TypeMismatch] = []
        self.result = self._type(expression.tree)

    def _type(self, node: ast.expr) -> ValueType:
        match node:
            case ast.Constant(value):
                return type_of_value(value)
            case ast.Tuple(items) | ast.List(items):
                for item in items:
                    self._type(item)
                return ValueType.LIST
            case ast.Attribute(attr=field):
                return self._event_field(field)
            case ast.Name(name):
                return ValueType.TEXT if name == "player" else ValueType.TEXT | ValueType.NONE
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments)
            case ast.BoolOp(values=operands):
                result = ValueType(0)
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
        return ValueType.NUMBER

    def _event_field(self, field: str) -> ValueType:
        if self._event is None:
            return ValueType.NONE
        # A script may send any event, with fields of its own.
        is_built_in = self._event in EVENTS and field in EVENTS[self._event].fields
        return _EVENT_TYPES[field] | ValueType.NONE if is_built_in and field in _EVENT_TYPES else ValueType.ANY

    def _call(self, name: str, arguments: list[ast.expr]) -> ValueType:
        for argument in arguments:
            if ValueType.TEXT not in (given := self._type(argument)):
                message = f"{name}() takes one {FUNCTIONS[name]}'s name, and {self._describe(argument, given)}"
                self._add(argument, message, is_error=given is ValueType.LIST and name != "visited")
        match name, arguments:
            case "var" | "prop", [ast.Constant(str() as stored)]:
                return self._stored_type(name, stored)
            case "var" | "prop", _:
                return ValueType.ANY
            case "key", _:
                return ValueType.TEXT
        return ValueType.TEXT | ValueType.NONE if name == "scene" else ValueType.NUMBER

    def _need_number(self, node: ast.expr, hint_for_text: str = "") -> None:
        if ValueType.NUMBER not in (found := self._type(node)):
            hint = self._hint(node) or (hint_for_text if ValueType.TEXT in found else "")
            self._add(node, f"arithmetic needs numbers, and {self._describe(node, found)}{hint}")

    def _compare(self, whole: ast.expr, op: ast.cmpop, *sides: tuple[ast.expr, ValueType]) -> None:
        (left, left_type), (right, right_type) = sides
        both = f"{self._describe(left, left_type)} and {self._describe(right, right_type)}"
        hint = self._hint(left) or self._hint(right) if ValueType.NUMBER in left_type | right_type else ""
        if isinstance(op, ast.In | ast.NotIn):
            if not (ValueType.LIST in right_type or ValueType.TEXT in left_type & right_type):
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

    def _describe(self, node: ast.expr, found: ValueType) -> str:
        if isinstance(node, ast.Attribute) and self._event is None:
            return f"{self._source(node)} is None outside a rule"
        if isinstance(node, ast.Call) and found is ValueType.NONE:
            return f"{self._source(node)} is set nowhere"
        return f"{self._source(node)} is {' or '.join(_NOUNS[each] for each in found & _ORDERED or found)}"

    def _source(self, node: ast.expr) -> str:
        return self._expression.text[slice(*self._expression.span(node))]

    def _add(self, node: ast.expr, message: str, is_error: bool = True) -> None:
        self.faults.append(TypeMismatch(message, self._expression.span(node), is_error))
