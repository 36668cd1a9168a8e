"""Renaming things, with all that refers to them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.schema.base import PLAYER, SELF
from doorsmith.worlds.generated_scene import all_places
from doorsmith.worlds.seeds import scene_seed
from doorsmith_editor.project.document import uids
from doorsmith_editor.project.document.commands import SetText
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.refactor import usages
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.project.refactor.text_usages import rewritten_tours, usages_in_tours

_DECLARED = {"item": "items", "latch": "latches", "variable": "variables", "timeline": "timelines"}


def rename(document: Document, thing: Symbol, new: str) -> None:
    """One undo step. Raises `EditError` if the name is taken. Scripts are code, and are left as they are."""
    if new != thing.name:
        _check_free(document, thing, new)
        with document.history.step(f"Rename {thing.name}"):
            update_references(document, {thing: replace(thing, name=new)})
            for source, model in _defined(document, thing, new).items():
                document.set_model(source, model, "Rename")
            _keep_identity(document, thing, new)


def update_references(document: Document, changes: Mapping[Symbol, Symbol]) -> None:
    """Make the references to some things name others. Call it while the old names are still there."""
    project = document.project
    models, tours = usages.rewritten_models(project, changes), rewritten_tours(project, changes)
    with document.history.step("Rename"):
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
    """A place or an entity."""
    rename(document, Symbol("target", old, scene.model.id), new)


def _check_free(document: Document, thing: Symbol, new: str) -> None:
    project = document.project
    if not new.strip() or len(new) > 200:
        raise EditError("A name has from 1 to 200 characters.")
    if thing.kind in ("target", "archetype") and (new in (PLAYER, SELF) or "/" in new):
        raise EditError(f"“{new}” cannot be a name: @player and @self are taken, and a slash marks a child.")
    taken = new in usages.names_of(project, thing.kind, thing.scene)
    if taken or (thing.kind in _DECLARED and usages.find_usages(project, replace(thing, name=new))):
        what = (
            "a place or an entity"
            if thing.kind == "target"
            else f"{'an' if thing.kind[0] in 'ai' else 'a'} {thing.kind}"
        )
        raise EditError(f"There is already {what} named “{new}”.")
    # A target is a place or an entity first, and else an archetype, so one name for both would turn references round.
    for scene_id, scene in project.scenes_by_id().items():
        here = usages.names_of(project, "target", scene_id)
        hides = thing.kind == "target" and scene_id == thing.scene and new in usages.names_of(project, "archetype")
        is_hidden = thing.kind == "archetype" and new in here and thing.name not in here
        meant = Symbol("target", new if hides else thing.name, scene_id)
        if (hides or is_hidden) and (usages.find_usages(project, meant) or usages_in_tours(project, meant)):
            raise EditError(f"In {scene.model.title}, “{new}” would name both an archetype and a place or an entity.")


def _keep_identity(document: Document, thing: Symbol, new: str) -> None:
    """For the kinds that have no `uid` field. Call it once the thing has its new name."""
    project = document.project
    scene = project.scenes_by_id().get(thing.scene or "")
    kind = "place" if thing.kind == "target" and scene and new in scene.model.places else thing.kind
    if kind in ("place", "archetype", *_DECLARED):
        home: Source[Any] = scene or project.game
        document.set_model(home, uids.with_renaming(home.model, kind, thing.name, new), "Rename")


def _defined(document: Document, thing: Symbol, new: str) -> dict[Source[Any], Any]:
    """The files that give the thing its name, with the new one."""
    project, old = document.project, thing.name
    scene = project.scenes_by_id().get(thing.scene or (old if thing.kind == "scene" else ""))

    def keyed(members: dict[str, Any]) -> dict[str, Any]:
        return {new if name == old else name: member for name, member in members.items()}

    if thing.kind == "scene" and scene:
        model, is_startup = scene.model, scene is project.startup()
        others = (each.model for each in project.scenes.values())
        # A scene's seed comes from its id, and a new name must not change how it looks.
        pinned = {} if is_startup else {"seed": scene_seed(model, project.game.model, is_startup)}
        return {scene: uids.renamed(model, new, others).changed(name=model.title, **pinned)}
    if thing.kind == "archetype":
        return {each: each.model.changed(id=new) for each in project.archetypes.values() if each.model.id == old}
    if thing.kind == "target" and scene:
        model = scene.model
        if entity := scene.entity(old):
            renamed = uids.renamed(entity, new, model.entities)
            return {scene: model.changed(entities=[renamed if each is entity else each for each in model.entities])}
        if old not in model.places and old in all_places(project, scene):
            raise EditError("A generated place is renamed in the generator's settings.")
        return {scene: model.changed(places=keyed(model.places))} if old in model.places else {}
    home: Source[Any] = scene or project.game
    if (field := _DECLARED.get(thing.kind)) and old in getattr(home.model, field, ()):
        return {home: home.model.changed(**{field: keyed(getattr(home.model, field))})}
    return {}
