"""Colours, icons and the style sheet. Read a colour each time it is used, since the theme can change."""

from string import Template
from types import MappingProxyType

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPalette, QPixmap, QPixmapCache
from PySide6.QtWidgets import QApplication

from doorsmith_editor.ui.style.icon_font import draw_glyph, glyph
from doorsmith_resources import FOLDER

CHOICES = MappingProxyType({"system": "System theme", "dark": "Dark theme", "light": "Light theme"})
_TEXT_PIXELS = 13
_DARK_AND_LIGHT = MappingProxyType(
    {
        "CANVAS": ("#16181d", "#dfe2e8"),
        "PANEL": ("#20232a", "#f3f4f7"),
        "FIELD": ("#191b21", "#fdfdfe"),
        "RAISED": ("#2a2e37", "#ffffff"),
        "HOVER": ("#343945", "#e2e5eb"),
        "LINE": ("#111317", "#cdd1d9"),
        "BORDER": ("#3a404d", "#bfc5d0"),
        "TEXT": ("#e6e8ec", "#1d2129"),
        "DIM": ("#9aa2b1", "#535c6c"),
        "FAINT": ("#626a7a", "#8b93a2"),
        "ON_ACCENT": ("#1b1508", "#ffffff"),
        "ACCENT": ("#f0a848", "#b45c00"),
        "SELECTION": ("#4a3d2a", "#f8e1c0"),
        "ERROR": ("#f47171", "#c22b2b"),
        "WARNING": ("#e8c95a", "#8a6a00"),
        "PLACE": ("#6cc4ff", "#0f6cb8"),
        "GOOD": ("#7ed491", "#1c7c38"),
    }
)


class Colour(str):
    """A colour that knows its role, so that an icon made with it can follow a change of theme."""

    role: str


def __getattr__(name: str) -> str:
    """Resolves `theme.TEXT` and the other colours for the current theme."""
    if name not in _DARK_AND_LIGHT:
        raise AttributeError(f"the theme has no colour {name}")
    colour = Colour(_DARK_AND_LIGHT[name][is_light()])
    colour.role = name
    return colour


def is_light() -> bool:
    app = QApplication.instance()
    return bool(app and app.property("theme") == "light")


def over_art(colour: str) -> str:
    """The bright, dark-theme variant of a colour, for marks over a game's art or on a dark label."""
    return _DARK_AND_LIGHT[colour.role][0] if isinstance(colour, Colour) else colour


def apply_theme(app: QApplication, choice: str = "system") -> None:
    """Apply one of `CHOICES`. A system with no preference gets the dark theme."""
    if choice not in ("dark", "light"):
        choice = "light" if app.styleHints().colorScheme() == Qt.ColorScheme.Light else "dark"
    if app.property("theme") == choice:
        return
    if app.property("theme") is None:
        app.setStyle("Fusion")
        font = app.font()
        font.setPixelSize(_TEXT_PIXELS)  # not in the style sheet, so that text can be measured before it is shown
        app.setFont(font)
        app.setWindowIcon(QIcon(str(FOLDER / "icon.png")))
    app.setProperty("theme", choice)
    colours = {name.lower(): pair[is_light()] for name, pair in _DARK_AND_LIGHT.items()}
    sheet = Template((FOLDER / "theme.qss").read_text("utf-8"))
    app.setPalette(_palette(colours))
    app.setStyleSheet(sheet.substitute(colours, folder=FOLDER.as_posix(), theme=choice))


def icon(name: str, colour: str | None = None) -> QIcon:
    """One of the Material Design icons, by default in the colour of text."""
    return QIcon(_ThemedIcon(name, colour or __getattr__("TEXT")))


def translucent(colour: str, alpha: int) -> QColor:
    result = QColor(colour)
    result.setAlpha(alpha)
    return result


class _ThemedIcon(QIconEngine):
    """Draws a glyph in its role's current colour."""

    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self._name = name
        self._glyph = glyph(name)
        self._colour = colour

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * painter.device().devicePixelRatioF(), mode, state))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        colour = __getattr__(self._colour.role) if isinstance(self._colour, Colour) else self._colour
        colour = __getattr__("FAINT") if mode == QIcon.Mode.Disabled else colour
        key = f"icon {self._name} {colour} {size.width()} {size.height()}"
        picture = QPixmap()
        if not QPixmapCache.find(key, picture):
            picture = QPixmap(size)
            picture.fill(Qt.GlobalColor.transparent)
            if not size.isEmpty():
                with QPainter(picture) as painter:
                    draw_glyph(painter, picture.rect(), self._glyph, colour)
                QPixmapCache.insert(key, picture)
        return picture

    def clone(self) -> QIconEngine:
        return _ThemedIcon(self._name, self._colour)


def _palette(colours: dict[str, str]) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours["raised"]), QColor(colours["panel"]))
    for roles, name in {
        (role.WindowText, role.Text, role.ButtonText, role.ToolTipText): "text",
        (role.Base,): "field",
        (role.Highlight, role.Link, role.Accent): "accent",
        (role.HighlightedText,): "on_accent",
        (role.PlaceholderText,): "faint",
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colours[name]))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours["faint"]))
    return palette
