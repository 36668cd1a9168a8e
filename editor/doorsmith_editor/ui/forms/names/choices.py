"""What a picker offers for each kind of name."""

from collections import Counter
from typing import NamedTuple

from doorsmith.model.components.brain import Brain
from doorsmith.model.components.dialogue import Dialogue
from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Components
from doorsmith.model.components.sprite import split_clip_name
from doorsmith.model.components.tags import TAG_TARGET
from doorsmith.model.entities.hierarchy import plain_instance
from doorsmith.model.game.ability_actions import with_ability_actions
from doorsmith.model.logic.actions import TravelAction
from doorsmith.model.logic.rules import EVENTS
from doorsmith.model.project.clip_references import clip_names, clip_target, targets_named
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import PLAYER, SELF, ReferenceKind
from doorsmith.model.schema.references import reference_fields
from doorsmith.screens.menus import OFFERED_SLOTS, slot_title
from doorsmith.worlds.generated_scene import all_places
from doorsmith_editor.analysis.layout.scene_graph import group_of
from doorsmith_editor.project.document.titles import Titles, archetype_title, item_label, readable_names
from doorsmith_editor.project.edits.asset_edits import SUFFIXES
from doorsmith_editor.project.edits.dialogue_edits import jump_to
from doorsmith_editor.ui.forms.names.project_names import CLOSED_KINDS, ProjectNames
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.forms.names.shown import SHOWN_IN_WORDS
from doorsmith_editor.ui.state.session import Session

ROLES = {PLAYER: "The player", SELF: "This entity"}
_MAX_OF_ANOTHER_SCENE = 100


class NameChoice(NamedTuple):
    """One entry of a picker or a completion list."""

    text: str
    value: str | None
    note: str = ""


def choices(scope: FieldScope, kind: ReferenceKind) -> list[NameChoice]:
    """The names of a kind that a field in this scope can refer to."""
    session = scope.session
    game = scope.session.project.game.model
    match kind:
        case "event":
            own = [name for name in ProjectNames.of(session).used("event") if name not in EVENTS]
            built_in = [NameChoice(name, name, event.meaning) for name, event in EVENTS.items()]
            return [*built_in, *(NameChoice(name, name, "An event of your own.") for name in own)]
        case "target":
            return _targets(scope)
        case "entity":
            return [each for each in _targets(scope) if _is_single_entity(each)]
        case "timeline":
            scenes = [scope.scene] if scope.scene else session.project.all_scenes()
            owners = dict.fromkeys(game.timelines, "The game's")
            owners |= {name: scene.model.title for scene in scenes for name in scene.model.timelines}
            return [NameChoice(name, name, owner) for name, owner in owners.items()]
        case "state":
            brain = scope.nearest(Brain)
            return [NameChoice(state.name, state.name) for state in brain.states] if brain else []
        case "page":
            return _pages(dialogue) if (dialogue := scope.nearest(Dialogue)) else []
        case "routine":
            return [NameChoice(name, name) for name in game.routines]
        case "layer":
            homes = [scope.scene] if scope.scene else session.project.all_scenes()
            layers = {layer.id: layer.title for each in homes for layer in each.model.layers}
            return [NameChoice(title, name) for name, title in layers.items()]
        case "clip":
            return [NameChoice(name, name) for name in _clips(scope)]
        case "action":
            game = with_ability_actions(game, scope.session.art_cache.catalogue.resolved)
            actions = sorted(game.input_actions().values(), key=lambda action: action.name not in game.actions)
            return [NameChoice(action.name, action.name, ", ".join(action.keys)) for action in actions]
        case "item":
            labels = {name: item_label(game, name) for name in [*game.items, *ProjectNames.of(session).used("item")]}
            alike = Counter(labels.values())  # items that are not declared may read the same
            return [NameChoice(text if alike[text] == 1 else name, name, name) for name, text in labels.items()]
        case "slot":
            return [NameChoice(slot, slot, slot_title(slot)) for slot in OFFERED_SLOTS]
        case "image" | "sound" | "font":
            paths = ProjectNames.of(session).assets(*SUFFIXES[kind])
            return [NameChoice(path.rpartition("/")[2], path, path.rpartition("/")[0]) for path in paths]
    return _listed(scope, kind) if kind in CLOSED_KINDS else _used_names(ProjectNames.of(session), kind)


def _pages(dialogue: Dialogue) -> list[NameChoice]:
    """Every page, be it labelled or not."""
    starts = (" ".join(page.text[:50].split()) or "No words yet" for page in dialogue.pages)
    return [
        NameChoice(f"{index + 1}. {start}", jump_to(dialogue, index), dialogue.pages[index].label or "")
        for index, start in enumerate(starts)
    ]


