"""The animated preview in the Archetype tab."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QElapsedTimer, QEvent, QLineF, QPoint, QPointF, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QWidget

from doorsmith.backends.qt.conversions import pixel_rect
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.sprite import find_clip
from doorsmith.model.entities.appearance import AppearanceTable, authored_appearance
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.schema.base import FACINGS, Facing
from doorsmith.presentation.scene.animation import Pose
from doorsmith.presentation.scene.sprites import SpriteBatch, SpriteLayout
from doorsmith.presentation.view import View
from doorsmith_editor.project.document.overrides import with_field
from doorsmith_editor.ui.editors.archetype.edited_archetype import EditedArchetype
from doorsmith_editor.ui.forms.children import new_child
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.key_handling_list import DELETE_KEYS

_PICK_RADIUS = 9
_CORNERS = ((-1, -1), (1, -1), (-1, 1), (1, 1))
_LABELS = {"body": "Resize the body", "pivot": "Move the pivot", "picture": "Move the picture", "child": "Move a child"}


@dataclass(frozen=True)
class _DragHandle:
    """What a drag has grabbed: "pivot", "body", "picture" or "child"."""

    what: str
    start: QPointF
    child: str = ""


class ArchetypePreview(QWidget):
    """Shows an archetype enlarged and animated. Dragging sets its pivot, body size and children."""

    def __init__(self, edited: EditedArchetype) -> None:
        super().__init__(mouseTracking=True)
        self.setMinimumSize(200, 130)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.clip = "idle"
        self.facing: Facing = "south"
        self._edited = edited
        self._selected_child = ""
        self._handle: _DragHandle | None = None
        self._pending: Components | None = None
        """The components that releasing the mouse now would store."""
        self._shift = QPointF()
        """How far the pivot has been dragged. The sprite stays in place during that drag."""
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=33)
        self._clock.start()
        self._timer.timeout.connect(self.update)
        self.refresh()

    def refresh(self) -> None:
        session = self._edited.session
        self._tile = session.project.game.model.tile_size
        self._sprites = SpriteLayout(
            AppearanceTable(), session.art_cache.images.size, self._tile, session.art_cache.with_tags
        )
        self._renderer = session.art_cache.renderer.sprites
        self._bounds = QRectF(-0.5, -0.5, 1, 1)
        for box in [*self._boxes().values(), self._body()]:
            self._bounds |= box
        self.update()

    def to_widget(self, x: float, y: float) -> QPointF:
        """Convert from tiles, relative to the pivot, to widget pixels."""
        origin = QRectF(self.rect()).center() + (self._shift - self._bounds.center()) * self._unit()
        return QPointF(origin.toPoint()) + QPointF(x, y) * self._unit()

    def drag_archetype(self, archetype: str, global_point: QPoint, dropped: bool) -> None:
        """Preview an archetype dragged from the palette, and add it as a child once `dropped`."""
        local = self.mapFromGlobal(global_point)
        owner = self._edited.owner
        self._pending = None
        if self.rect().contains(local):
            children = owner.resolved().children or ()
            child = new_child(
                children, archetype, self._snapped((QPointF(local) - self.to_widget(0, 0)) / self._unit())
            )
            self._pending = owner.own().changed(children=[*children, child])
        if dropped and self._pending and archetype == self._edited.source.model.id:
            self._pending = None
            self._edited.session.notify("An archetype cannot be its own child.", failed=True)
        elif dropped:
            self._commit("Add a child")

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        origin = self.to_widget(0, 0)
        unit = self._unit()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            self._paint_grid(painter, origin, unit)
            view = View(unit / self._tile, round(origin.x()), round(origin.y()), pixel_rect(self.rect()))
            _, batch = self._sprite_batch()
            sprites = self._sprites.lay_out(view, self._tile, batch, self._clock.elapsed(), markers=True)
            self._renderer.draw(painter, sprites)
            if box := self._boxes().get(self._selected_child) if self._selected_child else None:
                outline(painter, self._on_widget(box))
            if not (body := self._body()).isNull():
                outline(painter, self._on_widget(body), theme.GOOD)
                for corner in self._corners():
                    painter.fillRect(QRectF(corner - QPointF(4, 4), QSizeF(8, 8)), QColor(theme.over_art(theme.GOOD)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for colour, width in ((theme.LINE, 4), (theme.ACCENT, 2)):
                painter.setPen(QPen(QColor(theme.over_art(colour)), width))
                painter.drawEllipse(origin, 5, 5)
                painter.drawLines([QLineF(origin - arm, origin + arm) for arm in (QPointF(9, 0), QPointF(0, 9))])
            if self._handle and self._handle.what == "body":
                draw_tag(painter, QPointF(self.width() / 2, 16), f"{body.width():g} × {body.height():g} tiles")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._handle = self._handle_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
        self._selected_child = self._handle.child if self._handle else ""
        self._pending = None
        self._shift = QPointF()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._handle is None:
            handle = self._handle_at(event.position())
            shapes = Qt.CursorShape
            cursor = shapes.SizeAllCursor if handle else shapes.ArrowCursor
            self.setCursor(shapes.CrossCursor if handle and handle.what == "body" else cursor)
        else:
            with self._edited.session.attempt():
                self._pending = self._dragged(self._handle, event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        handle = self._handle
        self._handle = None
        if handle:
            self._commit(_LABELS[handle.what])

    def event(self, event: QEvent) -> bool:
        is_override = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and event.key() in (*DELETE_KEYS, Qt.Key.Key_Escape):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in DELETE_KEYS and self._selected_child in self._boxes() and self._selected_child:
            kept = [child for child in self._components().children or () if child.id != self._selected_child]
            self._edited.store(self._edited.owner.own().changed(children=kept), "Remove a child")
        elif event.key() == Qt.Key.Key_Escape:
            self._handle = None
            self._pending = None
            self._shift = QPointF()
        else:
            super().keyPressEvent(event)

    def _commit(self, label: str) -> None:
        pending = self._pending
        self._pending = None
        self._shift = QPointF()
        if pending and pending.over(self._edited.owner.inherited()) != self._components():
            self._edited.store(pending, label)

    def _dragged(self, handle: _DragHandle, point: QPointF) -> Components:
        own = self._edited.owner.own()
        components = self._edited.owner.resolved()
        step = QPointF(*self._snapped((point - handle.start) / self._unit()))
        if handle.what == "body":
            size = self._snapped((point - self.to_widget(0, 0)) * 2 / self._unit())
            return with_field(own, "body", "size", [max(abs(side), round(1 / self._tile, 4)) for side in size])
        if handle.what == "child":
            children = [
                each.changed(pos=_moved(each.pos, step)) if each.id == handle.child else each
                for each in components.children or ()
            ]
            return own.changed(children=children)
        if handle.what == "pivot":
            self._shift = step
            step = -step
        return with_field(own, "sprite", "offset", _moved(self._edited.sprite.offset, step))

    def _handle_at(self, point: QPointF) -> _DragHandle | None:
        has_picture = self._edited.sprite.image is not None
        if has_picture and QLineF(point, self.to_widget(0, 0)).length() <= _PICK_RADIUS:
            return _DragHandle("pivot", point)
        if any(QLineF(point, corner).length() <= _PICK_RADIUS for corner in self._corners()):
            return _DragHandle("body", point)
        for name, box in reversed(self._boxes().items()):
            if (name or has_picture) and self._on_widget(box).contains(point):
                return _DragHandle("child" if name else "picture", point, name.partition("/")[0])
        return None

    def _components(self) -> Components:
        owner = self._edited.owner
        return (self._pending or owner.own()).over(owner.inherited())

    def _sprite_batch(self) -> tuple[list[str], SpriteBatch]:
        """The archetype and its children as sprites, with the path of each. The first is the root."""
        root = Placement.model_construct(id="_", pos=(0.0, 0.0), facing=self.facing, components=self._components())
        members = resolve_hierarchy(root, self._edited.session.art_cache.catalogue.resolved)
        return [member.id[2:] for member in members], SpriteBatch(
            np.array([member.pos for member in members], np.float64),
            np.array([each.components.body.size[1] / 2 if each.components.body else 0.0 for each in members]),
            np.array(
                [self._sprites.appearances.index(authored_appearance(each.components)) for each in members], np.int32
            ),
            np.array([FACINGS.index(member.facing) for member in members], np.int8),
            np.zeros(len(members), np.bool_),
            {0: Pose(self.clip, self._clip_ms(), "loop")},
        )

    def _clip_ms(self) -> int:
        """A clip that does not loop starts again after a pause."""
        found = find_clip(self._sprites.with_tags(self._edited.sprite), self.clip, self.facing)
        ms = self._clock.elapsed()
        return ms % (found[0].length_ms + 600) if found and not found[0].loops else ms

    def _boxes(self) -> dict[str, QRectF]:
        names, sprite_batch = self._sprite_batch()
        return {name: QRectF(*box) for name, box in zip(names, self._sprites.boxes(sprite_batch).tolist(), strict=True)}

    def _body(self) -> QRectF:
        width, height = body.size if (body := self._components().body) else (0, 0)
        return QRectF(-width / 2, -height / 2, width, height)

    def _corners(self) -> list[QPointF]:
        body = self._body()
        return [] if body.isNull() else [self.to_widget(x * body.right(), y * body.bottom()) for x, y in _CORNERS]

    def _on_widget(self, box: QRectF) -> QRectF:
        return QRectF(self.to_widget(box.left(), box.top()), self.to_widget(box.right(), box.bottom()))

    def _unit(self) -> float:
        """Widget pixels per tile: a whole multiple of the art's scale, with a margin for dragging."""
        scale = min(self.width() / (self._bounds.width() + 1), self.height() / (self._bounds.height() + 0.5))
        return min(math.floor(scale / self._tile), 16) * self._tile or scale

    def _snapped(self, tiles: QPointF) -> tuple[float, float]:
        """Round an offset in tiles to whole pixels of the art."""
        x, y = (round(round(each * self._tile) / self._tile, 4) for each in (tiles.x(), tiles.y()))
        return x, y

    def _paint_grid(self, painter: QPainter, origin: QPointF, unit: float) -> None:
        if unit >= 8:
            painter.setPen(theme.translucent(theme.BORDER, 120))
            for x in np.arange((origin.x() + unit / 2) % unit, self.width(), unit).tolist():
                painter.drawLine(QLineF(x, 0, x, self.height()))
            for y in np.arange((origin.y() + unit / 2) % unit, self.height(), unit).tolist():
                painter.drawLine(QLineF(0, y, self.width(), y))


def _moved(point: tuple[float, float], step: QPointF) -> tuple[float, float]:
    return round(point[0] + step.x(), 4), round(point[1] + step.y(), 4)
