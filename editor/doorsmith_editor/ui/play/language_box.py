"""The list from which a running game's language is switched."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from doorsmith.presentation.languages.pseudo import PSEUDO
from doorsmith_editor.languages.locales import own_name
from doorsmith_editor.ui.play.controller import PlayController
from doorsmith_editor.ui.widgets.basic import named


class LanguageBox(QComboBox):
    def __init__(self, play: PlayController) -> None:
        super().__init__()
        named(self, "play language")
        self.setToolTip("The language. Stretched makes every text longer, to show what would overflow")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys stay with the game
        self._play = play
        self.activated.connect(lambda index: play.set_language(self.itemData(index)))
        play.state_changed.connect(self._refresh)

    def _refresh(self) -> None:
        if (game := self._play.game) is None:
            return
        own = game.run.context.build.game.language
        choice = game.presenter.language
        names = ({each.code: each.name for each in choice.offered} or {own: own_name(own)}) | {PSEUDO: "Stretched"}
        if list(names.items()) != [(self.itemData(index), self.itemText(index)) for index in range(self.count())]:
            self.clear()
            for code, name in names.items():
                self.addItem(name, code)
        self.setCurrentIndex(self.findData(choice.code))
