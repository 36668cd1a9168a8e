"""What the main window shows: its menus, and the welcome page or a project."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from doorsmith.core.gc_pause import gc_paused
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.merge.git_driver import replace_unsafe_driver
from doorsmith_editor.ui.actions import registry
from doorsmith_editor.ui.dialogs import prompts
from doorsmith_editor.ui.importing.map_drops import MapDrops
from doorsmith_editor.ui.safety.disk_watcher import DiskWatcher
from doorsmith_editor.ui.safety.recovery import Recovery, describe, leftovers
from doorsmith_editor.ui.safety.script_trust import may_run_scripts
from doorsmith_editor.ui.state.preferences import Preferences
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.banners import Banners
from doorsmith_editor.ui.widgets.basic import column
from doorsmith_editor.ui.widgets.focus_keys import keep_tab_for_focus
from doorsmith_editor.ui.window.command_palette import CommandPalette
from doorsmith_editor.ui.window.command_search import action_entries, project_entries
from doorsmith_editor.ui.window.file_commands import FileCommands
from doorsmith_editor.ui.window.keymap import Keymap
from doorsmith_editor.ui.window.main_window import MainWindow
from doorsmith_editor.ui.window.menus import MenuManager
from doorsmith_editor.ui.window.saved_layout import describe_layout, restore_layout
from doorsmith_editor.ui.window.welcome import WelcomePage
from doorsmith_editor.ui.workspace.workspace import Workspace


class Editor(QObject):
    """Shows the welcome page, or the workspace of the open project."""

    project_opened = Signal()
    project_closed = Signal()
    """A project was closed, or another has taken its place."""

    def __init__(self, window: MainWindow, preferences: Preferences) -> None:
        super().__init__(window)
        self.window = window
        self.workspace: Workspace | None = None
        self.preferences = preferences
        self._files = files = FileCommands(self, window, preferences)
        self.menus = menus = MenuManager(window, Keymap(preferences, window))
        menus.add("new", "New project…", files.new, "Ctrl+N", "plus-box-outline")
        menus.add("open", "Open a project…", files.ask_and_open, "Ctrl+O", "folder-open-outline")
        menus.add("sample", "Open a copy of the sample", partial(files.open_sample, "sample"))
        menus.add("metroidvania", "Open a copy of the metroidvania", partial(files.open_sample, "metroidvania"))
        menus.add("import", "Import from Tiled or LDtk…", files.ask_and_import, "Ctrl+I", "import")
        menus.add(
            "import_folder", "Import a folder of maps…", files.ask_and_import_folder, "", "folder-download-outline"
        )
        menus.add("save", "Save", files.save, "Ctrl+S", "content-save-outline", needs_project=True)
        menus.add("close", "Close the project", files.close, needs_project=True)
        menus.add("quit", "Quit", window.close, "Ctrl+Q")
        menus.add("tutorial", "Tutorial", partial(self._show_manual, "tutorial.md"), "", "school-outline")
        menus.add("manual", "Manual", partial(self._show_manual, "README.md"), "Shift+F1", "book-open-outline")
        menus.add("keys", "Keys…", self._show_keys, "F1", "keyboard-outline")
        menus.add("about", "About Doorsmith", partial(prompts.show_about, window))
        menus.add("commands", "Find anything…", self._show_commands, "Ctrl+Shift+P Ctrl+P", "magnify")
        keep_tab_for_focus(window)
        MapDrops(window, files.open_dropped)
        self._add_themes()
        self._recent_menu = menus.add_submenu("recent", "Open recent")
        self._recent_menu.aboutToShow.connect(self._list_recents)
        menus.build_menu_bar()
        self.welcome = WelcomePage(menus.actions)
        self.welcome.recent_chosen.connect(files.open)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.banners = Banners()
        window.setCentralWidget(middle := QWidget())
        middle.setLayout(layout := column(self.banners, self._pages))
        layout.setStretch(1, 1)
        self.commands = CommandPalette(window)
        window.may_close = files.may_close
        window.closed.connect(partial(self.show_document, None))
        window.activated.connect(self._refresh_scripts)  # the designer may be back from a text editor
        self.show_document(None)

    @gc_paused()
    def show_document(self, document: Document | None) -> None:
        if self.workspace:
            self.workspace.play.stop()
            self.preferences.set_layout(self.workspace.session.project.files.root, describe_layout(self.workspace))
        old = self.workspace
        self.workspace = Workspace(document, self._pages) if document else None
        self.menus.attach(self.workspace)
        self.banners.clear()
        if self.workspace:
            root = self.workspace.session.project.files.root
            self.preferences.add_recent(root)
            replace_unsafe_driver(root)
            self.workspace.session.edit_finished.connect(self._show_title)
            self.workspace.project_requested.connect(self._open_later)
            self._install_safety(self.workspace.session)
            self._pages.addWidget(self.workspace)
            restore_layout(self.workspace, self.preferences.layout(root), registry.PAGES)
        else:
            self.welcome.show_recents(self.preferences.recents())
            self._offer_leftovers()
        self._pages.setCurrentWidget(self.workspace or self.welcome)
        (self.workspace.tabs.current if self.workspace else self.welcome).setFocus()
        if old:
            old.shut_down()
            self._pages.removeWidget(old)
            old.deleteLater()
            self.project_closed.emit()
        self._show_title()
        if self.workspace:
            self.project_opened.emit()

    def notify(self, text: str, failed: bool = False) -> None:
        if self.workspace:
            self.workspace.session.notify(text, failed)
        else:
            self.welcome.toast.show_message(text, failed)

    def recover_from_error(self, text: str) -> None:
        """Report an unexpected exception. End any undo step that it left open, or edits would be blocked."""
        if self.workspace and not QApplication.mouseButtons():
            self.workspace.session.document.history.end()
        self.notify(text, failed=True)

    def _refresh_scripts(self) -> None:
        if self.workspace:
            self.workspace.session.refresh_scripts()

    def _open_later(self, folder: Path) -> None:
        """Not at once, since the workspace that asks is still running an action."""
        QTimer.singleShot(0, self, partial(self._files.open, folder))

    def _install_safety(self, session: Session) -> None:
        Recovery(session, self.banners, self.preferences.journals)
        DiskWatcher(session, self.banners)
        session.ask_to_run = partial(may_run_scripts, self.window, session.project, self.preferences)

    def _offer_leftovers(self) -> None:
        for leftover in leftovers(self.preferences.journals, "*/*"):
            if leftover.root in self.preferences.recents():
                text = describe(leftover, leftover.name)
                self.banners.ask(str(leftover.root), text, {"Open it": partial(self._files.open, leftover.root)})

    def _show_commands(self) -> None:
        self.menus.refresh()
        found = project_entries(self.workspace) if self.workspace else ()
        self.commands.offer([*action_entries(self.menus.keymap), *found])

    def _show_manual(self, page: str) -> None:
        from doorsmith_editor.ui.window.manual import ManualWindow

        (self.window.findChild(ManualWindow) or ManualWindow(self.window)).show_page(page)

    def _show_keys(self) -> None:
        from doorsmith_editor.ui.window.keys_dialog import KeysDialog

        dialog = self.window.findChild(KeysDialog) or KeysDialog(self.window, self.menus.keymap)
        dialog.show()
        dialog.activateWindow()

    def _add_themes(self) -> None:
        menu = self.menus.add_submenu("theme", "Theme")
        group = QActionGroup(self)
        for choice, text in theme.CHOICES.items():
            action = self.menus.add(f"theme_{choice}", text, partial(self._choose_theme, choice))
            action.setCheckable(True)
            action.setChecked(choice == self.preferences.theme)
            menu.addAction(group.addAction(action))
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)

    def _choose_theme(self, choice: str) -> None:
        self.preferences.theme = choice
        self._follow_theme()

    def _follow_theme(self) -> None:
        if isinstance(app := QApplication.instance(), QApplication):
            theme.apply_theme(app, self.preferences.theme)
        if self.workspace:
            self.workspace.follow_theme()

    def _show_title(self) -> None:
        document = self.workspace.session.document if self.workspace else None
        name = document.project.game.model.name.replace("[*]", "[*][*]") if document else ""
        self.window.setWindowTitle(f"{name}[*] – Doorsmith" if document else "Doorsmith[*]")
        self.window.setWindowModified(bool(document and document.modified))

    def _list_recents(self) -> None:
        self._recent_menu.clear()
        for folder in self.preferences.recents():
            self._recent_menu.addAction(str(folder).replace("&", "&&"), partial(self._files.open, folder))
        if self._recent_menu.isEmpty():
            self._recent_menu.addAction("Nothing yet").setEnabled(False)
