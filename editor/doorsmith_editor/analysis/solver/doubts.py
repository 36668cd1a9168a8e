"""What the solver cannot follow, and what it takes for granted there."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from doorsmith.core.problems import InputError
from doorsmith.model import actions as act
from doorsmith.model.mentions import mentions
from doorsmith_editor.analysis.solver.moves import MoveGraph

_CALLS = {
    "give": "gives items",
    "take": "takes items",
    "request_scene": "changes scene",
    "spawn": "spawns",
    "destroy": "destroys entities",
    "set_active": "switches entities",
    "set_wall": "changes the ground",
    "set_tile": "changes the ground",
    "emit": "sends events",
    "emit_later": "sends events",
    "start_timeline": "starts timelines",
    "set": "changes components",
}
_MEMBERS = {"latches": "latch", "variables": "variable"}
_HARMLESS = (act.SayAction, act.SoundAction, act.AttackAction, act.HealAction, act.HurtAction)


def script_doubts(graph: MoveGraph) -> list[str]:
    """The scripts that could change what the player can do. They are read, and never run."""
    build, doubts = graph.cast.build, []
    heard = {each.name for model in graph.cast.models() for each in mentions(model) if each.names.kind == "event"}
    for path in (path for path in build.assets if path.startswith("scripts/") and path.endswith(".py")):
        with suppress(InputError, SyntaxError, ValueError, RecursionError, MemoryError):
            tree = ast.parse(build.read_asset(path))
            if found := list(dict.fromkeys(_doings(tree, graph, bool(heard)))):
                doubts.append(f"{path} {' and '.join(found)}. It is assumed to change nothing that matters.")
    return doubts


def other_doubts(graph: MoveGraph) -> list[str]:
    cast, doubts = graph.cast, []
    counted = {fact[1] for fact in graph.tracked if fact[0] == "item"}
    for scene, room in cast.rooms.items():
        notes = [
            graph.floors[scene].assumed,
            *(note for deed in graph.deeds_and_walks(scene) for note in graph.assumed(deed)),
        ]
        notes += graph.assumed(graph.start) if scene == graph.start.scene else []
        for piece in room.pieces.values():
            states = piece.parts.brain.states if piece.parts.brain else ()
            if any(not isinstance(action, _HARMLESS) for state in states for action in state.do):
                notes.append(f"It assumes that the actions of a {piece.archetype or piece.id}'s brain never run")
            for drop in piece.parts.health.drops if piece.parts.health else ():
                pickup = getattr(cast.build.archetypes.get(drop.archetype), "pickup", None)
                if drop.chance < 1 and pickup and pickup.item in counted:
                    notes.append(f"It assumes that a {drop.archetype} which drops by chance never does")
        if any(zone.when for zone in room.model.zones):
            notes.append("It assumes that the spawn zones fill, whatever their conditions say")
        doubts += [f"{room.model.title}: {note[0].lower()}{note[1:]}." for note in dict.fromkeys(notes) if note]
    for item in sorted(counted & graph.facts.spent_again_and_again):
        doubts.append(f"The item {item!r} is counted only up to {graph.facts.values(('item', item))[-1]}.")
    if cast.player.health and any(
        p.parts.harm or p.parts.attack for room in cast.rooms.values() for p in room.pieces.values()
    ):
        doubts.append("It assumes that the player never dies, so a respawn is no way out of a trap.")
    return doubts


def _doings(tree: ast.AST, graph: MoveGraph, has_rules: bool) -> Iterator[str]:
    texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(_, name)) if name in _CALLS and (has_rules or not name.startswith("emit")):
                yield _CALLS[name]
            case ast.Attribute(_, name) if name in _MEMBERS and any(graph.is_read((_MEMBERS[name], t)) for t in texts):
                yield f"may set a {_MEMBERS[name]}"
            case ast.Attribute(ast.Attribute(_, "player") | ast.Name("player"), "position" | "velocity", ast.Store()):
                yield "moves the player"
