"""Checks of expressions' syntax and types, using the project's variables, fields and names."""

import ast
from collections import defaultdict
from functools import cached_property

from doorsmith.model.logic.expression_types import TypeChecker, TypeMismatch, ValueType, type_of_value
from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith_editor.analysis.index.file_index import FileIndex
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.analysis.lint.logic import try_parse

_SETTERS = {"var": {"variables"}, "prop": {"props", "spawn"}}
"""The script attributes that can store a value of any type where var() or prop() reads it."""


class ExpressionChecks:
    """Checks expressions, and caches the results. Make a new one after each edit."""

    def __init__(self, index: ProjectIndex) -> None:
        self._index = index
        self._cache: dict[tuple[str, str | None, bool], list[TypeMismatch]] = {}

    def faults(self, text: str, event: str | None, is_condition: bool = False) -> list[TypeMismatch]:
        """An expression's syntax error, or else its type errors. `event` is the event of the rule that it is in."""
        if (key := (text, event, is_condition)) not in self._cache:
            self._cache[key] = self._find(*key)
        return self._cache[key]

    def _find(self, text: str, event: str | None, is_condition: bool) -> list[TypeMismatch]:
        full_span = 0, len(text.strip())
        try:
            expression = Expression(text, self._names)
        except ExpressionError as error:
            return [TypeMismatch(str(error), error.span or full_span, is_error=True)]
        match expression.tree:
            case ast.Constant(str() as word) if is_condition and word:
                message = f"{word!r} is text, which is always true{expression.hint_for_name(word, as_number=False)}"
                return [TypeMismatch(message, full_span, is_error=False)]
        return TypeChecker(expression, event, self._stored_type).faults

    def _names(self, kind: str) -> set[str]:
        game = self._index.project.game.model
        declared = {"item": game.items.keys(), "latch": game.latches.keys(), "variable": game.variables.keys()}[kind]
        return {
            *declared,
            *(name for file_index in self._file_indexes for its_kind, name in file_index.provided if its_kind == kind),
        }

    def _stored_type(self, function: str, name: str) -> ValueType:
        if self._script_attributes & _SETTERS[function] or not self._index.knows_every_scene:
            return ValueType.ANY
        if function == "prop":
            return self._prop_types[name]
        declared = self._index.project.game.model.variables.get(name)
        return type_of_value(declared.value if declared else 0) | self._assigned_types[name]

    @cached_property
    def _file_indexes(self) -> list[FileIndex]:
        return [self._index.library, *self._index.all_files()]

    @cached_property
    def _script_attributes(self) -> set[str]:
        return self._index.scripts.attributes()

    @cached_property
    def _prop_types(self) -> dict[str, ValueType]:
        types: dict[str, ValueType] = defaultdict(lambda: ValueType.NONE)
        for name, its_type in {each for file_index in self._file_indexes for each in file_index.prop_types}:
            types[name] |= its_type
        return types

    @cached_property
    def _assigned_types(self) -> dict[str, ValueType]:
        types: dict[str, ValueType] = defaultdict(lambda: ValueType(0))
        for variable, formula, event in {each for file_index in self._file_indexes for each in file_index.assignments}:
            expression = try_parse(formula)
            types[variable] |= (
                TypeChecker(expression, event, lambda *_: ValueType.ANY).result if expression else ValueType.ANY
            )
        return types
