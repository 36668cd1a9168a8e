"""Notices that wait for an answer, without blocking the window."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from doorsmith_editor.ui.widgets.basic import column, label, named, row

Answers = Mapping[str, Callable[[], object]]
"""Each button's caption and handler. The banner stays if the handler returns False."""


class Banners(QWidget):
    """A stack of banners at the top of the window, each with its own buttons."""

    def __init__(self) -> None:
        super().__init__()
        self._column = column(spacing=1)
        self._shown: dict[str, QFrame] = {}
        self.setLayout(self._column)

    def ask(self, key: str, text: str, answers: Answers) -> None:
        """Show a banner, replacing any with the same key."""
        self.remove(key)
        buttons = [named(QPushButton(caption), caption) for caption in answers]
        for button, answer in zip(buttons, answers.values(), strict=True):
            button.clicked.connect(partial(self._answer, key, answer))
        self._shown[key] = banner = named(QFrame(), "banner")
        line = row(label(text, wrap=True), *buttons, spacing=6, margins=(12, 6, 8, 6))
        line.setStretch(0, 1)
        banner.setLayout(line)
        self._column.addWidget(banner)

    def remove(self, key: str) -> None:
        if banner := self._shown.pop(key, None):
            banner.hide()
            banner.deleteLater()

    def clear(self) -> None:
        for key in list(self._shown):
            self.remove(key)

    def _answer(self, key: str, answer: Callable[[], object], *_: object) -> None:
        banner = self._shown.get(key)
        if answer() is not False and self._shown.get(key) is banner:
            self.remove(key)
