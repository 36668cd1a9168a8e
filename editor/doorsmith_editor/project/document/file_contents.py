"""Replacing the whole contents of files, as an undoable edit."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.project.project import GAME_FILE, read_source
from doorsmith.model.project.sources import Source
from doorsmith_editor.project.document.changes import DocumentChange, ModelChanged
from doorsmith_editor.project.document.commands import AddOrRemove, SetText
from doorsmith_editor.project.document.document import Document

_FIELDS_THAT_SIZE_SCENES = ("tile_size", "layers", "world")
_NOT_CONTENTS = ("path", "original", "revision", "derived")


@dataclass
class SetContents:
    """Swaps a source's contents. The source object stays the same, so that its tab stays open."""

    edited: Source[Any]
    other: Source[Any]

    def swap(self) -> DocumentChange:
        for name in (field.name for field in fields(self.edited) if field.name not in _NOT_CONTENTS):
            value = getattr(self.edited, name)
            setattr(self.edited, name, getattr(self.other, name))
            setattr(self.other, name, value)
        return ModelChanged(self.edited, self.other.model)


def set_file_contents(
    document: Document, contents: Mapping[str, bytes | None], label: str, from_disk: bool = False
) -> None:
    """Replace files, or remove those given as None. Raises `InputError`, with nothing changed, if one cannot be read.

    With `from_disk`, they count as saved.
    """
    project = document.project
    history = document.history
    game = document.project.game.model
    files = dict(contents)
    clean = list(contents) if from_disk else []
    new_game = read_model(GameModel, data, GAME_FILE) if (data := files.pop(GAME_FILE, None)) is not None else game
    if any(getattr(new_game, name) != getattr(game, name) for name in _FIELDS_THAT_SIZE_SCENES):
        others = {path: scene for path, scene in project.scenes.items() if path not in files}
        clean += [path for path, scene in others.items() if not document.is_modified(scene)]
        files |= {path: scene.encode() for path, scene in others.items()}
    collections = {path: project.collection_for(path) for path in files}
    parsed = {
        path: read_source(path, data, new_game)
        for path, data in files.items()
        if data is not None and collections[path] is not None
    }
    with history.step(label):
        for path, collection in collections.items():
            if collection is None:
                if (data := files[path]) is not None:
                    project.files.locate(path)
                    history.do(SetText(project.files, path, data))
            elif path in collection and path in parsed:
                history.do(SetContents(collection[path], parsed[path]))
            elif source := collection.get(path) or parsed.get(path):
                history.do(AddOrRemove(collection, source))
        if new_game is not game:
            history.do(SetContents(project.game, Source(GAME_FILE, new_game)))
        for path in clean:
            document.count_as_saved(path)
        for path in contents:
            project.unreadable.pop(path, None)
            if from_disk:
                document.note_on_disk(path, contents[path])
