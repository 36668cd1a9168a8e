"""The solver's answer, as marks on the graph."""

from collections.abc import Iterable

from PySide6.QtGui import QColor

from doorsmith_editor.solver.report.verdict import Verdict
from doorsmith_editor.ui.graph.marks import NodeMark

_HUES = (130, 48, 205, 290, 22, 172, 330, 250, 80)
"""Neighbours differ most, since scenes of neighbouring stages lie side by side."""


def legend_for(verdict: Verdict) -> list[tuple[str, str]]:
    """The colour of each stage, and what opens it. Empty unless some item opens a scene."""
    stages = verdict.stages if len(verdict.stages) > 1 else ()
    return [(_tint(number), each.opened_by or "Nothing") for number, each in enumerate(stages)]


def marks_for(verdict: Verdict, scenes: Iterable[str], shaded: bool) -> dict[str, NodeMark]:
    """Mark traps and unreachable scenes. If `shaded`, tint the rest by what opens them, or else by when."""
    marks = {}
    stages = _stages(verdict) if shaded else {}
    unreached = {each.scene for each in verdict.unreached if each.kind == "scene"}
    for scene in scenes:
        traps = [trap.message for trap in verdict.traps if scene in (trap.scene, trap.origin)]
        if scene in unreached:
            marks[scene] = NodeMark("#101014", "unreachable", "The player can never get here.", alarm=True)
        elif any(trap.scene == scene for trap in verdict.traps):
            marks[scene] = NodeMark(None, "trap", "\n".join(traps), alarm=True)
        elif scene in stages:
            number, tip = stages[scene]
            marks[scene] = NodeMark(_tint(number), str(number + 1), "\n".join([tip, *traps]))
    return marks


def _stages(verdict: Verdict) -> dict[str, tuple[int, str]]:
    if len(verdict.stages) > 1:
        return {
            scene: (number, f"It opens with: {stage.opened_by}." if stage.opened_by else "It is open from the start.")
            for number, stage in enumerate(verdict.stages)
            for scene in stage.scenes
        }
    last = max(verdict.order.values(), default=0)
    order = verdict.order.items() if last else ()
    return {scene: (number, f"It opens up at stage {number + 1} of {last + 1}.") for scene, number in order}


def _tint(stage: int) -> str:
    return QColor.fromHsv(_HUES[stage % len(_HUES)], 170, 235).name()
