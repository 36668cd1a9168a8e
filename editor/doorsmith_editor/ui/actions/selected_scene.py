"""What the actions of several areas ask about the selection."""

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.workspace.workspace import Workspace


def selected_scene(workspace: Workspace) -> SceneSource | None:
    source = workspace.session.selection.source
    return source if isinstance(source, SceneSource) else canvas.scene if (canvas := workspace.tabs.canvas) else None
