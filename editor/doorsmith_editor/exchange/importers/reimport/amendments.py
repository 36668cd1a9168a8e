"""Bringing the doors and places that an import adds to earlier imports' scenes into the project."""

from collections.abc import Sequence

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.exchange.importers.common.records import ImportRecord, PastImport
from doorsmith_editor.exchange.importers.reimport.merge import ReimportResult, merge_reimport


def amend_imports(
    imports: Sequence[PastImport], amended: Sequence[SceneSource], update: ReimportResult
) -> dict[str, ImportRecord]:
    """Add the changed scenes to `update`, merged with the user's edits. Returns the changed records, by path.

    A record takes the change too, so that its own next import does not take it for an edit.
    """
    records = {}
    for past in imports:
        if texts := {x.path: x.encode().decode() for x in amended if x.path in past.record.files}:
            files = past.record.files | texts
            merged = merge_reimport(past, files)
            update.contents |= merged.contents
            update.conflicts += merged.conflicts
            records[past.path] = past.record.changed(files=files)
    return records
