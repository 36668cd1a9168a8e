"""Actions that have to account for references: find uses, rename, delete and duplicate."""

import json
from contextlib import suppress
from typing import TYPE_CHECKING

from pydantic import ValidationError
from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from doorsmith.model.components.entity import Archetype
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith_editor.project.clipboard import duplicate
from doorsmith_editor.project.document.commands import AddOrRemove
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.project.edits import entity_edits, scene_edits
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.ui.actions import selected_scene
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.dialogs.confirm_delete import may_delete
from doorsmith_editor.ui.graph.wire_commands import selected_wire
from doorsmith_editor.ui.overview.scene_overview import SceneOverview
from doorsmith_editor.ui.widgets.use_list import all_uses
from doorsmith_editor.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doorsmith_editor.ui.panels.uses import UsesPanel

_SCENES_TYPE = "application/x-doorsmith-scenes"


def selected_symbol(workspace: Workspace) -> Symbol | None:
    source = workspace.session.selection.source
    names = workspace.session.selection.names
    if isinstance(source, SceneSource):
        return Symbol("target", names[0], source.model.id) if names else Symbol("scene", source.model.id)
    return Symbol("archetype", source.model.id) if isinstance(source.model, Archetype) else None


def find_uses(workspace: Workspace, symbol: Symbol | None = None) -> "UsesPanel":
    workspace.docks.show("Uses")
    panel = workspace.part(_make_uses_panel).get()
    if symbol := symbol or selected_symbol(workspace):
        panel.show_uses(symbol)
    return panel


def can_delete(workspace: Workspace) -> bool:
    palette = workspace.panels.archetypes.if_made
    if _selected_archetype(workspace) and palette and palette.isAncestorOf(QApplication.focusWidget() or workspace):
        return True
    if canvas := workspace.tabs.canvas:
        return bool(workspace.session.selected_in(canvas.scene))
    if workspace.tabs.current is workspace.tabs.graph and selected_wire(workspace.session):
        return True
    return isinstance(workspace.tabs.current, SceneOverview) and selected_scene.selected_scene(workspace) is not None


def delete(workspace: Workspace) -> None:
    if _selected_archetype(workspace):
        delete_archetype(workspace)
    elif canvas := workspace.tabs.canvas:
        delete_entities_and_places(workspace, canvas.scene)
    elif wire := selected_wire(workspace.session):
        wire.delete(workspace)
    else:
        delete_scenes(workspace)


def delete_entities_and_places(workspace: Workspace, scene: SceneSource) -> None:
    session = workspace.session
    names = workspace.session.selected_in(scene)
    uses = all_uses(session.project, *(Symbol("target", name, scene.model.id) for name in names))
    uses = [
        use for use in uses if use.file != scene.path or not (use.entity in names or use.where in ("spawn", "anchor"))
    ]
    what = Titles(session.project).of(scene, names[0]) if len(names) == 1 else "The selection"
    if may_delete(workspace, session.project, what, uses):
        entity_edits.delete(session.document, scene, set(names))


def delete_scenes(workspace: Workspace) -> None:
    session = workspace.session
    scenes = _selected_scenes(workspace)
    uses = all_uses(session.project, *(Symbol("scene", scene.model.id) for scene in scenes))
    uses = [use for use in uses if all(use.file != scene.path for scene in scenes)]
    what = scenes[0].model.title if len(scenes) == 1 else counted(len(scenes), "scene")
    outcome = "The doors that lead there go with it. The rest will name nothing, and be listed under Problems."
    if scenes and may_delete(workspace, session.project, what if len(scenes) == 1 else "The selection", uses, outcome):
        with session.document.history.step(f"Delete {what}"):
            doors = sum(scene_edits.delete_scene(session.document, scene) for scene in scenes)
        with_doors = f", and {counted(doors, 'door')} that led there" if doors else ""
        session.notify(f"Deleted {what}{with_doors}. Undo brings it back.")


