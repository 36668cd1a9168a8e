"""Finding uses, renaming, deleting and duplicating: all that must mind what refers to what."""

import json
from contextlib import suppress

from pydantic import ValidationError
from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from doorsmith.model.components import Archetype
from doorsmith.model.scene import Scene
from doorsmith.model.sources import SceneSource
from doorsmith_editor.project import copying, entity_edits, scene_edits
from doorsmith_editor.project.commands import AddOrRemove
from doorsmith_editor.project.document import EditError
from doorsmith_editor.project.naming import counted
from doorsmith_editor.project.rewriting import Thing
from doorsmith_editor.ui.graph.board import Board
from doorsmith_editor.ui.panels.uses import UsesPanel
from doorsmith_editor.ui.shell import editing
from doorsmith_editor.ui.shell.areas.area import Action, Area
from doorsmith_editor.ui.shell.workspace import Workspace
from doorsmith_editor.ui.uses import all_uses, may_delete

_SCENES_TYPE = "application/x-doorsmith-scenes"


def selected_thing(space: Workspace) -> Thing | None:
    source, names = space.session.selection.source, space.session.selection.names
    if isinstance(source, SceneSource):
        return Thing("target", names[0], source.model.id) if names else Thing("scene", source.model.id)
    return Thing("archetype", source.model.id) if isinstance(source.model, Archetype) else None


def find_uses(space: Workspace, thing: Thing | None = None) -> UsesPanel:
    panel = space.findChildren(UsesPanel)[0]
    space.show_panel(panel)
    if thing := thing or selected_thing(space):
        panel.show_uses(thing)
    return panel


def can_delete(space: Workspace) -> bool:
    if _selected_archetype(space) and space.archetypes.isAncestorOf(QApplication.focusWidget() or space):
        return True
    if canvas := space.tabs.canvas:
        return bool(space.session.selected_in(canvas.scene))
    return isinstance(space.tabs.current, Board) and editing.selected_scene(space) is not None


def delete(space: Workspace) -> None:
    if _selected_archetype(space):
        delete_archetype(space)
    elif canvas := space.tabs.canvas:
        delete_things(space, canvas.scene)
    else:
        delete_scenes(space)


def delete_things(space: Workspace, scene: SceneSource) -> None:
    session, names = space.session, space.session.selected_in(scene)
    uses = all_uses(session.project, *(Thing("target", name, scene.model.id) for name in names))
    uses = [
        use for use in uses if use.file != scene.path or not (use.entity in names or use.where in ("spawn", "anchor"))
    ]
    if may_delete(space, session.project, names[0] if len(names) == 1 else "The selection", uses):
        entity_edits.delete(session.document, scene, set(names))


def delete_scenes(space: Workspace) -> None:
    session, scenes = space.session, _selected_scenes(space)
    uses = all_uses(session.project, *(Thing("scene", scene.model.id) for scene in scenes))
    uses = [use for use in uses if all(use.file != scene.path for scene in scenes)]
    what = scenes[0].model.title if len(scenes) == 1 else counted(len(scenes), "scene")
    outcome = "The doors that lead there go with it. The rest will name nothing, and be listed under Problems."
    if scenes and may_delete(space, session.project, what if len(scenes) == 1 else "The selection", uses, outcome):
        with session.document.history.step(f"Delete {what}"):
            doors = sum(scene_edits.delete_scene(session.document, scene) for scene in scenes)
        with_doors = f", and {counted(doors, 'door')} that led there" if doors else ""
        session.notify(f"Deleted {what}{with_doors}. Undo brings it back.")


def delete_archetype(space: Workspace) -> None:
    session, source = space.session, space.session.selection.source
    uses = [use for use in all_uses(session.project, Thing("archetype", source.model.id)) if use.file != source.path]
    if may_delete(space, session.project, source.model.id, uses):
        with session.document.history.step(f"Delete {source.model.id}"):
            session.document.history.do(AddOrRemove(session.project.archetypes, source))
        session.notify(f"Deleted the archetype {source.model.id}. Undo brings it back.")


def copy_scenes(space: Workspace) -> None:
    if models := copying.whole_scenes(space.session.project, _selected_scenes(space)):
        contents = QMimeData()
        contents.setData(_SCENES_TYPE, json.dumps([model.stored() for model in models]).encode())
        QApplication.clipboard().setMimeData(contents)
        space.session.notify(f"Copied {counted(len(models), 'scene')}.")


def paste_scenes(space: Workspace) -> None:
    models, contents = [], QApplication.clipboard().mimeData() or QMimeData()  # an unused clipboard may give None
    with suppress(ValueError, TypeError, ValidationError):
        models = [Scene.model_validate(each) for each in json.loads(bytes(contents.data(_SCENES_TYPE).data()))]
    if not models:
        raise EditError("There are no scenes on the clipboard.")
    space.tabs.graph.picks.set(copying.paste_scenes(space.session.document, models)[::-1])


def duplicate_scenes(space: Workspace) -> None:
    if models := copying.whole_scenes(space.session.project, _selected_scenes(space)):
        space.tabs.graph.picks.set(copying.paste_scenes(space.session.document, models, "Duplicate scenes")[::-1])


def _selected_scenes(space: Workspace) -> list[SceneSource]:
    return space.tabs.graph.selected_scenes() or list(filter(None, [editing.selected_scene(space)]))


def _selected_archetype(space: Workspace) -> bool:
    return isinstance(space.session.selection.source.model, Archetype)


def _install(space: Workspace) -> None:
    space.add_panel("Uses", UsesPanel(space.session), beside=space.problems)
    space.session.uses_wanted.connect(lambda thing: find_uses(space, thing))


ACTIONS = {
    "delete": Action("Delete", delete, "Del Backspace", "trash-can-outline", can_delete),
    "delete_scene": Action("Delete scene", delete_scenes, "", "trash-can-outline", editing.selected_scene),
    "delete_archetype": Action("Delete archetype", delete_archetype, "", "", _selected_archetype),
    "duplicate_scene": Action("Duplicate scene", duplicate_scenes, "", "content-duplicate", editing.selected_scene),
    "find_uses": Action("Find uses", find_uses, "Shift+F12", "text-box-search-outline"),
    "rename_everywhere": Action("Rename everywhere…", lambda s: find_uses(s).new_name.setFocus(), "Shift+F2"),
}
_MENUS = {
    "Edit": "delete delete_archetype | find_uses rename_everywhere",
    "Scene": "duplicate_scene delete_scene",
    "scene menu": "find_uses duplicate_scene delete_scene",
}
AREA = Area(ACTIONS, _MENUS, _install)
