"""The menu bar and the tool bars."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QComboBox, QMainWindow, QMenu, QToolBar, QToolButton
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
_ICON = QSize(18, 18)
_KEEP_FOCUS = ("undo", "redo", "save")


class MenuManager(QObject):
    """Makes Qt actions, menus and tool bars from the action sets, and keeps their state current."""

    def __init__(self, window: QMainWindow, keymap: Keymap) -> None:
        super().__init__(window)
        self.keymap = keymap
        self.actions: dict[str, QAction] = {}
        self._window = window
        self._workspace: Workspace | None = None
        self._profile = named(QComboBox(), "profile")
        self._main_tools = named(QToolBar(movable=False), "Main tools")
        self._project_actions: list[QAction] = []
        self._panels = self.add_submenu("panels", "Panels")
        tools = registry.action_names("canvas tools").split()
        for name, action in registry.ACTIONS.items():
            qt_action = self.add(
                name, action.text, partial(self._run, action), action.keys, action.icon, needs_project=True
            )
            qt_action.setCheckable(action.checked is not None)
            qt_action.setIconVisibleInMenu(
                action.checked is None or name in tools
            )  # an icon would hide a switch's tick
        keymap.changed.connect(self._update_play_tooltip)
        self._update_play_tooltip()

    def add(
        self,
        name: str,
        text: str,
        run: Callable[[], object],
        keys: str = "",
        icon: str = "",
        needs_project: bool = False,
    ) -> QAction:
        qt_action = self.actions[name] = QAction(text, self._window)
        qt_action.setObjectName(name)
        qt_action.setProperty("icon name", icon)
        self.keymap.add(name, qt_action, keys)
        qt_action.setIconText(_LABELLED.get(name, text))
        if icon:
            qt_action.setIcon(theme.icon(icon))
        qt_action.triggered.connect(partial(self._trigger, run, name in _KEEP_FOCUS))
        self._window.addAction(qt_action)
        if needs_project:
            self._project_actions.append(qt_action)
        return qt_action

    def add_submenu(self, name: str, title: str) -> QMenu:
        menu = QMenu(title, self._window)
        self.actions[name] = menu.menuAction()
        return menu

    def build_menu_bar(self) -> None:
        for name, title in registry.SUBMENUS.items():
            self._fill(self.add_submenu(name, title), registry.action_names(name))
        for title, names in registry.MENUS.items():
            self._fill(self._window.menuBar().addMenu(title), names)
        self._fill_main_tools()
        if self._window.menuBar().isNativeMenuBar():  # it is at the top of the screen, and holds no widgets
            self._window.addToolBar(self._main_tools)
        else:
            self._window.menuBar().setCornerWidget(self._main_tools)

    def attach(self, workspace: Workspace | None) -> None:
        self._workspace = workspace
        self._main_tools.setVisible(workspace is not None)
        self._panels.clear()
        if workspace:
            for action_set in registry.ACTION_SETS:
                action_set.install(workspace)
            for title in workspace.docks.slots:
                self._panels.addAction(title, partial(workspace.docks.show, title))
            self._fill(workspace.tabs.graph_tools, registry.action_names("graph tools"))
            self._fill(workspace.tabs.canvas_tools, registry.action_names("canvas tools"))
            session = workspace.session
            for signal in (
                session.edit_finished,
                session.selection_changed,
                workspace.toolbox.changed,
                workspace.tabs.switched,
            ):
                signal.connect(self.refresh)
            workspace.play.state_changed.connect(self.refresh)
            workspace.scenes.menu_requested.connect(self._show_scene_menu)
            workspace.tabs.graph.menu_requested.connect(self._show_scene_menu)
        self.refresh()

    def refresh(self) -> None:
        workspace = self._workspace
        for qt_action in (*self._project_actions, self._panels.menuAction()):
            action = registry.ACTIONS.get(qt_action.objectName())
            qt_action.setEnabled(bool(workspace and (not action or not action.enabled or action.enabled(workspace))))
            if workspace and action and action.checked:
                qt_action.setChecked(bool(action.checked(workspace)))
        if workspace:
            self._profile.setCurrentText(
                PROFILES[workspace.play.running_as if workspace.play.game else workspace.play.profile]
            )
        history = workspace.session.document.history if workspace else None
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
        if self._workspace and not self._workspace.session.document.history.in_step:
            with self._workspace.session.attempt(), suppress(Cancelled):
                action.run(self._workspace)

    def _fill(self, target: QMenu | QToolBar, names: str) -> None:
        for name in names.split():
            if name == "|":
                target.addSeparator()
            else:
                target.addAction(self.actions[name])
        if isinstance(target, QToolBar):
            target.setIconSize(_ICON)
            for name in _LABELLED:
                if isinstance(button := target.widgetForAction(self.actions[name]), QToolButton):
                    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _fill_main_tools(self) -> None:
        bar = self._main_tools
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._fill(bar, "save undo redo |")
        play = named(QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon), "play")
        self.actions["play"].setIcon(theme.icon("play", theme.ON_ACCENT))
        play.setDefaultAction(self.actions["play"])
        play.setIconSize(_ICON)
        bar.addWidget(play)
        profile = self._profile
        profile.setToolTip("What Play plays")
        profile.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        profile.addItems(list(PROFILES.values()))
        profile.activated.connect(self._choose_profile)
        bar.addWidget(profile)
        self._fill(bar, "pause stop | game settings import export")

    def _update_play_tooltip(self) -> None:
        tip = self.keymap.with_shortcut
        ways = f"{tip('the open scene', 'play_scene')} or {tip('the whole game', 'play_game')}"
        self.actions["play"].setToolTip(tip(f"Play {ways}, with unsaved edits", "play"))

    def _choose_profile(self, index: int) -> None:
        if self._workspace:
            self._workspace.play.profile = list(PROFILES)[index]

    def _show_scene_menu(self, point: QPoint) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu, registry.action_names("scene menu"))
        menu.popup(point)
