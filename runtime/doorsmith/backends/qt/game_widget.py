"""A run in a widget: the frame timer, the keys and the mouse."""

import math
from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, QEvent, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from doorsmith.autopilot import Autopilot
from doorsmith.backends.qt.keyboard import Keyboard
from doorsmith.backends.qt.overlay import Overlay
from doorsmith.backends.qt.presenter import Presenter
from doorsmith.banks.build import Build
from doorsmith.core.events import Event
from doorsmith.core.problems import InputError
from doorsmith.mechanics.doors.door import locked_message
from doorsmith.mechanics.interaction import responds_to
from doorsmith.model.logic.rules import Rule
from doorsmith.run import Run
from doorsmith.scenes.faults import ScriptError
from doorsmith.scenes.state import SceneChange
from doorsmith.screens.panel import Panel, entry_id

_FRAME_MS = 16
_LONGEST_FADE_STEP = 0.05
_MESSAGE_SECONDS = 3.0
_MOST_TRIES_A_CLICK = 1500
_COMMANDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier


class GameWidget(QWidget):
    """Plays a run from `start` until `stop`, which closes it."""

    widened = Signal()
    """The player took the offer to go on as the whole game."""

    quit_wanted = Signal()
    """The player picked Quit from a menu."""

    faulted = Signal(ScriptError)
    """Scripts raised, and the run has paused."""

    def __init__(self, run: Run, whole_game: Callable[[], Build] | None = None) -> None:
        """`whole_game` gives all the banks, for a door to a scene that was left out. It may raise `InputError`."""
        super().__init__()
        self.message = ""
        """What the player is being told."""
        self.advance: Callable[[float], None] = lambda seconds: self.run.frame(seconds)
        """Lets a frame's time pass. A host may put its own in its place."""
        self.caption = ""
        """Names who plays in the player's place. Keys and the mouse do not reach the game meanwhile."""
        self.decorate: Callable[[QPainter, QRect], None] | None = None
        """Draws over the scene, in device pixels."""
        self.dims_when_paused = True
        self._whole_game = whole_game
        self._keys_down: set[int] = set()
        self._offer: SceneChange | None = None
        self._seconds = self._message_ends = 0.0
        self._fault = ""
        self._take(run)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._stopwatch = QElapsedTimer()
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=_FRAME_MS)
        self._timer.timeout.connect(self._next_frame)

    def start(self) -> None:
        """Run the first frame now, and go on by a timer. Connect to the signals first."""
        for name in self._keyboard.unknown_names():
            self.run.context.notices.emit("log", text=f"game.json: keys: there is no key named {name!r}.")
        self._stopwatch.start()
        self._timer.start()
        self._next_frame()

    def stop(self) -> None:
        self._timer.stop()
        self.overlay.close()
        try:
            self.run.close()
        except ScriptError as error:
            self.faulted.emit(error)

    def show_run(self, run: Run) -> None:
        """Go on with another run, and with the same keys held. The caller closes the old one."""
        self.overlay.close()
        self._take(run)
        self._fault, self._offer = "", None
        for key in self._keys_down:
            if self._keyboard.knows(key):
                self._keyboard.press(key, self._can_jump())
        run.input.discard_presses()

    def let_pass(self, work: Callable[[], None]) -> None:
        """Run frames, and report what scripts raise in them."""
        try:
            work()
        except ScriptError as error:
            next_step = "This run cannot go on." if self.run.context.faults.halted else "F7 goes on."
            self._fault = f"A script failed\n\n{error.problems[0]}\n\n{next_step}"
            self.faulted.emit(error)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._timer.isActive():
            return
        area, key = self._device_area(), self._keyboard.label("use", self._can_jump())
        with QPainter(self) as painter, self.run.timings.of("drawing"):
            painter.scale(1 / self.devicePixelRatioF(), 1 / self.devicePixelRatioF())
            self.presenter.present(painter, area)
            if self.decorate and not self.run.director.between_scenes:
                painter.save()
                self.decorate(painter, area)
                painter.restore()
            halt = self._fault or ("Paused" if self.dims_when_paused else "")
            self.overlay.draw(painter, area, self._seconds, key, halt, self.message)
            if caption := self.caption or ("Paused" if self.run.paused and not halt else ""):
                self.overlay.draw_caption(painter, caption)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        transition = self.run.director.transition
        if event.key() == Qt.Key.Key_G and self._offer:
            self._go_through(self._offer)
        elif event.key() == Qt.Key.Key_R and transition.failure:
            self.run.retry()
        elif event.key() == Qt.Key.Key_B and transition.failure and transition.can_go_back:
            self.run.go_back()
        elif event.key() == Qt.Key.Key_F7:  # in the editor, its own shortcut comes first
            self.run.paused = not self.run.paused
        elif event.key() == Qt.Key.Key_F11 and self.isWindow():
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        elif not self._keyboard.knows(event.key()):
            super().keyPressEvent(event)
        elif not (event.isAutoRepeat() or self.caption):
            self.run.bot_task = None
            self._keys_down.add(event.key())
            self._keyboard.press(event.key(), self._can_jump())

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and event.key() in self._keys_down:
            self._keys_down.remove(event.key())
            self._keyboard.release(event.key())

    def event(self, event: QEvent) -> bool:
        """The game's keys come before the host's shortcuts, and before Tab's move of the focus."""
        if isinstance(event, QKeyEvent) and self._keyboard.knows(event.key()) and not event.modifiers() & _COMMANDS:
            if event.type() == QEvent.Type.ShortcutOverride:
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress:
                self.keyPressEvent(event)
                return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._keys_down.clear()
        if not self.caption:
            self._keyboard.release_all()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        entry, top = self.overlay.entry_at(event.position() * self.devicePixelRatioF()), self.run.context.stack.top
        if entry is not None and isinstance(top, Panel) and not self.caption:
            top.selected = entry

    def mousePressEvent(self, event: QMouseEvent) -> None:
        run, context, spot = self.run, self.run.context, event.position() * self.devicePixelRatioF()
        entry = self.overlay.entry_at(spot)
        if run.failure and entry is not None:
            (run.retry, run.go_back)[entry]()
        elif run.holding or run.paused or self.caption:
            return
        elif event.button() == Qt.MouseButton.RightButton:
            run.input.press("attack")
            run.input.release("attack")
        elif event.button() == Qt.MouseButton.LeftButton and context.covered:
            run.input.click("" if entry is None else entry_id(entry))
        elif event.button() == Qt.MouseButton.LeftButton:
            point = self.presenter.to_tiles(self._device_area(), spot)
            under = self.presenter.entities_at(point)
            things = [e for e in under if any(responds_to(run.mechanics.facts, e, way) for way in ("use", "touch"))]
            pilot = Autopilot(run.mechanics.facts, run.input, most_tries=_MOST_TRIES_A_CLICK)
            run.bot_task = pilot.use(things[0]) if things else pilot.walk_to(point)

    def _take(self, run: Run) -> None:
        self.run, self.presenter = run, Presenter(run)
        self._keyboard = Keyboard(run.context.build.game.keys, run.input)
        self.overlay = Overlay(run, self.presenter)
        for name in ("door.locked", "opened", "game.won"):
            run.context.events.on(name, self._hear)
        run.context.notices.on("*", self._hear)

    def _can_jump(self) -> bool:
        context = self.run.context
        return context.current is not None and context.current.movement == "platformer" and not context.covered

    def _next_frame(self) -> None:
        seconds = self._stopwatch.nsecsElapsed() / 1e9
        passed, self._seconds = seconds - self._seconds, seconds
        # A slow frame must not swallow a fade; in play, the run itself limits catching up.
        self.let_pass(lambda: self.advance(min(passed, _LONGEST_FADE_STEP) if self.run.holding else passed))
        self._fault = self._fault if self.run.paused else ""
        if self._seconds > self._message_ends:
            self.message, self._offer = "", None
        self.update()

    def _hear(self, event: Event) -> None:
        match event.name:
            case "notice":
                self._say(event["text"], min(8, 2.5 + len(event["text"]) / 15))
            case "door.locked" if "needs" in event.data:
                self._say(locked_message(self.run.context, event.data.get("entity"), event["needs"]))
            case "opened" if item := event.data.get("item"):
                context, count = self.run.context, event.data.get("count", 1)
                title = context.words(context.build.game.item_title(item))
                self._say(f"Found: {title}" + (f" × {count}" if count != 1 else ""))
            case "quit":
                QTimer.singleShot(0, self, self.quit_wanted.emit)  # the run cannot be closed from inside its frame
            case "game.won" if not any(rule.on == "game.won" for rule in self._rules_here()):
                self._say("You have won!", 6)
            case "left_out" if self._whole_game:
                self._say(f"{event['name']} is not part of this run. Press G to go through as Whole game.", 10)
                self._offer = event["move"]
            case "left_out":
                self._say(f"{event['name']} is not part of this run.")

    def _rules_here(self) -> tuple[Rule, ...]:
        context = self.run.context
        return (*context.build.game.rules, *(context.current.model.rules if context.current else ()))

    def _go_through(self, move: SceneChange) -> None:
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
        self.run.extend_build(build, move)
        self.widened.emit()

    def _say(self, text: str, seconds: float = _MESSAGE_SECONDS) -> None:
        self.message, self._message_ends, self._offer = text, self._seconds + seconds, None

    def _device_area(self) -> QRect:
        ratio = self.devicePixelRatioF()
        return QRect(0, 0, math.ceil(self.width() * ratio), math.ceil(self.height() * ratio))
