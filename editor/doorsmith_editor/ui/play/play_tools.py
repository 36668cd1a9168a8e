"""The tools around the running game: the transport bar, the panels, and the marks on the graph and the canvas."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QPainter

from doorsmith.backends.qt.game_widget import GameWidget
from doorsmith_editor.ui.canvas.canvas import Canvas
from doorsmith_editor.ui.graph.graph_view import GraphView
from doorsmith_editor.ui.graph.marks import NodeMark
from doorsmith_editor.ui.play.controller import PlayController
from doorsmith_editor.ui.play.debug_overlays import DebugOverlays
from doorsmith_editor.ui.play.events_panel import EventsPanel
from doorsmith_editor.ui.play.live_edits import LiveEdits
from doorsmith_editor.ui.play.live_panel import LivePanel
from doorsmith_editor.ui.play.player_trail import PlayerTrail
from doorsmith_editor.ui.play.profiler import ProfilerPanel
from doorsmith_editor.ui.play.tours import ToursPanel
from doorsmith_editor.ui.play.transport_bar import TransportBar
from doorsmith_editor.ui.state.session import Session


class PlayTools(QObject):
    """Makes the tools for Play, and connects them to its controller."""

    def __init__(self, session: Session, play: PlayController, graph: GraphView, save: Callable[[], None]) -> None:
        super().__init__(play)
        self.overlays = DebugOverlays()
        self.edits = LiveEdits(session, play)
        self.transport = TransportBar(play, self.edits, self.overlays, save)
        self.live = LivePanel(session.project, play, self.overlays)
        self.events = EventsPanel(session.project, play)
        self.tours = ToursPanel(session, play)
        self.profiler = ProfilerPanel(play)
        self.trail = PlayerTrail()
        self.shows_trail = True
        self._play = play
        self._graph = graph
        self._highlighted_scene: str | None = None
        play.started.connect(self._on_started)
        play.stopped.connect(self._on_stopped)
        play.frame_advanced.connect(self._highlight_scene)
        play.closing.connect(self.tours.stop)

    def decorate(self, canvas: Canvas | None) -> None:
        if canvas:
            canvas.decorate = self._draw_trail

    def _on_started(self, game: GameWidget) -> None:
        self.overlays.attach(game)
        self.trail = PlayerTrail()

    def _on_stopped(self) -> None:
        self.trail = PlayerTrail(self._play.trail)
        self._highlight_scene()

    def _highlight_scene(self) -> None:
        scene = self._play.game.run.context.scene_id if self._play.game else None
        if scene != self._highlighted_scene:
            self._highlighted_scene = scene
            self._graph.set_marks("play", {scene: NodeMark(tip="The player is here.", lit=True)} if scene else {})

    def _draw_trail(self, canvas: Canvas, painter: QPainter) -> None:
        if self.shows_trail:
            self.trail.draw(painter, canvas.scene.model.id, canvas.canvas_scene.dimensions.tile_size)
