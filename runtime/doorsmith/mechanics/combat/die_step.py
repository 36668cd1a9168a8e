"""The tour step `die`."""

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.base.live import BotTask, NoWayError, Pilot, StepError
from doorsmith.mechanics.combat.health import HEALTH_LEFT, health_of
from doorsmith.model.components.combat import Attack, Harm, Health
from doorsmith.model.project.tour import TourStep
from doorsmith.physics.box import Box

_MOST_ROUNDS = 600
_TICKS_A_ROUND = 30
_NEAR = 0.6


def die(pilot: Pilot, step: TourStep) -> BotTask:
    """Walk into the nearest thing that hurts, until the player has died and come back."""
    context = pilot.game.context
    if not context.player.get(Health):
        raise StepError("the player has no health, and so cannot die")
    respawns = list[object]()
    listening = context.events.on("respawn", respawns.append)
    out_of_reach: set[str] = set()
    try:
        for _ in range(_MOST_ROUNDS):
            others = (each for each in context.world if each is not context.player and each.id not in out_of_reach)
            if (danger := pilot.nearest(list(filter(_hurts, others)))) is None:
                raise StepError("the player can get to nothing that hurts")
            try:
                for _ in _run_into(pilot, danger):
                    yield
                    if respawns:
                        return
            except NoWayError:
                out_of_reach.add(danger.id)
    finally:
        listening.cancel()
    raise StepError("the player was still alive after a long time")


def _hurts(entity: Entity) -> bool:
    harm = entity.get(Harm)
    is_armed = (harm and harm.hurts != "others") or entity.get(Attack)
    return bool(is_armed) and entity.active and HEALTH_LEFT.get(entity) != 0


def _run_into(pilot: Pilot, danger: Entity) -> BotTask:
    player = pilot.game.context.player
    if health_of(player) and Box.of(player).distance(Box.of(danger)) > _NEAR:
        yield from pilot.come_beside(danger)
    try:
        for _ in range(_TICKS_A_ROUND):
            if not danger.alive:
                break
            pilot.input.steer(*(danger.position - player.position).unit())
            yield
    finally:
        pilot.input.steer(0, 0)
    yield
