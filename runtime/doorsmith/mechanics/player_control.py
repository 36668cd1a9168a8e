"""The player's three ways to move, and the blocks that they push."""

import math

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity, Vec
from doorsmith.ecs.roster import Noted
from doorsmith.mechanics.movement import falling
from doorsmith.mechanics.movement.bodies import collision_map_for, entities_in, falls, head_for, turn, walk, walker_of
from doorsmith.model.components import Door
from doorsmith.model.things import Pushable
from doorsmith.physics.box import Box, Point
from doorsmith.scenes.stage import Stage

_LEAN_TICKS = 10
"""How long the player leans on a block before it gives, outside a grid."""


def cell_centre(point: Point) -> Vec:
    return Vec(math.floor(point[0]) + 0.5, math.floor(point[1]) + 0.5)


def is_stepping(entity: Entity) -> bool:
    """Whether it is on its way from one cell to the next."""
    return "glide" in entity._notes


class Steering:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._gliding = Noted(stage.world, "glide")
        """Those on their way to the next cell: where that is, and the ticks left to get there."""

    def step(self) -> None:
        stage, player = self._stage, self._stage.player
        for entity, (x, y, ticks) in self._gliding.items():
            self._glide(entity, (x, y), ticks)
        if stage.scene.movement == "grid":
            self._step_on_grid()
            return
        if stage.scene.movement == "platformer":
            falling.steer_player(stage)
        else:
            walk(stage, player, *(Vec(*stage.controls.move) * walker_of(player).speed))
        self._lean()

    def stop_player(self) -> None:
        player = self._stage.player
        self._gliding.stop(player)
        player.velocity = (0.0, 0.0)
        for note in ("runner", "leaning", "bump", "queued"):
            player._notes.pop(note, None)

    def _step_on_grid(self) -> None:
        stage, player = self._stage, self._stage.player
        way, notes = self._way(), player._notes
        notes.pop("bump", None)
        if player in self._gliding:
            if any(way) and stage.controls.pressed & {"up", "down", "left", "right"}:
                notes["queued"] = list(way)  # so that quick taps are not lost
            return
        way = Vec(*notes.pop("queued", way))
        player.velocity = (0.0, 0.0)
        if not any(way):
            turn(player, *stage.controls.move)  # a slight tilt only turns
            return
        turn(player, *way)
        there = Box.of(player).at(cell_centre(player.position) + way)
        blocks = [each for each in entities_in(stage, there, player) if each.get(Pushable)]
        clear = collision_map_for(stage, player, ignoring=blocks).fits(there)
        if clear and len(blocks) <= 1 and all(self._push(block, way) for block in blocks):
            self._start_glide(player, (there.x, there.y))
        else:
            notes["bump"] = list(way)

    def _way(self) -> Vec:
        """The one axis that the stick is mostly along. On a diagonal, the key that was pressed last wins."""
        controls = self._stage.controls
        x, y = controls.move
        across = abs(x) > abs(y) or (abs(x) == abs(y) and not controls.pressed & {"up", "down"})
        if max(abs(x), abs(y)) < 0.3:
            return Vec(0, 0)
        return Vec(math.copysign(1, x), 0) if across else Vec(0, math.copysign(1, y))

    def _lean(self) -> None:
        stage, player, way = self._stage, self._stage.player, self._way()
        ticks = player._notes.pop("leaning", 0) + 1
        if not any(way) or (way.y and falls(stage, player)):
            return
        me = Box.of(player)
        hand = Box(me.x + way.x * (me.half_width + 0.01), me.y + way.y * (me.half_height + 0.01), 0.005, 0.005)
        if block := next((each for each in entities_in(stage, hand, player) if each.get(Pushable)), None):
            player._notes["leaning"] = 0 if ticks >= _LEAN_TICKS and self._push(block, way) else min(ticks, _LEAN_TICKS)

    def _push(self, block: Entity, way: Vec) -> bool:
        stage, there = self._stage, Box.of(block).shifted(*way)
        if block in self._gliding or not collision_map_for(stage, block).fits(there):
            return False
        if any(each.get(Door) for each in entities_in(stage, there, block)):
            return False  # or a block could shut the way out
        self._start_glide(block, (there.x, there.y))
        stage.sounds.play_effect(block[Pushable].sound)
        stage.announce(block, "pushed")
        return True

    def _start_glide(self, entity: Entity, point: Point) -> None:
        ticks = math.ceil(math.dist(entity.position, point) / (walker_of(self._stage.player).speed * TICK))
        self._glide(entity, point, ticks + 10)

    def _glide(self, entity: Entity, point: Point, ticks: int) -> None:
        stage = self._stage
        if ticks > 0 and head_for(stage, entity, point, walker_of(stage.player).speed):
            self._gliding.start(entity, [*point, ticks - 1])
            return
        walk(stage, entity, 0, 0)
        self._gliding.stop(entity)
        if math.dist(entity.position, point) < 1e-4:
            entity.position = point  # or rounding would build up, step by step