def delete_archetype(workspace: Workspace) -> None:
    session = workspace.session
    source = workspace.session.selection.source
    uses = [use for use in all_uses(session.project, Symbol("archetype", source.model.id)) if use.file != source.path]
    if may_delete(workspace, session.project, source.model.id, uses):
        with session.document.history.step(f"Delete {source.model.id}"):
            session.document.history.do(AddOrRemove(session.project.archetypes, source))
        session.notify(f"Deleted the archetype {source.model.id}. Undo brings it back.")


def copy_scenes(workspace: Workspace) -> None:
    if models := duplicate.copy_scenes(workspace.session.project, _selected_scenes(workspace)):
        contents = QMimeData()
        contents.setData(_SCENES_TYPE, json.dumps([model.stored() for model in models]).encode())
        QApplication.clipboard().setMimeData(contents)
        workspace.session.notify(f"Copied {counted(len(models), 'scene')}.")


def paste_scenes(workspace: Workspace) -> None:
    models = []
    contents = QApplication.clipboard().mimeData() or QMimeData()  # an unused clipboard may give None
    with suppress(ValueError, TypeError, ValidationError):
        models = [SceneModel.model_validate(each) for each in json.loads(bytes(contents.data(_SCENES_TYPE).data()))]
    if not models:
        raise EditError("There are no scenes on the clipboard.")
    _show_copies(workspace, duplicate.paste_scenes(workspace.session.document, models))


def duplicate_scenes(workspace: Workspace) -> None:
    if models := duplicate.copy_scenes(workspace.session.project, _selected_scenes(workspace)):
        _show_copies(workspace, duplicate.paste_scenes(workspace.session.document, models, "Duplicate scenes"))


def _show_copies(workspace: Workspace, copies: list[SceneSource]) -> None:
    tabs = workspace.tabs
    tabs.graph.scene_selection.set(copies[::-1])
    if tabs.canvas:
        workspace.session.open_scene(copies[0])
    elif (world := tabs.viewport) and world is not tabs.graph:
        world.fit()
    else:
        graph = tabs.show_graph()
        for copy in reversed(copies):
            graph.reveal(graph.diagram.nodes[copy])


def _selected_scenes(workspace: Workspace) -> list[SceneSource]:
    return workspace.tabs.graph.selected_scenes() or list(filter(None, [selected_scene.selected_scene(workspace)]))


def _selected_archetype(workspace: Workspace) -> bool:
    return isinstance(workspace.session.selection.source.model, Archetype)


def _make_uses_panel(workspace: Workspace) -> "UsesPanel":
    from doorsmith_editor.ui.panels.uses import UsesPanel

    return UsesPanel(workspace.session)


def _install(workspace: Workspace) -> None:
    workspace.add_panel("Uses", workspace.part(_make_uses_panel), "reports")
    workspace.session.uses_requested.connect(lambda symbol: find_uses(workspace, symbol))


ACTIONS = {
    "delete": EditorAction("Delete", delete, "Del Backspace", "trash-can-outline", can_delete),
    "delete_scene": EditorAction("Delete scene", delete_scenes, "", "trash-can-outline", selected_scene.selected_scene),
    "delete_archetype": EditorAction("Delete archetype", delete_archetype, "", "", _selected_archetype),
    "duplicate_scene": EditorAction(
        "Duplicate scene", duplicate_scenes, "", "content-duplicate", selected_scene.selected_scene
    ),
    "find_uses": EditorAction("Find uses", find_uses, "Shift+F12", "text-box-search-outline"),
    "rename_everywhere": EditorAction(
        "Rename everywhere…", lambda workspace: find_uses(workspace).new_name.setFocus(), "Shift+F2"
    ),
}
_MENUS = {
    "Edit": "delete delete_archetype | find_uses rename_everywhere",
    "Scene": "duplicate_scene delete_scene",
    "scene menu": "find_uses duplicate_scene delete_scene",
}
ACTION_SET = ActionSet(ACTIONS, _MENUS, _install)
