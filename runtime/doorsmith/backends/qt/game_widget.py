"""A game in a widget. It times the frames, draws them, and passes Qt's events to the presenter."""

import math
from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from doorsmith.backends.qt.backend import QtBackend
from doorsmith.backends.qt.keys import key_code, place_of
from doorsmith.backends.sdl_gamepads import SdlGamepads
from doorsmith.banks.build import Build
from doorsmith.presentation.game_presenter import GamePresenter, PointerButton
from doorsmith.presentation.geometry import Point, Size
from doorsmith.presentation.view import View
from doorsmith.run import Run
from doorsmith.scenes.faults import ScriptError

_FRAME_MS = 16
_WHEEL_NOTCH = 120
_SHORTCUT_MODIFIERS = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)
_BUTTONS: dict[Qt.MouseButton, PointerButton] = {Qt.MouseButton.LeftButton: "left", Qt.MouseButton.RightButton: "right"}


class GameWidget(QWidget):
    """Plays a run from `start` until `stop`, which closes it. The arguments are as for `GamePresenter`."""

    became_whole_game = Signal()
    """The player took the offer to go on as the whole game."""

    quit_wanted = Signal()
    """The player picked Quit from a menu."""

    faulted = Signal(ScriptError)
    """Scripts raised, and the run has paused."""

    def __init__(self, run: Run, whole_game: Callable[[], Build] | None = None) -> None:
        super().__init__()
        self.draw_over_scene: Callable[[QPainter, View], None] | None = None
        """Draws between the scene and the UI, in device pixels."""
        self._backend = QtBackend()
        self.presenter = GamePresenter(run, self._backend, whole_game)
        self.presenter.on_whole_game = self.became_whole_game.emit
        self.presenter.on_fault = self.faulted.emit
        self.presenter.on_quit = lambda: QTimer.singleShot(0, self, self.quit_wanted.emit)
        self.presenter.on_full_screen = self._set_full_screen
        self._gamepads = SdlGamepads(self.presenter.log)
        self._keys_down: dict[str, str] = {}
        """The code that each place was pressed as. Shift can change a keypad key's before it is released."""
        self._wheel_angle = 0
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._stopwatch = QElapsedTimer()
        self._last_frame_ns = 0
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=_FRAME_MS)
        self._timer.timeout.connect(self._next_frame)

    @property
    def run(self) -> Run:
        return self.presenter.run

    def screen_size(self) -> Size:
        """In device pixels."""
        ratio = self.devicePixelRatioF()
        return math.ceil(self.width() * ratio), math.ceil(self.height() * ratio)

    def start(self) -> None:
        """Run the first frame now, and go on by a timer. Connect to the signals first."""
        self._stopwatch.start()
        self._timer.start()
        self.presenter.start()
        self.update()

    def stop(self) -> None:
        self._timer.stop()
        self._gamepads.close()
        self.presenter.close()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._timer.isActive():
            return
        with QPainter(self) as painter, self.run.timings.of("drawing"):
            self._backend.set_default_font(self.font())
            frame = self.presenter.frame(self.screen_size(), self.devicePixelRatioF())
            painter.scale(1 / self.devicePixelRatioF(), 1 / self.devicePixelRatioF())
            self._backend.draw_scene(painter, frame.backdrop, frame.scene)
            if self.draw_over_scene and frame.scene:
                painter.save()
                self.draw_over_scene(painter, frame.scene.view)
                painter.restore()
            self._backend.draw_ui(painter, frame.ui)

    def event(self, event: QEvent) -> bool:
        """The game's keys come before the window's shortcuts, and before Tab moves the focus."""
        if event.type() in (QEvent.Type.KeyboardLayoutChange, QEvent.Type.FocusIn):
            self._backend.key_labels.forget()
        elif event.type() in (QEvent.Type.Show, QEvent.Type.WindowStateChange):
            self.presenter.offers_full_screen = self.isWindow()
            self.presenter.full_screen = self.isFullScreen()
        elif isinstance(event, QKeyEvent) and self._is_for_the_game(event):
            if event.type() == QEvent.Type.ShortcutOverride:
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress:
                self.keyPressEvent(event)
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if code := key_code(event):
            self._backend.key_labels.learn(code, event)
            self._keys_down.setdefault(place_of(event) or code, code)
        if code == "F11" and self.isWindow():
            if not event.isAutoRepeat():
                self.presenter.toggle_full_screen()
        elif not (code and self.presenter.key_pressed(code, event.isAutoRepeat())):
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and (code := self._keys_down.pop(place_of(event) or key_code(event) or "", None)):
            self.presenter.key_released(code)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._keys_down.clear()
        self.presenter.focus_lost()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel_angle -= event.angleDelta().y()  # a touchpad sends parts of a notch
        rows = int(self._wheel_angle / _WHEEL_NOTCH)
        self._wheel_angle -= rows * _WHEEL_NOTCH
        self.presenter.wheel_turned(rows)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.presenter.pointer_moved(self._device_point(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        button = _BUTTONS.get(event.button(), "other")
        self.presenter.pointer_pressed(self.screen_size(), self._device_point(event), button)

    def _next_frame(self) -> None:
        now_ns = self._stopwatch.nsecsElapsed()
        seconds = (now_ns - self._last_frame_ns) / 1e9
        self._last_frame_ns = now_ns
        self.presenter.gamepads_polled(self._gamepads.poll())
        self.presenter.update(seconds)
        self.update()

    def _is_for_the_game(self, event: QKeyEvent) -> bool:
        code = key_code(event)
        return code is not None and self.presenter.is_bound(code) and not event.modifiers() & _SHORTCUT_MODIFIERS

    def _set_full_screen(self, wanted: bool) -> None:
        state = self.windowState() & ~Qt.WindowState.WindowFullScreen
        self.setWindowState(state | Qt.WindowState.WindowFullScreen if wanted else state)

    def _device_point(self, event: QMouseEvent) -> Point:
        point = event.position() * self.devicePixelRatioF()
        return point.x(), point.y()
