"""Side-view scenes: steering the player, and moving all that falls."""

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.movement.bodies import obstacles, turn, walker_of
from doorsmith.physics import platformer
from doorsmith.physics.box import Box
from doorsmith.physics.platformer import Course, PlatformerState
from doorsmith.scenes.stage import Stage


def course_for(stage: Stage, entity: Entity, within: float | None = None) -> Course:
    """`within` leaves out the bodies that are further away, in tiles."""
    land, boxes, me = stage.scene._land, obstacles(stage, entity), Box.of(entity)
    if within is not None and len(boxes):
        boxes = boxes[(np.abs(boxes[:, :2] - me[:2]) <= boxes[:, 2:] + me[2:] + within).all(axis=1)]
    return Course(land.blocked, *land.footholds(), [Box(*row) for row in boxes.tolist()])


def runner_of(entity: Entity) -> PlatformerState:
    return PlatformerState(Box.of(entity), *entity.velocity, *entity._notes.get("runner", ()))


def steer_player(stage: Stage) -> None:
    player, controls, land = stage.player, stage.controls, stage.scene._land
    course, before = Course(land.blocked, *land.footholds(), ()), runner_of(player)
    jump = "jump" in controls.pressed, "jump" in controls.held
    after = platformer.steer(before, course, walker_of(player), controls.move, *jump)
    if after.rising and after.vy < before.vy:
        stage.sounds.play_effect(walker_of(player).jump_sound)
    _keep(player, after)
    turn(player, controls.move[0], 0)


def move_fallers(stage: Stage) -> list[int]:
    """Gives their slots, for the bulk step to pass over."""
    columns = stage.world.columns
    falling = columns.active & columns.falls
    falling[stage.player.slot] = stage.player.active
    slots = np.flatnonzero(falling)
    ordered: list[int] = slots[np.argsort(columns.order[slots])].tolist()
    for entity in stage.world.at_slots(ordered):
        before, dropping = runner_of(entity), entity is stage.player and stage.controls.move[1] > 0.5
        course = course_for(stage, entity, within=1 + entity.velocity.length * TICK)
        after = platformer.advance(before, course, walker_of(stage.player).gravity, dropping)
        for member in entity.subtree():
            columns.position[member.slot] += np.subtract(after.box[:2], before.box[:2])
        columns.position[entity.slot] = after.box[:2]
        _keep(entity, after)
    return ordered


def motion_clip(entity: Entity) -> str | None:
    """What a falling body shows in place of idle or walk."""
    if "runner" not in entity._notes:
        return None
    runner = runner_of(entity)
    if runner.climbing:
        return "climb"
    return None if runner.coyote_ticks == platformer.COYOTE_TICKS else "jump" if runner.vy < 0 else "fall"


def _keep(entity: Entity, runner: PlatformerState) -> None:
    entity.velocity, entity._notes["runner"] = (runner.vx, runner.vy), list(runner[3:])
