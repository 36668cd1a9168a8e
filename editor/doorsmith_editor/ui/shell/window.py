"""The editor's window: the welcome page, or the workspace of a project."""

from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from doorsmith_editor.project.document import Document
from doorsmith_editor.ui.shell import dialogs
from doorsmith_editor.ui.shell.files import FileCommands
from doorsmith_editor.ui.shell.menus import Menus
from doorsmith_editor.ui.shell.preferences import Preferences
from doorsmith_editor.ui.shell.welcome import Welcome
from doorsmith_editor.ui.shell.workspace import Workspace


class EditorWindow(QMainWindow):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self._preferences = preferences
        self._files = files = FileCommands(self, self, preferences)
        self.menus = menus = Menus(self)
        menus.add("new", "New project…", files.new, "Ctrl+N", "plus-box-outline")
        menus.add("open", "Open a project…", files.ask_and_open, "Ctrl+O", "folder-open-outline")
        menus.add("sample", "Open a copy of the sample", files.open_sample)
        menus.add("import", "Import a Tiled map…", files.ask_and_import, "Ctrl+I", "import")
        menus.add("save", "Save", files.save, "Ctrl+S", "content-save-outline", needs_project=True)
        menus.add("export", "Export…", files.export, "Ctrl+E", "export", needs_project=True)
        menus.add("close", "Close the project", files.close, needs_project=True)
        menus.add("quit", "Quit", self.close, "Ctrl+Q")
        menus.add("keys", "Keys", partial(dialogs.show_keys, self, menus.actions), "F1", "keyboard-outline")
        menus.add("about", "About Doorsmith", partial(dialogs.show_about, self))
        self._recent_menu = menus.add_submenu("recent", "Open recent")
        self._recent_menu.aboutToShow.connect(self._list_recents)
        menus.build_menu_bar()
        self.welcome = Welcome(menus.actions)
        self.welcome.recent_chosen.connect(files.open)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(self._pages)
        if not self.restoreGeometry(preferences.geometry):
            room = self.screen().availableGeometry().size()
            self.resize(min(1500, room.width()), min(920, room.height() - 30))
        self.show_document(None)

    def show_document(self, document: Document | None) -> None:
        old, self.workspace = self.workspace, Workspace(document) if document else None
        self.menus.attach(self.workspace)
        if self.workspace:
            self._preferences.note_opened(self.workspace.session.project.files.root)
            self.workspace.session.settled.connect(self._show_title)
            self._pages.addWidget(self.workspace)
        else:
            self.welcome.show_recents(self._preferences.recents())
        self._pages.setCurrentWidget(self.workspace or self.welcome)
        (self.workspace.tabs.graph if self.workspace else self.welcome).setFocus()
        if old:
            old.shut_down()
            self._pages.removeWidget(old)
            old.deleteLater()
        self._show_title()

    def say(self, text: str, failed: bool = False) -> None:
        if self.workspace:
            self.workspace.session.notify(text, failed)
        else:
            self.welcome.toast.say(text, failed)

    def changeEvent(self, event: QEvent) -> None:
        # Coming back from a text editor is when a script is likely to have changed.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.workspace:
            self.workspace.session.look_at_scripts()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._files.may_close())
        if event.isAccepted():
            self._preferences.geometry = self.saveGeometry()
            self.show_document(None)

    def _show_title(self) -> None:
        document = self.workspace.session.document if self.workspace else None
        name = document.project.game.model.name.replace("[*]", "[*][*]") if document else ""
        self.setWindowTitle(f"{name}[*] – Doorsmith" if document else "Doorsmith[*]")
        self.setWindowModified(bool(document and document.modified))

    def _list_recents(self) -> None:
        self._recent_menu.clear()
        for folder in self._preferences.recents():
            self._recent_menu.addAction(str(folder).replace("&", "&&"), partial(self._files.open, folder))
        if self._recent_menu.isEmpty():
            self._recent_menu.addAction("Nothing yet").setEnabled(False)
