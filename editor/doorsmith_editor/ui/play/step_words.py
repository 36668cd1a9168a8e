"""How a tour's steps read while it is played."""

from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.tour import AIMED_VERBS, TourStep
from doorsmith.run import Run
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.project.refactor.text_usages import VERBS_WITH_TARGET


class StepWords:
    """Words the step in hand, as in "use Door to Hall"."""

    def __init__(self, project: ProjectSource, run: Run) -> None:
        self._project = project
        self._run = run
        self._step: TourStep | None = None
        self._knows_scene = False
        self.text = ""

    def follow(self, step: TourStep) -> bool:
        """Call it with each step that the bot gives. Returns whether the text was made again."""
        # A step may be given while the last one's transition goes on, and its own may then change the scene again.
        in_scene = not self._run.holding
        if step is self._step and (self._knows_scene or not in_scene):
            return False
        self._step, self._knows_scene = step, in_scene
        self.text = f"{step.verb} {self._argument(step) if step.verb in VERBS_WITH_TARGET else step.argument}"
        return True

    def _argument(self, step: TourStep) -> str:
        titles = Titles(self._project)
        scene = self._project.scenes_by_id().get(self._run.context.scene_id or "") if self._knows_scene else None
        title = titles.of(scene, step.target) if scene else titles.anywhere(step.target)
        if step.verb in AIMED_VERBS:
            return step.argument.removesuffix(step.target) + title
        return title + step.argument.removeprefix(step.target)
