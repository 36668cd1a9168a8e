"""Checks of expressions, with the project's names for hints and the types of its variables and fields."""

import ast
from collections import defaultdict
from functools import cached_property

from doorsmith.model.logic.expression_types import TypeChecker, TypeMismatch, ValueType, type_of_value
from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith_editor.analysis.index.file_index import FileIndex
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.analysis.lint.logic import try_parse

_SETTERS = {"var": {"variables"}, "prop": {"props", "spawn"}}
"""A script that uses one of these can store a value of any type."""


class ExpressionChecks:
    """Make a new one after an edit."""

    def __init__(self, survey: ProjectIndex) -> None:
        self._survey = survey
        self._faults: dict[tuple[str, str | None, bool], list[TypeMismatch]] = {}

    def faults(self, text: str, event: str | None, is_condition: bool = False) -> list[TypeMismatch]:
        """Of its syntax, or else of its types. `event` is that of the rule that it is in."""
        if (key := (text, event, is_condition)) not in self._faults:
            self._faults[key] = self._find(*key)
        return self._faults[key]

    def _find(self, text: str, event: str | None, is_condition: bool) -> list[TypeMismatch]:
        whole = 0, len(text.strip())
        try:
            expression = Expression(text, self._names)
        except ExpressionError as error:
            return [TypeMismatch(str(error), error.span or whole, is_error=True)]
        match expression.tree:
            case ast.Constant(str() as word) if is_condition and word:
                message = f"{word!r} is text, which is always true{expression.hint_for_name(word, as_number=False)}"
                return [TypeMismatch(message, whole, is_error=False)]
        return TypeChecker(expression, event, self._stored_type).faults

    def _names(self, kind: str) -> set[str]:
        game = self._survey.project.game.model
        declared = {"item": game.items.keys(), "latch": game.latches.keys(), "variable": game.variables.keys()}[kind]
        return {*declared, *(name for facts in self._facts for its_kind, name in facts.provided if its_kind == kind)}

    def _stored_type(self, function: str, name: str) -> ValueType:
        if self._script_attributes & _SETTERS[function] or not self._survey.knows_every_scene:
            return ValueType.ANY
        if function == "prop":
            return self._prop_types[name]
        declared = self._survey.project.game.model.variables.get(name)
        return type_of_value(declared.value if declared else 0) | self._assigned_types[name]

    @cached_property
    def _facts(self) -> list[FileIndex]:
        return [self._survey.library, *self._survey.everything()]

    @cached_property
    def _script_attributes(self) -> set[str]:
        return self._survey.scripts.attributes()

    @cached_property
    def _prop_types(self) -> dict[str, ValueType]:
        types: dict[str, ValueType] = defaultdict(lambda: ValueType.NONE)
        for name, its_type in {each for facts in self._facts for each in facts.prop_types}:
            types[name] |= its_type
        return types

    @cached_property
    def _assigned_types(self) -> dict[str, ValueType]:
        types: dict[str, ValueType] = defaultdict(lambda: ValueType(0))
        for variable, formula, event in {each for facts in self._facts for each in facts.assignments}:
            expression = try_parse(formula)
            types[variable] |= (
                TypeChecker(expression, event, lambda *_: ValueType.ANY).result if expression else ValueType.ANY
            )
        return types
