"""Finding errors that a merge has and neither side had. Each message completes "both sides changed ..."."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from doorsmith.model.components.entity import Archetype, Components, Placement
from doorsmith.model.game.settings import GameModel
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import FileModel, Model
from doorsmith.model.schema.references import find_references
from doorsmith_editor.project.refactor.rewriter import ReferenceRewriter, ReferenceSite, Symbol

Files = Sequence[FileModel]
"""One side's version of some of a project's files."""
_LOCAL_KINDS = ("state", "page")
"""Names that mean something only inside one entity."""
_Uses = dict[Symbol, set[tuple[str, str | None, str]]]
"""For each symbol, where it is referred to: the file's id, the entity and the field's path."""


def new_duplicates(ours: Files, theirs: Files, merged: Files) -> list[str]:
    """Names that must be unique, and that the merge has more often than either side."""
    mine, other, result = (Counter(name for x in side for name in _unique_names(x)) for side in (ours, theirs, merged))
    return [f"{name}, which would be there twice" for name, n in result.items() if n > max(mine[name], other[name], 1)]


def contested_moves(base: Files, ours: Files, theirs: Files) -> list[str]:
    """Entities that one side moved to another parent or scene, while the other deleted them or moved them elsewhere."""
    old, mine, other = (
        {(_owner_id(x), *path) for x in side for path, _ in _entities(x)} for side in (base, ours, theirs)
    )
    gone = {path[-1] for path in old - mine - other}
    moved = sorted({path[-1] for path in (mine ^ other) - old} & gone)
    return [f"the entity {name!r}, by moving or deleting it" for name in moved]


def broken_references(base: Files, ours: Files, theirs: Files, merged: Files) -> list[str]:
    """Things that one side renamed or deleted, and that the other began to refer to."""
    uses = [_uses(side) for side in (base, ours, theirs, merged)]
    was, mine, other, result = ({x for model in side for x in _defined(model)} for side in (base, ours, theirs, merged))
    broken = uses[3].keys() - result - (uses[1].keys() - mine) - (uses[2].keys() - other)
    # Items and the like need no definition, and others are defined in files that we may not have.
    renamed = {*_replaced(uses[0], uses[1]), *_replaced(uses[0], uses[2])} - was
    for side in (ours, theirs):
        renamed |= _renamed_in(side) - _renamed_in(base)
    broken |= {x for x in renamed if x in uses[3] and x not in result and (x not in uses[1] or x not in uses[2])}
    lost_archetypes = {symbol.name for symbol in was - result if symbol.kind == "archetype"}  # which a target may name
    broken |= {x for x in uses[3].keys() - uses[0].keys() - result if x.kind == "target" and x.name in lost_archetypes}
    names = sorted({symbol.name for symbol in broken})
    return [f"{name!r}: one renamed or deleted it, and the other refers to it" for name in names]


def _unique_names(model: FileModel) -> Iterator[str]:
    owner_id = _owner_id(model)
    if isinstance(model, GameModel):
        yield from (f"the layer {layer.id!r}" for layer in model.layers)
    else:
        kind = model.model_config.get("title") or type(model).__name__
        yield f"the {kind.lower()} {getattr(model, 'id', '')!r}"
    if isinstance(model, SceneModel):
        yield f"the scene name {model.title!r}"
        yield from (f"the name {name!r} in {owner_id}" for name in model.places)
        yield from (f"the zone {zone.id!r} in {owner_id}" for zone in model.zones)
    if isinstance(model, SceneModel | GameModel):
        original_names = ((kind, uid) for kind, table in model.uids.items() for uid in table.values())
        yield from (f"the {kind} that was {uid!r} in {owner_id}" for kind, uid in original_names)
    for path, entity in _entities(model):
        yield f"the name {'/'.join([*path[:-1], entity.id])!r} in {owner_id}"
    yield from (f"the {x.kind} {x.name!r} of {x.scene}" for x, is_definition in _local_names(model) if is_definition)


def _owner_id(model: FileModel) -> str:
    return model.identity if isinstance(model, SceneModel) else str(getattr(model, "id", ""))


def _entities(model: Model, parent: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Placement]]:
    """The entities at every depth, each with its path of original names, from before any rename."""
    members: Sequence[Placement] = ()
    if isinstance(model, SceneModel):
        members = model.entities
    elif isinstance(model, Placement | Archetype):
        members = model.components.children or ()
    for entity in members:
        path = (*parent, (entity.uid or entity.id).rpartition("/")[2])
        yield path, entity
        yield from _entities(entity, path)


def _local_names(model: FileModel) -> Iterator[tuple[Symbol, bool]]:
    """Brain states and page labels, each with whether this is its definition. `scene` holds the owner's path."""
    owner_id = _owner_id(model)
    owners: list[tuple[str, Components]] = [("/".join((owner_id, *path)), x.components) for path, x in _entities(model)]
    for owner, components in [*owners, *([(owner_id, model.components)] if isinstance(model, Archetype) else [])]:
        for part in filter(None, (components.brain, components.dialogue)):
            for found in (each for each in find_references(part) if each.mark.kind in _LOCAL_KINDS):
                yield Symbol(found.mark.kind, found.name, owner), found.mark.writes


