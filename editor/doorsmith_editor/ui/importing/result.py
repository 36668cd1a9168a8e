"""Showing the result of an import."""

from typing import TYPE_CHECKING

from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.importing.report import ReportPage
from doorsmith_editor.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doorsmith_editor.exchange.importers.apply_import import ImportPlan


def show_import_result(workspace: Workspace, plan: "ImportPlan") -> str:
    """Open the report tab, and return the text for a notice.

    The graph is shown in front of it, unless scenes were removed, maps were skipped or there are conflicts.
    """
    # Imported here for the same reason as the importers are: it would slow start-up.
    from doorsmith_editor.exchange.importers.reporting import link_summary

    notes = plan.imported.notes
    conflicts = plan.update.conflicts
    page = workspace.tabs.show_single(ReportPage, ReportPage, "import")
    sections = {
        "Scenes removed, since the file no longer has them": plan.update.removed,
        "Conflicts": conflicts,
        "Skipped, since they cannot be read": plan.imported.skipped,
        "What next": _hints(plan),
        "Left out or approximated": notes,
        "Links that lead nowhere until their maps are imported": plan.imported.dead_links,
        "Links that arrive elsewhere than they say": plan.imported.moved_arrivals,
        "What can be walked": [*filter(None, [link_summary(plan.imported)]), *plan.reach],
    }
    page.show_report(" ".join([f"{plan.summary}.", *plan.reach[-1:]]), sections)
    startup = workspace.session.project.startup()
    created = {scene.model.id for scene in plan.imported.scenes}
    if len(created) > 1 and startup and startup.model.id in created:
        workspace.play.profile = "game"  # or the first Play of a world would stop at the first room's edge
    if conflicts:
        return f"{plan.summary}, with {counted(len(conflicts), 'conflict')}."
    if skipped := plan.imported.skipped:
        return f"{plan.summary}, and skipped {counted(len(skipped), 'map')}."
    if plan.update.removed:
        return f"{plan.summary}."
    graph = workspace.tabs.show_graph()
    if scene := workspace.session.project.scenes_by_id().get(plan.imported.scenes[0].model.id):
        if node := graph.diagram.nodes.get(scene):
            graph.reveal(node)
        workspace.session.select(scene)
    reach = f" {plan.reach[-1]}" if plan.reach and len(created) > 1 else ""
    return f"{plan.summary}.{reach}" + (f" The Import report tab has {counted(len(notes), 'note')}." if notes else "")


def _hints(plan: "ImportPlan") -> list[str]:
    hints = ["Double-click a scene in the graph to edit it, and press Play to walk in it."]
    if plan.imported.terrains:
        hints.append("IntGrid layers and terrain sets are terrains here. Paint with the Terrain tool, and art follows.")
    return [*hints, "If the file changes, import it again. What you edit here is kept."]
