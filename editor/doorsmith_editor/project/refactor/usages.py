"""Finding the references to a symbol in a project's JSON files, and working out how a rename changes them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from doorsmith.model.components.tags import TAG_TARGET, tag_in
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.scene.scene import SceneModel
from doorsmith.worlds.generated_scene import all_places
from doorsmith_editor.project.document.overrides import with_field
from doorsmith_editor.project.refactor.rewriter import ReferenceRewriter, ReferenceSite, Replace, Symbol

_LATCH_OF_SCENE = re.compile(r"scene:(.+)", re.DOTALL)
_LATCH_OF_ENTITY = re.compile(r"(switch|door):(.+?)/(.+)", re.DOTALL)


class Usage(NamedTuple):
    """The location of one reference."""

    file: str
    where: str
    entity: str | None = None
    """The entity that holds the reference, if one does."""


class Renames:
    """Maps each reference to its new symbol, given a set of renames and moves between scenes."""

    def __init__(self, project: ProjectSource, changes: Mapping[Symbol, Symbol]) -> None:
        self._project = project
        self._changes = changes
        self._scenes = project.scenes_by_id()
        self._names_in = cache(lambda scene: names_of(project, "target", scene))
        self._old_names = {symbol.name for symbol in changes}

    def __call__(self, symbol: Symbol, _: ReferenceSite | None = None) -> Symbol:
        if symbol.kind == "target" and (tag := tag_in(symbol.name)):
            return replace(symbol, name=TAG_TARGET + self(Symbol("tag", tag)).name)
        if symbol.kind == "target":
            return self._target(symbol)
        if symbol.kind == "timeline":
            return self._timeline(symbol)
        if symbol.kind == "latch" and symbol not in self._changes:
            if visit := _LATCH_OF_SCENE.fullmatch(symbol.name):
                return replace(symbol, name=f"scene:{self(Symbol('scene', visit[1])).name}")
            if own := _LATCH_OF_ENTITY.fullmatch(symbol.name):
                owner = self._target(Symbol("target", own[3], own[2]))
                scene = self(Symbol("scene", owner.scene or own[2])).name
                return replace(symbol, name=f"{own[1]}:{scene}/{owner.name}")
        return self._changes.get(symbol, symbol)

    def _target(self, symbol: Symbol) -> Symbol:
        name, slash, child = (symbol.name, "", "") if symbol.name in self._old_names else symbol.name.partition("/")
        stem, mark, number = name.partition("#")
        if not {name, stem} & self._old_names:
            return symbol
        if new := self._changes.get(Symbol("target", name, symbol.scene)):
            return replace(new, name=new.name + slash + child)
        scenes = [symbol.scene] if symbol.scene else self._scenes
        owners = [
            each for each in scenes if name in self._names_in(each) or Symbol("target", name, each) in self._changes
        ]
        # A reference that can mean any scene is updated only if no other scene still has the old name.
        moved = [self._changes.get(Symbol("target", name, scene)) for scene in owners]
        if moved and (new := moved[0]) and all(moved):
            return replace(symbol, name=new.name + slash + child)
        if not owners and (new := self._changes.get(Symbol("archetype", stem))):
            return replace(symbol, name=new.name + mark + number + slash + child)
        return symbol

    def _timeline(self, symbol: Symbol) -> Symbol:
        """A scene's own timeline hides the game's of the same name."""
        here = [self._scenes[symbol.scene]] if symbol.scene in self._scenes and symbol.scene else self._scenes.values()
        owners: list[str | None] = [scene.model.id for scene in here if symbol.name in scene.model.timelines]
        if not owners or (symbol.scene is None and symbol.name in self._project.game.model.timelines):
            owners = [None]
        new = self._changes.get(Symbol("timeline", symbol.name, owners[0])) if len(owners) == 1 else None
        return replace(symbol, name=new.name) if new else symbol


def names_of(project: ProjectSource, kind: str, scene_id: str | None = None) -> set[str]:
    """The defined or declared names of one kind."""
    game = project.game.model
    scene = project.scenes_by_id().get(scene_id or "")
    if kind == "target":
        return {*(entity.id for entity in scene.model.entities), *all_places(project, scene)} if scene else set()
    if kind == "timeline":
        return set((scene.model if scene else game).timelines)
    if kind == "archetype":
        return {source.model.id for source in project.archetypes.values()}
    if kind == "action":
        return set(game.actions)
    if kind == "routine":
        return set(game.routines)
    declared: dict[str, Mapping[str, object]] = {"item": game.items, "latch": game.latches, "variable": game.variables}
    return set(project.scenes_by_id() if kind == "scene" else declared.get(kind, ()))


def all_symbols(project: ProjectSource, kind: str, scene_id: str | None) -> list[Symbol]:
    """Every symbol of one kind.

    Targets are those of one scene; items, latches and variables include undeclared ones.
    """
    owners = {"target": [scene_id], "timeline": [None, *project.scenes_by_id()]}.get(kind, [None])
    symbols = {Symbol(kind, name, owner_id) for owner_id in owners for name in names_of(project, kind, owner_id)}

    def record(symbol: Symbol, _: ReferenceSite) -> Symbol:
        if symbol.kind == kind and not (_LATCH_OF_SCENE.match(symbol.name) or _LATCH_OF_ENTITY.match(symbol.name)):
            symbols.add(symbol)
        return symbol

    for source, site in _sources(project) if kind in ("item", "latch", "variable", "damage", "tag") else ():
        ReferenceRewriter(record).model(source.model, site)
    return sorted(symbols, key=lambda symbol: (symbol.scene or "", symbol.name))


def find_usages(project: ProjectSource, *symbols: Symbol) -> list[Usage]:
    """The references to these symbols in the project's JSON files. `text_usages` covers tours and scripts."""
    renames = Renames(project, {symbol: probe_symbol(symbol) for symbol in symbols})
    catalogue = project.catalogue()
    usages = []
    for source, top in _sources(project):
        resolve = _renames_for(source, renames)

        def record(symbol: Symbol, site: ReferenceSite, file: str = source.path, resolve: Replace = resolve) -> Symbol:
            if resolve(symbol, site) != symbol:
                usages.append(Usage(file, site.path, site.entity))
            return symbol

        ReferenceRewriter(record, catalogue).model(source.model, top)
    return list(dict.fromkeys(usages))


