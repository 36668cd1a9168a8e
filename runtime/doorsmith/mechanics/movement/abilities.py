"""Which abilities the player has now, and dashing from above."""

from doorsmith.core.input import DASH
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.model.components.abilities import Abilities
from doorsmith.physics.dash import TopDownDash, next_dash
from doorsmith.physics.platformer import NO_ABILITIES
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.state_fields import Real, RecordField, Tally

TOP_DOWN_DASH = RecordField("dash", TopDownDash, (Real, Real, Tally, Tally))


def granted_abilities(context: RunContext, entity: Entity) -> Abilities:
    """Its abilities, without those whose conditions are false."""
    if (abilities := entity.get(Abilities)) is None:
        return NO_ABILITIES
    lacking = {
        name: None for name, each in vars(abilities).items() if each and not context.holds(each.when, me=entity.id)
    }
    return abilities.model_copy(update=lacking) if lacking else abilities


def dash_from_above(context: RunContext) -> None:
    """Call it once the stick has set the player's velocity, which a dash replaces."""
    player = context.player
    before = TOP_DOWN_DASH.get(player)
    if before is None and DASH not in context.controls.pressed:
        return
    dash = granted_abilities(context, player).dash
    after = next_dash(before, context.controls, player.facing, dash)
    TOP_DOWN_DASH.set(player, after)
    if after and after.ticks:
        player.velocity = after.vx, after.vy
        if dash and not (before and before.ticks):
            context.sounds.play_effect(dash.sound)


ABILITIES = Mechanic(Abilities, ToTheSolver.MODELLED)
