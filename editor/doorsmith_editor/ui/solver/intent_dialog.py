"""The dialog in which a designer states an intent."""

from typing import get_args

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from doorsmith.model.game.intents import AbilityName, Intent
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.document.titles import Titles, item_label
from doorsmith_editor.project.edits.intent_edits import add_intent
from doorsmith_editor.project.refactor.usages import all_symbols
from doorsmith_editor.solver.model.titles import in_words
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named

_HELP = "The solver looks for a way to get there without it, and shows any that it finds."
_NOTHING_TO_NEED = "The game has no items yet, and its player has no abilities."


class IntentDialog(QDialog):
    """It offers the selected entities first, then the scenes, and then the items."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add an intent")
        self._session = session
        self._subjects: list[tuple[SceneSource | str, str | None]] = []
        self._intents: list[Intent] = []
        self.subject = named(QComboBox(), "subject")
        self.need = named(QComboBox(), "need")
        self.subject.setToolTip("To state one about an entity, select it first.")
        self._list_choices()
        fields = QWidget()
        form = QFormLayout(fields)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Getting to", self.subject)
        form.addRow("Needs", self.need)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        add = buttons.addButton("Add", QDialogButtonBox.ButtonRole.AcceptRole)
        add.setEnabled(bool(self._intents and self._subjects))
        add.setDefault(True)
        buttons.accepted.connect(self._add)
        buttons.rejected.connect(self.reject)
        note = label(f"{_HELP} {self.subject.toolTip()}" if self._intents else _NOTHING_TO_NEED, "dim", wrap=True)
        self.setLayout(column(fields, note, buttons, spacing=12, margins=(16, 16, 16, 12)))
        self.setMinimumWidth(400)

    def _list_choices(self) -> None:
        session = self._session
        project = session.project
        game = project.game.model
        scenes = sorted(project.registered(), key=lambda each: (each is not session.scene, each.model.title.casefold()))
        for scene in scenes:
            for name in session.selected_in(scene):
                self._offer("cube-outline", f"{Titles(project).of(scene, name)}, in {scene.model.title}", scene, name)
            self._offer("map-outline", scene.model.title, scene)
        abilities = project.catalogue().inherited(game.player).abilities
        for name in (name for name in get_args(AbilityName) if getattr(abilities, name, None)):
            self.need.addItem(theme.icon("run-fast"), in_words(name).capitalize())
            self._intents.append(Intent(ability=name))
        items = (each.name for each in all_symbols(project, "item", None))
        for item in sorted(items, key=lambda each: item_label(game, each).casefold()):
            self._offer("key-variant", item_label(game, item), item)
            self.need.addItem(theme.icon("key-variant"), item_label(game, item))
            self._intents.append(Intent(needs=item))

    def _offer(self, icon: str, text: str, owner: SceneSource | str, entity: str | None = None) -> None:
        self.subject.addItem(theme.icon(icon), text)
        self._subjects.append((owner, entity))

    def _add(self) -> None:
        owner, entity = self._subjects[self.subject.currentIndex()]
        with self._session.attempt():
            add_intent(self._session.document, owner, self._intents[self.need.currentIndex()], entity)
        self.accept()
