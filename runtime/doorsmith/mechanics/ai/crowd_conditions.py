"""Ruling out a condition for many creatures at once."""

import ast
import operator
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from doorsmith.ecs.columns import Slots
from doorsmith.mechanics.ai.senses import distances
from doorsmith.mechanics.combat.health import health_of, most_health_of
from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith.model.scene.tilemap import Mask
from doorsmith.scenes.context import RunContext

_Outcomes = tuple[Any, Any]
"""Whether it may be true, and whether it may be false: each one answer for all, or an array."""
_Test = Callable[[RunContext, Slots], _Outcomes]
_OWN = {"self", "has_tag", "distance", "sees", "prop"}
"""The names whose values depend on who asks."""
_ORDERS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def may_hold(context: RunContext, condition: str | None, slots: Slots) -> Mask:
    """False only for those of whom it is false. It knows distances, health, and whatever is the same for all."""
    try:
        possible = condition is None or _test_for(condition)(context, slots)[0]
    except (ExpressionError, TypeError, OverflowError):
        possible = True
    return possible if isinstance(possible, np.ndarray) else np.full(len(slots), possible)


@lru_cache(maxsize=256)
def _test_for(condition: str) -> _Test:
    return _compile(Expression(condition).tree)


def _compile(node: ast.expr) -> _Test:
    if _is_shared(node):
        text = ast.unparse(node)
        return lambda context, _: _known(bool(context.evaluate(text)))
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            inner = _compile(operand)
            return lambda context, slots: inner(context, slots)[::-1]
        case ast.BoolOp(op, values):
            return _joined([_compile(each) for each in values], isinstance(op, ast.And))
        case ast.Compare(left, [op], [right]) if type(op) in _ORDERS:
            first, second, compare = _number(left), _number(right), _ORDERS[type(op)]
            if first and second:
                return lambda context, slots: _known(compare(first(context, slots), second(context, slots)))
    return lambda _context, _slots: (True, True)


def _known(truth: Any) -> _Outcomes:
    return truth, truth ^ True


def _joined(tests: list[_Test], needs_all: bool) -> _Test:
    join_true, join_false = (operator.and_, operator.or_) if needs_all else (operator.or_, operator.and_)

    def test(context: RunContext, slots: Slots) -> _Outcomes:
        trues, falses = zip(*(each(context, slots) for each in tests), strict=True)
        return reduce(join_true, trues), reduce(join_false, falses)

    return test


def _number(node: ast.expr) -> Callable[[RunContext, Slots], Any] | None:
    match node:
        case ast.Call(ast.Name("distance"), [target]) if _is_shared(target):
            name = ast.unparse(target)
            return lambda context, slots: distances(context, context.evaluate(name), slots)
        case ast.Call(ast.Name("health" | "max_health" as function), [ast.Name("self")]):
            read = health_of if function == "health" else most_health_of
            return lambda context, slots: np.array(list(map(read, context.world.at_slots(slots.tolist()))))
    if not _is_shared(node):
        return None
    text = ast.unparse(node)
    return lambda context, _: context.evaluate(text) + 0  # what is no number raises


def _is_shared(node: ast.expr) -> bool:
    return not any(isinstance(each, ast.Name) and each.id in _OWN for each in ast.walk(node))
