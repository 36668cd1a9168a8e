"""Actions as data. Menus, tool bars, shortcuts and the command palette are all made from them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from doorsmith_editor.ui.workspace.workspace import Workspace

_Predicate = Callable[[Workspace], object]


@dataclass(frozen=True)
class EditorAction:
    """One command: its title, what it runs, its default shortcuts, and when it is enabled or checked."""

    text: str
    run: Callable[[Workspace], object]
    keys: str = ""
    """Shortcuts, split by spaces."""
    icon: str = ""
    enabled: _Predicate | None = None
    checked: _Predicate | None = None


@dataclass(frozen=True)
class ActionSet:
    """The actions of one feature, their places in the menus, and the panels that it adds."""

    actions: Mapping[str, EditorAction]
    menus: Mapping[str, str] = field(default_factory=dict)
    """The actions that it adds to each menu or tool bar, split by spaces. A bar stands for a separator.

    The menus are File, Edit, View, Scene, Tools and Play.
    """
    install: Callable[[Workspace], None] = lambda _: None
    """Adds its panels to a new workspace, and connects its signals."""
    pages: Mapping[str, Callable[[Workspace], object]] = field(default_factory=dict)
    """How to show each kind of tab that it opens, by its class's name, so that the tab can be restored."""


def on_canvas(workspace: Workspace) -> object:
    """The `enabled` test for actions that need an open scene."""
    return workspace.tabs.canvas
