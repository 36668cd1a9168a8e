"""Turning the table of actions into menus and tool bars, and keeping them current."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QComboBox, QMainWindow, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget
from shiboken6 import isValid

from doorsmith_editor.ui.actions import registry
from doorsmith_editor.ui.actions.action import EditorAction
from doorsmith_editor.ui.play.controller import PROFILES
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.tasks.background import Cancelled
from doorsmith_editor.ui.widgets.basic import commit_typing, named
from doorsmith_editor.ui.window.keymap import Keymap
from doorsmith_editor.ui.workspace.workspace import Workspace

_LABELLED = {"add_scene": "Add scene", "walls": "Walls", "game": "Game"}
_KEEP_FOCUS = ("undo", "redo", "save")


class MenuManager(QObject):
    def __init__(self, window: QMainWindow, keymap: Keymap) -> None:
        super().__init__(window)
        self.keymap = keymap
        self.actions: dict[str, QAction] = {}
        self._window = window
        self._space: Workspace | None = None
        self._profile: QComboBox | None = None
        self._need_project: list[QAction] = []
        self._panels = self.add_submenu("panels", "Panels")
        tools = registry.action_names("canvas tools").split()
        for name, action in registry.ACTIONS.items():
            made = self.add(name, action.text, partial(self._run, action), action.keys, action.icon, needs_project=True)
            made.setCheckable(action.checked is not None)
            made.setIconVisibleInMenu(action.checked is None or name in tools)  # an icon would hide a switch's tick
        keymap.changed.connect(self._describe_play)
        self._describe_play()

    def add(
        self,
        name: str,
        text: str,
        run: Callable[[], object],
        keys: str = "",
        icon: str = "",
        needs_project: bool = False,
    ) -> QAction:
        made = self.actions[name] = QAction(text, self._window)
        made.setObjectName(name)
        made.setProperty("icon name", icon)
        self.keymap.add(name, made, keys)
        made.setIconText(_LABELLED.get(name, text))
        if icon:
            made.setIcon(theme.icon(icon))
        made.triggered.connect(partial(self._trigger, run, name in _KEEP_FOCUS))
        self._window.addAction(made)
        if needs_project:
            self._need_project.append(made)
        return made

    def add_submenu(self, name: str, title: str) -> QMenu:
        menu = QMenu(title, self._window)
        self.actions[name] = menu.menuAction()
        return menu

    def build_menu_bar(self) -> None:
        for title, names in registry.MENUS.items():
            self._fill(self._window.menuBar().addMenu(title), names)

    def attach(self, space: Workspace | None) -> None:
        self._space, self._profile = space, None
        self._panels.clear()
        if space:
            for area in registry.ACTION_SETS:
                area.install(space)
            for title in space.docks.panels:
                self._panels.addAction(title, partial(space.docks.show, title))
            self._fill(space.tabs.graph_tools, registry.action_names("graph tools"))
            self._fill(space.tabs.canvas_tools, registry.action_names("canvas tools"))
            space.addToolBar(self._main_bar(space))
            session = space.session
            for signal in (session.settled, session.selection_changed, space.toolbox.changed, space.tabs.switched):
                signal.connect(self.refresh)
            space.play.state_changed.connect(self.refresh)
            space.scenes.menu_wanted.connect(self._show_scene_menu)
            space.tabs.graph.menu_wanted.connect(self._show_scene_menu)
        self.refresh()

    def refresh(self) -> None:
        space = self._space
        for made in (*self._need_project, self._panels.menuAction()):
            action = registry.ACTIONS.get(made.objectName())
            made.setEnabled(bool(space and (not action or not action.enabled or action.enabled(space))))
            if space and action and action.checked:
                made.setChecked(bool(action.checked(space)))
        if space and self._profile:
            self._profile.setCurrentText(PROFILES[space.play.running_as if space.play.game else space.play.profile])
        history = space.session.document.history if space else None
        for name, step in (("undo", history and history.next_undo), ("redo", history and history.next_redo)):
            self.actions[name].setText(name.capitalize() + (f": {step.label.replace('&', '&&')}" if step else ""))

    def _trigger(self, run: Callable[[], object], keep_focus: bool, *_: object) -> None:
        focused = QApplication.focusWidget()
        commit_typing()
        run()
        if keep_focus and focused and isValid(focused) and focused.isVisible() and not QApplication.focusWidget():
            focused.setFocus()
        self.refresh()

    def _run(self, action: EditorAction) -> None:
        if self._space and not self._space.session.document.history.in_step:
            with self._space.session.attempt(), suppress(Cancelled):
                action.run(self._space)

    def _fill(self, target: QMenu | QToolBar, names: str) -> None:
        for name in names.split():
            if name == "|":
                target.addSeparator()
            else:
                target.addAction(self.actions[name])
        if isinstance(target, QToolBar):
            target.setIconSize(QSize(20, 20))
            for name in _LABELLED:
                if isinstance(button := target.widgetForAction(self.actions[name]), QToolButton):
                    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _main_bar(self, space: Workspace) -> QToolBar:
        bar = named(QToolBar(movable=False), "Main tools")
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._fill(bar, "save | undo redo")
        bar.addWidget(_spring())
        play = named(QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon), "play")
        self.actions["play"].setIcon(theme.icon("play", theme.INK))
        play.setDefaultAction(self.actions["play"])
        play.setIconSize(QSize(20, 20))
        bar.addWidget(play)
        self._profile = profile = named(QComboBox(), "profile")
        profile.setToolTip("What Play plays")
        profile.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        profile.addItems(list(PROFILES.values()))
        profile.activated.connect(self._choose_profile)
        bar.addWidget(profile)
        self._fill(bar, "pause stop")
        bar.addWidget(_spring())
        self._fill(bar, "game | settings import export")
        return bar

    def _describe_play(self) -> None:
        tip = self.keymap.with_key
        ways = f"{tip('the open scene', 'play_scene')} or {tip('the whole game', 'play_game')}"
        self.actions["play"].setToolTip(tip(f"Play {ways}, with unsaved edits", "play"))

    def _choose_profile(self, index: int) -> None:
        if self._space:
            self._space.play.profile = list(PROFILES)[index]

    def _show_scene_menu(self, point: QPoint) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu, registry.action_names("scene menu"))
        menu.popup(point)


def _spring() -> QWidget:
    spring = QWidget()
    spring.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return spring
