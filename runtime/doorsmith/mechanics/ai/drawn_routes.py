"""Which corner of its drawn path a patrolling creature is heading for."""

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.ai.brain_memory import BrainMemory
from doorsmith.mechanics.base.live import ticks_in
from doorsmith.model.components.brain import State
from doorsmith.model.components.path import DrawnPath
from doorsmith.model.components.platforms import Mover
from doorsmith.physics.box import Point
from doorsmith.scenes.context import RunContext


def corners_of(entity: Entity) -> tuple[Point, ...]:
    """One round, from its home. There are none if it has no path, or a mover has the path."""
    path = entity.get(DrawnPath)
    if path is None or not path.points or entity.get(Mover) is not None:
        return ()
    return (*path.corners[1:], *(path.corners[-2::-1] if path.ends == "reverse" else ()))


def next_corner(entity: Entity, memory: BrainMemory) -> Vec | None:
    """None at the end of a path that stops."""
    corners = corners_of(entity)
    leg = memory.get("leg", 0)
    if leg >= len(corners) and entity[DrawnPath].ends == "stop":
        return None
    return Vec(*memory["home"]) + corners[leg % len(corners)]


def pass_corner(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> None:
    leg = memory.get("leg", 0) + 1
    memory["leg"] = leg if entity[DrawnPath].ends == "stop" else leg % len(corners_of(entity))
    memory.pop("route", None)
    if state.pause:
        memory["rest"] = context.state.tick + ticks_in(state.pause)
