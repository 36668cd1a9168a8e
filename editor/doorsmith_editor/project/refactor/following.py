"""Naming scenes and entities, with their ids and files following the name.

Saved games know things by their identities, which a rename keeps. Scripts and unreadable files are never rewritten, so
an id that one holds stays as it is.
"""

from contextlib import suppress
from typing import Any

from doorsmith.model.components.entity import Placement
from doorsmith.model.io.project_files import scene_path
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.project.document.commands import MoveFile
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import slug, unique_name
from doorsmith_editor.project.document.titles import Titles, in_words
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.project.refactor.text_usages import usages_in_scripts, usages_in_unreadable_files
from doorsmith_editor.project.refactor.usages import names_of


def rename_with_file(document: Document, symbol: Symbol, new: str) -> None:
    """Rename a symbol, and the file of a scene or an archetype with it, as one undo step. Raises `EditError`."""
    from doorsmith_editor.project.refactor.rename import rename  # neither an import nor the editor's start needs it

    project = document.project
    files: dict[str, dict[str, Any]] = {"scene": project.scenes, "archetype": project.archetypes}
    owners = [each for each in files.get(symbol.kind, {}).values() if each.model.id == symbol.name]
    with document.history.step(f"Rename {symbol.name}"):
        rename(document, symbol, new)
        if len(owners) == 1 and owners[0].model.id == new and (stem := slug(new, "")):
            _move(document, owners[0], free_path(document, owners[0].path.rpartition("/")[0], stem, owners[0].path))


def follow_name(document: Document, symbol: Symbol, name: str) -> tuple[str, str | None]:
    """Give a scene or an entity the id that suits a name. Returns its id, and a notice if a file holds that back."""
    project = document.project
    taken = names_of(project, symbol.kind, symbol.scene) - {symbol.name}
    if not (stem := slug(name, "")):  # it has no Latin letters
        return symbol.name, None
    new = unique_name(stem, taken, "_")
    if new != symbol.name and (
        uses := usages_in_scripts(project, symbol) or usages_in_unreadable_files(project, symbol)
    ):
        return symbol.name, f"{name} keeps the id {symbol.name}, which {uses[0].file} has in {uses[0].where}."
    with suppress(EditError):  # an entity may not hide an archetype that is referred to
        rename_with_file(document, symbol, new)
        return new, None
    new = unique_name(stem, taken | names_of(project, "archetype"), "_")
    rename_with_file(document, symbol, new)
    return new, None


def name_entity(document: Document, scene: SceneSource, entity_id: str, name: str) -> tuple[str, str | None]:
    """As one undo step, and returning what `follow_name` does. An empty name brings back the default."""
    if len(name) > 200:
        raise EditError("A name has at most 200 characters.")
    with document.history.step(f"Rename {Titles(document.project).of(scene, entity_id)}"):
        new, notice = follow_name(document, Symbol("target", entity_id, scene.model.id), name)
        if entity := scene.entity(new):
            default = Titles(document.project).alone(scene, unnamed := with_name(entity, None))
            is_only_an_id = name == new and default.casefold() == in_words(new)
            named = unnamed if is_only_an_id else with_name(entity, name or None)
            if named != entity:
                entities = [named if each is entity else each for each in scene.model.entities]
                document.set_model(scene, scene.model.changed(entities=entities), "")
    return new, notice


def with_name(entity: Placement, name: str | None) -> Placement:
    return entity.with_note("name", name)


def free_path(document: Document, folder: str, stem: str, own: str = "") -> str:
    """A path for a scene's or an archetype's file that no other has, in the editor or on disk."""
    project = document.project
    wanted = f"{folder}/{stem}.json"
    if wanted.casefold() == own.casefold():
        return own  # where case is ignored, writing one spelling and deleting the other would lose the file
    on_disk = [path for path in project.files.find(folder, ".json") if path != wanted or not document.has_edits(path)]
    others = [path for path in (*project.scenes, *project.archetypes, *on_disk) if path != own]
    path = unique_name(f"{folder}/{stem}", (each[: -len(".json")] for each in others), "_") + ".json"
    return own if path.casefold() == own.casefold() else path


def _move(document: Document, source: Source[Any], path: str) -> None:
    project = document.project
    old = source.path
    if path == old or (collection := project.collection_for(old)) is None:
        return
    document.history.do(MoveFile(collection, source, path))
    game = project.game.model
    lists = {
        "scenes": tuple(path if scene_path(each) == old else each for each in game.scenes),
        "include": tuple(path if each == old else each for each in game.include),
    }
    if changes := {key: paths for key, paths in lists.items() if paths != getattr(game, key)}:
        document.set_model(project.game, game.changed(**changes), "")
