"""The view of a dialogue's pages and wires."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QMenu

from doorsmith.model.components.dialogue import Dialogue
from doorsmith_editor.project.edits import dialogue_edits
from doorsmith_editor.project.edits.dialogue_edits import Exit
from doorsmith_editor.ui.editors.dialogue.layout import DialogueLayout, right_of
from doorsmith_editor.ui.editors.dialogue.painting import draw_drop_target, draw_graph, draw_wire
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.viewport import Viewport

_DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_SMALLEST_FIT = 0.7


class DialogueGraph(Viewport):
    """Drag from a row to a page to wire it, to End to end there, or to empty space for a new page."""

    edited = Signal(object, int)
    """Carries the new dialogue, and the page to select in it."""
    page_clicked = Signal(int)
    typing_requested = Signal(object)
    """Carries the `Exit` of the page, or of the choice, whose words are to be written."""
    zoom_levels = (0.25, 0.35, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.25, 1.5)

    def __init__(self, scope: FieldScope) -> None:
        super().__init__()
        self._scope = scope
        self.boxes = DialogueLayout(Dialogue())
        self.selected = 0
        self._pressed_at = QPointF()
        self._dragged: Exit | None = None
        self._drags_start = False
        self._pointer: QPointF | None = None
        """Where the loose end of a wire is, while one is dragged."""

    @property
    def hint(self) -> str:
        return "Drag a row to a page, to End, or to empty space. Double-click to write."

    def show_dialogue(self, dialogue: Dialogue, selected: int) -> None:
        is_new = selected != self.selected
        self.selected = selected
        if dialogue != self.boxes.dialogue:
            self.boxes = DialogueLayout(dialogue)
            self._let_go()
            if self._fitting:
                self.fit()
        if is_new and (page := self.boxes.pages.get(selected)):
            self._scroll_to(page.box.adjusted(-16, -16, 16, 8))
        self.update()

    def _scroll_to(self, box: QRectF) -> None:
        """By no more than it takes."""
        view = self.visible()
        across = min(max(box.right() - view.right(), 0), box.left() - view.left())
        down = min(max(box.bottom() - view.bottom(), 0), box.top() - view.top())
        if across or down:
            self.centre_on(view.center() + QPointF(across, down))

    def content(self) -> QRectF:
        return self.boxes.bounds

    def fitting_zoom(self, largest: float) -> float:
        return super().fitting_zoom(min(max(largest, _SMALLEST_FIT), 1.0))

    def fit(self) -> None:
        """One that is too large to read whole is shown from its start."""
        super().fit()
        corner = QPointF(10, 10) - self.content().topLeft() * self.zoom
        self.origin = QPointF(max(self.origin.x(), corner.x()), max(self.origin.y(), corner.y()))

    def add_page(self) -> None:
        dialogue = self.boxes.dialogue
        index = min(self.selected + 1, len(dialogue.pages))
        self.edited.emit(dialogue_edits.with_page_after(dialogue, self.selected), index)
        self.typing_requested.emit(Exit(index))

    def add_choice(self) -> None:
        dialogue = self.boxes.dialogue
        way = Exit(self.selected, len(dialogue.pages[self.selected].choices))
        self.edited.emit(dialogue_edits.with_choice_added(dialogue, way.page), way.page)
        self.typing_requested.emit(way)

    def delete_page(self) -> None:
        if self.selected in self.boxes.pages:
            self.edited.emit(dialogue_edits.without_page(self.boxes.dialogue, self.selected), max(self.selected - 1, 0))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self.origin)
            painter.scale(self.zoom, self.zoom)
            draw_graph(painter, self._scope, self.boxes, self.selected, self.visible())
            if self._pointer is not None:
                draw_drop_target(painter, self.boxes, self._pointer)
                start = self.boxes.port(self._dragged) if self._dragged else right_of(self.boxes.start)
                draw_wire(painter, start, self._pointer, theme.TEXT)

    def pressed(self, event: QMouseEvent) -> None:
        point = self.to_content(event.position())
        way = self.boxes.exit_at(point)
        if (page := way.page if way else self.boxes.page_at(point)) is not None:
            self.selected = page  # first, so that the view does not move under the pointer
            self.page_clicked.emit(page)
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed_at = event.position()
            self._dragged = way
            self._drags_start = self.boxes.start.contains(point)
            if way is None and not self._drags_start:
                self.start_pan(event)

    def moved(self, event: QMouseEvent) -> None:
        is_far = (event.position() - self._pressed_at).manhattanLength() >= QApplication.startDragDistance()
        if (self._dragged or self._drags_start) and (is_far or self._pointer is not None):
            self._pointer = self.to_content(event.position())
            self.update()

    def released(self, event: QMouseEvent) -> None:
        way, point = self._dragged, self._pointer
        self._let_go()
        if point is None or not self.rect().contains(event.position().toPoint()):
            return
        dialogue = self.boxes.dialogue
        page = self.boxes.page_at(point)
        over = self.boxes.exit_at(point)
        if way is None:
            if page:
                self.edited.emit(dialogue_edits.with_first_page(dialogue, page), 0)
        elif self.boxes.end.contains(point):
            self.edited.emit(dialogue_edits.wired(dialogue, way, "end"), way.page)
        elif page is not None and over != way:
            self.edited.emit(dialogue_edits.wired(dialogue, way, page), way.page)
        elif over is None and not self.boxes.start.contains(point):
            longer, index = dialogue_edits.with_branch(dialogue, way)
            self.edited.emit(longer, index)
            self.typing_requested.emit(Exit(index))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.to_content(event.position())
        if (page := self.boxes.page_at(point)) is not None:
            self.page_clicked.emit(page)
            self.typing_requested.emit(self.boxes.exit_at(point) or Exit(page))
        elif not (self.boxes.start.contains(point) or self.boxes.end.contains(point) or self.boxes.exit_at(point)):
            self.add_page()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Add a page", self.add_page)
        if (page := self.boxes.page_at(self.to_content(QPointF(event.pos())))) is not None:
            menu.addAction("Add a choice", self.add_choice)
            first = dialogue_edits.with_first_page
            start = menu.addAction("Start here", lambda: self.edited.emit(first(self.boxes.dialogue, page), 0))
            start.setEnabled(page > 0)
            menu.addAction("Delete this page", self.delete_page)
        menu.popup(event.globalPos())

    def enterEvent(self, event: QEvent) -> None:
        """It takes no focus, since the page's words may be being typed beside it."""

    def event(self, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        if is_override and event.key() in (*_DELETE_KEYS, Qt.Key.Key_Escape):  # type: ignore[attr-defined]
            event.accept()  # or Delete would remove the entity that is selected on the canvas
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _DELETE_KEYS:
            self.delete_page()
        elif event.key() == Qt.Key.Key_Escape:
            self._let_go()
        else:
            super().keyPressEvent(event)

    def _let_go(self) -> None:
        self._dragged = self._pointer = None
        self._drags_start = False
        self.update()
