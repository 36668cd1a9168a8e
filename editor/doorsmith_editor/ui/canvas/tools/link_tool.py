"""The tool that links one entity to another, and the handle by which the select tool does the same."""

from functools import partial

from PySide6.QtCore import QLineF, QPoint, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen
from PySide6.QtWidgets import QApplication, QMenu

from doorsmith_editor.analysis.index.mentions import handle_fields, reference_fields
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.links.door_edits import EntityAt
from doorsmith_editor.project.links.entity_links import LinkOption, cut_link, has_links_to_make, link_options
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.overlays.relation_overlay import COLOURS, draw_arrow, relation_at
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.canvas.tools.tool import Pointer, Tool
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.style.icon_font import draw_glyph, glyph
from doorsmith_editor.ui.widgets.basic import named

_HANDLE_RADIUS = 9
_SMALLEST_TILE = 12
"""In the widget's pixels. Below it a handle would hide its entity."""
_NO_LINK = "These two cannot be linked. Link a switch to a gate, a key to a door, or a door to a door or a place."


class LinkTool(Tool):
    """Links by a drag, or by two clicks, which may be in different scenes. The right button cuts a link."""

    label = "Link"

    def __init__(self, canvas_scene: CanvasScene, toolbox: Toolbox, start: str | None = None) -> None:
        """`start` is the entity whose handle is being dragged."""
        super().__init__(canvas_scene, toolbox)
        waiting = toolbox.state.link_from
        is_there = waiting and self.session.has(waiting[0]) and waiting[0].entity(waiting[1])
        self._start = EntityAt(self.scene, start) if start else EntityAt(*waiting) if waiting and is_there else None
        self._is_first_press = start is not None
        self._pressed_at = QPointF()
        self._options: tuple[EntityAt, list[LinkOption]] | None = None

    @property
    def hint(self) -> str:
        if self._start:
            return "Click what to link it to, in this scene or any other. Esc cancels."
        return "Drag a switch to a gate, or a key to a door; or click each, in any scene. Right-click cuts a link."

    def press(self, pointer: Pointer) -> None:
        self._pressed_at = pointer.point
        name = self.canvas_scene.name_at(pointer.point)
        if not pointer.secondary and self._start is None and name and self.scene.entity(name):
            self._start = EntityAt(self.scene, name)
            self._is_first_press = True
            self.session.select(self.scene, [name])

    def release(self, pointer: Pointer) -> None:
        start, was_first_press = self._start, self._is_first_press
        end = self._end_at(pointer)
        is_click = QLineF(pointer.point, self._pressed_at).length() * pointer.zoom <= QApplication.startDragDistance()
        self._start = self._options = None
        self._is_first_press = False
        if start and was_first_press and is_click:
            self.toolbox.set(tool="link", link_from=start)
            return
        if self.toolbox.state.link_from:
            self.toolbox.set(link_from=None)
        if pointer.secondary and start is None:
            self._cut(pointer)
        elif start and end and not pointer.secondary:
            self._link(_options_for(self.session, start, end))

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        end = self._end_at(pointer)
        if end:
            outline(painter, self.canvas_scene.boxes_of((end.id,))[0], theme.TEXT)
        to_widget = painter.transform()
        painter.save()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        side = self.canvas_scene.dimensions.tile_size
        spot = to_widget.map(pointer.point)
        if start := self._start:
            if start.scene is self.scene:
                origin = QPointF(*self.canvas_scene.positions_of([start.id]).get(start.id, (0, 0))) * side
                draw_arrow(painter, QLineF(to_widget.map(origin), spot), COLOURS["latch"], 0, 2.5)
            draw_tag(painter, spot - QPointF(0, 24), *self._outcome(start, end))
        elif end is None and (found := relation_at(self.canvas_scene, pointer.point, pointer.zoom, True)):
            draw_arrow(painter, to_widget.map(found[1]), theme.over_art(theme.TEXT), side * pointer.zoom, 2.5)
            draw_tag(painter, spot - QPointF(0, 24), "Right-click to cut")
        painter.restore()

    def _end_at(self, pointer: Pointer) -> EntityAt | None:
        name = self.canvas_scene.name_at(pointer.point) or self.canvas_scene.generated_at(pointer.point)
        return end if name and (end := EntityAt(self.scene, name)) != self._start else None

    def _outcome(self, start: EntityAt, end: EntityAt | None) -> tuple[str, str]:
        """What letting go would do, and the colour to say it in."""
        if end is None:
            return "Link to…" if start.scene is self.scene else f"Link from {start.scene.model.title} to…", theme.TEXT
        if self._options is None or self._options[0] != end:
            self._options = end, _options_for(self.session, start, end)
        if not (options := self._options[1]):
            return "Cannot be linked", theme.ERROR
        return options[0].title if len(options) == 1 else "Choose a link…", COLOURS["latch"]

    def _link(self, options: list[LinkOption]) -> None:
        if not options:
            raise EditError(_NO_LINK)
        if len(options) == 1:
            options[0].make()
            return
        menu = named(QMenu(QApplication.focusWidget()), "link menu")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for option in options:
            menu.addAction(option.title.replace("&", "&&")).triggered.connect(partial(_make, self.session, option))
        menu.popup(QCursor.pos())

    def _cut(self, pointer: Pointer) -> None:
        if found := relation_at(self.canvas_scene, pointer.point, pointer.zoom, True):
            relation, _ = found
            cut_link(self.document, EntityAt(*relation.holder), relation.mention.field, relation.mention.name)


