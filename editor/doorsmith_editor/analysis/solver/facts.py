"""The facts that make up a state, and the values that each can have."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from doorsmith.model.actions import SetAction, TakeAction
from doorsmith.model.mentions import mentions
from doorsmith_editor.analysis.logic_faults import parsed
from doorsmith_editor.analysis.solver.budget import OutOfBudget
from doorsmith_editor.analysis.solver.cast import Cast

Fact = tuple[str, ...]
"""A kind and names: ("item", name), ("latch", name), ("variable", name), ("timer", name), ("won",); or for one scene
("gone" | "done" | "off" | "moved" | "spawned" | "population", scene, name)."""

WON: Fact = ("won",)
MOST_VALUES = 1024
_MOST_OF_A_SPAWN = 3


class Facts:
    """Counts are capped just above all that any condition asks for, plus all that can be taken away."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self.thresholds: dict[Fact, set[float]] = defaultdict(set)
        """The least counts of an item that conditions tell apart from fewer. For a variable, the numbers near it."""
        self.mixed: set[Fact] = set()
        """The items that some condition may want fewer of."""
        self.spent: Counter[str] = Counter()
        self.spent_again_and_again: set[str] = set()
        self.counted: set[str] = set()
        """The archetypes whose population is read."""
        self._values: dict[Fact, list[Any]] = {}
        self._counters: set[Fact] = set()
        for model in cast.models():
            for names, name, _, holder in mentions(model, skip=("children",)):
                if names.kind == "expression":
                    self._note_expression(name, holder.set if isinstance(holder, SetAction) else None)
                elif names.kind == "item" and isinstance(holder, TakeAction):
                    self.spent[name] += holder.count
                    self.spent_again_and_again.add(name)
                elif names.kind == "item" and not names.writes:
                    self.thresholds["item", name].add(1)
        for piece in (piece for room in cast.rooms.values() for piece in room.pieces.values()):
            for lock in (piece.parts.door, piece.parts.chest):
                if lock and lock.needs and lock.consumes:
                    self.spent[lock.needs] += 1

    def first(self, fact: Fact) -> Any:
        game = self._cast.game
        match fact:
            case ("item", name):
                return game.items[name].count if name in game.items else 0
            case ("latch", name):
                return name in game.latches and game.latches[name].on
            case ("variable", name):
                return game.variables[name].value if name in game.variables else 0
            case ("off", scene, name):
                return not self._cast.rooms[scene].pieces[name].active
            case ("population", scene, name):
                return sum(not piece.spawned for piece in self._cast.rooms[scene].instances.get(name, ()))
            case ("spawned", *_):
                return 0
        return False

    def values(self, fact: Fact) -> Sequence[Any]:
        if fact not in self._values:
            self._values[fact] = list(self._all_values(fact))
        return self._values[fact]

    def capped(self, fact: Fact, value: Any) -> Any:
        """The value that stands for this one. A variable's values grow to take in a new one."""
        if fact[0] in ("item", "spawned", "population"):
            return min(max(value, 0), self.values(fact)[-1])
        if fact[0] != "variable":
            return value
        values = self.values(fact)
        if fact in self._counters and isinstance(value, int | float) and value == value:
            marks = {self.first(fact), *self.thresholds[fact]}
            numbers = [mark for mark in marks if isinstance(mark, int | float)] or [0]
            value = min(max(value, int(min(numbers)) - 1), int(max(numbers)) + 1)
        value = tuple(value) if isinstance(value, list) else value
        if value not in values:
            if len(values) >= MOST_VALUES:
                raise OutOfBudget(f"the variable {fact[1]!r} can have more than {MOST_VALUES} values")
            self._values[fact].append(value)
        return value

    def _all_values(self, fact: Fact) -> Sequence[Any]:
        if fact[0] == "item":
            most = int(max(self.thresholds[fact], default=0)) + self.spent[fact[1]]
            # What the player begins with is not lost to the cap, where it could be spent.
            return range(min(max(most, self.first(fact) if self.spent[fact[1]] else 0), MOST_VALUES - 1) + 1)
        if fact[0] == "variable":
            return [self.first(fact)]
        if fact[0] == "spawned":
            return range(_MOST_OF_A_SPAWN + 1)
        if fact[0] == "population":
            pieces = self._cast.rooms[fact[1]].instances.get(fact[2], ())
            return range(sum(_MOST_OF_A_SPAWN if piece.spawned else 1 for piece in pieces) + 1)
        return (False, True)

    def _note_expression(self, text: str, sets: str | None) -> None:
        if (expression := parsed(text)) is None:
            return
        self.counted.update(name for kind, name in expression.mentions if kind == "archetype")
        tree = ast.parse(expression.text, mode="eval").body
        if sets and any(isinstance(node, ast.BinOp) for node in ast.walk(tree)):
            self._counters.add(("variable", sets))
        for test, wanted in _tests(tree, None if sets else True):
            constants = [node.value for node in ast.walk(test) if isinstance(node, ast.Constant)]
            numbers = [min(abs(value), 1e9) for value in constants if isinstance(value, int | float)]
            least = _least_count(test)
            for function, name in _calls(test):
                if function == "var":
                    signs = (1, -1) if any(isinstance(node, ast.USub | ast.Sub) for node in ast.walk(test)) else (1,)
                    self.thresholds["variable", name].update(n * sign for n in numbers for sign in signs)
                elif function in ("has", "count"):
                    exact = least is not None or function == "has"
                    marks = [least or 1] if exact else [1, *(n + 1 for n in numbers), *([8] if not numbers else [])]
                    self.thresholds["item", name].update(marks)
                    self.mixed.update([] if wanted and least is not None else [("item", name)])


def _tests(node: ast.expr, wanted: bool | None) -> Iterator[tuple[ast.expr, bool | None]]:
    """The parts that `and`, `or` and `not` join, each with whether its being true helps."""
    if isinstance(node, ast.BoolOp):
        for value in node.values:
            yield from _tests(value, wanted)
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield from _tests(node.operand, None if wanted is None else not wanted)
    else:
        yield node, wanted


def _least_count(test: ast.expr) -> int | None:
    """For a test that only asks for at least so many of an item."""
    match test:
        case ast.Call(ast.Name("has" | "count")):
            return 1
        case ast.Compare(ast.Call(ast.Name("count")), [ast.GtE() | ast.Gt() as sign], [ast.Constant(int() as number)]):
            return number + isinstance(sign, ast.Gt)
    return None


def _calls(test: ast.expr) -> Iterator[tuple[str, str]]:
    for node in ast.walk(test):
        match node:
            case ast.Call(ast.Name(function), [ast.Constant(str() as name)]):
                yield function, name
