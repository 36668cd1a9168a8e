"""Bringing an imported file into a project."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from doorsmith.model.project import GAME_FILE, ProjectSource
from doorsmith.model.sources import Source
from doorsmith_editor.exchange.imported import Imported, Options, Reader
from doorsmith_editor.exchange.importing import convert
from doorsmith_editor.exchange.records import Record, last_import, record_path
from doorsmith_editor.exchange.reimporting import Update, updated
from doorsmith_editor.project.commands import AddAsset, AddOrRemove, SetText
from doorsmith_editor.project.document import Document
from doorsmith_editor.project.edge_doors import remake_edge_doors
from doorsmith_editor.project.naming import counted
from doorsmith_editor.project.replacing import take_files
from doorsmith_editor.project.scene_edits import set_registered
from doorsmith_editor.project.templates import copy_project, create_empty_project


@dataclass
class Plan:
    """All that an import will do to a project, and its report."""

    imported: Imported
    record: Record
    is_update: bool
    new: list[Source[Any]] = field(default_factory=list)
    update: Update = field(default_factory=Update)

    @property
    def summary(self) -> str:
        scenes = self.imported.scenes
        if not self.is_update:
            return f"Imported {scenes[0].model.title if len(scenes) == 1 else counted(len(scenes), 'scene')}"
        changed = len(self.new) + len(self.update.contents) + len(self.imported.assets)
        return f"Updated {counted(changed, 'file')} from {self.record.source}"


def plan_import(file: Path, reader: Reader, project: ProjectSource, options: Options, as_new: bool = False) -> Plan:
    """Changes nothing. Questions that `options` leaves open are answered as last time. Raises `InputError`."""
    earlier = None if as_new else last_import(project, file.name)
    before = earlier.options if earlier else Options()
    options = Options(
        {**before.roles, **options.roles}, {**before.choices, **options.choices}, options.movement or before.movement
    ).over(reader.offer)
    imported = convert(file, reader, project, options, earlier)
    sources: list[Source[Any]] = [*imported.tilesets, *imported.terrains, *imported.archetypes, *imported.scenes]
    for source in sources:
        source.original = source.encode()  # so that saving need not write a large scene out again
    texts = {source.path: source.encode().decode() for source in sources}
    record = Record(source=file.name, ids=imported.ids, files=texts, **vars(options))
    base = earlier.files if earlier else {}
    new = [source for source in sources if source.path not in base]
    return Plan(imported, record, earlier is not None, new, updated(project, base, texts))


def adopt(document: Document, plan: Plan) -> None:
    """Carry out a plan, as one undo step."""
    project, history, label = document.project, document.history, f"Import {plan.record.source}"
    with history.step(label):
        for path, data in plan.imported.assets.items():
            is_there = project.files.stamp(path) is not None
            history.do((SetText if is_there else AddAsset)(project.files, path, data))
        for path, contents in plan.update.contents.items():
            if contents is None:
                set_registered(document, project.scenes[path], False)
                remake_edge_doors(document, [project.scenes[path]])
        take_files(document, plan.update.contents, label)
        for source in plan.new:
            if (home := project.collection_for(source.path)) is not None:
                history.do(AddOrRemove(home, source))
                if home is project.scenes:
                    set_registered(document, project.scenes[source.path], True)
        if plan.is_update:
            ids = {scene.model.id for scene in plan.imported.scenes}
            remake_edge_doors(document, [scene for scene in project.scenes.values() if scene.model.id in ids])
        path = record_path(plan.record.source)
        is_there = project.files.stamp(path) is not None
        history.do((SetText if is_there else AddAsset)(project.files, path, plan.record.encode()))


def import_to_folder(
    file: Path,
    reader: Reader,
    folder: Path,
    options: Options,
    *,
    name: str | None = None,
    as_new: bool = False,
    before_writing: Callable[[], object] = lambda: None,
) -> Plan:
    """Import into the project in a folder, making one if there is none. Raises `InputError`, with nothing written."""
    if (folder / GAME_FILE).exists():
        document = Document.open(folder)
        plan = plan_import(file, reader, document.project, options, as_new)
        adopt(document, plan)
        before_writing()
        document.save()
        return plan
    # The project is made elsewhere first, so that an import that fails or is cancelled leaves nothing behind.
    with TemporaryDirectory() as scratch:
        create_empty_project(Path(scratch), name or folder.resolve().name)
        document = Document.open(Path(scratch))
        plan = plan_import(file, reader, document.project, options)
        adopt(document, plan)
        document.save()
        before_writing()
        copy_project(Path(scratch), folder)
    return plan
