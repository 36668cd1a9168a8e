"""What a picker offers for each kind of name, where it stands."""

from typing import NamedTuple

from doorsmith.kits.menus import OFFERED_SLOTS, slot_title
from doorsmith.model.actions import TravelAction
from doorsmith.model.base import PLAYER, SELF, NameKind, Names
from doorsmith.model.brain import Brain
from doorsmith.model.components import Components, Door
from doorsmith.model.dialogue import Dialogue
from doorsmith.model.rules import EVENTS
from doorsmith_editor.project.asset_edits import SUFFIXES
from doorsmith_editor.ui.forms.scope import Scope
from doorsmith_editor.ui.forms.vocabulary import Vocabulary
from doorsmith_editor.ui.inspector.options import options

ROLES = {PLAYER: "The player", SELF: "This entity"}
_MOST_OF_ANOTHER_SCENE = 100


class Choice(NamedTuple):
    text: str
    value: str | None
    note: str = ""


def choices(scope: Scope, kind: NameKind) -> list[Choice]:
    session, game = scope.session, scope.session.project.game.model
    match kind:
        case "item" | "latch" | "variable" | "timer" | "lock":
            return _remembered(Vocabulary.of(session), kind)
        case "event":
            own = [name for name in Vocabulary.of(session).used("event") if name not in EVENTS]
            built_in = [Choice(name, name, event.meaning) for name, event in EVENTS.items()]
            return [*built_in, *(Choice(name, name, "An event of your own.") for name in own)]
        case "target":
            return _targets(scope)
        case "entity":
            return [each for each in _targets(scope) if _is_one_thing(each)]
        case "timeline":
            scenes = [scope.scene] if scope.scene else session.project.all_scenes()
            owners = dict.fromkeys(game.timelines, "The game's")
            owners |= {name: scene.model.title for scene in scenes for name in scene.model.timelines}
            return [Choice(name, name, owner) for name, owner in owners.items()]
        case "state":
            brain = scope.nearest(Brain)
            return [Choice(state.name, state.name) for state in brain.states] if brain else []
        case "page":
            pages = dialogue.pages if (dialogue := scope.nearest(Dialogue)) else ()
            return [Choice(page.label, page.label, " ".join(page.text[:50].split())) for page in pages if page.label]
        case "clip":
            parts = scope.nearest(Components)
            return [Choice(name, name) for name in parts.sprite.clips] if parts and parts.sprite else []
        case "slot":
            return [Choice(slot, slot, slot_title(slot)) for slot in OFFERED_SLOTS]
        case "image" | "sound" | "font":
            paths = session.project.files.find("assets", *SUFFIXES[kind])
            return [Choice(path.rpartition("/")[2], path, path.rpartition("/")[0]) for path in paths]
    return _listed(scope, kind)


def _is_one_thing(target: Choice) -> bool:
    """An archetype's name stands for whichever instance comes first, and a role for different entities."""
    is_kind = target.note == "Archetype" or target.text.endswith("(the first one)")
    return not is_kind and target.value not in ROLES


def _listed(scope: Scope, kind: NameKind) -> list[Choice]:
    return [Choice(text, str(value)) for text, value in options(scope.session, Names(kind), scope.scene) if value]


def _remembered(vocabulary: Vocabulary, kind: str) -> list[Choice]:
    declared = vocabulary.declared(kind)
    switches = vocabulary.switches() if kind == "latch" else {}
    own = {latch for latch in switches.values() if latch.startswith("switch:")}
    names = dict.fromkeys([*declared, *(name for name in vocabulary.used(kind) if name not in own)])
    notes = {name: getattr(each, "note", None) or getattr(each, "title", None) for name, each in declared.items()}
    return [
        *(Choice(name, name, notes.get(name) or "") for name in names),
        *(Choice(title, latch, "Switch" if latch in own else f"Sets {latch}") for title, latch in switches.items()),
    ]


def _targets(scope: Scope) -> list[Choice]:
    session, holder = scope.session, scope.holder
    if isinstance(holder, Door | TravelAction):
        destination = session.survey.by_id.get((holder.to if isinstance(holder, Door) else holder.travel) or "")
        return _listed(Scope(session, destination), "target")
    found = [Choice(title, role) for role, title in ROLES.items() if role == PLAYER or scope.has_self]
    found += _listed(scope, "target")
    found += [each._replace(note="Archetype") for each in _listed(scope, "archetype")]
    if scope.scene is None:
        for scene in session.project.all_scenes():
            there = _listed(Scope(session, scene), "target")[:_MOST_OF_ANOTHER_SCENE]
            found += [each._replace(note=scene.model.title) for each in there]
    unique: dict[str | None, Choice] = {}
    for each in found:
        unique.setdefault(each.value, each)
    return list(unique.values())
