"""Things that go by themselves: plates under a weight, checkpoints, and whatever follows a latch."""

from collections.abc import Callable

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.roster import Roster
from doorsmith.mechanics.combat.health import HealthSystem
from doorsmith.mechanics.movement.bodies import entities_in
from doorsmith.model.danger import Checkpoint
from doorsmith.model.things import Follow, Lever, Plate, Pushable, own_latch
from doorsmith.physics.box import Box
from doorsmith.scenes.mirrors import Stance
from doorsmith.scenes.stage import Stage

_MOST_PASSES = 8


class Mechanisms:
    def __init__(self, stage: Stage, health_system: HealthSystem, save: Callable[[str], object]) -> None:
        self._stage, self._vitals, self._save, world = stage, health_system, save, stage.world
        self._plates, self._levers = Roster(world, Plate), Roster(world, Lever)
        self._followers, self._checkpoints = Roster(world, Follow), Roster(world, Checkpoint)

    def step(self) -> None:
        self.weigh_plates()
        stage = self._stage
        for entity, checkpoint in self._checkpoints.items():
            if Box.of(entity).distance(Box.of(stage.player)) < 0.3 and not self._vitals.player_is_dead:
                self._reach(entity, checkpoint)

    def weigh_plates(self) -> None:
        """A latch that several plates share is on while any of them is down."""
        stage, latches, down = self._stage, self._stage.state.latches, dict[str, bool]()
        changed = []
        for entity, plate in self._plates.items():
            latch, was = own_latch(stage.scene_id, entity.id, plate), bool(entity._notes.get("down"))
            now = (was and plate.stays) or self._is_weighed_down(entity, plate)
            down[latch] = down.get(latch, False) or now or (plate.stays and latch in latches)
            if now != was:
                entity._notes["down"] = now
                changed.append((entity, plate, now))
        latches.difference_update(down)
        latches.update(latch for latch, on in down.items() if on)
        for entity, plate, now in changed:
            stage.sounds.play_effect(plate.sound if now else None)
            stage.announce(entity, "switched", on=now)

    def show(self) -> None:
        """Bring sprites, solidity and presence into line with the state. Doing so twice changes nothing more."""
        stage, state, mirrors = self._stage, self._stage.state, self._stage.spawner.mirrors
        lit = [(each, own_latch(stage.scene_id, each.id, part) in state.latches) for each, part in self._levers.items()]
        lit += [(each, bool(each._notes.get("down"))) for each, _ in self._plates.items()]
        lit += [(each, state.checkpoint == [stage.scene_id, each.id]) for each, _ in self._checkpoints.items()]
        stances = {entity: Stance("on" if on else None) for entity, on in lit}
        for _ in range(_MOST_PASSES):  # one may follow whether another is there
            if not self._come_and_go():
                break
        for entity, follow in self._followers.items():
            on = self._is_on(entity, follow)
            solid = None if follow.solid == "as its body" else on == (follow.solid == "while on")
            stances[entity] = Stance(stances.get(entity, Stance()).clip or (follow.clip if on else None), solid)
        for entity, stance in stances.items():
            mirrors.take_stance(entity, stance)

    def _come_and_go(self) -> bool:
        """Gives whether any did."""
        changed = False
        for entity, follow in self._followers.items(inactive_too=True):
            if follow.present != "always":
                wanted = self._is_on(entity, follow) == (follow.present == "while on")
                if entity.switched_on != wanted:
                    entity.set_active(wanted)
                    changed = True
        return changed

    def _is_on(self, entity: Entity, follow: Follow) -> bool:
        latched = follow.latch in self._stage.state.latches if follow.latch else bool(follow.when)
        return latched and self._stage.holds(follow.when, me=entity.id)

    def _is_weighed_down(self, entity: Entity, plate: Plate) -> bool:
        stage, box = self._stage, Box.of(entity)
        middle = Box(box.x, box.y, box.half_width / 2, box.half_height / 2)
        bodies = [each for each in entities_in(stage, middle, entity) if stage.world.columns.solid[each.slot]]
        if plate.by == "anything":
            return bool(bodies)
        return stage.player in bodies if plate.by == "player" else any(each.get(Pushable) for each in bodies)

    def _reach(self, entity: Entity, checkpoint: Checkpoint) -> None:
        stage = self._stage
        if checkpoint.heals:
            self._vitals.heal(stage.player, None)
        if stage.state.checkpoint != [stage.scene_id, entity.id]:
            stage.state.checkpoint = [stage.scene_id, entity.id]
            stage.sounds.play_effect(checkpoint.sound)
            stage.announce(entity, "checkpoint")
            if checkpoint.saves:
                self._save("auto")