def _defined(model: FileModel) -> Iterator[Symbol]:
    yield from (symbol for symbol, is_definition in _local_names(model) if is_definition)
    if isinstance(model, SceneModel):
        yield Symbol("scene", model.id)
        yield from (Symbol("timeline", name, model.id) for name in model.timelines)
        generated = [place.name for place in model.world.places] if model.world else []
        for name in (*model.places, *generated, *_paths(model.entities)):
            yield from (Symbol("target", name, model.id), Symbol("target", name))
    elif isinstance(model, Archetype):
        yield Symbol("archetype", model.id)
    elif isinstance(model, Tileset):
        yield Symbol("tileset", model.id)
    if isinstance(model, SceneModel | GameModel):
        yield from (Symbol("timeline", name) for name in model.timelines)
    if isinstance(model, GameModel):
        for kind, table in (("item", model.items), ("latch", model.latches), ("variable", model.variables)):
            yield from (Symbol(kind, name) for name in table)
        yield from (Symbol("action", name) for name in model.actions)
        yield from (Symbol("routine", name) for name in model.routines)


def _paths(entities: Sequence[Placement]) -> Iterator[str]:
    for entity in entities:
        yield entity.id
        yield from (f"{entity.id}/{path}" for path in _paths(entity.components.children or ()))


def _uses(models: Files) -> _Uses:
    uses: _Uses = defaultdict(set)

    def add(model: FileModel) -> None:
        owner_id = str(getattr(model, "id", ""))
        scene = model if isinstance(model, SceneModel) else None

        def record(symbol: Symbol, site: ReferenceSite) -> Symbol:
            is_shared = symbol.kind == "timeline" and not (scene and symbol.name in scene.timelines)
            if symbol.kind not in _LOCAL_KINDS:
                uses[Symbol("timeline", symbol.name) if is_shared else symbol].add((owner_id, site.entity, site.path))
            return symbol

        ReferenceRewriter(record).model(model, ReferenceSite(scene=scene.id if scene else None))
        for symbol, is_definition in _local_names(model):
            if not is_definition:
                uses[symbol].add((owner_id, symbol.scene, ""))

    for model in models:
        add(model)
    return dict(uses)


def _replaced(before: _Uses, after: _Uses) -> Iterator[Symbol]:
    """The symbols that look renamed: every reference to one now names the same new symbol."""
    new = [(symbol.kind, sites) for symbol, sites in after.items() if symbol not in before]
    for symbol, sites in before.items():
        is_named = symbol.kind not in ("image", "sound", "font", "event")
        if is_named and symbol not in after and any(kind == symbol.kind and sites <= others for kind, others in new):
            yield symbol


def _renamed_in(models: Files) -> set[Symbol]:
    """The renamed symbols that game.json's `uids` lists, by their original names."""
    games = (model for model in models if isinstance(model, GameModel))
    return {Symbol(kind, name) for game in games for kind, table in game.uids.items() for name in table.values()}
