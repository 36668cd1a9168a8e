import pytest

from doorsmith_editor.project.document.document import Document
from support.git import Repository


@pytest.mark.parametrize(
    ("line", "is_replaced"), [("python -m doorsmith_editor merge -- %O %A %B %P", True), ("my-tool %O %A %B", False)]
)
def test_opening_a_project_replaces_only_the_first_releases_merge_driver(editor, game, line, is_replaced):
    git = Repository(game.path)
    git("config", "merge.doorsmith.driver", line)
    editor.app.show_document(Document.open(game.path))
    now = git("config", "merge.doorsmith.driver").stdout.strip()
    assert " -P " in now if is_replaced else now == line
