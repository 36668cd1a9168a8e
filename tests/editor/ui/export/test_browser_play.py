import json
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from PySide6.QtGui import QDesktopServices

from doorsmith_editor.exchange.exporters.web.server import PreviewServer
from doorsmith_editor.project.document.document import Document
from support.web_engine import carry_engine, config_of


@pytest.fixture
def opened(monkeypatch, tmp_path):
    """The addresses that the editor has asked a browser to open."""
    carry_engine(monkeypatch, tmp_path / "bundle")
    urls = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: urls.append(url.toString()) or True)
    return urls


def get(url):
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc)
    connection.request("GET", f"{parts.path}?{parts.query}")
    with connection.getresponse() as response:
        return response.status, response.read()


def test_it_serves_unsaved_edits_until_the_project_is_closed(keep, game, opened):
    def scenes():
        keep.keys("Ctrl+F5")
        config = config_of(get(opened[-1])[1])
        manifest = json.loads(get(f"{opened[-1]}game/{config['manifest']['file']}")[1])
        return [bank["name"] for bank in manifest["banks"]]

    assert scenes() == ["Hall", "Vault"]
    keep.keys("Ctrl+Shift+N")
    keep.type("Attic")
    keep.keys("Return")
    assert scenes() == ["Hall", "Vault", "Attic"]
    assert opened[0] == opened[1], "a browser keeps saves by address"
    keep.keys("Ctrl+S")
    keep.app.show_document(Document.open(game.path))
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(opened[0]).port))


def test_the_server_is_on_the_loopback_address_and_gives_only_the_games_files():
    server, second = PreviewServer(), PreviewServer()
    try:
        assert server.socket.getsockname()[0] == second.socket.getsockname()[0] == "127.0.0.1"
        assert urlsplit(server.url).port != urlsplit(second.url).port
        server.publish({"index.html": b"old", "old.bank": b"bank"})
        server.publish({"index.html": b"new"})
        assert [get(server.url), get(f"{server.url}old.bank")] == [(200, b"new"), (200, b"bank")]
        root = f"http://{urlsplit(server.url).netloc}/"
        assert {get(url)[0] for url in (root, f"{root}index.html", f"{server.url}../index.html")} == {404}
    finally:
        server.close()
        second.close()


def test_the_dialog_offers_a_zip(keep, opened, tmp_path):
    keep.answering(keep.app.menus.actions["export_web"].trigger, keep.enter_path(tmp_path / "site"))
    assert (tmp_path / "site/index.html").is_file()
    assert (tmp_path / "site.zip").is_file()
