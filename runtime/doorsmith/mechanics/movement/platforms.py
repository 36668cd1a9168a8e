"""Moving platforms, crumbling platforms and springs in a run."""

from collections.abc import Callable
from typing import NamedTuple

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.roster import Roster
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.live import LiveGame
from doorsmith.mechanics.movement.bodies import collision_map_for, entities_in, falls, walker_of
from doorsmith.mechanics.movement.falling import apply_state, platformer_map, platformer_state, shift_subtree
from doorsmith.model.components.brain import Brain
from doorsmith.model.components.path import DrawnPath
from doorsmith.model.components.platforms import Crumble, Mover, Spring
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.components.switches import Pushable
from doorsmith.physics import platforms
from doorsmith.physics.box import Box
from doorsmith.physics.paths import Timetable, timetable_of
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.state_fields import Real, RecordField, StateField, Tally


class PathProgress(NamedTuple):
    x: float
    """With `y`, where the path starts."""
    y: float
    clock: int


PROGRESS = RecordField(
    "on_path", PathProgress, (Real, Real, Tally), shifted=lambda at, x, y: [at[0] + x, at[1] + y, at[2]]
)
CRUMBLE_TICKS = StateField("crumbling", Tally, 0)


def timetable_for(entity: Entity) -> Timetable | None:
    """None if it has no mover, or nowhere to go."""
    path, mover = entity.get(DrawnPath), entity.get(Mover)
    return timetable_of(path, mover) if path and mover and path.points else None


def progress_of(entity: Entity, timetable: Timetable) -> PathProgress:
    """A child's path moves with its parent."""
    progress = PROGRESS.get(entity)
    if progress and entity.parent is None:
        return progress
    clock = progress.clock if progress else 0
    return PathProgress(*(entity.position - timetable.offset_at(clock)), clock)


def is_riding(context: RunContext, rider: Entity, platform: Entity) -> bool:
    """From the side, standing on its top. From above, with its middle on a one-way body."""
    columns = context.world.columns
    box, under = Box.of(rider), Box.of(platform)
    if context.scene.movement != "platformer":
        return bool(columns.one_way[platform.slot]) and under.overlaps(Box(box.x, box.y, 0, 0))
    return heeds(context, rider, platform) and platforms.stands_on(box, rider.velocity.y, under)


def heeds(context: RunContext, body: Entity, platform: Entity) -> bool:
    """Whether the platform can stop the body."""
    columns = context.world.columns
    slot = platform.slot
    is_firm = columns.solid[slot] or (columns.one_way[slot] and falls(context, body))
    return bool(is_firm and columns.solid[body.slot] and columns.layer[slot] & columns.mask[body.slot])


