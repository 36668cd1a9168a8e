"""Actions that create and edit archetypes, and the archetype palette's context menu."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from doorsmith.model.components.entity import Archetype, Components
from doorsmith.model.components.movement import Body
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.project.document.titles import archetype_title
from doorsmith_editor.project.edits import archetype_edits
from doorsmith_editor.project.edits.asset_edits import add_file
from doorsmith_editor.project.edits.library_edits import add_archetype
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.actions.references import delete_archetype, find_uses
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doorsmith_editor.ui.editors.archetype.editor import ArchetypeTab
    from doorsmith_editor.ui.panels.archetypes import ArchetypesPanel
    from doorsmith_editor.ui.state.component_owner import ComponentOwner


def edit(workspace: Workspace, source: Source[Archetype] | None = None) -> "ArchetypeTab":
    """Open the Archetype tab on `source`, or else on the selected archetype or the selected entity's."""
    from doorsmith_editor.ui.editors.archetype.editor import ArchetypeTab

    source = source or _selected_archetype(workspace)
    tab = workspace.tabs.show_single(ArchetypeTab, partial(ArchetypeTab, workspace.session), "shape-outline")
    if source:
        workspace.session.select(source)
    return tab


def edit_name(workspace: Workspace, source: Source[Archetype] | None = None) -> None:
    """Open the Archetype tab with the name field focused."""
    editor = edit(workspace, source).editor
    if editor and (field := editor.findChild(QWidget, "archetype name")) and (line := field.findChild(QLineEdit)):
        line.setFocus()
        line.selectAll()


def edit_clips(workspace: Workspace, owner: "ComponentOwner") -> None:
    """Open the archetype's clips, unless the selection is an entity with a sheet or clips of its own."""
    from doorsmith_editor.ui.editors.archetype.clips_dialog import ClipsDialog
    from doorsmith_editor.ui.editors.archetype.edited_archetype import EditedSprite

    own = owner.own().sprite
    if owner.scene and (not owner.inherited().sprite or (own and own.model_fields_set & {"image", "clips"})):
        dialog = ClipsDialog(workspace, EditedSprite(workspace.session, owner))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
    elif editor := edit(workspace).editor:
        editor.parts.setCurrentIndex(0)


def new(workspace: Workspace) -> None:
    edit_name(workspace, add_archetype(workspace.session.document, "thing", Components(body=Body(size=(1, 1)))))


def new_enemy(workspace: Workspace) -> None:
    """Ask for a preset and a sheet, and leave the new enemy in hand, to be placed with a click."""
    from doorsmith_editor.ui.editors.archetype.new_enemy import NewEnemyDialog

    dialog = NewEnemyDialog(workspace, workspace.session)
    dialog.exec()
    dialog.deleteLater()
    if source := dialog.created:
        workspace.archetypes.palette_list.picked.emit(source.model.id)
        workspace.session.notify(f"Made {archetype_title(source.model.id)}. Click in a scene to place it.")


def duplicate(workspace: Workspace) -> None:
    if source := _selected_archetype(workspace):
        edit_name(workspace, archetype_edits.duplicate_archetype(workspace.session.document, source))


def from_selection(workspace: Workspace) -> None:
    selection = workspace.session.selection
    if isinstance(scene := selection.source, SceneSource):
        edit_name(
            workspace, archetype_edits.archetype_from_entities(workspace.session.document, scene, selection.names)
        )


def _selected_archetype(workspace: Workspace) -> Source[Archetype] | None:
    source = workspace.session.selection.source
    names = workspace.session.selection.names
    if isinstance(source, SceneSource):
        entity = source.entity(names[0]) if names else None
        return archetype_edits.find_archetype(workspace.session.project, entity.archetype) if entity else None
    return source if isinstance(source.model, Archetype) else None