def probe_symbol(symbol: Symbol) -> Symbol:
    """The symbol under a dummy name. Usages are found by seeing which references a rename to it would change."""
    return replace(symbol, name=f"{symbol.name}?")


def rewritten_models(project: ProjectSource, changes: Mapping[Symbol, Symbol]) -> dict[Source[Any], Any]:
    """The new models of the files that refer to renamed symbols."""
    renames = Renames(project, changes)
    catalogue = project.catalogue()
    models = {
        source: ReferenceRewriter(_renames_for(source, renames), catalogue).model(source.model, site)
        for source, site in _sources(project)
    }
    for saved in (*project.stamps.values(), *project.templates.values()):
        if origin := changes.get(Symbol("scene", saved.model.id)):
            models[saved] = models[saved].changed(id=origin.name)
    # An entity may name the scene while its archetype names the target, or the other way round.
    kinds = {name: parts.door for name, parts in catalogue.resolved.items() if parts.door and parts.door.at}
    for scene in project.scenes.values() if kinds else ():
        entities = list(models[scene].entities)
        for index, entity in enumerate(scene.model.entities):
            own = entity.components.door
            inherited = kinds.get(entity.archetype or "")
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
    sources += [each for each in project.tilesets.values() if any(x.has_features for x in each.model.tiles.values())]
    sources += [each for each in project.terrains.values() if any(x.surface or x.breakable for x in each.model.values)]
    for source in (*sources, *project.stamps.values(), *project.templates.values()):
        yield source, ReferenceSite(scene=source.model.id if isinstance(source.model, SceneModel) else None)


def _renames_for(source: Source[Any], renames: Renames) -> Replace:
    """The renames that apply in a file.

    A stamp or template has its source scene's id, but its own places and entities.
    """
    if isinstance(source, SceneSource) or not isinstance(saved := source.model, SceneModel):
        return renames
    own = {Symbol("target", name, saved.id) for name in (*saved.places, *(entity.id for entity in saved.entities))}
    return lambda symbol, site: symbol if symbol in own else renames(symbol, site)
