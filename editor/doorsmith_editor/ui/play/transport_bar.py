"""The bar under the tabs while a game runs: pause, step, speed, the rewind slider, and what could not be applied."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox, QFrame, QMenu, QPushButton, QSlider, QStyle, QToolButton, QWidget

from doorsmith_editor.ui.play.controller import PlayController
from doorsmith_editor.ui.play.debug_overlays import OVERLAYS, DebugOverlays
from doorsmith_editor.ui.play.language_box import LanguageBox
from doorsmith_editor.ui.play.live_edits import LiveEdits
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named, row, small_button

SPEEDS = {0.1: "0.1×", 0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×"}


class _Scrubber(QSlider):
    """A slider whose handle jumps to wherever it is pressed."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            x = round(event.position().x()) - 6
            self.setSliderPosition(QStyle.sliderValueFromPosition(0, self.maximum(), x, self.width() - 12))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)


class TransportBar(QFrame):
    """The controls for a running game's time. It is hidden while none is running."""

    def __init__(
        self, play: PlayController, edits: LiveEdits, overlays: DebugOverlays, save: Callable[[], None]
    ) -> None:
        super().__init__()
        self.overlays = overlays
        self._play = play
        self._edits = edits
        self.pause = small_button("pause", "Pause, or go on", play.toggle_pause, 18)
        self.replay = small_button("motion-play-outline", "Replay what was played from here", play.resume_replay, 18)
        self.speed = named(QComboBox(), "speed")
        self.speed.setToolTip("Speed")
        self.speed.addItems(list(SPEEDS.values()))
        self.speed.activated.connect(lambda index: play.set_speed(list(SPEEDS)[index]))
        self.slider = named(_Scrubber(Qt.Orientation.Horizontal), "rewind")
        self.slider.setToolTip("Drag back to any earlier tick, and play on from there")
        self.slider.sliderPressed.connect(self._pause_for_scrubbing)
        self.slider.sliderMoved.connect(self._show_position)
        self.slider.sliderReleased.connect(lambda: play.seek(self.slider.sliderPosition()))
        self.position_label = label("", "dim")
        self.position_label.setFixedWidth(150)
        self.take_over = QPushButton("Take over")
        self.restart = QPushButton("Restart")
        self.take_over.setProperty("compact", True)  # or the game would shift when it comes and goes
        self.take_over.clicked.connect(lambda: play.set_driver(None))
        self.restart.clicked.connect(play.restart)
        self.warning = label("", wrap=True)
        self._banner = QWidget()
        warning_icon = label("")
        warning_icon.setPixmap(theme.icon("alert", theme.WARNING).pixmap(16))
        self._banner.setLayout(banner := row(warning_icon, self.warning, self.restart, spacing=8))
        banner.setStretch(1, 1)
        for widget in (self.speed, self.slider, self.take_over, self.restart):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys stay with the game
        step = small_button("debug-step-over", "Step one tick", play.step, 18)
        save_button = small_button("content-save-outline", "Save the recording…", save, 18)
        controls = (self.pause, step, self.replay, self.speed, self.slider, self.position_label, self.take_over)
        bar = row(*controls, LanguageBox(play), self._overlay_button(), save_button, spacing=6)
        self.setLayout(column(self._banner, bar, spacing=4, margins=(8, 4, 8, 4)))
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._update_slider)
        play.state_changed.connect(self._refresh)
        edits.changed.connect(self._refresh)
        self.hide()

    def _overlay_button(self) -> QToolButton:
        button = small_button("vector-square", "Show bodies, triggers or routes", lambda: None, 18)
        menu = QMenu(button)
        for name, title in OVERLAYS.items():
            menu.addAction(title, partial(self.overlays.toggle, name)).setCheckable(True)

        def update_checks() -> None:
            for name, action in zip(OVERLAYS, menu.actions(), strict=True):
                action.setChecked(name in self.overlays.shown)

        menu.aboutToShow.connect(update_checks)
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return button

    def _pause_for_scrubbing(self) -> None:
        if recorder := self._play.recorder:
            self._play.set_driver(None)
            recorder.run.paused = True

    def _refresh(self) -> None:
        play = self._play
        self.setVisible(play.recorder is not None)
        if play.recorder is None:
            self._timer.stop()
            return
        self._timer.start()
        self.pause.setIcon(
            theme.icon("play", theme.ACCENT) if play.recorder.run.paused else theme.icon("pause", theme.DIM)
        )
        self.speed.setCurrentText(SPEEDS.get(play.speed, ""))
        self.take_over.setVisible(play.driver is not None and not play.is_seeking)
        self.warning.setText(self._edits.warning)
        self._banner.setVisible(bool(self.warning.text()))
        self._update_slider()

    def _update_slider(self) -> None:
        play = self._play
        if (history := play.history) and not (self.slider.isSliderDown() or play.is_seeking):
            self.slider.setMaximum(history.length)
            self.slider.setValue(history.position)
            self.replay.setEnabled(play.driver is None and history.position < history.length)
            self._show_position(history.position)

    def _show_position(self, position: int) -> None:
        if (history := self._play.history) is None:
            return
        text = "Start" if position == 0 else "Not replayed yet"
        stretch, step = history.locate(max(0, position - 1))
        if position and step < len(stretch.trail):
            point = stretch.trail[step]
            # A scene is swapped in between steps, so the run may be in another than its last step was.
            scene = (position == history.position and stretch.run.context.scene_id) or point.scene
            entry = stretch.run.context.build.entry(scene)
            text = f"Tick {point.tick} · {entry.name if entry else scene}"
        self.position_label.setText(
            self.position_label.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.position_label.width())
        )
