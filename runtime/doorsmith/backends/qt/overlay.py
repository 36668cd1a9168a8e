"""All that is drawn over the scene, in order. It is laid out for 540 pixels of height, and scaled with the picture."""

from contextlib import suppress

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPainter, QTransform

from doorsmith.backends.qt import hud
from doorsmith.backends.qt.panel_painter import draw_menu, draw_talk
from doorsmith.backends.qt.presenter import Presenter
from doorsmith.backends.qt.readouts import Readouts
from doorsmith.core.problems import InputError
from doorsmith.mechanics.interaction import usable_now, verb_for
from doorsmith.physics.box import Box
from doorsmith.run import Run
from doorsmith.screens.panel import Panel

_DESIGN_SIZE = (800, 540)


class Overlay:
    def __init__(self, run: Run, presenter: Presenter) -> None:
        self._run, self._presenter = run, presenter
        self._font_id = -1
        self._to_device = QTransform()
        self._area = QRect()
        self._entries: tuple[Panel | None, list[QRectF]] = (None, [])
        if path := run.context.build.game.display.font:
            with suppress(InputError):
                self._font_id = QFontDatabase.addApplicationFontFromData(run.context.build.read_asset(path))
            if self._font_id < 0:
                run.context.notices.emit("log", text=f"{path} is not a font that can be read, so the system's is used.")

    def close(self) -> None:
        if self._font_id >= 0:
            QFontDatabase.removeApplicationFont(self._font_id)
            self._font_id = -1

    def draw(self, painter: QPainter, whole: QRect, seconds: float, use_key: str, halt: str, message: str) -> None:
        """The painter works in device pixels. `halt` says why the run is paused, if that is to be shown."""
        run, context, transition, frame = (
            self._run,
            self._run.context,
            self._run.director.transition,
            self._presenter.frame(whole),
        )
        fit = min(frame.width() / _DESIGN_SIZE[0], frame.height() / _DESIGN_SIZE[1])
        scale = max(0.75, int(fit * 4) / 4)
        self._to_device = QTransform.fromTranslate(frame.x(), frame.y()).scale(scale, scale)
        self._area = area = QRect(0, 0, round(frame.width() / scale), round(frame.height() / scale))
        painter.setClipRect(frame)
        painter.setTransform(self._to_device, combine=True)
        if families := QFontDatabase.applicationFontFamilies(self._font_id):
            painter.setFont(QFont(families[0]))
        if not run.director.between_scenes:
            self._draw_in_scene(painter, whole, use_key)
        picture = (
            self._presenter.images.get(transition.look.image) if transition.overlay and transition.look.image else None
        )
        hud.draw_curtain(painter, area.adjusted(0, 0, 1, 1), transition, picture, seconds)
        if run.paused and halt:
            hud.draw_panel(painter, area, halt)
        if message:
            talking = isinstance(context.stack.top, Panel) and context.stack.top.kind == "talk"
            hud.draw_message(painter, area, message, area.height() / 2 if talking else area.height() - 56)

    def draw_caption(self, painter: QPainter, text: str) -> None:
        """Call after `draw`."""
        hud.draw_message(painter, self._area, text, 76)

    def entry_boxes(self) -> list[QRectF]:
        """Where the top panel's entries, or the answers to a failed load, were last drawn, in device pixels."""
        panel, boxes = self._entries
        if self._run.failure:
            boxes = list(hud.failure_buttons(self._area, self._run.director.transition).values())
        elif panel is not self._run.context.stack.top:
            return []
        return [self._to_device.mapRect(box) for box in boxes]

    def entry_at(self, point: QPointF) -> int | None:
        return next((index for index, box in enumerate(self.entry_boxes()) if box.contains(point)), None)

    def _draw_in_scene(self, painter: QPainter, whole: QRect, use_key: str) -> None:
        run, context, area, top = self._run, self._run.context, self._area, self._run.context.stack.top
        game, panel, cutscene = (
            context.build.game,
            top if isinstance(top, Panel) else None,
            run.mechanics.timelines.cutscene,
        )

        def spot(x: float, y: float) -> QPointF:
            return self._to_device.inverted()[0].map(self._presenter.to_device(whole, (x, y)))

        if cutscene:
            for y in (0, area.height() - 39):
                painter.fillRect(0, y, area.width() + 1, 40, QColor("black"))
        elif panel is None or panel.kind == "talk":
            Readouts(painter, self._presenter.images, context.value).draw(area, game, context.state.inventory)
        if panel and panel.kind == "talk":
            low = cutscene or spot(*context.player.position).y() < area.height() * 0.66
            self._entries = panel, draw_talk(painter, area, panel, low, use_key)
        elif panel:
            picture = self._presenter.images.get(panel.image) if panel.image else None
            self._entries = panel, draw_menu(painter, area.adjusted(0, 0, 1, 1), panel, picture)
        elif context.covered and top:
            hud.draw_panel(painter, area, str(top.text))
        elif (
            game.hud.prompt
            and not (run.holding or run.mechanics.player_is_held)
            and (usable := usable_now(run.mechanics.facts))
        ):
            box = Box.of(usable)
            above = spot(box.x, min(box.y - box.half_height - 0.4, context.player.position.y - 1))
            hud.draw_prompt(painter, area, above, f"[{use_key}] {context.words(verb_for(usable), me=usable.id)}")
