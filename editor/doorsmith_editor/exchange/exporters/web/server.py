"""Serving a game from memory to this computer's own browser."""

import secrets
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import PurePosixPath
from socketserver import ThreadingTCPServer
from urllib.parse import urlsplit

from doorsmith_editor.exchange.exporters.web.site import INDEX_FILE

_LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(8736, 8746)
"""A browser keeps saves by port, so one of these is taken if it is free."""
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".txt": "text/plain; charset=utf-8",
}


class PreviewServer(ThreadingTCPServer):
    """It listens on the loopback address only. Its path is a secret, so other sites and users cannot read the game."""

    daemon_threads = True
    request_queue_size = 64
    allow_reuse_address = sys.platform != "win32"  # there it would let two editors share a port

    def __init__(self) -> None:
        """Raises `OSError`."""
        super().__init__((_LOOPBACK, 0), _Handler, bind_and_activate=False)
        for port in (*_USUAL_PORTS, 0):
            self.server_address = (_LOOPBACK, port)
            with suppress(OSError):
                self.server_bind()
                break
        else:
            self.server_bind()  # for its error; an unbound socket would listen on every address
        self.server_activate()
        self._prefix = f"/{secrets.token_urlsafe(9)}/"
        self.url = f"http://{_LOOPBACK}:{self.socket.getsockname()[1]}{self._prefix}"
        self._files: Mapping[str, bytes] = {}
        self._earlier_files: Mapping[str, bytes] = {}
        threading.Thread(target=self.serve_forever, args=(0.05,), name="doorsmith-preview", daemon=True).start()

    def publish(self, files: Mapping[str, bytes]) -> None:
        """Serve these. A tab that still plays the version before can go on loading its scenes."""
        self._earlier_files = self._files
        self._files = files

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def find(self, path: str) -> tuple[bytes, str] | None:
        """A file's contents and type."""
        if not path.startswith(self._prefix):
            return None
        name = path.removeprefix(self._prefix) or INDEX_FILE
        if (data := self._files.get(name, self._earlier_files.get(name))) is None:
            return None
        return data, _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def handle(self) -> None:
        with suppress(ConnectionError):  # the tab was closed
            super().handle()

    def do_GET(self) -> None:
        if (found := self.server.find(urlsplit(self.path).path)) is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        data, content_type = found
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: object) -> None:
        pass
