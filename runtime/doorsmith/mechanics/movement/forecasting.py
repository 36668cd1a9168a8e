"""Making a `Forecast` of the current platformer scene, for the bot."""

from collections.abc import Callable, Collection

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.movement.abilities import granted_abilities
from doorsmith.mechanics.movement.bodies import walker_of
from doorsmith.mechanics.movement.falling import platformer_map, platformer_state
from doorsmith.mechanics.movement.platforms import CRUMBLE_TICKS, heeds, progress_of, timetable_for
from doorsmith.model.components.movement import Body
from doorsmith.model.components.platforms import Crumble, Mover, Spring
from doorsmith.navigation.forecast import Forecast, Moment, Phase, Platform
from doorsmith.physics.box import Box
from doorsmith.physics.surfaces import parts_touching
from doorsmith.scenes.context import RunContext

_HAZARD_MARGIN = 0.05


def forecast_for_player(context: RunContext, avoided: Collection[Entity]) -> Forecast:
    player = context.player
    special = [each for each in context.world if _is_platform(context, each)]
    described = [_describe(context, each, each in avoided) for each in special]
    return Forecast(
        Moment(platformer_state(player), tuple(phase for _, phase in described)),
        platformer_map(context, player, ignoring=special, one_way=False),
        walker_of(player),
        granted_abilities(context, player),
        [platform for platform, _ in described],
        [Box.of(each) for each in avoided if each not in special],
        _harmful_ground(context),
    )


def _is_platform(context: RunContext, entity: Entity) -> bool:
    if not entity.active:
        return CRUMBLE_TICKS.is_set(entity)
    has_part = entity.get(Spring) is not None or entity.get(Crumble) is not None
    return has_part or timetable_for(entity) is not None or bool(context.world.columns.one_way[entity.slot])


def _describe(context: RunContext, entity: Entity, is_danger: bool) -> tuple[Platform, Phase]:
    box = extent = Box.of(entity)
    clock = 0
    if timetable := timetable_for(entity):
        x, y, clock = progress_of(entity, timetable)
        box = box.at((x, y))
        extent = timetable.line.swept(box)
    is_firm = heeds(context, context.player, entity)
    one_way = is_firm and entity[Body].one_way
    is_allowed = bool(timetable) and context.holds(entity[Mover].when, me=entity.id)
    platform = Platform(
        box,
        extent,
        is_firm and not one_way,
        one_way,
        is_danger,
        timetable,
        is_allowed,
        entity.get(Crumble),
        entity.get(Spring),
    )
    return platform, Phase(clock, CRUMBLE_TICKS.get(entity))


def _harmful_ground(context: RunContext) -> Callable[[Box], bool] | None:
    """Surfaces that hurt, pits, and an open bottom. A player who is on such a surface already may cross more of it."""
    geometry = context.scene.tilemap.geometry
    if geometry is None or not (geometry.has_surfaces or geometry.open_bottom):
        return None
    bottom = context.scene.size[1]

    def touches_harm(box: Box) -> bool:
        surfaces = (part.feature.surface for part in parts_touching(geometry, box.grown(_HAZARD_MARGIN)))
        return any(
            each and (each.damage or each.pit) and not (each.unless and context.holds(each.unless)) for each in surfaces
        )

    heeds_surfaces = geometry.has_surfaces and not touches_harm(Box.of(context.player))
    return lambda box: box.y > bottom or (heeds_surfaces and touches_harm(box))
