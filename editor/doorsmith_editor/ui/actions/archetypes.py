"""Making and editing archetypes."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from doorsmith.model.components.entity import Archetype, Components
from doorsmith.model.components.movement import Body
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.project.edits import archetype_edits
from doorsmith_editor.project.edits.asset_edits import add_file
from doorsmith_editor.project.edits.library_edits import add_archetype
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.actions.references import delete_archetype, find_uses
from doorsmith_editor.ui.editors.archetype.editor import HINT, ArchetypeTab
from doorsmith_editor.ui.forms.fields.file_drops import FileDrops
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.workspace.workspace import Workspace


def edit(space: Workspace, source: Source[Archetype] | None = None) -> ArchetypeTab:
    """The selected archetype if none is given, or the selected entity's."""
    source = source or _meant(space)
    tab = space.tabs.show_one(ArchetypeTab, partial(ArchetypeTab, space.session), "shape-outline")
    if source:
        space.session.select(source)
    return tab


def name_it(space: Workspace, source: Source[Archetype] | None = None) -> None:
    editor = edit(space, source).editor
    if editor and (field := editor.findChild(QWidget, "archetype name")) and (line := field.findChild(QLineEdit)):
        line.setFocus()
        line.selectAll()


def new(space: Workspace) -> None:
    name_it(space, add_archetype(space.session.document, "thing", Components(body=Body(size=(1, 1)))))


def duplicate(space: Workspace) -> None:
    if source := _meant(space):
        name_it(space, archetype_edits.duplicate_archetype(space.session.document, source))


def from_selection(space: Workspace) -> None:
    selection = space.session.selection
    if isinstance(scene := selection.source, SceneSource):
        name_it(space, archetype_edits.archetype_from_entities(space.session.document, scene, selection.names))


def _meant(space: Workspace) -> Source[Archetype] | None:
    source, names = space.session.selection.source, space.session.selection.names
    if isinstance(source, SceneSource):
        entity = source.entity(names[0]) if names else None
        return archetype_edits.find_archetype(space.session.project, entity.archetype) if entity else None
    return source if isinstance(source.model, Archetype) else None


def _palette_menu(space: Workspace, point: QPoint) -> None:
    palette, actions = space.archetypes.palette_list, [EditorAction("New archetype", new, icon="plus")]
    if (item := palette.itemAt(point)) and (
        source := archetype_edits.find_archetype(space.session.project, item.text())
    ):
        space.session.select(source)
        actions = [
            EditorAction("Edit", edit, icon="pencil-outline"),
            *actions,
            EditorAction("Duplicate", duplicate, icon="content-duplicate"),
            EditorAction("Rename", name_it, icon="form-textbox"),
            EditorAction("Find uses", find_uses, icon="text-box-search-outline"),
            EditorAction("Delete", delete_archetype, icon="trash-can-outline"),
        ]
    _pop_up(space, actions, palette.viewport().mapToGlobal(point))


def _tree_menu(space: Workspace, point: QPoint) -> None:
    actions = [ACTIONS["edit_archetype"], ACTIONS["make_archetype"]]
    _pop_up(space, actions, space.contents.tree.viewport().mapToGlobal(point))


def _pop_up(space: Workspace, actions: list[EditorAction], point: QPoint) -> None:
    def run(action: EditorAction) -> None:
        with space.session.attempt():
            action.run(space)

    menu = QMenu(space)
    for action in actions:
        entry = menu.addAction(theme.icon(action.icon), action.text, partial(run, action))
        entry.setEnabled(action.enabled is None or bool(action.enabled(space)))
    menu.exec(point)
    menu.deleteLater()


def _take_file(space: Workspace, kind: str, file: Path) -> None:
    session = space.session
    if kind == "image":
        edit(space, archetype_edits.archetype_from_image(session.document, file))
    else:
        session.notify(f"Added {add_file(session.document, kind, file)}. Any sound field offers it.")


def _carry_to_editor(space: Workspace, archetype: str, point: QPoint, dropped: bool) -> bool:
    editor = tab.editor if isinstance(tab := space.tabs.current, ArchetypeTab) else None
    if editor and editor.isVisible():
        editor.preview.carry(archetype, point, dropped)
    return editor is not None


def _show_hint(space: Workspace) -> None:
    if isinstance(space.tabs.current, ArchetypeTab):
        space.hint.setText(HINT)


def _install(space: Workspace) -> None:
    palette = space.archetypes.palette_list
    palette.divert = partial(_carry_to_editor, space)
    palette.itemActivated.connect(
        lambda item: edit(space, archetype_edits.find_archetype(space.session.project, item.text()))
    )
    palette.customContextMenuRequested.connect(partial(_palette_menu, space))
    space.contents.tree.customContextMenuRequested.connect(partial(_tree_menu, space))
    space.tabs.status_changed.connect(partial(_show_hint, space))
    FileDrops(space.archetypes, space.session, ["image", "sound"], partial(_take_file, space))


ACTIONS = {
    "new_archetype": EditorAction("New archetype", new, "", "plus"),
    "edit_archetype": EditorAction("Edit archetype", edit, "", "pencil-outline", _meant),
    "make_archetype": EditorAction(
        "Make archetype from selection", from_selection, "", "shape-plus-outline", lambda s: s.session.selection.names
    ),
}
ACTION_SET = ActionSet(ACTIONS, {"Edit": "new_archetype edit_archetype make_archetype"}, _install, {ArchetypeTab: edit})
