"""The solver's answer, as marks on the graph."""

from collections.abc import Iterable

from PySide6.QtGui import QColor

from doorsmith_editor.solver.report.verdict import Verdict
from doorsmith_editor.ui.graph.marks import NodeMark


def marks_for(verdict: Verdict, scenes: Iterable[str], shaded: bool) -> dict[str, NodeMark]:
    """Mark traps and unreachable scenes. If `shaded`, tint the rest green to violet by when they open up."""
    marks = {}
    last = max(verdict.order.values(), default=0)
    unreached = {each.scene for each in verdict.unreached if each.kind == "scene"}
    for scene in scenes:
        traps = [trap.message for trap in verdict.traps if scene in (trap.scene, trap.origin)]
        if scene in unreached:
            marks[scene] = NodeMark("#101014", "unreachable", "The player can never get here.", alarm=True)
        elif any(trap.scene == scene for trap in verdict.traps):
            marks[scene] = NodeMark(None, "trap", "\n".join(traps), alarm=True)
        elif shaded and last and scene in verdict.order:
            stage = verdict.order[scene] + 1
            tint = QColor.fromHsv(130 + 160 * verdict.order[scene] // last, 190, 230)
            marks[scene] = NodeMark(
                tint.name(), str(stage), "\n".join([f"It opens up at stage {stage} of {last + 1}.", *traps])
            )
    return marks