def _clips(scope: FieldScope) -> list[str]:
    """Those of whoever is to play it, without their facings."""
    project = scope.session.project
    marks = reference_fields(type(scope.parent)).values() if scope.parent else ()
    target = next((clip_target(mark, scope.parent) for mark in marks if mark and mark.kind == "clip"), SELF)
    if target == SELF and (own := scope.nearest(Components)):
        players = [plain_instance(SELF, None).model_copy(update={"components": own})]
    else:
        players = targets_named(
            project, scope.scene.model if scope.scene else None, PLAYER if target == SELF else target
        )
    names = (name for each in players for name in clip_names(project, scope.session.art_cache.catalogue, each) or ())
    return list(dict.fromkeys(split_clip_name(name)[0] for name in names))


def _is_single_entity(target: NameChoice) -> bool:
    """False for an archetype, which means its first instance, and for a role such as the player."""
    is_kind = target.note in ("Archetype", "Tag") or target.text.endswith("(the first one)")
    return not is_kind and target.value not in ROLES


def _used_names(project_names: ProjectNames, kind: str) -> list[NameChoice]:
    declared = project_names.declared(kind)
    switches = project_names.switches() if kind == "latch" else {}
    own = {latch for latch in switches.values() if latch.startswith("switch:")}
    names = dict.fromkeys([*declared, *(name for name in project_names.used(kind) if name not in own)])
    notes = {name: each.note for name, each in declared.items()}
    titles = readable_names(names) if kind in SHOWN_IN_WORDS else {name: name for name in names}
    return [
        *(
            NameChoice(title, name, notes.get(name) or ("" if title == name else name))
            for name, title in titles.items()
        ),
        *(NameChoice(title, latch, "Switch" if latch in own else f"Sets {latch}") for title, latch in switches.items()),
    ]


def _targets(scope: FieldScope) -> list[NameChoice]:
    session = scope.session
    parent = scope.parent
    if isinstance(parent, Door | TravelAction):
        destination = session.project_index.by_id.get((parent.to if isinstance(parent, Door) else parent.travel) or "")
        return _listed(FieldScope(session, destination), "target")
    found = [NameChoice(title, role) for role, title in ROLES.items() if role == PLAYER or scope.has_self]
    found += _listed(scope, "target")
    found += [each._replace(note="Archetype") for each in _listed(scope, "archetype")]
    found += [NameChoice(f"All tagged {tag}", TAG_TARGET + tag, "Tag") for tag in ProjectNames.of(session).used("tag")]
    if scope.scene is None:
        for scene in session.project.all_scenes():
            there = _listed(FieldScope(session, scene), "target")[:_MAX_OF_ANOTHER_SCENE]
            found += [each._replace(note=scene.model.title) for each in there]
    unique: dict[str | None, NameChoice] = {}
    for each in found:
        unique.setdefault(each.value, each)
    return list(unique.values())


def _listed(scope: FieldScope, kind: ReferenceKind) -> list[NameChoice]:
    """The things of a kind that exist in the project's files, or in the scope's scene."""
    project = scope.session.project
    match kind:
        case "scene":
            return [NameChoice(each.model.title, each.model.id, group_of(each) or "") for each in project.all_scenes()]
        case "target" if scope.scene:
            return _scene_targets(scope.session, scope.scene)
        case "place" if scope.scene:
            return [NameChoice(title, name) for name, title in readable_names(all_places(project, scope.scene)).items()]
        case "tileset":
            return [NameChoice(each.title, name) for name, each in sorted(project.tilesets_by_id().items())]
        case "archetype":
            return [
                NameChoice(archetype_title(name), name)
                for name in sorted(each.model.id for each in project.archetypes.values())
            ]
    return []


def _scene_targets(session: Session, scene: SceneSource) -> list[NameChoice]:
    """Doors come first, since a door most often arrives at another."""
    model = scene.model
    catalogue = session.art_cache.catalogue
    doors = dict.fromkeys(entity.id for entity in model.entities if catalogue.components(entity).door)
    titles = Titles(session.project).in_scene(scene)
    archetypes = {entity.archetype for entity in model.entities if entity.archetype}
    places = readable_names(all_places(session.project, scene))
    archetypes -= {*(entity.id for entity in model.entities), *model.places}
    return [
        *(NameChoice(titles[name], name) for name in doors),
        *(NameChoice(f"{title}  (place)", name) for name, title in places.items()),
        *(NameChoice(title, name) for name, title in titles.items() if name not in doors),
        *(NameChoice(f"{archetype_title(name)}  (the first one)", name) for name in sorted(archetypes)),
    ]