def handle_at(canvas_scene: CanvasScene, point: QPointF, zoom: float) -> str | None:
    """The entity whose link handle is at a point."""
    found = _handle(canvas_scene, zoom)
    return found[0] if found and QLineF(point, found[1]).length() * zoom <= _HANDLE_RADIUS else None


def draw_handle(painter: QPainter, canvas_scene: CanvasScene, zoom: float) -> None:
    if found := _handle(canvas_scene, zoom):
        spot = painter.transform().map(found[1]).toPoint()
        ink = theme.over_art(theme.LINE)
        painter.save()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(ink), 1.5))
        painter.setBrush(QColor(COLOURS["latch"]))
        painter.drawEllipse(QPointF(spot), _HANDLE_RADIUS, _HANDLE_RADIUS)
        draw_glyph(painter, QRect(spot - QPoint(7, 7), QSize(14, 14)), glyph("link-variant"), ink)
        painter.restore()


def _handle(canvas_scene: CanvasScene, zoom: float) -> tuple[str, QPointF] | None:
    """At the lower right of an entity that is selected alone, if it can start a link. It clears a tag below."""
    session, scene = canvas_scene.session, canvas_scene.scene
    selected = session.selected_in(scene)
    entity = scene.entity(selected[0]) if len(selected) == 1 else None
    if entity is None or canvas_scene.dimensions.tile_size * zoom < _SMALLEST_TILE:
        return None
    if not (
        has_links_to_make(session.art_cache.catalogue.components(entity))
        or _fields_of(session, EntityAt(scene, entity.id))
    ):
        return None
    return entity.id, canvas_scene.boxes_of(selected)[0].bottomRight() + QPointF(6, -_HANDLE_RADIUS) / zoom


def _fields_of(session: Session, holder: EntityAt) -> dict[str, bool]:
    if (entity := holder.scene.entity(holder.id)) is None:
        return {}
    components = session.art_cache.catalogue.components(entity)
    handles = handle_fields(components, session.project_index.scripts)
    fields = {f"props.{name}": is_list for name, is_list in reference_fields(components).items()}
    return fields | {f"scripts[{index}].props.{name}": is_list for (index, name), is_list in handles.items()}


def _options_for(session: Session, start: EntityAt, end: EntityAt) -> list[LinkOption]:
    return link_options(session.document, start, end, _fields_of(session, start))


def _make(session: Session, option: LinkOption, *_: object) -> None:
    with session.attempt(), session.document.history.step(LinkTool.label):
        option.make()
