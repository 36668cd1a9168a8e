"""What refers to a scene, a place, an entity, an archetype, an item, a latch, a variable or a timeline."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.scene.scene import SceneModel
from doorsmith.worlds.generated_scene import all_places
from doorsmith_editor.project.edits.entity_edits import with_field
from doorsmith_editor.project.refactor.rewriter import ReferenceRewriter, ReferenceSite, Replace, Symbol

_LATCH_OF_SCENE = re.compile(r"scene:(.+)", re.DOTALL)
_LATCH_OF_ENTITY = re.compile(r"(switch|door):(.+?)/(.+)", re.DOTALL)


class Usage(NamedTuple):
    file: str
    where: str
    entity: str | None = None
    """The entity that holds the reference, if one does."""


class Renames:
    """Says what each reference should name once some things have new names, or have moved to other scenes."""

    def __init__(self, project: ProjectSource, changes: Mapping[Symbol, Symbol]) -> None:
        self._project, self._changes, self._scenes = project, changes, project.scenes_by_id()
        self._names_in = cache(lambda scene: names_of(project, "target", scene))
        self._old_names = {thing.name for thing in changes}

    def __call__(self, thing: Symbol, _: ReferenceSite | None = None) -> Symbol:
        if thing.kind == "target":
            return self._target(thing)
        if thing.kind == "timeline":
            return self._timeline(thing)
        if thing.kind == "latch" and thing not in self._changes:
            if visit := _LATCH_OF_SCENE.fullmatch(thing.name):
                return replace(thing, name=f"scene:{self(Symbol('scene', visit[1])).name}")
            if own := _LATCH_OF_ENTITY.fullmatch(thing.name):
                owner = self._target(Symbol("target", own[3], own[2]))
                scene = self(Symbol("scene", owner.scene or own[2])).name
                return replace(thing, name=f"{own[1]}:{scene}/{owner.name}")
        return self._changes.get(thing, thing)

    def _target(self, thing: Symbol) -> Symbol:
        name, slash, child = (thing.name, "", "") if thing.name in self._old_names else thing.name.partition("/")
        stem, mark, number = name.partition("#")
        if not {name, stem} & self._old_names:
            return thing
        if new := self._changes.get(Symbol("target", name, thing.scene)):
            return replace(new, name=new.name + slash + child)
        scenes = [thing.scene] if thing.scene else self._scenes
        homes = [
            each for each in scenes if name in self._names_in(each) or Symbol("target", name, each) in self._changes
        ]
        # One that can mean any scene follows only if no other scene still has the old name.
        moved = [self._changes.get(Symbol("target", name, scene)) for scene in homes]
        if moved and (new := moved[0]) and all(moved):
            return replace(thing, name=new.name + slash + child)
        if not homes and (new := self._changes.get(Symbol("archetype", stem))):
            return replace(thing, name=new.name + mark + number + slash + child)
        return thing

    def _timeline(self, thing: Symbol) -> Symbol:
        """A scene's own timeline hides the game's of the same name."""
        here = [self._scenes[thing.scene]] if thing.scene in self._scenes and thing.scene else self._scenes.values()
        homes: list[str | None] = [scene.model.id for scene in here if thing.name in scene.model.timelines]
        if not homes or (thing.scene is None and thing.name in self._project.game.model.timelines):
            homes = [None]
        new = self._changes.get(Symbol("timeline", thing.name, homes[0])) if len(homes) == 1 else None
        return replace(thing, name=new.name) if new else thing


def names_of(project: ProjectSource, kind: str, scene_id: str | None = None) -> set[str]:
    """Those that are defined or declared."""
    game, scene = project.game.model, project.scenes_by_id().get(scene_id or "")
    if kind == "target":
        return {*(entity.id for entity in scene.model.entities), *all_places(project, scene)} if scene else set()
    if kind == "timeline":
        return set((scene.model if scene else game).timelines)
    if kind == "archetype":
        return {source.model.id for source in project.archetypes.values()}
    declared: dict[str, Mapping[str, object]] = {"item": game.items, "latch": game.latches, "variable": game.variables}
    return set(project.scenes_by_id() if kind == "scene" else declared.get(kind, ()))


def all_symbols(project: ProjectSource, kind: str, scene_id: str | None) -> list[Symbol]:
    """Of one kind: for targets those of one scene, and for items, latches and variables the undeclared too."""
    homes = {"target": [scene_id], "timeline": [None, *project.scenes_by_id()]}.get(kind, [None])
    things = {Symbol(kind, name, home) for home in homes for name in names_of(project, kind, home)}

    def note(thing: Symbol, _: ReferenceSite) -> Symbol:
        if thing.kind == kind and not (_LATCH_OF_SCENE.match(thing.name) or _LATCH_OF_ENTITY.match(thing.name)):
            things.add(thing)
        return thing

    for source, site in _sources(project) if kind in ("item", "latch", "variable") else ():
        ReferenceRewriter(note).model(source.model, site)
    return sorted(things, key=lambda thing: (thing.scene or "", thing.name))


def find_usages(project: ProjectSource, *things: Symbol) -> list[Usage]:
    """In the project's JSON files. Tours and scripts have searches of their own."""
    renames, catalogue, uses = (
        Renames(project, {thing: probe_symbol(thing) for thing in things}),
        project.catalogue(),
        [],
    )
    for source, top in _sources(project):
        seen = _as_seen_from(source, renames)

        def note(thing: Symbol, site: ReferenceSite, file: str = source.path, seen: Replace = seen) -> Symbol:
            if seen(thing, site) != thing:
                uses.append(Usage(file, site.path, site.entity))
            return thing

        ReferenceRewriter(note, catalogue).model(source.model, top)
    return list(dict.fromkeys(uses))


