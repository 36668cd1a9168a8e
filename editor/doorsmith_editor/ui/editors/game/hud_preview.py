"""The preview in the Game tab's HUD section."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from doorsmith.backends.qt.shape_renderer import ShapeRenderer
from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith.presentation.ui.hud import HudLayout
from doorsmith.presentation.ui.style import Style
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme

_SCALE = 0.7


class HudPreview(QWidget):
    """Draws the HUD with the game's own code, as a new game would show it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setFixedHeight(130)
        self.setToolTip("As a new game begins, with the player one point short of full health")
        session.edit_finished.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        game = self._session.project.game.model
        size = (round(self.width() / _SCALE), round(self.height() / _SCALE))
        renderer = ShapeRenderer(self._session.art_cache.images, self.font())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.HOVER))
            painter.setPen(QColor(theme.FAINT))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Preview")
            painter.scale(_SCALE, _SCALE)
            inventory = {name: item.count for name, item in game.items.items()}
            renderer.draw(painter, HudLayout(Style(renderer), self._value_of).shapes(size, game, inventory))

    def _value_of(self, text: str) -> Any:
        game = self._session.project.game.model
        health = self._session.art_cache.catalogue.inherited(game.player).health
        most = health.most if health else 0
        functions: dict[str, Callable[..., Any]] = defaultdict(lambda: lambda *_: 0)
        functions |= {
            "count": lambda name: game.items[name].count if name in game.items else 0,
            "has": lambda name: functions["count"](name) > 0,
            "latch": lambda name: name in game.latches and game.latches[name].on,
            "var": lambda name: game.variables[name].value if name in game.variables else 0,
            "max_health": lambda _: most,
            "health": lambda _: max(most - 1, 0),
        }
        with suppress(ExpressionError):
            return Expression(text).evaluate(functions)
        return None
