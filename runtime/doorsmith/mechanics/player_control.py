"""Turning the tick's input into the player's velocity, with the controller that the scene asks for."""

from doorsmith.ecs.roster import Roster
from doorsmith.ecs.vec import Vec, finite_pair, new_tuple
from doorsmith.mechanics.base.live import LiveGame
from doorsmith.mechanics.movement import abilities, falling
from doorsmith.mechanics.movement.bodies import collision_map_for, entities_in, scene_map, walker_of
from doorsmith.mechanics.movement.sliding import SlideSystem, grid_state, is_sliding
from doorsmith.mechanics.surfaces.grounded import is_on_raft
from doorsmith.mechanics.switches import block
from doorsmith.model.components.switches import Pushable
from doorsmith.physics import grid, top_down
from doorsmith.physics.box import Box

_STILL = Vec(0.0, 0.0)


class PlayerControl:
    def __init__(self, game: LiveGame) -> None:
        self._game = game
        self._context = game.context
        self._slides = SlideSystem(game.context)
        self._blocks = Roster(game.context.world, Pushable)

    def step(self) -> None:
        context = self._context
        player = self._context.player
        movement = context.scene.movement
        was_sliding = movement == "grid" and is_sliding(player)
        if not self._slides.sliding.is_empty:
            self._slides.step()
        if movement == "grid":
            if not self._carry_on_grid(was_sliding):
                self._steer_on_grid()
            return
        if movement == "platformer":
            falling.steer_player(context)
        else:
            walker, facing = walker_of(player), player.facing
            state = new_tuple(top_down.TopDownState, (Box.of(player), _STILL, facing))
            state = top_down.steer(state, context.controls, walker)
            state = top_down.ease_round_corner(state, walker, scene_map(context))
            columns, slot = context.world.columns, player.handle.slot
            columns.vx[slot], columns.vy[slot] = finite_pair(state.velocity)
            if state.facing != facing:
                player.facing = state.facing
            abilities.dash_from_above(context)
        if self._blocks.is_empty:
            block.LEAN_TICKS.clear(player)
        else:
            block.lean(self._game, self._slides, grid.main_direction(context.controls))

    def stop_player(self) -> None:
        player = self._context.player
        self._slides.stop(player)
        player.velocity = (0.0, 0.0)
        falling.JUMP.clear(player)
        abilities.TOP_DOWN_DASH.clear(player)
        block.LEAN_TICKS.clear(player)

    def _carry_on_grid(self, was_sliding: bool) -> bool:
        """Gives whether ice or a conveyor has taken the player."""
        context = self._context
        player = context.player
        geometry = context.scene.tilemap.geometry
        if not (geometry and geometry.has_surfaces) or is_sliding(player) or is_on_raft(context, player):
            return False
        state = grid.carry(grid_state(player), was_sliding, walker_of(player), collision_map_for(context, player))
        if state:
            self._slides.apply(player, state)
        return state is not None

    def _steer_on_grid(self) -> None:
        """A block in the next cell is pushed at once. If it gives, it is no longer in the way."""
        context = self._context
        player = self._context.player
        state = grid_state(player)
        level = scene_map(context)
        if any(way := grid.next_direction(state, context.controls)):
            there = grid.next_cell(state.box, way)
            blocks = entities_in(context, there, player, having=Pushable)
            level = collision_map_for(context, player, ignoring=blocks)
            if blocks and not (
                len(blocks) == 1 and level.fits(there) and block.push(self._game, self._slides, blocks[0], way)
            ):
                level = scene_map(context, [there])
        self._slides.apply(player, grid.steer(state, context.controls, walker_of(player), level))
