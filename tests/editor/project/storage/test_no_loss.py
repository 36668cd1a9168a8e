import os
import subprocess
import sys
from itertools import islice

import pytest

from doorsmith import InputError
from doorsmith.banks.export import open_export, write_export
from doorsmith.core.migrations import migrated
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.storage.journal import AbandonedJournal, Journal
from support import dying
from support.games import Folder, contents

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks a process for each operation")


@pytest.fixture
def start(tmp_path):
    game = Folder(tmp_path / "start/game")
    game.scene("attic")
    game.set(scenes=[f"scenes/{name}.json" for name in ("hall", "vault", "attic")])
    game.write("tours/a.tour", "use east\nuse west\n")
    return game


def folders_after_each_interruption(start, job, fate):
    out = start.path.parent.parent / "out"
    subprocess.run([sys.executable, dying.__file__, job, fate, start.path.parent, out], check=True, timeout=120)
    folders = sorted(out.iterdir())
    assert len(folders) > 8
    assert folders[-1].name.endswith("whole")
    return folders


def visible(folder):
    return {
        path: data for path, data in contents(folder).items() if not any(p.startswith(".") for p in path.split("/"))
    }


def held(document):
    """What the editor holds, whether or not it is saved."""
    files = {source.path: source.full_model().stored() for source in document.project.sources()}
    return files | {"tour": document.project.files.read("tours/a.tour")}


@forks
@pytest.mark.parametrize("fate", ["kill", "full"])
def test_a_save_that_dies_at_any_file_operation_leaves_the_old_project_or_the_new(start, fate):
    folders = folders_after_each_interruption(start, "save", fate)
    old, new, seen = visible(start.path), visible(folders[-1] / "game"), set()
    assert len({path for path, _ in old.items() ^ new.items()}) == 5
    for folder in folders:
        assert not Document.open(folder / "game").project.unreadable
        now = visible(folder / "game")
        assert now in {"killed": (old, new), "refused": (old,)}.get(folder.name[4:], (new,)), folder.name
        seen.add(now == new)
    assert seen == {False, True}


@forks
def test_an_export_that_is_killed_at_any_file_operation_leaves_the_last_one_or_the_new(start):
    write_export(start.build(), start.path.parent / "export")
    seen = set()
    for folder in folders_after_each_interruption(start, "export_again", "kill"):
        build = open_export(folder / "export")
        seen.add(tuple((bank.scene.id, int(bank.blocked.sum())) for bank in (entry.load() for entry in build.banks)))
    assert seen == {(("hall", 34), ("vault", 34), ("attic", 34)), (("hall", 35), ("vault", 34))}


@forks
def test_a_kill_during_a_run_of_edits_loses_none_that_were_noted(start):
    expected = Document.open(start.path)
    stages = [held(expected), *(held(expected) for _ in dying.edits(expected))]
    for folder in folders_after_each_interruption(start, "edit", "kill"):
        document, noted = (
            Document.open(folder / "game"),
            len((folder / "noted").read_bytes()) if (folder / "noted").exists() else 0,
        )
        if leftover := AbandonedJournal.read(folder / "journal"):
            leftover.restore(document)
        assert held(document) in stages[noted : noted + 2], folder.name
        assert visible(folder / "game") == visible(start.path)


def test_a_read_only_file_stops_the_whole_save_and_the_edits_stay(start):
    before, document = start.files(), Document.open(start.path)
    list(dying.edits(document))
    (start.path / "game.json").chmod(0o444)
    with pytest.raises(InputError, match=r"game\.json: cannot write it: it is read-only"):
        document.save()
    assert (start.files(), document.modified) == (before, True)


def test_recovered_edits_do_not_silently_replace_a_file_that_changed_since(start, tmp_path):
    document = Document.open(start.path)
    list(islice(dying.edits(document), 1))
    Journal(tmp_path / "journal", document).write().result()
    start.set("hall", name="A teammate's hall")
    later = Document.open(start.path)
    AbandonedJournal.read(tmp_path / "journal").restore(later)
    assert later.conflicts() == ["scenes/hall.json"]


def test_a_plan_left_in_a_strangers_project_cannot_reach_outside_it(start):
    for number, path in enumerate(["../loot", ".git/hooks/pre-commit"]):
        start.write(f".doorsmith-save-{number}/forward", f'[["{path}", null, "any"]]')
        start.write(f".doorsmith-save-{number}/forward-0", "bad")
    Document.open(start.path)
    assert not ((start.path.parent / "loot").exists() or (start.path / ".git").exists())


def test_migrations_run_in_order_from_the_stored_version_and_leave_their_input_alone():
    def step(name):
        return lambda data: data["steps"].append(name) or data

    stored, chain = {"steps": []}, [step("1 to 2"), step("2 to 3")]
    assert [migrated(stored, version, chain)["steps"] for version in (1, 2, 3)] == [
        ["1 to 2", "2 to 3"],
        ["2 to 3"],
        [],
    ]
