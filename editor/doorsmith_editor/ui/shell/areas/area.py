"""Actions as data. Menus, tool bars, shortcuts and the command palette are all made from them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from doorsmith_editor.ui.shell.workspace import Workspace

Test = Callable[[Workspace], object]


@dataclass(frozen=True)
class Action:
    text: str
    run: Callable[[Workspace], object]
    keys: str = ""
    """Shortcuts, split by spaces."""
    icon: str = ""
    enabled: Test | None = None
    checked: Test | None = None


@dataclass(frozen=True)
class Area:
    actions: Mapping[str, Action]
    menus: Mapping[str, str] = field(default_factory=dict)
    """The actions that it adds to each menu or tool bar, split by spaces. A bar stands for a separator."""
    install: Callable[[Workspace], None] = lambda _: None
    """Adds its panels to a new workspace, and connects its signals."""


def on_canvas(space: Workspace) -> object:
    return space.tabs.canvas