def probe_symbol(thing: Symbol) -> Symbol:
    """Another name, so that what would follow a renaming shows itself."""
    return replace(thing, name=f"{thing.name}?")


def rewritten_models(project: ProjectSource, changes: Mapping[Symbol, Symbol]) -> dict[Source[Any], Any]:
    """The new models of the files whose references must follow."""
    renames, catalogue = Renames(project, changes), project.catalogue()
    models = {
        source: ReferenceRewriter(_as_seen_from(source, renames), catalogue).model(source.model, site)
        for source, site in _sources(project)
    }
    for piece in (*project.stamps.values(), *project.templates.values()):
        if origin := changes.get(Symbol("scene", piece.model.id)):
            models[piece] = models[piece].changed(id=origin.name)
    # An entity may name the scene while its archetype names the target, or the other way round.
    kinds = {name: parts.door for name, parts in catalogue.resolved.items() if parts.door and parts.door.at}
    for scene in project.scenes.values() if kinds else ():
        entities = list(models[scene].entities)
        for index, entity in enumerate(scene.model.entities):
            own, inherited = entity.components.door, kinds.get(entity.archetype or "")
            if own and own.to and inherited and inherited.at and "at" not in own.model_fields_set:
                wanted, given = (renames(Symbol("target", inherited.at, to)).name for to in (own.to, inherited.to))
                if wanted != given:
                    entities[index] = entities[index].changed(
                        components=with_field(entities[index].components, "door", "at", wanted)
                    )
                    models[scene] = models[scene].changed(entities=entities)
    return {source: model for source, model in models.items() if model is not source.model}


def _sources(project: ProjectSource) -> Iterator[tuple[Source[Any], ReferenceSite]]:
    sources: list[Source[Any]] = [project.game, *project.all_scenes(), *project.archetypes.values()]
    for source in (*sources, *project.stamps.values(), *project.templates.values()):
        yield source, ReferenceSite(scene=source.model.id if isinstance(source.model, SceneModel) else None)


def _as_seen_from(source: Source[Any], renames: Renames) -> Replace:
    """A stamp or a template has the id of the scene that it came from, but its places and entities are its own."""
    if isinstance(source, SceneSource) or not isinstance(piece := source.model, SceneModel):
        return renames
    own = {Symbol("target", name, piece.id) for name in (*piece.places, *(entity.id for entity in piece.entities))}
    return lambda thing, site: thing if thing in own else renames(thing, site)
