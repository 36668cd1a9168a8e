"""Keeping the reach of the open scene up to date, and drawing it."""

from PySide6.QtCore import QDeadlineTimer, QObject, Qt, Signal
from PySide6.QtGui import QPainter

from doorsmith.core.incremental import IncrementalTask
from doorsmith.core.problems import InputError
from doorsmith.model.components.abilities import Abilities
from doorsmith.model.project.sources import SceneSource
from doorsmith.navigation.routes import no_pause
from doorsmith_editor.solver.reach.scene_reach import MOST_CELLS, SceneReach
from doorsmith_editor.solver.reachability.side_view.footholds import Foothold
from doorsmith_editor.solver.report.verdict import Stage
from doorsmith_editor.ui.canvas.canvas import Canvas
from doorsmith_editor.ui.reach import drawing
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.tasks.stepping import in_steps
from doorsmith_editor.ui.tasks.time_sliced import TimeSlicedTask

_BETWEEN_DRAWS_MS = 200
"""The least time between repaints while jumps are being tried. A repaint for each ledge costs more than its jumps."""


class ReachOverlay(QObject):
    changed = Signal()
    """What the bar shows has changed."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.reach: SceneReach | None = None
        """The last that has anything to draw, so that nothing flickers during a stroke."""
        self.canvas: Canvas | None = None
        self.chosen: frozenset[str] | None = None
        """The abilities, if not those that the player has by then."""
        self.note = ""
        """Why nothing is drawn."""
        self.busy = False
        self._session = session
        self._inputs: object = None
        self._pointed: tuple[Foothold | None, bool] = None, False
        self._task = TimeSlicedTask(self, session.document.history, self._work_out, self._finish)
        session.edit_finished.connect(self._restart)
        session.verdict_changed.connect(self._restart_if_changed)
        session.closed.connect(self._task.stop)

    @property
    def gated_abilities(self) -> list[str]:
        if self.canvas is None or self.canvas.scene.model.movement != "platformer":
            return []
        player = self._session.project.game.model.player
        parts = self._session.art_cache.catalogue.resolved.get(player or "")
        return [name for name, each in (parts and parts.abilities) or Abilities() if each and each.when]

    @property
    def abilities(self) -> frozenset[str]:
        if self.chosen is not None:
            return self.chosen
        stages = self._stages_so_far()
        return stages[-1].abilities if stages else frozenset()

    @property
    def knows_progress(self) -> bool:
        """Whether the solver has said when the player first gets to the scene."""
        return bool(self._stages_so_far())

    def show_on(self, canvas: Canvas | None) -> None:
        if canvas is not self.canvas:
            self.canvas, self.reach = canvas, None
            if canvas:
                canvas.underlay = self._draw
                canvas.status_changed.connect(self._follow_pointer, Qt.ConnectionType.UniqueConnection)
            self._restart()

    def choose(self, abilities: frozenset[str] | None) -> None:
        self.chosen = abilities
        self._restart()

    def _restart_if_changed(self) -> None:
        if self.canvas and self._inputs != (self._entrances(self.canvas.scene), self.abilities):
            self._restart()
        self.changed.emit()

    def _restart(self) -> None:
        self.busy = self.canvas is not None
        if self.canvas:
            self._task.start(0)
        else:
            self._task.stop()
        self.changed.emit()

    def _work_out(self) -> IncrementalTask[str]:
        if (canvas := self.canvas) is None or not self._session.has(canvas.scene):
            return ""
        width, height = canvas.canvas_scene.dimensions.size
        if width * height > MOST_CELLS:
            return "This scene is too large for the overlay."
        self._inputs = entrances, abilities = self._entrances(canvas.scene), self.abilities
        try:
            reach = SceneReach(self._session.document.compiler.one_scene(canvas.scene), entrances, abilities)
        except InputError:
            return "Mend the errors under Problems first."
        drawn = 0
        wait = QDeadlineTimer(0)
        for _ in in_steps(reach.work_out):
            if wait.hasExpired() and drawn != (drawn := reach.revision):
                self.reach = reach
                canvas.update()
                wait.setRemainingTime(_BETWEEN_DRAWS_MS)
            yield
        if drawn != reach.revision:
            self.reach = reach
            canvas.update()
        return ""

    def _finish(self, note: str) -> None:
        self.note, self.busy = note, False
        if note and self.canvas:
            self.reach = None
            self.canvas.update()
        self.changed.emit()

    def _stages_so_far(self) -> list[Stage]:
        stages = self._session.verdict.stages if self._session.verdict else []
        scene = self.canvas.scene.model.id if self.canvas else None
        return next((list(stages[: at + 1]) for at, stage in enumerate(stages) if scene in stage.scenes), [])

    def _entrances(self, scene: SceneSource) -> list[str | None]:
        """By then, only those from the scenes that are open."""
        index = self._session.project_index
        stages = self._stages_so_far() if self.chosen is None else []
        open_scenes = {None, *(each for stage in stages for each in stage.scenes)}
        links = [link for link in index.links() if link.to == scene.model.id]
        names = [link.at for link in links if not stages or link.origin in open_scenes]
        is_first = scene in self._session.project.registered()[:1]
        return list(dict.fromkeys([None, *names] if is_first or not names else names))

    def _pointed_ledge(self) -> Foothold | None:
        if not (self.canvas and self.canvas.pointer and self.reach and self.reach.ledges):
            return None
        point = self.canvas.pointer.point / self.canvas.canvas_scene.dimensions.tile_size
        return self.reach.ledges.ledge_at((point.x(), point.y()))

    def _follow_pointer(self) -> None:
        """Under a brush the canvas repaints only the brush's cells, which would leave pieces of the last jump."""
        pointed = self._pointed_ledge(), self._session.document.history.in_step
        if self.canvas and pointed != self._pointed and (pointed[0] or self._pointed[0]):
            self.canvas.update()
        self._pointed = pointed

    def _draw(self, canvas: Canvas, painter: QPainter) -> None:
        if canvas is not self.canvas or self.reach is None:
            return
        side = canvas.canvas_scene.dimensions.tile_size
        if self.reach.floor is not None:
            drawing.draw_floor(painter, self.reach.floor, side)
        elif ledges := self.reach.ledges:
            pointed = self._pointed_ledge()
            drawing.draw_ledges(painter, ledges, side, pointed)
            if pointed and not self._session.document.history.in_step:
                drawing.draw_way(painter, ledges, side, pointed, ledges.way_to(pointed, no_pause))
