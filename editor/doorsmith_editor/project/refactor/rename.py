"""Renaming a symbol, and updating every reference to it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from doorsmith.core.input import ACTION_NAME, BUILT_IN_ACTIONS
from doorsmith.model.game.input_actions import ACTION_NAME_RULE
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.schema.base import PLAYER, SELF
from doorsmith.worlds.generated_scene import all_places
from doorsmith.worlds.seeds import scene_seed
from doorsmith_editor.project.document import uids
from doorsmith_editor.project.document.commands import SetText
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.refactor import usages
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.project.refactor.text_usages import rewritten_tours, usages_in_tours, usages_in_unreadable_files
from doorsmith_editor.project.refactor.translations import keeping_translations

_DECLARED = {"item": "items", "latch": "latches", "variable": "variables", "timeline": "timelines"}
_DEFINED_IN = _DECLARED | {"action": "actions", "routine": "routines"}  # no save names these, so they need no identity


def rename(document: Document, symbol: Symbol, new: str) -> None:
    """Rename a symbol as one undo step.

    Scripts are not rewritten. Raises `EditError` if the name is taken, or a file that cannot be read holds the old one.
    """
    if new != symbol.name:
        _check_free(document, symbol, new)
        if uses := usages_in_unreadable_files(document.project, symbol):
            use = uses[0]
            raise EditError(f"{use.file} cannot be read, and has “{symbol.name}” in {use.where}. Mend that file first.")
        with document.history.step(f"Rename {symbol.name}"), keeping_translations(document, {symbol.name: new}):
            _rewrite_references(document, {symbol: replace(symbol, name=new)})
            for source, model in _renamed_definitions(document, symbol, new).items():
                document.set_model(source, model, "Rename")
            _keep_identity(document, symbol, new)


def update_references(document: Document, changes: Mapping[Symbol, Symbol]) -> None:
    """Rewrite references from old symbols to new ones. Call it before the definitions are renamed."""
    with document.history.step("Rename"), keeping_translations(document, {}):
        _rewrite_references(document, changes)


def _rewrite_references(document: Document, changes: Mapping[Symbol, Symbol]) -> None:
    project = document.project
    models = usages.rewritten_models(project, changes)
    tours = rewritten_tours(project, changes)
    for source, model in models.items():
        document.set_model(source, model, "Rename")
    for path, data in tours.items():
        document.history.do(SetText(project.files, path, data))


def detect_rename(before: list[str], after: list[str]) -> tuple[str, str] | None:
    """The old name and the new one, if one name was replaced by one that was free."""
    if len(before) != len(after):
        return None
    pairs = zip(before, after, strict=True)
    return next(((old, new) for old, new in pairs if old and new and old not in after and new not in before), None)


def rename_target(document: Document, scene: SceneSource, old: str, new: str) -> None:
    """Rename a place or an entity."""
    rename(document, Symbol("target", old, scene.model.id), new)


def _check_free(document: Document, symbol: Symbol, new: str) -> None:
    project = document.project
    if not new.strip() or len(new) > 200:
        raise EditError("A name has from 1 to 200 characters.")
    if symbol.kind in ("target", "archetype") and (new in (PLAYER, SELF) or "/" in new):
        raise EditError(f"“{new}” cannot be a name: @player and @self are taken, and a slash marks a child.")
    if symbol.kind == "action":
        _check_action_name(symbol.name, new)
    taken = new in usages.names_of(project, symbol.kind, symbol.scene)
    if taken or (
        symbol.kind in (*_DECLARED, "damage", "tag") and usages.find_usages(project, replace(symbol, name=new))
    ):
        what = (
            "a place or an entity"
            if symbol.kind == "target"
            else f"{'an' if symbol.kind[0] in 'ai' else 'a'} {symbol.kind}"
        )
        raise EditError(f"There is already {what} named “{new}”.")
    # A target resolves to a place or an entity before an archetype, so a shared name would redirect references.
    for scene_id, scene in project.scenes_by_id().items():
        targets = usages.names_of(project, "target", scene_id)
        hides = symbol.kind == "target" and scene_id == symbol.scene and new in usages.names_of(project, "archetype")
        is_hidden = symbol.kind == "archetype" and new in targets and symbol.name not in targets
        ambiguous = Symbol("target", new if hides else symbol.name, scene_id)
        if (hides or is_hidden) and (usages.find_usages(project, ambiguous) or usages_in_tours(project, ambiguous)):
            raise EditError(f"In {scene.model.title}, “{new}” would name both an archetype and a place or an entity.")


def _check_action_name(old: str, new: str) -> None:
    for name in {old, new}.intersection(BUILT_IN_ACTIONS):
        raise EditError(f"“{name}” is the name of a built-in action.")
    if not re.fullmatch(ACTION_NAME, new):
        raise EditError(f"“{new}” cannot name an action: {ACTION_NAME_RULE}.")


def _keep_identity(document: Document, symbol: Symbol, new: str) -> None:
    """Record the rename in a `uids` table, for kinds with no `uid` field. Call it after the definition is renamed."""
    project = document.project
    scene = project.scenes_by_id().get(symbol.scene or "")
    kind = "place" if symbol.kind == "target" and scene and new in scene.model.places else symbol.kind
    if kind in ("place", "archetype", *_DECLARED):
        owner: Source[Any] = scene or project.game
        document.set_model(owner, uids.with_renaming(owner.model, kind, symbol.name, new), "Rename")


def _renamed_definitions(document: Document, symbol: Symbol, new: str) -> dict[Source[Any], Any]:
    """The new models of the files that define a symbol."""
    project = document.project
    old = symbol.name
    scene = project.scenes_by_id().get(symbol.scene or (old if symbol.kind == "scene" else ""))

    def with_key_renamed(members: dict[str, Any]) -> dict[str, Any]:
        return {new if name == old else name: member for name, member in members.items()}

    if symbol.kind == "scene" and scene:
        model = scene.model
        is_startup = scene is project.startup()
        others = (each.model for each in project.scenes.values())
        # A scene's seed comes from its id, and a new name must not change how it looks.
        pinned = {} if is_startup else {"seed": scene_seed(model, project.game.model, is_startup)}
        return {scene: uids.renamed(model, new, others).changed(name=model.title, **pinned)}
    if symbol.kind == "archetype":
        return {each: each.model.changed(id=new) for each in project.archetypes.values() if each.model.id == old}
    if symbol.kind == "target" and scene:
        model = scene.model
        if entity := scene.entity(old):
            renamed = uids.renamed(entity, new, model.entities)
            return {scene: model.changed(entities=[renamed if each is entity else each for each in model.entities])}
        if old not in model.places and old in all_places(project, scene):
            raise EditError("A generated place is renamed in the generator's settings.")
        return {scene: model.changed(places=with_key_renamed(model.places))} if old in model.places else {}
    owner: Source[Any] = scene or project.game
    if (field := _DEFINED_IN.get(symbol.kind)) and old in getattr(owner.model, field, ()):
        return {owner: owner.model.changed(**{field: with_key_renamed(getattr(owner.model, field))})}
    return {}
