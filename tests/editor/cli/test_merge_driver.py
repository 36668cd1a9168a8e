"""The driver, as real git runs it."""

import json
import shlex
import sys

import pytest

from doorsmith_editor.project.clipboard import duplicate
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits import entity_edits, scene_edits
from doorsmith_editor.project.refactor import rename
from doorsmith_editor.project.refactor.rewriter import Symbol
from support.git import Repository

KEY = "merge.doorsmith.driver"
FIRST_RELEASE = f"{shlex.quote(sys.executable)} -m doorsmith_editor merge -- %O %A %B %P"


@pytest.fixture
def git(tmp_path, cli):
    (folder := tmp_path / "my game").mkdir()
    (folder / "game.json").write_text("{}")
    repository = Repository(folder)
    assert cli("merge", "--install", folder)[0] == 0
    return repository


def merge(git, ours, theirs):
    file = git.folder / "game.json"
    status = git.merge(lambda: file.write_text(ours), lambda: file.write_text(theirs)).returncode
    return status, file.read_text()


def add_modules(git, *names):
    for name in names:
        (git.folder / f"{name}.py").write_text("open('ran', 'w').close()\nraise SystemExit(3)\n")


def test_nothing_is_imported_from_the_repository(git):
    add_modules(git, "secrets", "types", "keyword", "sitecustomize", "numpy", "doorsmith_editor")
    git.environment["PYTHONPATH"] = "."
    status, text = merge(git, '{"name": "A"}', '{"seed": 2}')
    assert (status, json.loads(text)) == (0, {"name": "A", "seed": 2})
    assert not (git.folder / "ran").exists()


def test_the_first_releases_line_is_safe_honours_the_marker_size_and_is_replaced(git):
    present = git("config", KEY).stdout
    git("config", KEY, FIRST_RELEASE)
    add_modules(git, "secrets", "json", "argparse", "numpy", "doorsmith")
    (git.folder / ".git/info/attributes").write_text("* conflict-marker-size=9\n")
    status, text = merge(git, '{"seed": 1}', '{"seed": 2}')
    assert (status, text) == (1, '{\n<<<<<<<<< ours\n  "seed": 1\n=========\n  "seed": 2\n>>>>>>>>> theirs\n}\n')
    assert not (git.folder / "ran").exists()
    assert git("config", KEY).stdout == present


@pytest.mark.parametrize("fault", ["conflict", "bad JSON", "no Python"])
def test_every_failure_leaves_both_sides_between_markers_of_the_set_size(git, fault):
    if fault == "no Python":
        git("config", KEY, git("config", KEY).stdout.strip().replace(sys.executable, f"{sys.executable}-gone"))
    (git.folder / ".git/info/attributes").write_text("* conflict-marker-size=12\n")
    status, text = merge(git, '{"seed": 1}\n', '{"seed": 2,}\n' if fault == "bad JSON" else '{"seed": 2}\n')
    before, _, after = text.partition("\n" + "=" * 12 + "\n")
    assert status == 1 and text.count("<") == text.count(">") == 12
    assert '"seed": 1' in before and '"seed": 2' in after


def move_gem(document):
    vault, hall = map(document.project.find_scene, ("vault", "hall"))
    gem = vault.entity("gem")
    entity_edits.delete(document, vault, ["gem"])
    duplicate.paste_entities(document, hall, [gem], {}, "vault")


def retitle_vault(document):
    """Its id and its file stay, as they do where a script holds the id."""
    vault = document.project.find_scene("vault")
    scene_edits.set_scene(document, vault, vault.model.changed(name="Cave"), "Rename")


EDITS = {
    "call the vault Cave": retitle_vault,
    "move the gem": move_gem,
    "delete the gem": lambda document: entity_edits.delete(document, document.project.find_scene("vault"), ["gem"]),
    "rename the crate": lambda document: rename.rename(document, Symbol("archetype", "crate"), "box"),
    "place a crate": lambda doc: entity_edits.place_archetype(doc, doc.project.find_scene("hall"), "crate", [(2, 2)]),
    "add a cave": lambda document: scene_edits.add_scene(document, "Cave"),
    "add a draft": lambda document: scene_edits.set_registered(
        document, scene_edits.add_scene(document, "Cave"), False
    ),
}


@pytest.mark.parametrize(
    ("ours", "theirs", "said"),
    [
        ("move the gem", "delete the gem", "the entity 'gem', by moving or deleting it"),
        ("rename the crate", "place a crate", "'crate': one renamed or deleted it"),
        ("add a cave", "add a draft", "cave.json: both sides changed the whole file, which both added"),
        ("add a cave", "call the vault Cave", "the scene name 'Cave'"),
        ("add a cave", "move the gem", None),
    ],
)
def test_git_stops_at_a_conflict_between_files_of_a_project_in_a_subfolder(game, cli, ours, theirs, said):
    def edit(name):
        EDITS[name](document := Document.open(game.path))
        document.save()

    git = Repository(game.path.parent)
    cli("merge", "--install", game.path)
    done = git.merge(lambda: edit(ours), lambda: edit(theirs))
    is_committed = git("rev-parse", "HEAD^2", check=False).returncode == 0
    assert (done.returncode == 0, is_committed) == (said is None, said is None), done.stderr
    assert (said or "") in done.stderr


def test_a_hook_of_the_users_own_is_left_alone(git, cli):
    (hook := git.folder / ".git/hooks/pre-merge-commit").write_text("#!/bin/sh\n")
    assert "merge --verify" in cli("merge", "--install", git.folder)[1]
    assert hook.read_text() == "#!/bin/sh\n"
