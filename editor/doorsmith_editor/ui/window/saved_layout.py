"""Saves and restores a project's window layout: docks, tabs, and each view's zoom and position."""

from collections.abc import Callable, Mapping
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError
from PySide6.QtCore import QByteArray, QPointF
from PySide6.QtWidgets import QWidget

from doorsmith_editor.ui.play.controller import Profile
from doorsmith_editor.ui.widgets.viewport import Viewport
from doorsmith_editor.ui.workspace.workspace import Workspace

Openers = Mapping[str, Callable[[Workspace], object]]
_Extent = Annotated[int, Field(ge=1, le=16384)]
_Offset = Annotated[float, Field(ge=-1e8, le=1e8)]


class _Tab(BaseModel):
    """One saved tab. `kind` is its widget's class name, so renaming a class drops its saved tabs."""

    kind: str
    file: str = ""
    entity: str | None = None
    section: str = ""
    view: tuple[Annotated[float, Field(ge=1e-4, le=256)], _Offset, _Offset] | None = None
    """The zoom and the origin."""
    current: bool = False


class _Layout(BaseModel):
    docks: str
    panels: dict[str, list[str]]
    in_front: list[str]
    tabs: list[_Tab]
    plays: Profile = "scene"
    closed: set[str] = {"reports"}
    widths: dict[str, _Extent] = {}
    heights: dict[str, _Extent] = {}


def describe_layout(workspace: Workspace) -> str:
    """The workspace's layout, as JSON."""
    docks = workspace.docks.by_name
    return _Layout(
        docks=bytes(workspace.saveState().data()).hex(),
        panels={name: dock.titles for name, dock in docks.items()},
        in_front=[dock.chosen for dock in docks.values()],
        tabs=[_describe(page, page is workspace.tabs.current) for page in workspace.tabs.pages],
        plays=workspace.play.profile,
        closed=workspace.docks.closed,
        widths=workspace.docks.sizes.widths,
        heights=workspace.docks.sizes.heights,
    ).model_dump_json()


def restore_layout(workspace: Workspace, text: str, openers: Openers) -> None:
    """Apply a saved layout. Anything that is damaged, or names something missing, keeps its default."""
    try:
        layout = _Layout.model_validate_json(text)
    except ValidationError:
        return
    workspace.play.profile = layout.plays
    workspace.play.state_changed.emit()
    current: QWidget = workspace.tabs.graph
    for tab in layout.tabs:
        if tab.kind == type(workspace.tabs.graph).__name__:
            workspace.tabs.show_graph()
        _open(workspace, tab, openers)
        page = workspace.tabs.current
        if _describe(page).model_dump(include={"kind", "file"}) != tab.model_dump(include={"kind", "file"}):
            continue
        if tab.view and isinstance(page, Viewport):
            page.zoom = tab.view[0]
            page.origin = QPointF(*tab.view[1:])
            page.stop_fitting()
            page.status_changed.emit()
        current = page if tab.current else current
    workspace.tabs.show_page(current)
    _restore_docks(workspace, layout)


def _restore_docks(workspace: Workspace, layout: _Layout) -> None:
    docks = workspace.docks
    docks.closed = layout.closed
    docks.sizes.widths, docks.sizes.heights = layout.widths, layout.heights
    docks.arrange(layout.panels, layout.in_front)
    workspace.restore_docks(QByteArray.fromHex(layout.docks.encode()))


def _describe(page: QWidget, current: bool = False) -> _Tab:
    kind = type(page).__name__
    source = getattr(page, {"Canvas": "scene", "LogicTab": "source"}.get(kind, ""), None)
    return _Tab.model_construct(
        kind=kind,
        file=source.path if source else "",
        entity=getattr(page, "entity", None) if kind == "LogicTab" else None,
        section=getattr(page, "section", ""),
        view=(page.zoom, page.origin.x(), page.origin.y()) if isinstance(page, Viewport) else None,
        current=current,
    )


def _open(workspace: Workspace, tab: _Tab, openers: Openers) -> None:
    project = workspace.session.project
    scene = project.scenes.get(tab.file)
    if tab.kind == "Canvas" and scene:
        workspace.session.open_scene(scene)
    elif tab.kind == "GameTab":
        workspace.tabs.show_logic(project.game, section=tab.section)
    elif tab.kind == "LogicTab" and (source := scene or project.archetypes.get(tab.file)):
        if tab.entity is None or (scene and scene.entity(tab.entity)):
            workspace.tabs.show_logic(source, tab.entity, tab.section)
    elif opener := openers.get(tab.kind):
        opener(workspace)
