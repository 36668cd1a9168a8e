"""Putting the player's own keys and buttons in the game's texts, where `key('action')` left a mark."""

from collections.abc import Callable

from doorsmith.core.texts import shown
from doorsmith.model.logic.interpolation import replace_key_marks
from doorsmith.presentation.backend import Measurer
from doorsmith.presentation.geometry import Size
from doorsmith.presentation.shapes import Shape, TextShape


class KeyMarks:
    """A `Measurer` that measures text as `filled_in` will show it. `label` names what to press for an action."""

    def __init__(self, measurer: Measurer, label: Callable[[str], str]) -> None:
        self._measurer = measurer
        self._label = lambda action: shown(label(action))

    def image_size(self, path: str) -> Size | None:
        return self._measurer.image_size(path)

    def text_size(self, text: str, size: int, max_width: float = 10_000, bold: bool = False) -> tuple[float, float]:
        return self._measurer.text_size(replace_key_marks(shown(text), self._label), size, max_width, bold)

    def filled_in(self, shape: Shape) -> Shape:
        if isinstance(shape, TextShape):
            return shape._replace(text=replace_key_marks(shown(shape.text), self._label))
        return shape
