"""Changes of scene: leaving, arriving, and what a visit renews."""

from doorsmith.mechanics.ai.spawn_zones import filled_latch
from doorsmith.model.components.switches import own_latch
from doorsmith.model.schema.base import Facing
from doorsmith.scenes.state import SceneChange
from doorsmith.worlds.spawn_zones import is_gated
from doorsmith_editor.solver.assumptions import Chance
from doorsmith_editor.solver.interpreter.entities import EntityChanges
from doorsmith_editor.solver.model.arrivals import Arrival, arrival_at
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.facts import Fact
from doorsmith_editor.solver.model.vitality import ASTRAY

_MOST_SCENE_CHANGES = 8


class SceneChanges(EntityChanges):
    def change_scene(self, change: SceneChange, through: tuple[SolverEntity, Facing] | None = None) -> bool:
        if is_known := change.scene in self.world.scenes:
            self.pending = change
        return is_known

    def begin_game(self) -> None:
        self._arrive(SceneChange(self.scene.id))
        self.memory.write(("latch", f"scene:{self.scene.id}"), True)
        self.emit("game.start")
        self._announce_entry(first=True)

    def place_player(self, target: SolverEntity | tuple[float, float]) -> None:
        if isinstance(target, SolverEntity) and target.displaceable and self.read("moved", target):
            self.arrival = Arrival(self.scene.id, ())
        else:
            self.arrival = arrival_at(self.world, self.scene, target, self.blocks)

    def plate_is_down(self, entity: SolverEntity) -> bool:
        return bool(self.read("pressed", entity) or self.read("loaded", entity)) and self.is_active(entity)

    def write_plate_latch(self, entity: SolverEntity) -> None:
        """A latch that several plates share is on while any of them is down."""
        latches = {
            each: own_latch(each.scene, each.id, plate) for each in self.scene.plates if (plate := each.parts.plate)
        }
        sharing = [each for each, latch in latches.items() if latch == latches[entity]]
        fact = ("latch", latches[entity])
        stays = any(each.parts.plate and each.parts.plate.stays for each in sharing) and self.memory.read(fact)
        self.memory.write(fact, bool(stays) or any(map(self.plate_is_down, sharing)))

    def _travel(self) -> None:
        self._flush()
        for _ in range(_MOST_SCENE_CHANGES):
            if self.pending is None:
                return
            self.end_tick()
            travel = self.pending
            old = self.scene
            self.pending = None
            leaves = travel.restart or travel.reenter or travel.scene != old.id
            if leaves:
                self._leave(old, forgets=travel.restart or old.model.revisit == "reset")
            self.scene = self.world.scenes[travel.scene]
            if leaves:
                self._rebuild_zones()
            self._arrive(travel)
            if leaves:
                self._enter(old)
            self._flush()
        self.assume(self.scene.assume("rules change the scene again and again", None, Chance.UNMODELLED))
        self.pending = None

    def _leave(self, scene: SolverScene, forgets: bool) -> None:
        self.memory.write(("entrance", scene.id), None)
        for sensor in scene.sensors:
            self.write("inside", sensor, False)
        if forgets:
            self.memory.reset(scene.id)
        for fact in self.facts.forgotten(scene.id, self.has_died):
            self.memory.write(fact, self.facts.first(fact))
        self.has_died = False

    def _arrive(self, travel: SceneChange) -> None:
        if travel.takes:
            self.memory.add(("item", travel.takes), -1)
        if travel.unlocks:
            self.memory.write(("latch", travel.unlocks), True)
        self.memory.write(("entrance", self.scene.id), travel.at)
        if self.scene.checkpoints:
            self.memory.write(ASTRAY, True)
        self.place_player(self._target(travel.at, None) or self.scene.spawn_point)

    def _target(self, name: str | None, me: SolverEntity | None) -> SolverEntity | tuple[float, float] | None:
        place = self.scene.model.places.get(name or "")
        return place or next(filter(self.exists, self.scene.named(name or "", me)), None)

    def _enter(self, old: SolverScene) -> None:
        visit = ("latch", f"scene:{self.scene.id}")
        first = "first" in self.facts.event_fields and not self.memory.read(visit)
        self.memory.write(visit, True)
        self.emit("scene.left", heard_in=old, scene=old.id)
        self._announce_entry(first)

    def _announce_entry(self, first: bool) -> None:
        scene = self.scene
        self._fill_zones()
        self.emit("scene.entered", scene=scene.id, first=first)
        for entity in scene.plates:
            if (plate := entity.parts.plate) and not plate.stays:
                self.write_plate_latch(entity)

    def _rebuild_zones(self) -> None:
        """The runtime forgets what became of the things of a zone that is due to fill."""
        model = self.scene.model
        for zone in model.zones:
            if zone.visit == "every" or (is_gated(zone, model) and not self.memory.read(self._filled(zone.identity))):
                for member in self._members(zone.id):
                    self._renew(member)
                    self._write_population(member, is_full=True)

    def _fill_zones(self) -> None:
        model = self.scene.model
        for zone in (zone for zone in model.zones if is_gated(zone, model)):
            is_due = zone.visit == "every" or not self.memory.read(self._filled(zone.identity))
            if not is_due and model.revisit != "reset":
                continue
            fills = is_due and self.holds(zone.when)
            if fills:
                self.memory.write(self._filled(zone.identity), True)
            for member in self._members(zone.id):
                self._write_population(member, is_full=fills)
                if member.parent is None:
                    self.write("off" if fills else "gone", member, not fills)

    def _filled(self, zone: str) -> Fact:
        return "latch", filled_latch(self.scene.id, zone)

    def _members(self, zone: str) -> list[SolverEntity]:
        return [entity for entity in self.scene.entities.values() if entity.zone == zone]
