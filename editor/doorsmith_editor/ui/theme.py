"""Colours, icons and the style sheet."""

from string import Template

import qtawesome
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from doorsmith_resources import FOLDER

CANVAS, PANEL, FIELD, RAISED, HOVER = "#16181d", "#20232a", "#191b21", "#2a2e37", "#343945"
LINE, BORDER = "#111317", "#3a404d"
TEXT, DIM, FAINT, INK = "#e6e8ec", "#9aa2b1", "#626a7a", "#1b1508"
ACCENT, CHOSEN = "#f0a848", "#4a3d2a"
ERROR, WARNING, PLACE, GOOD = "#f47171", "#e8c95a", "#6cc4ff", "#7ed491"


def apply_theme(app: QApplication) -> None:
    role, palette = QPalette.ColorRole, QPalette(QColor(RAISED), QColor(PANEL))
    for roles, colour in {
        (role.WindowText, role.Text, role.ButtonText, role.ToolTipText): TEXT,
        (role.Base,): FIELD,
        (role.Highlight, role.Link, role.Accent): ACCENT,
        (role.HighlightedText,): INK,
        (role.PlaceholderText,): FAINT,
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(FAINT))
    colours = {name.lower(): value for name, value in globals().items() if name.isupper() and isinstance(value, str)}
    app.setStyle("Fusion")
    app.setPalette(palette)
    app.setStyleSheet(Template((FOLDER / "theme.qss").read_text("utf-8")).substitute(colours, folder=FOLDER.as_posix()))
    app.setWindowIcon(QIcon(str(FOLDER / "icon.png")))


def icon(name: str, colour: str = TEXT) -> QIcon:
    """One of the Material Design icons."""
    found: QIcon = qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled=FAINT)
    return found


def translucent(colour: str, alpha: int) -> QColor:
    result = QColor(colour)
    result.setAlpha(alpha)
    return result
