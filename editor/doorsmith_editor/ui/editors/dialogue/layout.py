"""Where a dialogue's pages stand in its graph: in columns, by how many steps they are from the start."""

from collections import defaultdict
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from doorsmith.model.components.dialogue import Dialogue
from doorsmith_editor.project.edits.dialogue_edits import Destination, Exit, depths, destination, exits

WIDTH = 176
TITLE = 22
TEXT = 48
ROW = 20
PORT = 5
_GAP_ACROSS = 44
_GAP_DOWN = 22
_PILL = (52, 24)


@dataclass(frozen=True)
class PageBox:
    index: int
    box: QRectF
    is_reached: bool
    rows: dict[Exit, QRectF]
    condition: QRectF | None
    """The row that shows its condition, from which a wire leads to the page that is tried if that is false."""

    @property
    def inlet(self) -> QPointF:
        return QPointF(self.box.left(), self.box.top() + TITLE / 2)

    @property
    def text(self) -> QRectF:
        top = self.condition.bottom() if self.condition else self.box.top() + TITLE
        return QRectF(self.box.left(), top, WIDTH, TEXT)


class DialogueLayout:
    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.start = QRectF(-_PILL[0] - 24, TITLE / 2 - _PILL[1] / 2, *_PILL)
        self.end = self.start.translated(0, 44)
        """A wire is dropped here to end the dialogue. None is drawn to it, since they would cross all the others."""
        self.pages: dict[int, PageBox] = {}
        reached = depths(dialogue)
        bottoms: dict[int, float] = defaultdict(float)
        for index, depth in reached.items():
            bottoms[depth] = self._place(index, depth, bottoms[depth], True)
        top = max(bottoms.values(), default=0)
        columns = max(len(bottoms), 3)
        lost = [index for index in range(len(dialogue.pages)) if index not in reached]
        for first in range(0, len(lost), columns):
            top = max(self._place(index, at, top, False) for at, index in enumerate(lost[first : first + columns]))

    @property
    def bounds(self) -> QRectF:
        bounds = self.start | self.end
        for page in self.pages.values():
            bounds |= page.box
        return bounds.adjusted(-4, -14, 20, 6)

    def destination(self, way: Exit) -> Destination:
        return destination(self.dialogue, way)

    def port(self, way: Exit) -> QPointF:
        return right_of(self.pages[way.page].rows[way])

    def page_at(self, point: QPointF) -> int | None:
        return next((page.index for page in self.pages.values() if page.box.contains(point)), None)

    def exit_at(self, point: QPointF) -> Exit | None:
        """A wire can be taken by its row, or by its port, which juts out."""
        rows = (each for page in self.pages.values() for each in page.rows.items())
        return next((way for way, box in rows if box.adjusted(0, 0, 2 * PORT, 0).contains(point)), None)

    def _place(self, index: int, column: int, top: float, is_reached: bool) -> float:
        """Gives the top of the next in its column."""
        left = column * (WIDTH + _GAP_ACROSS)
        condition = QRectF(left, top + TITLE, WIDTH, ROW) if self.dialogue.pages[index].when else None
        head = TITLE + TEXT + (ROW if condition else 0)
        ways = exits(self.dialogue, index)
        rows = {way: QRectF(left, top + head + at * ROW, WIDTH, ROW) for at, way in enumerate(ways)}
        box = QRectF(left, top, WIDTH, head + len(rows) * ROW + 3)
        self.pages[index] = PageBox(index, box, is_reached, rows, condition)
        return box.bottom() + _GAP_DOWN


def right_of(box: QRectF) -> QPointF:
    return QPointF(box.right(), box.center().y())
