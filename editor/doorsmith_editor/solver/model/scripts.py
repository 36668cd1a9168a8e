"""Telling the scripts that are only for show from those that may change the game. They are read, and never run."""

import ast
import math
import posixpath
import random
from collections.abc import Iterator

from doorsmith.core.problems import InputError
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.model.facts import FactTable
from doorsmith_editor.solver.model.world import SolverWorld

_HARMLESS_MODULES = {
    "doorsmith",
    "__future__",
    "collections",
    "dataclasses",
    "enum",
    "itertools",
    "math",
    "random",
    "typing",
}
_READ_OR_SHOWN = """
    game entity scene player input tick time count health current_scene scene_loading options archetypes
    say burst play_sound play_music report_progress listen find query blocked tile route slots random
    id name size places movement archetype handle alive active switched_on position velocity facing
    parent children x y length unit data get items keys values append extend pressed held move stop
"""
_HARMLESS_MEMBERS = {*_READ_OR_SHOWN.split(), *(n for each in (math, random, str) for n in dir(each) if n[0] != "_")}
_REFLECTION = {"getattr", "setattr", "delattr", "eval", "exec", "vars", "globals", "locals", "open", "__import__"}
_REMEDY = "With --run-scripts, tours are played with it."


def script_assumptions(world: SolverWorld, facts: FactTable) -> list[Assumption]:
    """One for each script in use that does more than look at the game and show things."""
    files = {path for path in world.build.assets if path.startswith("scripts/") and path.endswith(".py")}
    used = sorted(_attached(world))
    found = []
    for path in used:  # it grows by what they import
        try:
            tree = ast.parse(world.build.read_asset(path))
        except (InputError, SyntaxError, ValueError, RecursionError, MemoryError):
            found.append(Assumption(f"{path} cannot be read.", chance=Chance.UNMODELLED))
            continue
        used += sorted({file for node in ast.walk(tree) for file in _imported(node, files)}.difference(used))
        if effect := min(_effects(tree, facts, files), default=None):
            text = f"{path} may change the game, since line {effect[0]} uses {effect[1]}."
            found.append(Assumption(text, chance=Chance.UNMODELLED, remedy=_REMEDY))
    return found


def _attached(world: SolverWorld) -> set[str]:
    shots = (attack.shoots for each in (world.player_entity, *world.entities()) if (attack := each.parts.attack))
    holders = [each.parts for each in (world.player_entity, *world.entities())]
    holders += [world.build.archetypes[name] for name in shots if name and name in world.build.archetypes]
    holders += [
        child.components.over(world.build.archetypes.get(child.archetype or "", child.components))
        for child in world.player.children or ()
    ]
    references = [script.class_ for parts in holders for script in parts.scripts or ()]
    references += [*world.game.systems, *(each for scene in world.scenes.values() for each in scene.model.systems)]
    return {posixpath.normpath(reference.rpartition(":")[0]) for reference in references}


def _imported(node: ast.AST, files: set[str]) -> set[str]:
    """Every script that has the name of a part of the import, which is never too few."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return set()
    dotted = [*(alias.name for alias in node.names), getattr(node, "module", None) or ""]
    words = {word for name in dotted for word in name.split(".")}
    return {file for file in files if file.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2] in words}


def _effects(tree: ast.Module, facts: FactTable, files: set[str]) -> Iterator[tuple[int, str]]:
    """The line and the name of whatever is not known to be harmless."""
    nodes = list(ast.walk(tree))
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {node.attr for node in nodes if isinstance(node, ast.Attribute) and _is_own_field(node)}
    for body in (node.body for node in nodes if isinstance(node, ast.ClassDef)):
        targets = (name for line in body if isinstance(line, ast.Assign | ast.AnnAssign) for name in ast.walk(line))
        own |= {name.id for name in targets if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)}
    unread = {node.value for node in nodes if isinstance(node, ast.Subscript) and _is_unread_variable(node, facts)}
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name("self"), name) if name in own:
                pass
            case ast.Attribute(_, name, ast.Load()) if name in _HARMLESS_MEMBERS or node in unread:
                pass
            case ast.Attribute(_, name):
                yield node.lineno, f".{name}"
            case ast.Name(name) if name in _REFLECTION:
                yield node.lineno, name
            case ast.Import() | ast.ImportFrom() if not _imported(node, files):
                modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
                yield from ((node.lineno, name) for name in modules if name not in _HARMLESS_MODULES)


def _is_own_field(node: ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Store) and isinstance(node.value, ast.Name) and node.value.id == "self"


def _is_unread_variable(node: ast.Subscript, facts: FactTable) -> bool:
    match node:
        case ast.Subscript(ast.Attribute(_, "variables"), ast.Constant(str() as name)):
            return isinstance(node.ctx, ast.Load) or not facts.is_read("variable", name)
    return False
