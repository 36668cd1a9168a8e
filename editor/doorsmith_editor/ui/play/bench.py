"""All that stands round the running game: the transport bar, the panels, and the marks on the graph and the canvas."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QPainter

from doorsmith.qt.game_widget import GameWidget
from doorsmith_editor.ui.canvas.canvas import Canvas
from doorsmith_editor.ui.graph.graph_view import GraphView
from doorsmith_editor.ui.graph.marks import NodeMark
from doorsmith_editor.ui.play.controller import PlayController
from doorsmith_editor.ui.play.live_edits import LiveEdits
from doorsmith_editor.ui.play.overlays import DebugOverlays, Trail
from doorsmith_editor.ui.play.profiler import ProfilerPanel
from doorsmith_editor.ui.play.tours import ToursPanel
from doorsmith_editor.ui.play.transport import Transport
from doorsmith_editor.ui.play.watching import EventsPanel, LivePanel
from doorsmith_editor.ui.session import Session


class Bench(QObject):
    def __init__(self, session: Session, play: PlayController, graph: GraphView, save: Callable[[], None]) -> None:
        super().__init__(play)
        self.overlays, self.edits = DebugOverlays(), LiveEdits(session, play)
        self.transport = Transport(play, self.edits, self.overlays, save)
        self.live, self.events = LivePanel(play, self.overlays), EventsPanel(play)
        self.tours, self.profiler = ToursPanel(session, play), ProfilerPanel(play)
        self.trail, self.shows_trail = Trail(), True
        self._play, self._graph = play, graph
        self._lit: str | None = None
        play.started.connect(self._begin)
        play.stopped.connect(self._end)
        play.framed.connect(self._light_scene)
        play.closing.connect(self.tours.stop)

    def decorate(self, canvas: Canvas | None) -> None:
        if canvas:
            canvas.decorate = self._draw_trail

    def _begin(self, game: GameWidget) -> None:
        self.overlays.attach(game)
        self.trail = Trail()

    def _end(self) -> None:
        self.trail = Trail(self._play.trail)
        self._light_scene()

    def _light_scene(self) -> None:
        scene = self._play.game.run.stage.scene_id if self._play.game else None
        if scene != self._lit:
            self._lit = scene
            self._graph.set_marks("play", {scene: NodeMark(tip="The player is here.", lit=True)} if scene else {})

    def _draw_trail(self, canvas: Canvas, painter: QPainter) -> None:
        if self.shows_trail:
            self.trail.draw(painter, canvas.scene.model.id, canvas.surface.measures.tile_size)
