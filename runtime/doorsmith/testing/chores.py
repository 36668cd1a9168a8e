"""The steps of a tour that take more than a walk: harvesting, pushing and fighting."""

from itertools import islice

from doorsmith.autopilot import Autopilot, BotTask
from doorsmith.ecs.entity import Entity, Vec
from doorsmith.mechanics.ai.senses import health_of
from doorsmith.mechanics.items.harvest import is_done
from doorsmith.mechanics.player_control import is_stepping
from doorsmith.model.base import DIRECTIONS
from doorsmith.model.danger import Attack
from doorsmith.model.things import Harvest, Lever, Pushable
from doorsmith.physics.box import Box
from doorsmith.run import Run

_MOST_ROUNDS = 3000
_WAYS: dict[str, tuple[int, int]] = {str(name): way for name, way in DIRECTIONS.items()}


class ChoreError(Exception):
    """The step cannot be done. The message says why."""


def entities(run: Run, name: str) -> list[Entity]:
    """The entity, or the archetype's instances. A name such as rat# means the spawned ones, the newest first."""
    if name.endswith("#"):
        return [each for each in reversed(run.stage.world.instances(name[:-1])) if each.id.startswith(name)]
    return run.stage.entities(name)


def harvest(run: Run, pilot: Autopilot, name: str) -> BotTask:
    """Work an entity down, or every instance of an archetype, the nearest first."""
    if not any(each.get(Harvest) for each in entities(run, name)):
        raise ChoreError(f"{name!r} cannot be harvested")
    while crop := _nearest(run, [e for e in entities(run, name) if e.get(Harvest) and e.active and not is_done(e)]):
        needs = crop[Harvest].needs
        if needs and run.game.count(needs) <= 0:
            raise ChoreError(f"harvesting {crop.id!r} needs {needs!r}")
        for _ in range(crop[Harvest].work + 20):
            if crop.alive and not is_done(crop):
                yield from pilot.use(crop)
        if crop.alive and not is_done(crop):
            raise ChoreError(f"{crop.id!r} did not yield")


def push(run: Run, pilot: Autopilot, block: Entity, direction: str, tiles: int) -> BotTask:
    stage, way = run.stage, Vec(*_WAYS[direction])
    if not block.get(Pushable):
        raise ChoreError(f"{block.id!r} cannot be pushed")
    for _ in range(tiles):
        it, me = Box.of(block), Box.of(stage.player)
        behind = max(1.0, it.half_width + me.half_width if way.x else it.half_height + me.half_height)
        yield from pilot.walk_to(block.position - way * behind)
        run.input.steer(*way)
        try:
            yield from (None for _ in range(40) if block.alive and not is_stepping(block))
        finally:
            run.input.steer(0, 0)
        if block.alive and not is_stepping(block):
            raise ChoreError(f"{block.id!r} will not go {direction}")
        while block.alive and (is_stepping(block) or is_stepping(stage.player)):
            yield
        if not block.alive:
            return


def fight(run: Run, pilot: Autopilot, name: str) -> BotTask:
    """Close in and attack until an entity, or every instance of an archetype, is dead. The bot does not dodge."""
    stage, scene = run.stage, run.stage.scene
    attack = stage.player.get(Attack)
    if attack is None or (attack.needs and run.game.count(attack.needs) <= 0):
        raise ChoreError("the player has no attack" if attack is None else f"attacking needs {attack.needs!r}")
    levers = [each for each in entities(run, name) if (lever := each.get(Lever)) and lever.on == "strike"][:1]
    if not (levers or any(map(health_of, entities(run, name)))):
        raise ChoreError(f"{name!r} has no health, so it cannot be fought")
    for _ in range(_MOST_ROUNDS):
        if stage.scene is not scene and _fell(run):
            raise ChoreError(f"the player lost the fight with {name!r}")
        foe = _nearest(run, [each for each in entities(run, name) if health_of(each) and each.active] or levers)
        if foe is None or stage.scene is not scene:
            return
        across, down = Box.of(stage.player).gaps(Box.of(foe))
        if max(across, down) > min(attack.reach, 1.5) - 0.15 or min(across, down) > (0 if attack.shoots else 0.3):
            yield from islice(_close_in(pilot, foe), 4)
        elif run.mechanics.combat.ready(stage.player):
            to = foe.position - stage.player.position
            # The least tilt turns the player, and on a grid takes no step.
            run.input.steer(*(Vec(to.x, 0) if across > down else Vec(0, to.y)).unit() * 0.01)
            run.input.press("attack")
            yield
            run.input.release("attack")
            run.input.steer(0, 0)
            levers = []  # a switch takes one blow
        else:
            yield
    raise ChoreError(f"{name!r} was still alive after a long fight")


def _close_in(pilot: Autopilot, foe: Entity) -> BotTask:
    yield from pilot.come_beside(foe)
    yield


def _fell(run: Run) -> bool:
    return any(event["name"] == "respawn" and event["tick"] == run.game.tick for event in islice(reversed(run.log), 20))


def _nearest(run: Run, entities: list[Entity]) -> Entity | None:
    return min(entities, key=lambda each: (each.position - run.stage.player.position).length, default=None)
