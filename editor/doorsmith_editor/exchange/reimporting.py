"""Merging a file's new import with what has been done in the project since its last."""

from dataclasses import dataclass, field
from typing import Any

from doorsmith.core.problems import InputError
from doorsmith.model.project import ProjectSource, read_source
from doorsmith.model.sources import Source
from doorsmith_editor.project.merging import merge_files_keeping_ours


@dataclass
class Update:
    contents: dict[str, bytes | None] = field(default_factory=dict)
    """By path. None removes the file."""
    conflicts: list[str] = field(default_factory=list)


def updated(project: ProjectSource, base: dict[str, str], fresh: dict[str, str]) -> Update:
    """For the files of the last import. Where both sides changed one thing, the project's version stays."""
    update = Update()
    for path, old in base.items():
        new, home = fresh.get(path), project.collection_for(path)
        if new == old or home is None:
            continue
        source = home.get(path) or _moved(project, home, path, old)
        if source is None:
            if new is not None:
                update.conflicts.append(f"{path}: changed in the source, but deleted or unreadable here; left so")
        elif new is not None:
            _merge(project, source, old.encode(), new.encode(), update)
        elif home is project.scenes:  # a tileset or an archetype that is no longer needed may have other users
            if _same(project, source, old.encode()):
                update.contents[source.path] = None
            else:
                update.conflicts.append(f"{source.path}: deleted in the source, but edited here; kept")
    return update


def _merge(project: ProjectSource, source: Source[Any], old: bytes, new: bytes, update: Update) -> None:
    try:
        data, places = merge_files_keeping_ours(old, source.encode(), new, source.path)
        read_source(source.path, data, project.game.model)
    except (InputError, ValueError):
        update.conflicts.append(f"{source.path}: the changes on both sides do not fit together; yours were kept")
        return
    if data != source.encode():
        update.contents[source.path] = data
    update.conflicts += [f"{source.path}, {place}: changed on both sides; yours was kept" for place in places]


def _moved(project: ProjectSource, home: dict[str, Any], path: str, old: str) -> Source[Any] | None:
    """Renaming a scene renames its file, but keeps its id."""
    wanted = read_source(path, old.encode(), project.game.model).model.id
    return next((source for source in home.values() if source.model.id == wanted), None)


def _same(project: ProjectSource, source: Source[Any], old: bytes) -> bool:
    return bool(read_source(source.path, old, project.game.model).whole() == source.whole())
