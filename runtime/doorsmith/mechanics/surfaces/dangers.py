"""Surfaces that hurt, pits, and the open bottom of a scene."""

from collections.abc import Callable
from functools import partial

import numpy as np

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.effects.one_shot_clips import OneShotClips
from doorsmith.mechanics.combat.contact_damage import CONTACT
from doorsmith.mechanics.combat.damage_pipeline import Hit
from doorsmith.mechanics.combat.health import HealthSystem, health_of
from doorsmith.mechanics.movement.bodies import collision_map_for
from doorsmith.mechanics.movement.falling import platformer_map, platformer_state
from doorsmith.mechanics.surfaces.grounded import bodies_on_surfaces, is_on_raft
from doorsmith.model.scene.geometry import Geometry, Part
from doorsmith.model.scene.pieces import Piece
from doorsmith.physics import casts
from doorsmith.physics.box import Box, cell_centre
from doorsmith.physics.surfaces import part_at, parts_touching
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.savegames.upgrade.positions import shifted_point
from doorsmith.scenes.state_fields import Real, StateField, Tally

SURFACE_KNOCKBACK = 1.5
_RECOVERY_TICKS = 24
"""For how long the player cannot move after a fall, so that a key that is still held does not cause another."""
SAFE_MARGIN = 0.25
_BOT_RANGE = 48
"""How far beyond its way the bot looks for dangers, in tiles."""

SAFE_SPOT = StateField[list[float] | None]("safe_spot", tuple[Real, Real], None, shifted=shifted_point)
RECOVERS_AT = StateField("recovers_at", Tally, 0)


class DangerSystem:
    def __init__(
        self, context: RunContext, health: HealthSystem, clips: OneShotClips, stop_player: Callable[[], None]
    ) -> None:
        self._context = context
        self._health = health
        self._clips = clips
        self._stop_player = stop_player

    def step(self, player_is_safe: bool, player_is_pulled: bool) -> None:
        context = self._context
        if (geometry := context.scene.tilemap.geometry) is None:
            return
        can_fall = geometry.has_pits or geometry.open_bottom
        if can_fall and not SAFE_SPOT.is_set(context.player):
            SAFE_SPOT.set(context.player, list(context.player.position))
        for entity, damage in self._fallen(geometry).items() if can_fall else ():
            if entity is not context.player:
                context.world.defer(partial(self._lose, entity), entity)
            elif context.state.pending is None and not player_is_pulled:  # a door in the bottom edge comes first
                self._put_player_back(0 if player_is_safe else damage)
        is_exposed = context.player.active and not player_is_safe
        if geometry.has_surfaces and is_exposed and not is_on_raft(context, context.player):
            self._hurt_player(geometry)
        if can_fall and self._is_on_safe_ground(geometry):
            SAFE_SPOT.set(context.player, list(context.player.position))

    def _fallen(self, geometry: Geometry) -> dict[Entity, int]:
        """Each with the damage of its fall."""
        context = self._context
        fallen = {}
        for entity in bodies_on_surfaces(context, geometry) if geometry.has_pits else ():
            part = part_at(geometry, *entity.position)
            surface = part.feature.surface if part else None
            if not (surface and surface.pit) or is_on_raft(context, entity):
                continue
            if not (entity is context.player and _is_spared(context, surface.unless)):
                fallen[entity] = surface.damage
        if geometry.open_bottom:
            columns = context.world.columns
            is_out = columns.position[:, 1] - columns.half[:, 1] >= context.scene.size[1] - CONTACT
            slots = np.flatnonzero(is_out & columns.active & columns.has_body & (columns.family == columns.order))
            for entity in context.world.at_slots(slots[np.argsort(columns.order[slots])].tolist()):
                if entity is context.player or columns.falls[entity.slot]:
                    fallen[entity] = geometry.open_bottom.damage
        return fallen

    def _lose(self, entity: Entity) -> None:
        """One with health dies, but leaves no drops."""
        context = self._context
        if not entity.alive:
            return
        self._show_fall(entity)
        if health_of(entity):
            context.announce(entity, "fell")
            if entity.alive:
                for listener in self._health.before_death:
                    listener(entity)
                context.destroy_and_announce(entity, "death", by=None)
        else:
            context.destroy_and_announce(entity, "fell")

    def _show_fall(self, entity: Entity) -> None:
        if entity.position.y < self._context.scene.size[1]:  # below an open bottom it is out of sight
            self._clips.play_fall(entity)

    def _put_player_back(self, damage: int) -> None:
        context = self._context
        player = context.player
        spot = Vec(*SAFE_SPOT.get(player) or player.position)
        spot = cell_centre(spot) if context.scene.movement == "grid" else spot
        self._show_fall(player)
        self._stop_player()
        self._health.stop_knockback(player)
        player.position = collision_map_for(context, player).nearest_free(Box.of(player).at(spot)) or spot
        RECOVERS_AT.set(player, context.state.tick + _RECOVERY_TICKS)
        if damage:
            self._health.hurt(Hit(player, damage, None))
        context.announce(player, "fell")

    def _hurt_player(self, geometry: Geometry) -> None:
        context = self._context
        me = Box.of(context.player)
        worst, source = 0, Vec(0, 0)
        for part in parts_touching(geometry, me.grown(CONTACT)):
            surface = part.feature.surface
            if not surface or surface.pit or surface.damage <= worst or not _is_dangerous(context, geometry, part):
                continue
            if part.piece.kind != "area" or casts.overlaps(me, part.piece):
                worst, source = surface.damage, Vec(*bounding_box(part.piece)[:2])
        if worst:
            self._health.land_hit(context.player, None, source, worst, SURFACE_KNOCKBACK)

    def _is_on_safe_ground(self, geometry: Geometry) -> bool:
        """With room to spare, on ground that will still be there and will not carry them off."""
        context = self._context
        me = Box.of(context.player)
        if context.scene.movement == "platformer":
            level = platformer_map(context)
            toes = (me.x + side * (me.half_width + SAFE_MARGIN) for side in (-1, 0, 1))
            if not platformer_state(context.player).on_ground or not all(
                level.floor_at(x, me.y + me.half_height) for x in toes
            ):
                return False
        margin = 0 if context.scene.movement == "grid" else SAFE_MARGIN
        return not any(map(is_unsafe, parts_touching(geometry, me.grown(margin))))