def _palette_menu(workspace: Workspace, point: QPoint) -> None:
    palette = workspace.archetypes.palette_list
    actions = [EditorAction("New archetype", new, icon="plus"), ACTIONS["new_enemy"]]
    if (item := palette.itemAt(point)) and (
        source := archetype_edits.find_archetype(workspace.session.project, palette.name_of(item))
    ):
        workspace.session.select(source)
        actions = [
            EditorAction("Edit", edit, icon="pencil-outline"),
            *actions,
            EditorAction("Duplicate", duplicate, icon="content-duplicate"),
            EditorAction("Rename", edit_name, icon="form-textbox"),
            EditorAction("Find uses", find_uses, icon="text-box-search-outline"),
            EditorAction("Delete", delete_archetype, icon="trash-can-outline"),
        ]
    _pop_up(workspace, actions, palette.viewport().mapToGlobal(point))


def _tree_menu(workspace: Workspace, point: QPoint) -> None:
    actions = [ACTIONS["edit_archetype"], ACTIONS["make_archetype"]]
    _pop_up(workspace, actions, workspace.entities.tree.viewport().mapToGlobal(point))


def _pop_up(workspace: Workspace, actions: list[EditorAction], point: QPoint) -> None:
    def run(action: EditorAction) -> None:
        with workspace.session.attempt():
            action.run(workspace)

    menu = QMenu(workspace)
    for action in actions:
        entry = menu.addAction(theme.icon(action.icon), action.text, partial(run, action))
        entry.setEnabled(action.enabled is None or bool(action.enabled(workspace)))
    menu.exec(point)
    menu.deleteLater()


def _add_dropped_file(workspace: Workspace, kind: str, file: Path) -> None:
    session = workspace.session
    if kind == "image":
        edit(workspace, archetype_edits.archetype_from_image(session.document, file))
    else:
        session.notify(f"Added {add_file(session.document, kind, file)}. Any sound field offers it.")


def _drag_to_editor(workspace: Workspace, archetype: str, point: QPoint, dropped: bool) -> bool:
    from doorsmith_editor.ui.editors.archetype.editor import ArchetypeTab

    editor = tab.editor if isinstance(tab := workspace.tabs.current, ArchetypeTab) else None
    if editor and editor.isVisible():
        editor.preview.drag_archetype(archetype, point, dropped)
    return editor is not None


def _connect_palette(workspace: Workspace, panel: "ArchetypesPanel") -> None:
    from doorsmith_editor.ui.forms.fields.file_drops import FileDrops

    palette = panel.palette_list
    palette.intercept_drag = partial(_drag_to_editor, workspace)
    palette.itemActivated.connect(
        lambda item: edit(workspace, archetype_edits.find_archetype(workspace.session.project, palette.name_of(item)))
    )
    palette.customContextMenuRequested.connect(partial(_palette_menu, workspace))
    FileDrops(panel, workspace.session, ["image", "sound"], partial(_add_dropped_file, workspace))


def _install(workspace: Workspace) -> None:
    workspace.panels.archetypes.when_made(partial(_connect_palette, workspace))
    workspace.panels.entities.when_made(
        lambda panel: panel.tree.customContextMenuRequested.connect(partial(_tree_menu, workspace))
    )
    workspace.session.clips_requested.connect(partial(edit_clips, workspace))


ACTIONS = {
    "new_archetype": EditorAction("New archetype", new, "", "plus"),
    "new_enemy": EditorAction("New enemy or boss…", new_enemy, "", "ghost-outline"),
    "edit_archetype": EditorAction("Edit archetype", edit, "", "pencil-outline", _selected_archetype),
    "make_archetype": EditorAction(
        "Make archetype from selection",
        from_selection,
        "",
        "shape-plus-outline",
        lambda workspace: workspace.session.selection.names,
    ),
}
ACTION_SET = ActionSet(
    ACTIONS, {"Edit": "new_archetype new_enemy edit_archetype make_archetype"}, _install, {"ArchetypeTab": edit}
)
