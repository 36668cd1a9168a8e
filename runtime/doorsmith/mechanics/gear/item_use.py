"""Using equipped items, and changing them, by the slots' input actions."""

from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.base.live import LiveGame, ticks_in
from doorsmith.mechanics.combat.attack import RESTS_UNTIL, AttackSystem
from doorsmith.mechanics.inventory.equipment import equip_next
from doorsmith.mechanics.movement.aloft import carried
from doorsmith.mechanics.movement.bodies import clear_line, collision_map_for
from doorsmith.mechanics.story.actions import run_actions
from doorsmith.model.components.movement import Body
from doorsmith.model.game.declarations import ItemUse
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.physics.box import Box, cell_centre
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.entities.spawner import SpawnOptions

_REST = 0.25
"""Seconds after using an item that has no attack to say how long."""
_GAP = 0.05


def why_unusable(game: LiveGame, use: ItemUse) -> str | None:
    """What stands in the way of using an item, other than time."""
    if use.ammo and game.context.state.inventory[use.ammo] < use.cost:
        return f"the player has too few of {use.ammo!r}"
    if use.attack and not game.has(use.attack.needs):
        return f"it needs {use.attack.needs!r}"
    return None if game.holds(use.when, game.context.player) else f"{use.when} is false"


class ItemUseSystem:
    def __init__(self, game: LiveGame, attacks: AttackSystem) -> None:
        self._game = game
        self._context = game.context
        self._attacks = attacks

    def step(self) -> None:
        context = self._context
        for slot in context.build.game.slots:
            if slot.next in context.controls.pressed:
                equip_next(context, slot.action)
            if slot.action in context.controls.pressed and (item := context.state.equipped.get(slot.action)):
                self._use(item)

    def _use(self, item: str) -> None:
        game = self._game
        context = self._context
        player = context.player
        use = context.build.game.items[item].use
        is_free = player.active and RESTS_UNTIL.get(player) <= context.state.tick and not carried(context)
        if use is None or not (is_free and game.has(item)) or why_unusable(game, use):
            return
        if use.places and not self._place(use.places):
            return
        RESTS_UNTIL.set(player, context.state.tick + ticks_in(_REST))
        if use.attack:
            self._attacks.perform(player, use.attack, None, item)
        game.clips.play(player, use.clip)
        game.add_item(use.ammo, -use.cost)
        game.play_sound(use.sound)
        run_actions(game, use.do, context.actor(player.id))
        context.events.emit("item.used", item=item)

    def _place(self, archetype: str) -> bool:
        context = self._context
        if (parts := context.build.archetypes.get(archetype)) is None:
            context.report(f"An item places {archetype!r}, but there is no such archetype.")
        elif point := _room_ahead(context, parts.body):
            context.spawner.spawn_later(archetype, SpawnOptions(point, context.player.facing))
            return True
        return False


def _room_ahead(context: RunContext, body: Body | None) -> Vec | None:
    """With no room there, what is not solid goes at the player's feet."""
    player = context.player
    me = Box.of(player)
    half_width, half_height = (body.size[0] / 2, body.size[1] / 2) if body else (0.0, 0.0)
    x, y = DIRECTIONS[player.facing]
    here = Vec(me.x, me.y + me.half_height - half_height if context.scene.movement == "platformer" else me.y)
    ahead = here + Vec(x * (me.half_width + half_width + _GAP), y * (me.half_height + half_height + _GAP))
    if context.scene.movement == "grid":
        ahead = cell_centre(here) + Vec(x, y)
    if collision_map_for(context, player).fits(Box(*ahead, half_width, half_height)) and clear_line(
        context, here, ahead
    ):
        return ahead
    return None if body and body.solid and not body.trigger else here
