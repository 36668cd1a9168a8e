"""Copying entities and scenes, so that the copies refer to each other and not to the originals."""

from collections import Counter
from collections.abc import Mapping, Sequence

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Placement
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.game.editor_notes import EditorNotes
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.worlds.generated_scene import all_places, generate_scene, resolve_anchor
from doorsmith.worlds.seeds import scene_seed
from doorsmith_editor.project.document import uids
from doorsmith_editor.project.document.commands import AddOrRemove
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import random_id, unique_name
from doorsmith_editor.project.document.overrides import with_field
from doorsmith_editor.project.edits import scene_edits
from doorsmith_editor.project.edits.entity_edits import Point
from doorsmith_editor.project.refactor import rename
from doorsmith_editor.project.refactor.rewriter import ReferenceRewriter, ReferenceSite, Symbol
from doorsmith_editor.project.refactor.usages import Renames, names_of


def paste_entities(
    document: Document,
    scene: SceneSource,
    entities: Sequence[Placement],
    places: Mapping[str, Point],
    origin_scene_id: str | None,
    label: str = "Paste",
) -> list[str]:
    """Add entities and places that already have their new positions. Returns their new names, the entities' first.

    Cut ones keep their names, and references to them follow. Copying one door of a pair also copies its partner.
    """
    project = document.project
    scene_id = scene.model.id
    origin = origin_scene_id or ""
    taken = names_of(project, "target", scene_id)
    left_behind = names_of(project, "target", origin)
    was_cut = origin in project.scenes_by_id()
    changes: dict[Symbol, Symbol] = {}
    for old, stem in [*((each.id, each.archetype or "entity") for each in entities), *((name, "") for name in places)]:
        keeps_name = old not in taken and (not stem or (was_cut and old not in left_behind))
        new = old if keeps_name else random_id(stem, taken) if stem else unique_name(old, taken, "_")
        changes[Symbol("target", old, origin)] = Symbol("target", new, scene_id)
        taken.add(new)
    names = {old.name: new.name for old, new in changes.items()}
    rewriter = ReferenceRewriter(Renames(project, changes), project.catalogue())
    catalogue = project.catalogue()
    copies = _with_identities(project, entities, origin, scene_id, names)
    copies = [rewriter.model(each, ReferenceSite(scene=origin)) for each in copies]
    anchors = {*all_places(project, scene), *names.values()}
    copies = _with_own_locks([each if each.anchor in anchors else each.without("anchor") for each in copies], catalogue)
    with document.history.step(label):
        if moved := {
            old: new for old, new in changes.items() if was_cut and old.name not in left_behind and old != new
        }:
            rename.update_references(document, moved)
        copies = [
            _with_partner(document, copy, old.id, origin, scene_id) for copy, old in zip(copies, entities, strict=True)
        ]
        model = scene.model.changed(entities=[*scene.model.entities, *copies]) if copies else scene.model
        if places:
            model = model.changed(places=model.places | {names[name]: point for name, point in places.items()})
        document.set_model(scene, model, label)
    return list(names.values())


def _with_identities(
    project: ProjectSource, entities: Sequence[Placement], origin: str, scene_id: str, names: Mapping[str, str]
) -> list[Placement]:
    """The entities with their new names. Cut ones keep their identities, and copies get new ones."""
    source = project.scenes_by_id().get(origin)
    left = {each.id for each in source.model.entities} if source else set()
    cut = [each for each in entities if each.id not in left]
    moved = {each.id: each for each in uids.moved(project, source.model, cut)} if source and cut else {}

    def pasted(entity: Placement) -> Placement:
        if (kept := moved.get(entity.id)) is None or kept.uid is None:
            return uids.copied(entity)
        return entity if (scene_id, names[entity.id]) == (origin, entity.id) else kept

    return [pasted(each).changed(id=names[each.id]) for each in entities]


def copy_scenes(project: ProjectSource, scenes: Sequence[SceneSource]) -> list[SceneModel]:
    """Models for `paste_scenes`. Seeds are pinned, so that a copy of a generated scene looks like the original."""
    game = project.game.model
    startup = project.startup()
    return [each.full_model().changed(seed=scene_seed(each.model, game, each is startup)) for each in scenes]