class PlatformSystem:
    def __init__(self, game: LiveGame, hit: Callable[[Entity, str, Vec, int, float], None]) -> None:
        """`hit` takes its target, who dealt it, from where, the damage and the knockback."""
        self._game = game
        self._context = context = game.context
        self._hit = hit
        self.movers = Roster(context.world, Mover)
        self.crumbling = Roster(context.world, Crumble)
        self.springs = Roster(context.world, Spring)

    def before_bodies_move(self) -> None:
        for entity, crumble in self.crumbling.items(inactive_too=True):
            self._crumble(entity, crumble)
        carried: set[Entity] = set()
        for entity, mover in self.movers.items():
            if timetable := timetable_for(entity):
                self._follow_path(entity, mover, timetable, carried)

    def after_bodies_move(self) -> None:
        context = self._context
        for pad, spring in self.springs.items():
            for body in entities_in(context, Box.of(pad).grown(platforms.TOUCH), pad):
                gravity = walker_of(context.player).gravity
                if falls(context, body) and (
                    thrown := platforms.bounce(platformer_state(body), Box.of(pad), spring, gravity)
                ):
                    apply_state(body, thrown)
                    self._game.clips.play(pad, "bounce")
                    context.sounds.play_effect(spring.sound)

    def shaking(self) -> list[tuple[Entity, int]]:
        """The crumbling platforms that are about to give way, each with the ticks since it was stood on."""
        return [(entity, ticks) for entity, _ in self.crumbling.items() if (ticks := CRUMBLE_TICKS.get(entity))]

    def _crumble(self, entity: Entity, crumble: Crumble) -> None:
        context = self._context
        before = CRUMBLE_TICKS.get(entity)
        if not (before or (entity.active and context.player.active and is_riding(context, context.player, entity))):
            return
        was_gone = platforms.is_gone(crumble, before)
        inside = entities_in(context, Box.of(entity), entity) if was_gone else []
        is_occupied = any(self._is_loose(each) for each in inside)
        ticks = platforms.next_crumble_ticks(crumble, before, True, is_occupied)
        if ticks:
            CRUMBLE_TICKS.set(entity, ticks)
        else:
            CRUMBLE_TICKS.clear(entity)
        if not before:
            context.sounds.play_effect(crumble.sound)
        if (is_gone := platforms.is_gone(crumble, ticks)) != was_gone:
            entity.set_active(not is_gone)
            if is_gone:
                self._game.clips.play_detached(entity.get(Sprite), entity.position, entity.facing, "crumble")

    def _follow_path(self, entity: Entity, mover: Mover, timetable: Timetable, carried: set[Entity]) -> None:
        """`carried` are those that another platform has moved in this tick, and that go no further sideways."""
        context = self._context
        progress = progress_of(entity, timetable)
        is_ridden = mover.runs != "always" and is_riding(context, context.player, entity)
        clock = timetable.next_clock(progress.clock, context.holds(mover.when, me=entity.id), is_ridden)
        step = Vec(progress.x, progress.y) + timetable.offset_at(clock) - entity.position
        starts = {entity: entity.position}
        riders = self._riders(entity) if any(step) else []
        for axis in (0, 1):
            taken = riders if axis else [each for each in riders if each not in carried]
            if step[axis] and (pinned := self._advance(entity, step[axis], axis, taken, starts)):
                for body, start in starts.items():
                    shift_subtree(context, body, start)
                for body in pinned if mover.crush else ():
                    self._hit(body, entity.id, entity.position, mover.crush, 0)
                return
        carried.update(riders if step.x else ())
        PROGRESS.set(entity, progress._replace(clock=clock))

    def _advance(
        self, platform: Entity, step: float, axis: int, riders: list[Entity], starts: dict[Entity, Vec]
    ) -> list[Entity]:
        """Move it and what it carries or pushes, noting in `starts` where each was. Gives those that had no room."""
        context = self._context
        box = Box.of(platform)
        end = platforms.moved_along(box, step, axis)
        one_way = bool(context.world.columns.one_way[platform.slot])
        near = entities_in(context, box.grown(abs(step)), platform)
        pushes = {
            body: push
            for body in near
            if self._is_loose(body) and heeds(context, body, platform)
            if (push := platforms.push_from(box, step, axis, Box.of(body), one_way))
        }
        steps = pushes | dict.fromkeys(riders, step)
        # The foremost goes first, and makes room for the next.
        for body in sorted(steps, key=lambda each: -step * each.position[axis]):
            starts.setdefault(body, body.position)
            if context.scene.movement == "platformer":
                level = platformer_map(context, body, 1 + abs(step), ignoring=[platform])
            else:
                level = collision_map_for(context, body, ignoring=[platform])
            shift_subtree(context, body, platforms.shoved(Box.of(body), steps[body], axis, level)[:2])
        shift_subtree(context, platform, end[:2])
        return [] if one_way else [body for body in pushes if Box.of(body).overlaps(end)]

    def _riders(self, platform: Entity) -> list[Entity]:
        """Those on it, and those on them."""
        context = self._context
        found = [platform]
        for under in found:
            for body in entities_in(context, Box.of(under).grown(platforms.TOUCH), under):
                if body not in found and self._is_loose(body) and is_riding(context, body, under):
                    found.append(body)
        return found[1:]

    def _is_loose(self, body: Entity) -> bool:
        """Whether platforms move it. They pass through all else."""
        context = self._context
        is_mobile = body.get(Brain) is not None or body.get(Pushable) is not None
        can_move = is_mobile or body is context.player or falls(context, body)
        return bool(can_move and context.world.columns.solid[body.slot] and not body.get(Mover))


PATH = Mechanic(DrawnPath, ToTheSolver.NOTHING)
MOVER = Mechanic(Mover, ToTheSolver.MODELLED)
CRUMBLE = Mechanic(Crumble, ToTheSolver.MODELLED, removes_entity=lambda _: True)
SPRING = Mechanic(Spring, ToTheSolver.MODELLED)
