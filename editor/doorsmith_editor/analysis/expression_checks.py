"""Checks of expressions, with the project's names for hints and the types of its variables and fields."""

import ast
from collections import defaultdict
from functools import cached_property

from doorsmith.model.expression_types import Type, TypeCheck, TypeFault, type_of_value
from doorsmith.model.expressions import Expression, ExpressionError
from doorsmith_editor.analysis.facts import Facts
from doorsmith_editor.analysis.logic_faults import parsed
from doorsmith_editor.analysis.survey import Survey

_SETTERS = {"var": {"variables"}, "prop": {"props", "spawn"}}
"""A script that uses one of these can store a value of any type."""


class ExpressionChecks:
    """Make a new one after an edit."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._faults: dict[tuple[str, str | None, bool], list[TypeFault]] = {}

    def faults(self, text: str, event: str | None, is_condition: bool = False) -> list[TypeFault]:
        """Of its syntax, or else of its types. `event` is that of the rule that it is in."""
        if (key := (text, event, is_condition)) not in self._faults:
            self._faults[key] = self._find(*key)
        return self._faults[key]

    def _find(self, text: str, event: str | None, is_condition: bool) -> list[TypeFault]:
        whole = 0, len(text.strip())
        try:
            expression = Expression(text, self._names)
        except ExpressionError as error:
            return [TypeFault(str(error), error.span or whole, is_error=True)]
        match expression.tree:
            case ast.Constant(str() as word) if is_condition and word:
                message = f"{word!r} is text, which is always true{expression.hint_for_name(word, as_number=False)}"
                return [TypeFault(message, whole, is_error=False)]
        return TypeCheck(expression, event, self._stored_type).faults

    def _names(self, kind: str) -> set[str]:
        game = self._survey.project.game.model
        declared = {"item": game.items.keys(), "latch": game.latches.keys(), "variable": game.variables.keys()}[kind]
        return {*declared, *(name for facts in self._facts for its_kind, name in facts.provided if its_kind == kind)}

    def _stored_type(self, function: str, name: str) -> Type:
        if self._script_attributes & _SETTERS[function] or not self._survey.knows_every_scene:
            return Type.ANY
        if function == "prop":
            return self._prop_types[name]
        declared = self._survey.project.game.model.variables.get(name)
        return type_of_value(declared.value if declared else 0) | self._assigned_types[name]

    @cached_property
    def _facts(self) -> list[Facts]:
        return [self._survey.library, *self._survey.everything()]

    @cached_property
    def _script_attributes(self) -> set[str]:
        return self._survey.scripts.attributes()

    @cached_property
    def _prop_types(self) -> dict[str, Type]:
        types: dict[str, Type] = defaultdict(lambda: Type.NONE)
        for name, its_type in {each for facts in self._facts for each in facts.prop_types}:
            types[name] |= its_type
        return types

    @cached_property
    def _assigned_types(self) -> dict[str, Type]:
        types: dict[str, Type] = defaultdict(lambda: Type(0))
        for variable, formula, event in {each for facts in self._facts for each in facts.assignments}:
            expression = parsed(formula)
            types[variable] |= TypeCheck(expression, event, lambda *_: Type.ANY).result if expression else Type.ANY
        return types
