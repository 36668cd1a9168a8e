import pytest

from doorsmith_editor.cli.main import main
from support.browser import DESKTOP, FileServer, GamePage, chromium


@pytest.fixture(scope="session")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="session")
def www(tmp_path_factory):
    return tmp_path_factory.mktemp("www")


@pytest.fixture
def server(www):
    with FileServer(www) as serving:
        yield serving


@pytest.fixture(scope="session")
def sample(tmp_path_factory, www):
    """The sample's project. Its export is served at /games/sample/."""
    project = tmp_path_factory.mktemp("sample") / "project"
    assert main(["new", str(project), "--template", "sample"]) == 0
    output = www / "games" / "sample"
    assert main(["export", str(project), "-o", str(output), "--format", "web", "--zip", "--no-solve"]) == 0
    return project


@pytest.fixture
def sample_url(sample, server):
    return f"{server.url}/games/sample/"


@pytest.fixture
def publish(server, www, tmp_path):
    """Exports a project, and gives its address."""

    def export(game, name="game"):
        output = www / tmp_path.name / name
        assert main(["export", str(game.path), "-o", str(output), "--format", "web", "--no-solve"]) == 0
        return f"{server.url}/{tmp_path.name}/{name}/"

    return export


@pytest.fixture
def new_tab(browser):
    """Tabs that one test opens with the same device share their storage. No tab may have an uncaught error."""
    contexts = {}
    tabs = []

    def make(device=DESKTOP, manual=False):
        if str(device) not in contexts:
            contexts[str(device)] = browser.new_context(**device)
        tabs.append(GamePage(contexts[str(device)], manual))
        return tabs[-1]

    yield make
    for context in contexts.values():
        context.close()
    assert [error for tab in tabs for error in tab.errors] == []
