"""The Budget section of the Game tab."""

from typing import Any

from doorsmith.model.game.settings import GameModel, Limits
from doorsmith_editor.ui.forms.fields.basic import ChoiceEditor, FieldEditor
from doorsmith_editor.ui.forms.model_editor import ModelEditor
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.widgets.basic import column, label, named

_KINDS = (("Desktop: no limits", "desktop"), ("PSX: the limits of a 1990s console", "psx"), ("My own limits", "own"))


class BudgetEditor(FieldEditor):
    """Chooses the limits that the game must fit, and lists those that it exceeds."""

    def __init__(self, scope: FieldScope) -> None:
        super().__init__()
        self._session = scope.session
        self._kind = named(ChoiceEditor(lambda: _KINDS), "budget")
        self._limits = ModelEditor(scope, Limits)
        self._fits = label("The game fits.", "good")
        self._exceeds = label("", "error", wrap=True)
        self.setLayout(column(self._kind, self._limits, self._fits, self._exceeds, spacing=12))
        self._kind.edited.connect(self._choose)
        self._limits.edited.connect(self.edited)  # so a change to one of PSX's limits makes them your own
        self._session.problems_changed.connect(self._show_problems)

    def show_value(self, value: Any) -> None:
        self._kind.show_value(value if isinstance(value, str) else "own")
        self._limits.show_value(GameModel(budget=value).limits)
        self._limits.setVisible(value != "desktop")
        self._show_problems()

    def _choose(self, kind: str) -> None:
        self.edited.emit(self._session.project.game.model.limits if kind == "own" else kind)

    def _show_problems(self) -> None:
        found = [problem.message for problem in self._session.problems if problem.code == "budget"]
        self._exceeds.setText("\n".join(f"{message[:1].upper()}{message[1:]}." for message in found[:8]))
        self._exceeds.setVisible(bool(found))
        self._fits.setVisible(not found and self._session.project.game.model.budget != "desktop")
