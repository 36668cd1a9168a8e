"""The scene that an action applies to."""

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.workspace.workspace import Workspace


def selected_scene(workspace: Workspace) -> SceneSource | None:
    """The selected scene, or else the one on the current canvas."""
    source = workspace.session.selection.source
    return source if isinstance(source, SceneSource) else canvas.scene if (canvas := workspace.tabs.canvas) else None
