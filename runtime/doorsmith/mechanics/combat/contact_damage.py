"""Hazards and enemies whose bodies hurt to touch."""

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.roster import Roster
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.combat.die_step import die
from doorsmith.mechanics.combat.health import HEALTH_LEFT, HealthSystem, health_of
from doorsmith.mechanics.movement.aloft import is_aloft
from doorsmith.mechanics.movement.bodies import entities_in
from doorsmith.model.components.brain import Brain
from doorsmith.model.components.combat import Harm
from doorsmith.physics.box import Box
from doorsmith.scenes.context import RunContext

CONTACT = 0.03
"""Solid bodies never overlap, so this near counts as touching."""


def _is_dangerous(entity: Entity) -> bool:
    return HEALTH_LEFT.get(entity) != 0 and not is_aloft(entity)


class HarmSystem:
    def __init__(self, context: RunContext, health: HealthSystem) -> None:
        self._context = context
        self._health = health
        self._harmful = context.world.query(Harm)
        self._hurting_others = Roster(context.world, Harm, lambda harm: harm.hurts != "player")

    def step(self, player_is_safe: bool) -> None:
        if not len(self._harmful):
            return
        context = self._context
        player = self._context.player
        if not player_is_safe:
            touched = entities_in(context, Box.of(player).grown(CONTACT), player, having=Harm)
            for other in touched if touched and health_of(player) and player.active else ():
                if (harm := other[Harm]).hurts != "others" and _is_dangerous(other):
                    self._health.land_hit(player, other.id, other.position, harm.damage, harm.knockback, harm.kind)
        for hazard, harm in self._hurting_others.items():
            for other in entities_in(context, Box.of(hazard).grown(CONTACT), hazard):
                if other is not player:
                    self._health.land_hit(other, hazard.id, hazard.position, harm.damage, harm.knockback, harm.kind)


HARM = Mechanic(
    Harm,
    ToTheSolver.MODELLED,
    bot_avoids=lambda game, entity, harm: harm.hurts != "others" and not entity.get(Brain),
    tour_verbs={"die": die},
)