def paste_scenes(document: Document, models: Sequence[SceneModel], label: str = "Paste scenes") -> list[SceneSource]:
    """Add copies of scenes. Doors between them lead to the copies, and other doors keep their targets."""
    project = document.project
    changes = dict[Symbol, Symbol]()
    titles = list[str]()
    for model in models:
        titles.append(
            unique_name(model.title[:190], [*(each.model.title for each in project.scenes.values()), *titles])
        )
        taken = [*project.scenes_by_id(), *(each.name for each in changes.values())]
        changes[Symbol("scene", model.id)] = Symbol("scene", random_id(titles[-1], taken))
    catalogue = project.catalogue()
    pasted_scenes = []
    rewriter = ReferenceRewriter(Renames(project, changes), catalogue)
    locks = _new_lock_names([entity for model in models for entity in model.entities], catalogue)
    with document.history.step(label):
        for model, title, new in zip(models, titles, changes.values(), strict=True):
            copy = (
                rewriter.model(model, ReferenceSite(scene=model.id))
                .changed(id=new.name, name=title)
                .without("editor", "uid", "uids")
            )
            if model.editor and model.editor.group:
                copy = copy.changed(editor=EditorNotes(group=model.editor.group))
            if copy.entities:  # a copy has no place in the world view yet, and so no neighbours to lead to
                kept = [each for each in copy.entities if not (catalogue.components(each).door or Door()).edge]
                copy = copy.changed(entities=_with_own_locks(uids.with_local_uids(kept), catalogue, locks))
            pasted_scenes.append(SceneSource.from_model(f"scenes/{copy.id}.json", copy, project.game.model))
            document.history.do(AddOrRemove(project.scenes, pasted_scenes[-1]))
            scene_edits.set_registered(document, pasted_scenes[-1], True)
    return pasted_scenes


def _new_lock_names(entities: Sequence[Placement], catalogue: ArchetypeCatalogue) -> dict[str, str]:
    """New names for locks that several copied doors share.

    Otherwise unlocking the originals would unlock the copies.
    """
    shared = Counter(door.lock for each in entities if (door := catalogue.components(each).door) and door.lock)
    return {lock: random_id(lock, shared) for lock, doors in shared.items() if doors > 1}


def _with_own_locks(
    entities: Sequence[Placement], catalogue: ArchetypeCatalogue, locks: Mapping[str, str] | None = None
) -> list[Placement]:
    locks = _new_lock_names(entities, catalogue) if locks is None else locks
    doors = [(each, catalogue.components(each).door if locks else None) for each in entities]
    return [
        _with_door(each, lock=locks[door.lock]) if door and door.lock and door.lock in locks else each
        for each, door in doors
    ]


def _with_partner(document: Document, copy: Placement, old_id: str, origin: str, scene_id: str) -> Placement:
    """If the original door is one of a two-way pair, copy its partner too, next to that partner."""
    project = document.project
    catalogue = document.project.catalogue()
    door = catalogue.components(copy).door
    partner_scene = project.scenes_by_id().get(door.to or "") if door and door.to not in (scene_id, origin) else None
    partner = partner_scene.entity(door.at or "") if partner_scene and door else None
    back = catalogue.components(partner).door if partner else None
    if not (partner_scene and partner and door and back and (back.to, back.at) == (origin, old_id)):
        return copy
    if (
        old_id not in names_of(project, "target", origin)
        or (spot := _free_spot_beside(project, partner_scene, partner)) is None
    ):
        return copy
    partner_copy_id = random_id(partner.archetype or "door", names_of(project, "target", partner_scene.model.id))
    partner_copy = _with_door(
        uids.copied(partner).without("anchor").changed(id=partner_copy_id, pos=spot), to=scene_id, at=copy.id
    )
    copy, partner_copy = _with_own_locks([_with_door(copy, at=partner_copy_id), partner_copy], catalogue)
    document.set_model(
        partner_scene, partner_scene.model.changed(entities=[*partner_scene.model.entities, partner_copy]), "Paste"
    )
    return copy


def _free_spot_beside(project: ProjectSource, scene: SceneSource, door: Placement) -> Point | None:
    """The nearest spot in line with a door that has free ground in front and no entity close by."""
    generated = generate_scene(project, scene)
    dx, dy = DIRECTIONS[door.facing]
    blocked = generated.tilemap.blocked(project.tilesets_by_id())
    x, y = resolve_anchor(door, generated.model.places).pos
    for shift in (way * distance for distance in range(2, 12) for way in (1, -1)):
        spot = (x + abs(dy) * shift, y + abs(dx) * shift)
        column, row = int(spot[0] + dx), int(spot[1] + dy)
        inside = 0 <= column < blocked.shape[1] and 0 <= row < blocked.shape[0] and min(spot) >= 0
        crowded = any(
            max(abs(each.pos[0] - spot[0]), abs(each.pos[1] - spot[1])) < 1.5 for each in generated.model.entities
        )
        if inside and not blocked[row, column] and not crowded:
            return spot
    return None


def _with_door(entity: Placement, **fields: str) -> Placement:
    components = entity.components
    for name, value in fields.items():
        components = with_field(components, "door", name, value)
    return entity.changed(components=components)
