"""Play › In the browser."""

from functools import partial

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices

from doorsmith_editor.exchange.exporters.web.server import PreviewServer
from doorsmith_editor.exchange.exporters.web.site import build_site
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.ui.tasks.background import Cancelled, run_task
from doorsmith_editor.ui.workspace.workspace import Workspace


class BrowserPlay(QObject):
    """Serves the game until its project is closed. It is a child of the workspace, created on first use."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._server: PreviewServer | None = None
        workspace.play.closing.connect(self._stop_serving)

    def play(self) -> None:
        """Serve the game as it is now, unsaved edits included. Raises `InputError` or `EditError`."""
        workspace = self._workspace
        session = workspace.session
        workspace.play.stop()
        if workspace.play.build_or_refuse(None) is None:
            return
        try:
            site = run_task(workspace, "Preparing the game for the browser", partial(build_site, session.project), True)
            self._server = server = self._server or PreviewServer()
        except Cancelled:
            return
        except OSError as error:
            raise EditError(f"The game cannot be served on this computer: {error.strerror}.") from None
        server.publish(site.files)
        if QDesktopServices.openUrl(QUrl(server.url)):
            session.notify(f"Playing at {server.url} Only this computer can open it.")
        else:
            session.notify(f"No browser could be started. Open {server.url} in one; the Console has the address.")

    def _stop_serving(self) -> None:
        if self._server:
            self._server.close()
            self._server = None


def play_in_browser(workspace: Workspace) -> None:
    (workspace.findChild(BrowserPlay) or BrowserPlay(workspace)).play()
