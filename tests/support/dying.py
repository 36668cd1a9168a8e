"""Doing a job in a child process that is killed just before its nth operation on a file.

Run as a program, so that the children fork from a process with no threads and no Qt.
"""

import errno
import os
import shutil
import signal
import sys
from pathlib import Path

from doorsmith.banks.export import write_export
from doorsmith.core.problems import InputError
from doorsmith_editor.exchange.exporters.progress import SilentProgress
from doorsmith_editor.exchange.exporters.tiled.writer import export_tiled
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits import entity_edits, scene_edits
from doorsmith_editor.project.painting import cell_shapes, tile_painting
from doorsmith_editor.project.refactor import rename
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.project.storage.journal import Journal

CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.link", "os.chmod")


def edits(document):
    """Each is the same in every process. Together they change, add to and delete from several files."""
    hall, vault = document.project.all_scenes()[:2]
    yield tile_painting.paint_walls(document, hall, cell_shapes.shape_of([(5, 5)]), True)
    yield rename.rename(document, Symbol("target", "west", "vault"), "porch")
    yield entity_edits.add_place(document, vault, (4.5, 4.5))
    yield scene_edits.delete_scene(document, document.project.find_scene("attic"))


def save(folder, arm):
    list(edits(document := Document.open(folder / "game")))
    arm()
    document.save()


def export_again(folder, arm):
    list(edits(document := Document.open(folder / "game")))
    arm()
    write_export(document.compiler.whole_game(), folder / "export")


def export_maps_again(folder, arm):
    list(edits(document := Document.open(folder / "game")))
    arm()
    export_tiled(document.project, folder / "export", SilentProgress())


def edit(folder, arm):
    document = Document.open(folder / "game")
    journal = Journal(folder / "journal", document)
    arm()
    with (folder / "noted").open("wb", buffering=0) as noted:
        for _ in edits(document):
            journal.write().result()
            noted.write(b".")


def in_child(job, folder, fate, nth):
    left = [nth]

    def strike():
        left[0] -= 1
        if left[0] == 0 and fate == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if left[0] == 0:
            raise OSError(errno.ENOSPC, "No space left on device")

    def audit(event, arguments):
        if event in CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            strike()

    def fsync(descriptor):
        strike()

    def arm():
        os.fsync = fsync
        sys.addaudithook(audit)

    try:
        job(folder, arm)
    except InputError:
        return 3
    return 4 if left[0] <= 0 else 0


def main(name, fate, start, out):
    """Leaves a copy of `start` for each operation, named by its number and how the job ended."""
    job = globals()[name]
    shutil.copytree(start, out / "warm")
    list(edits(Document.open(out / "warm/game")))  # so that each child need not build the models again
    shutil.rmtree(out / "warm")
    for nth in range(1, 500):
        folder = shutil.copytree(start, out / str(nth))
        if (child := os.fork()) == 0:
            os._exit(in_child(job, folder, fate, nth))
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        folder.rename(out / f"{nth:03}-{ {0: 'whole', 3: 'refused', 4: 'done', -9: 'killed'}[status] }")
        if status == 0:
            return


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
