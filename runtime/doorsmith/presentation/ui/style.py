"""The colours and the dark plate that all of the game's UI shares."""

from doorsmith.presentation.geometry import Rect
from doorsmith.presentation.shapes import BoxShape, Stroke, with_alpha

TEXT = "#f2f0ea"
DIM = "#9aa0ad"
ACCENT = "#f0a848"
ERROR = "#f49a9a"
BLACK = "#000000"
_PLATE = "#101218"
_FAINT_EDGE = Stroke(with_alpha("#ffffff", 40))


def plate(rect: Rect, alpha: int = 220, edge: str | None = None) -> BoxShape:
    """The dark background behind text."""
    return BoxShape(rect, 7, with_alpha(_PLATE, alpha), Stroke(edge, 1.5) if edge else _FAINT_EDGE)
