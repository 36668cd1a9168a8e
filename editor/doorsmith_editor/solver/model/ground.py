"""The shapes and surfaces of a scene that is seen from above or on a grid, as boxes."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from doorsmith.mechanics.combat.contact_damage import CONTACT
from doorsmith.mechanics.surfaces.dangers import bounding_box, is_covered
from doorsmith.model.components.entity import Components
from doorsmith.model.components.movement import Walker
from doorsmith.model.map.shapes import Surface
from doorsmith.model.scene.geometry import Geometry, Part
from doorsmith.physics.box import Box
from doorsmith.physics.surfaces import WADING
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.shapes import MOST_CELLS, geometry_of
from doorsmith_editor.solver.model.world import SolverWorld

_MOST_CORNERS = 1_000_000
"""Of the lines along the boxes' edges. More would make the lattice too large."""
_SEAM = 0.002
"""Pits overlap by this much, so that no way lies along the line between two cells."""


@dataclass(eq=False)
class Patch(SolverEntity):
    """All of a scene's ground of one kind. It is in no scene's list."""

    surface: Surface = field(default_factory=Surface)
    boxes: tuple[Box, ...] = ()
    """It has its effect on a player who overlaps one. Those of a pit are smaller than the pit by the player's size."""
    is_exact: bool = True
    """If not, the boxes hold it and more."""


@dataclass
class Ground:
    solids: list[Box] = field(default_factory=list)
    slanted: list[Patch] = field(default_factory=list)
    """The solid shapes that are not boxes."""
    hazards: list[Patch] = field(default_factory=list)
    hinders: bool = False
    """Whether something that is not listed here may bar a way."""


_grounds: WeakKeyDictionary[SolverScene, Ground] = WeakKeyDictionary()


def ground_of(world: SolverWorld, scene: SolverScene) -> Ground:
    if scene not in _grounds:
        _grounds[scene] = _survey(world, scene)
    return _grounds[scene]


def walking_speed(world: SolverWorld) -> float:
    return (world.player.walker or Walker()).speed


def _survey(world: SolverWorld, scene: SolverScene) -> Ground:
    geometry = geometry_of(world.build, scene)
    if geometry.is_plain:
        return Ground()
    if scene.walls.size > MOST_CELLS or scene.is_side_view:
        return Ground(hinders=True)
    bounds = 0, 0, *scene.walls.shape[::-1]
    ground = Ground(hazards=_hazards(world, scene, geometry, geometry.parts(*bounds)))
    pieces = [each for each in geometry.pieces(*bounds) if each.kind == "solid"]
    corners = math.prod(len({each[at] for each in pieces for at in (axis, axis + 2)}) for axis in (0, 1))
    body = world.player.body
    is_stopped_by_all = not (body and body.mask) and not any(each.breakable for each in geometry.kinds)
    if pieces and scene.model.movement == "top-down" and is_stopped_by_all and corners <= _MOST_CORNERS:
        ground.solids = [bounding_box(each) for each in pieces if not each.slants]
        if slanted := [bounding_box(each) for each in pieces if each.slants]:
            ground.slanted = [_patch(scene, slanted[0], Surface(), slanted, is_exact=False)]
    elif pieces:
        ground.hinders = True
    ground.hinders |= any(_carries_off(world, scene, each.surface) for each in geometry.kinds if each.surface)
    return ground


def _carries_off(world: SolverWorld, scene: SolverScene, surface: Surface) -> bool:
    """From above, the player can go anywhere on ice, or against a slow flow, if only slowly."""
    if scene.model.movement == "grid":
        return surface.grip < 1 or any(surface.flow)
    pace = walking_speed(world) * (WADING if surface.water else 1)
    return math.hypot(*surface.flow) > (pace / 2 if surface.grip == 1 else 0)


def _hazards(world: SolverWorld, scene: SolverScene, geometry: Geometry, parts: list[Part]) -> list[Patch]:
    health = world.player.health
    found: dict[tuple[Surface, bool], list[Box]] = defaultdict(list)
    for part in parts:
        surface, box, is_exact = part.feature.surface, bounding_box(part.piece), not part.piece.slants
        if surface and surface.pit:
            above = [each.piece for each in geometry.parts(*part.piece[:4]) if _lies_on(each, part)]
            if not any(not each.slants and _holds(bounding_box(each), box) for each in above):
                inner = Box(box.x, box.y, box.half_width - world.body[2], box.half_height - world.body[3])
                found[surface, is_exact and not above].append(inner.grown(_SEAM))
        elif surface and health and health.suffered(surface.damage, None) and not is_covered(geometry, part):
            found[surface, is_exact].append(box if part.piece.kind == "area" else box.grown(CONTACT))
    return [_patch(scene, boxes[0], surface, boxes, is_exact) for (surface, is_exact), boxes in found.items()]


def _lies_on(upper: Part, lower: Part) -> bool:
    is_above = upper is not lower and upper.rank >= lower.rank and upper.feature.surface != lower.feature.surface
    return is_above and bool(upper.feature.surface) and bounding_box(upper.piece).overlaps(bounding_box(lower.piece))


def _holds(outer: Box, inner: Box) -> bool:
    return all(abs(outer[axis] - inner[axis]) + inner[2 + axis] <= outer[2 + axis] for axis in (0, 1))


def _patch(scene: SolverScene, first: Box, surface: Surface, boxes: list[Box], is_exact: bool) -> Patch:
    patch = Patch(scene.id, "", None, first, "south", True, Components(), spawned=True, constant=True)
    patch.surface, patch.boxes, patch.is_exact = surface, tuple(boxes), is_exact
    what = "pit" if surface.pit else "surface" if surface.damage else "shape"
    patch.title = f"the {what} at ({first.x:g}, {first.y:g})"
    return patch
