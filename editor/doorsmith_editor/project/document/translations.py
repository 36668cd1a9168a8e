"""The command that edits a PO file, which a translator's own program may change at any time."""

from dataclasses import dataclass

from doorsmith.core.problems import InputError
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith_editor.languages.language_files import code_of
from doorsmith_editor.languages.po_file import Entry, read_po
from doorsmith_editor.languages.update import merged
from doorsmith_editor.project.document.changes import DocumentChange, FilesChanged
from doorsmith_editor.project.document.commands import SetText


@dataclass
class SetTranslations:
    """Replaces a PO file's contents. Undo and redo keep what another program has written to it since."""

    files: ProjectFiles
    path: str
    data: bytes
    left_as: bytes | None = None
    edited = None

    def swap(self) -> DocumentChange:
        try:
            present = self.files.read(self.path)
            if self.left_as not in (None, present):
                self.data = merge_po_files(self.left_as or b"", self.data, present, self.path)[0]
        except InputError:  # it has been deleted or broken, and is not this command's to mend
            return FilesChanged(None)
        self.left_as = self.data
        SetText(self.files, self.path, self.data).swap()
        self.data = present
        return FilesChanged(None)


def merge_po_files(base: bytes, ours: bytes, theirs: bytes, path: str) -> tuple[bytes, list[Entry]]:
    """The merged file, and the entries that both sides changed, for which it has theirs. Raises `InputError`."""
    po, conflicts = merged(*(read_po(data, path, code_of(path) or "") for data in (base, ours, theirs)))
    return po.encode(), conflicts
