"""A run in a widget: the frame timer, the keys and the mouse."""

import math
from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from doorsmith.banks.build import Build
from doorsmith.core.events import Event
from doorsmith.core.input import Action
from doorsmith.core.problems import InputError
from doorsmith.kits.autopilot import Autopilot
from doorsmith.kits.ground import Box
from doorsmith.kits.interaction import responds_to, usable_now
from doorsmith.model.components import Door, Pickup
from doorsmith.qt import hud
from doorsmith.qt.presenter import Presenter
from doorsmith.run import Run
from doorsmith.scenes.faults import ScriptError
from doorsmith.scenes.state import Move

_KEYS: dict[Action, tuple[Qt.Key, ...]] = {
    "up": (Qt.Key.Key_Up, Qt.Key.Key_W),
    "down": (Qt.Key.Key_Down, Qt.Key.Key_S),
    "left": (Qt.Key.Key_Left, Qt.Key.Key_A),
    "right": (Qt.Key.Key_Right, Qt.Key.Key_D),
    "use": (Qt.Key.Key_E, Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter),
    "menu": (Qt.Key.Key_Escape,),
}
_ACTIONS = {int(key): action for action, keys in _KEYS.items() for key in keys}
_FRAME_MS = 16
_LONGEST_FADE_STEP = 0.05
_MESSAGE_SECONDS = 3.0


class GameWidget(QWidget):
    """Plays a run from `start` until `stop`, which closes it."""

    widened = Signal()
    """The player took the offer to go on as the whole game."""

    faulted = Signal(ScriptError)
    """Scripts raised, and the run has paused."""

    def __init__(self, run: Run, whole_game: Callable[[], Build] | None = None) -> None:
        """`whole_game` gives all the banks, for a door to a scene that was left out. It may raise `InputError`."""
        super().__init__()
        self.run = run
        self.presenter = Presenter(run)
        self.message = ""
        """What the player is being told."""
        self._whole_game = whole_game
        self._offer: Move | None = None
        self._seconds = self._message_ends = 0.0
        self._fault = ""
        self._keys_down: set[int] = set()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for name in ("door.locked", "game.won"):
            run.stage.events.on(name, self._hear)
        run.stage.notices.on("*", self._hear)
        self._stopwatch = QElapsedTimer()
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=_FRAME_MS)
        self._timer.timeout.connect(self._next_frame)

    def start(self) -> None:
        """Run the first frame now, and go on by a timer. Connect to the signals first."""
        self._stopwatch.start()
        self._timer.start()
        self._next_frame()

    def stop(self) -> None:
        self._timer.stop()
        try:
            self.run.close()
        except ScriptError as error:
            self.faulted.emit(error)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._timer.isActive():
            return
        run, ratio, curtain = self.run, self.devicePixelRatioF(), self.run.director.curtain
        with QPainter(self) as painter:
            painter.scale(1 / ratio, 1 / ratio)
            self.presenter.present(painter, self._device_area())
            painter.resetTransform()
            hud.draw_inventory(painter, run.stage.state.inventory)
            if run.stage.covered and (top := run.stage.stack.top):
                hud.draw_panel(painter, self.rect(), str(top.text))
            elif not run.holding and (usable := usable_now(run.stage)):
                box = Box.of(usable)
                above = min(box.y - box.half_height, run.stage.player.position.y - 1)
                spot = self.presenter.to_device(self._device_area(), (box.x, above)) / ratio
                hud.draw_prompt(
                    painter, spot, f"E  {'Enter' if usable.get(Door) else 'Take' if usable.get(Pickup) else 'Use'}"
                )
            picture = self.presenter.images.get(curtain.look.image) if curtain.overlay and curtain.look.image else None
            hud.draw_curtain(painter, self.rect(), curtain, picture, self._seconds)
            if run.paused:
                hud.draw_panel(painter, self.rect(), self._fault or "Paused")
            if self.message:
                hud.draw_message(painter, self.rect(), self.message)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        curtain = self.run.director.curtain
        if event.key() == Qt.Key.Key_G and self._offer:
            self._go_through(self._offer)
        elif event.key() == Qt.Key.Key_R and curtain.failure:
            self.run.retry()
        elif event.key() == Qt.Key.Key_B and curtain.failure and curtain.can_go_back:
            self.run.go_back()
        elif event.key() == Qt.Key.Key_F7:  # in the editor, its own shortcut comes first
            self.run.paused = not self.run.paused
        elif event.key() not in _ACTIONS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self._keys_down.add(event.key())
            self.run.errand = None
            self.run.input.press(_ACTIONS[event.key()])

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ACTIONS and not event.isAutoRepeat():
            self._keys_down.discard(event.key())
            if all(_ACTIONS[key] != _ACTIONS[event.key()] for key in self._keys_down):
                self.run.input.release(_ACTIONS[event.key()])

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._keys_down.clear()
        self.run.input.release_all()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        run = self.run
        buttons = hud.failure_buttons(self.rect(), run.director.curtain).values() if run.failure else ()
        for box, answer in zip(buttons, (run.retry, run.go_back), strict=False):
            if box.contains(event.position()):
                answer()
        if event.button() != Qt.MouseButton.LeftButton or run.holding or run.paused or run.stage.covered:
            return
        point = self.presenter.to_tiles(self._device_area(), event.position() * self.devicePixelRatioF())
        things = [e for e in self.presenter.entities_at(point) if responds_to(e, "use") or responds_to(e, "touch")]
        pilot = Autopilot(run.stage, run.input)
        run.errand = pilot.use(things[0]) if things else pilot.walk_to(point)

    def _next_frame(self) -> None:
        seconds = self._stopwatch.nsecsElapsed() / 1e9
        passed, self._seconds = seconds - self._seconds, seconds
        try:
            # A slow frame must not swallow a fade; in play, the run itself limits catching up.
            self.run.frame(min(passed, _LONGEST_FADE_STEP) if self.run.holding else passed)
        except ScriptError as error:
            next_step = "This run cannot go on." if self.run.stage.faults.halted else "F7 goes on."
            self._fault = f"A script failed\n\n{error.problems[0]}\n\n{next_step}"
            self.faulted.emit(error)
        self._fault = self._fault if self.run.paused else ""
        if self._seconds > self._message_ends:
            self.message, self._offer = "", None
        self.update()

    def _hear(self, event: Event) -> None:
        match event.name:
            case "notice":
                self._say(event["text"], 6)
            case "door.locked" if "needs" in event.data:
                self._say(f"Locked. It needs: {event['needs']}" if event["needs"] else "It will not open.")
            case "game.won":
                self._say("You have won!", 6)
            case "left_out" if self._whole_game:
                self._say(f"{event['name']} is not part of this run. Press G to go through as Whole game.", 10)
                self._offer = event["move"]
            case "left_out":
                self._say(f"{event['name']} is not part of this run.")

    def _go_through(self, move: Move) -> None:
        assert self._whole_game is not None
        self._say("", 0)
        try:
            build = self._whole_game()
        except InputError as error:
            self._say(f"The whole game has errors. The first is in {error.problems[0]}", 10)
            return
        if move.scene in build.left_out:
            self._say(f"{build.left_out[move.scene]} is a draft, so it is not part of the game.", 6)
            return
        self.run.widen(build, move)
        self.widened.emit()

    def _say(self, text: str, seconds: float = _MESSAGE_SECONDS) -> None:
        self.message, self._message_ends, self._offer = text, self._seconds + seconds, None

    def _device_area(self) -> QRect:
        ratio = self.devicePixelRatioF()
        return QRect(0, 0, math.ceil(self.width() * ratio), math.ceil(self.height() * ratio))