def is_unsafe(part: Part) -> bool:
    """Whether a player who has fallen is never put back on it."""
    return bool((surface := part.feature.surface) and (surface.pit or surface.damage or any(surface.flow)))


def dangers_near(context: RunContext, me: Box, target: Box, endured: Callable[[int], bool] | None = None) -> list[Box]:
    """From above, what the bot keeps off on its way to a target, leaving out what the player is in already.

    It also leaves out the surfaces whose damage is `endured`, but no pit.
    """
    if (geometry := context.scene.tilemap.geometry) is None:
        return []
    bounds = casts.swept(me, target.x - me.x, target.y - me.y, _BOT_RANGE)
    found: list[Piece] = []
    for part in geometry.parts(*bounds) if geometry.has_surfaces else ():
        surface = part.feature.surface
        if _is_dangerous(context, geometry, part) and not (
            endured and surface and not surface.pit and endured(surface.damage)
        ):
            left, top, right, bottom, kind, _ = part.piece
            margin = 0 if kind == "area" else 2 * CONTACT
            piece = Piece(left - margin, top - margin, right + margin, bottom + margin)
            if not casts.overlaps(me, piece):
                found.append(piece)
    rows: list[Piece] = []
    for piece in sorted(found, key=lambda each: (each.top, each.bottom, each.left)):
        if rows and (rows[-1].top, rows[-1].bottom) == (piece.top, piece.bottom) and piece.left <= rows[-1].right:
            piece = piece._replace(left=rows[-1].left, right=max(rows.pop().right, piece.right))
        rows.append(piece)
    return list(map(bounding_box, rows))


def _is_dangerous(context: RunContext, geometry: Geometry, part: Part) -> bool:
    """To the player, now."""
    surface = part.feature.surface
    if not (surface and (surface.pit or surface.damage)) or _is_spared(context, surface.unless):
        return False
    return context.scene.movement == "platformer" or not is_covered(geometry, part)


def is_covered(geometry: Geometry, part: Part) -> bool:
    """From above, by a tile with a surface on a higher layer, as a bridge covers lava."""
    top = part_at(geometry, *bounding_box(part.piece)[:2]) if part.piece.kind == "area" else None
    return top is not None and top.rank > part.rank and top.feature.is_cell and part.feature.is_cell


def _is_spared(context: RunContext, unless: str | None) -> bool:
    return unless is not None and context.holds(unless, me=context.player.id)


def bounding_box(piece: Piece) -> Box:
    left, top, right, bottom = piece[:4]
    return Box((left + right) / 2, (top + bottom) / 2, (right - left) / 2, (bottom - top) / 2)
