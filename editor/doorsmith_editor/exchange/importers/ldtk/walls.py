"""Guessing from their names what IntGrid values do, and how the player moves."""

from collections.abc import Iterator

from doorsmith_editor.exchange.importers.common.builder import display_name
from doorsmith_editor.exchange.importers.common.roles import words_of
from doorsmith_editor.exchange.importers.common.source import ImportQuestion, Movement
from doorsmith_editor.exchange.importers.ldtk.document import LayerDef, LdtkProject, ValueDef

_WALLS = {"wall", "solid", "collision", "collider", "block", "blocked", "blocker", "obstacle"}
_LADDERS = {"ladder", "rope", "vine", "climb", "climbable"}
_PLATFORMS = {"platform", "oneway", "way", "semisolid"}
_OPEN = {"water", "lava", "spike", "hazard", "floor", "path", "air", "empty", "bg", "background", "trigger", "door"}
_GROUND_MATERIALS = {"ground", "dirt", "stone", "rock", "brick", "earth"}
"""These are walls in a platformer, but floors in a top-down game."""


def grid_layers(project: LdtkProject) -> Iterator[LayerDef]:
    return (layer for layer in project.defs.layers if layer.type == "IntGrid")


def numbered_values(layer: LayerDef) -> dict[int, ValueDef]:
    """A layer's values by number. Old files store no numbers, and count by position."""
    return {each.value or number: each for number, each in enumerate(layer.int_grid_values, 1)}


def wall_key(layer: LayerDef, number: int, value: ValueDef) -> str:
    return f"{layer.identifier}/{value.identifier or number}"


def wall_choices(layer: LayerDef, movement: Movement) -> list[ImportQuestion]:
    choices = []
    for number, value in numbered_values(layer).items():
        label = display_name(f"{layer.identifier}: {value.identifier or number}", "")
        guess = _is_wall(layer, value, movement)
        choices.append(ImportQuestion(wall_key(layer, number, value), "Which IntGrid values are walls", label, guess))
    return choices


def is_ladder(name: str | None) -> bool:
    return bool(_words(name) & _LADDERS)


def is_platform(name: str | None) -> bool:
    return bool(_words(name) & _PLATFORMS)


def guess_movement(project: LdtkProject, file_stem: str) -> Movement:
    names = [value.identifier for layer in grid_layers(project) for value in layer.int_grid_values]
    names += [entity.identifier for entity in project.defs.entities]
    from_the_side = "platformer" in file_stem.lower() or any(is_ladder(name) or is_platform(name) for name in names)
    return "platformer" if from_the_side else "top-down"


def _is_wall(layer: LayerDef, value: ValueDef, movement: Movement) -> bool:
    words = _words(value.identifier)
    if words & (_LADDERS | _PLATFORMS | _OPEN):
        return False
    group = next((each.identifier for each in layer.int_grid_values_groups if each.uid == value.group_uid), None)
    named_so = (words | _words(group) | _words(layer.identifier)) & _WALLS
    return bool(named_so or (movement == "platformer" and words & _GROUND_MATERIALS))


def _words(name: str | None) -> set[str]:
    return {word.removesuffix("s") for word in words_of(name or "")}
