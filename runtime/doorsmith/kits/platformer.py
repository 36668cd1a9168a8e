"""Side-view scenes: steering the player, and moving all that falls."""

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.kits import jumping
from doorsmith.kits.ground import Box
from doorsmith.kits.jumping import Course, Runner
from doorsmith.kits.movement import obstacles, turn, walker_of
from doorsmith.scenes.stage import Stage


def course_for(stage: Stage, entity: Entity, within: float | None = None) -> Course:
    """`within` leaves out the bodies that are further away, in tiles."""
    land, boxes, me = stage.scene._land, obstacles(stage, entity), Box.of(entity)
    if within is not None and len(boxes):
        boxes = boxes[(np.abs(boxes[:, :2] - me[:2]) <= boxes[:, 2:] + me[2:] + within).all(axis=1)]
    return Course(land.blocked, *land.footholds(), [Box(*row) for row in boxes.tolist()])


def runner_of(entity: Entity) -> Runner:
    return Runner(Box.of(entity), *entity.velocity, *entity._notes.get("runner", ()))


def steer_player(stage: Stage) -> None:
    player, controls, land = stage.player, stage.controls, stage.scene._land
    course, before = Course(land.blocked, *land.footholds(), ()), runner_of(player)
    jump = "jump" in controls.pressed, "jump" in controls.held
    after = jumping.steer(before, course, walker_of(player), controls.move, *jump)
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
        after = jumping.advance(before, course, walker_of(stage.player).gravity, dropping)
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
    return None if runner.footing == jumping.GRACE else "jump" if runner.vy < 0 else "fall"


def _keep(entity: Entity, runner: Runner) -> None:
    entity.velocity, entity._notes["runner"] = (runner.vx, runner.vy), list(runner[3:])
