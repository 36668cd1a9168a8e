"""Edits of data that only the editor reads: scenes' positions in the graph, their groups, and archetypes' folders."""

from collections.abc import Iterable, Mapping

from doorsmith.model.components.entity import Archetype, ArchetypeNotes
from doorsmith.model.game.editor_notes import EditorNotes, GameNotes
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.project.document.document import Document

GROUP_COLOURS = {
    "Blue": "#4f9de8",
    "Green": "#4fb872",
    "Purple": "#a37fe8",
    "Pink": "#e573ae",
    "Teal": "#35b5b0",
    "Orange": "#e5824a",
    "Olive": "#a3ad3f",
    "Grey": "#8a93a3",
}


def notes_of(scene: SceneSource) -> EditorNotes:
    return scene.model.editor or EditorNotes()


def set_note(document: Document, field: str, values: Mapping[SceneSource, object], label: str) -> None:
    """Set one field of each scene's notes, and keep the others. None takes it out of the file."""
    with document.history.step(label):
        for scene, value in values.items():
            if getattr(notes := notes_of(scene), field) != value:
                notes = notes.without(field) if value is None else notes.changed(**{field: value})
                model = scene.model.changed(editor=notes) if notes.model_fields_set else scene.model.without("editor")
                document.set_model(scene, model, label)


def group_colours(project: ProjectSource) -> dict[str, str]:
    """The colour of each group that has a scene in it."""
    stored = (project.game.model.editor or GameNotes()).group_colors
    names = (notes.group for scene in project.scenes.values() if (notes := scene.model.editor))
    return {name: stored.get(name, GROUP_COLOURS["Grey"]) for name in names if name}


def set_group(
    document: Document, scenes: Iterable[SceneSource], name: str | None, label: str, colour: str | None = None
) -> None:
    """Put scenes in a group, or in none. A new group gets `colour`, or else the one that is least used."""
    colours = group_colours(document.project)
    if name and name not in colours:
        colours[name] = colour or min(GROUP_COLOURS.values(), key=list(colours.values()).count)
    with document.history.step(label):
        set_note(document, "group", dict.fromkeys(scenes, name), label)
        _store_colours(document, {each: colours[each] for each in group_colours(document.project)}, label)


def set_group_colour(document: Document, name: str, colour: str) -> None:
    _store_colours(document, group_colours(document.project) | {name: colour}, "Colour group")


def folder_of(archetype: Archetype) -> str | None:
    return archetype.editor.folder if archetype.editor else None


def archetype_folders(project: ProjectSource) -> list[str]:
    return sorted({name for each in project.archetypes.values() if (name := folder_of(each.model))}, key=str.casefold)


def set_folder(document: Document, source: Source[Archetype], name: str | None) -> None:
    """Put an archetype in a folder, or in none."""
    if name != folder_of(model := source.model):
        model = model.changed(editor=ArchetypeNotes(folder=name)) if name else model.without("editor")
        document.set_model(source, model, "Set folder")


def _store_colours(document: Document, colours: dict[str, str], label: str) -> None:
    game = document.project.game
    if colours != (notes := game.model.editor or GameNotes()).group_colors:
        notes = notes.changed(group_colors=dict(sorted(colours.items()))) if colours else notes.without("group_colors")
        model = game.model.changed(editor=notes) if notes.model_fields_set else game.model.without("editor")
        document.set_model(game, model, label)
