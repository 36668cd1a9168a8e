"""Entities on their way from one cell to the next: the player on a grid, and pushed blocks."""

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.movement.bodies import falls, walker_of
from doorsmith.physics import grid
from doorsmith.physics.box import Box, Point
from doorsmith.physics.grid import GridState, Slide
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.state_fields import Real, RecordField, StateRoster, Tally

SLIDE = RecordField("glide", Slide, (Real, Real, Tally), shifted=lambda at, x, y: [at[0] + x, at[1] + y, *at[2:]])
QUEUED_STEP = RecordField("queued", Vec, (Real, Real))
BUMP = RecordField("bump", Vec, (Real, Real))


def is_sliding(entity: Entity) -> bool:
    return SLIDE.is_set(entity)


def grid_state(entity: Entity) -> GridState:
    remembered = SLIDE.get(entity), QUEUED_STEP.get(entity), BUMP.get(entity)
    return GridState(Box.of(entity), entity.velocity, entity.facing, *remembered)


class SlideSystem:
    """All slide at the player's speed."""

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self.sliding = StateRoster(context.world, SLIDE)

    def step(self) -> None:
        context = self._context
        for entity, _ in self.sliding.items():
            self.apply(
                entity, grid.keep_sliding(grid_state(entity), walker_of(context.player).speed, falls(context, entity))
            )

    def start(self, entity: Entity, point: Point) -> None:
        context = self._context
        self.apply(
            entity, grid.start_slide(grid_state(entity), point, walker_of(context.player).speed, falls(context, entity))
        )

    def stop(self, entity: Entity) -> None:
        self.sliding.stop(entity)
        QUEUED_STEP.clear(entity)
        BUMP.clear(entity)

    def apply(self, entity: Entity, state: GridState) -> None:
        """Write what the grid controller gave."""
        if state.slide:
            self.sliding.start(entity, state.slide)
        elif ended := SLIDE.get(entity):
            self.sliding.stop(entity)
            if state.box[:2] == ended[:2]:
                entity.position = state.box[:2]
        entity.velocity = state.velocity
        entity.facing = state.facing
        QUEUED_STEP.set(entity, state.queued)
        BUMP.set(entity, state.bump)
