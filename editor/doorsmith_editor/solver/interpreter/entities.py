"""Making, ending, switching and hurting entities."""

from functools import partial
from typing import Any

from doorsmith.mechanics.story.rules import once_latch
from doorsmith.model.components.combat import Drop
from doorsmith.model.components.door import lock_latch
from doorsmith.model.components.tags import has_tag, tag_in
from doorsmith.model.logic.rules import ROOM_CLEARED
from doorsmith.model.schema.base import PLAYER, SELF
from doorsmith.scenes.state import SceneChange
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.interpreter.events import EventRunner
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.facts import CHECKPOINT, RESET_ON_RESPAWN
from doorsmith_editor.solver.model.luck import depends_on_timing, fixed_drops
from doorsmith_editor.solver.model.vitality import WOUNDS


class EntityChanges(EventRunner):
    def spawn(self, archetype: str, at: str | None, me: SolverEntity | None) -> None:
        self._deferred.append(partial(self._spawn_now, archetype, at, self._if_here(me)))

    def destroy(self, target: str, me: SolverEntity | None) -> None:
        self._deferred.append(partial(self._destroy, self.scene.named(target, self._if_here(me)), target))

    def destroy_and_announce(self, entity: SolverEntity, name: str, **data: Any) -> None:
        if entity.constant:
            self.assume(
                self.scene.assume(f"{entity.title} ends in a way that is not declared", entity, Chance.UNMODELLED)
            )
        self._remove(entity)
        self.emit(name, entity, **data)

    def activate(self, target: str, me: SolverEntity | None, on: bool | None) -> None:
        if self._is_player(target, me):
            self.assume(self.scene.assume("an action switches the player off or on", None, Chance.UNMODELLED))
        for entity in self.scene.named(target, self._if_here(me)):
            self.write("off", entity, not (self.read("off", entity) if on is None else on))

    def hurt(self, target: str, me: SolverEntity | None, amount: int, kind: str | None = None) -> None:
        by = me.id if me else None
        if (
            self._is_player(target, me)
            and (health := self.world.player.health)
            and (damage := health.suffered(amount, kind))
        ):
            survives = self.scene.assume(
                "an action hurts the player, and the solver does not know whether they survive"
            )
            options = [survives, _unlikely(survives)]
            is_lethal = (damage >= health.most and not self.health_can_grow) or self.memory.choose(options)
            self.hurt_player(damage, by, bool(is_lethal))
        for entity in self.scene.named(target, self._if_here(me)):
            if (health := entity.parts.health) and (damage := health.suffered(amount, kind)) and self.exists(entity):
                self.damage(entity, damage, by)

    def damage(self, entity: SolverEntity, damage: int, by: str | None) -> None:
        """`damage` is what gets through its armour."""
        assert entity.parts.health is not None
        survives = self.scene.assume(
            f"{entity.title} is hurt, and the solver does not know whether it survives", entity
        )
        is_lethal = damage >= entity.parts.health.most or self.memory.choose([survives, _unlikely(survives)])
        if is_lethal:
            self.kill(entity, by, damage)
        else:
            self.emit("hurt", entity, amount=damage, by=by)

    def kill(self, entity: SolverEntity, by: str | None, damage: Any) -> None:
        if entity.id not in self.dying:
            self.dying.add(entity.id)
            self.emit("hurt", entity, amount=damage, by=by)
            self._deferred.append(partial(self._die, entity, by))

    def lose(self, entity: SolverEntity) -> None:
        """It falls out of the scene, and leaves no drops."""
        if entity.parts.health:
            self._die(entity, None, leaves_drops=False)
        else:
            self._remove(entity)

    def hurt_player(self, damage: Any, by: str | None, is_lethal: bool) -> None:
        if PLAYER in self.dying:
            return
        self.dying.update([PLAYER] * is_lethal)
        self.memory.write(WOUNDS, 0 if is_lethal or not (health := self.world.player.health) else health.most - 1)
        self.emit("hurt", self.world.player_entity, amount=damage, by=by)
        if is_lethal:
            self._deferred.append(partial(self.emit, "death", self.world.player_entity, by=by))
            self._deferred.append(self._respawn)

    def _if_here(self, me: SolverEntity | None) -> SolverEntity | None:
        return me if me and me.scene == self.scene.id else None

    def _is_player(self, target: str, me: SolverEntity | None) -> bool:
        return (
            has_tag(self.world.player.tags, tag_in(target))
            or target in (PLAYER, self.world.game.player)
            or (target == SELF and me is self.world.player_entity)
        )

    def _remove(self, entity: SolverEntity) -> None:
        if entity.archetype in self.facts.counted_archetypes and not self.exists(entity):
            return
        for child in (
            (each for each in self.scene.entities.values() if each.parent is entity) if entity.parts.children else ()
        ):
            self._remove(child)
        if entity.spawned and not entity.parent:
            self.memory.add(("spawned", entity.scene, entity.id), -1)
        else:
            self.write("gone", entity)
        self._count(entity, -1)

    def _spawn_now(self, archetype: str, at: str | None, me: SolverEntity | None, count: int = 1) -> None:
        scene = self.scene
        entity = scene.entities.get(scene.spawn_site(archetype, at, me).entity_id)
        if entity is None:
            if archetype in self.world.build.archetypes:
                self.assume(scene.assume(f"a spawned thing spawns {archetype!r} in turn", me, Chance.UNMODELLED))
            return
        if self.world.game.limits.fixed_pool:
            full = scene.assume(f"the fixed pool may have no room for {archetype!r}", me)
            if self.memory.choose([full, full._replace(chance=Chance.UNLIKELY)]):
                return
        members = [each for each in scene.entities.values() if each.id.startswith(f"{entity.id}/")]
        if any(map(_has_own_state, (entity, *members))) and (count > 1 or self.exists(entity)):
            self.assume(scene.assume(f"several {archetype!r} are spawned at one spot", me, Chance.UNMODELLED))
        self.memory.add(("spawned", entity.scene, entity.id), count)
        for member in (entity, *members):
            self._renew(member)
            self._count(member, count)
            for latch in _own_latches(member):  # in the runtime each spawn has a new id
                self.memory.write(("latch", latch), False)

    def _destroy(self, entities: list[SolverEntity], name: str) -> None:
        is_archetype = entities is self.scene.instances.get(name)
        if is_archetype and not any(entity.parts.children for entity in entities):
            for entity in entities:  # all at once, with no need to ask which are there
                is_counted = entity.spawned and not entity.parent
                self.write("spawned" if is_counted else "gone", entity, 0 if is_counted else True)
                self._write_population(entity, is_full=False)
        else:
            for entity in filter(self.exists, entities):
                if entity.spawned and tag_in(name):  # only one at each spot is removed here
                    self.assume(self.scene.assume("an action destroys spawned things by tag", None, Chance.UNMODELLED))
                self._remove(entity)

    def _die(self, entity: SolverEntity, by: str | None, leaves_drops: bool = True) -> None:
        drops = self._drops_of(entity) if leaves_drops else []
        self._remove(entity)
        is_last = entity.is_enemy and ROOM_CLEARED in self.facts.heard_events and self.is_cleared()
        self.emit("death", entity, by=by)
        if is_last:  # it is asked again, after what the death drops and spawns
            self._deferred.append(self._announce_if_cleared)
        self.dying.discard(entity.id)
        for drop in drops:
            self._spawn_now(drop.archetype, SELF, entity, drop.count)

    def _drops_of(self, entity: SolverEntity) -> list[Drop]:
        if (fixed := fixed_drops(self.world, self.scene, entity)) is not None:
            return fixed
        drops = []
        for drop in entity.parts.health.drops if entity.parts.health else ():
            text = f"{entity.title} drops {drop.archetype!r} only by chance"
            luck = self.scene.assume(text, entity, remedy="A drop with a chance of 1 is certain.")
            luck = luck._replace(is_luck=depends_on_timing(self.scene, entity))
            if drop.chance == 1 or (drop.chance and self.memory.choose([luck, luck]) == 0):
                drops.append(drop)
        return drops

    def _announce_if_cleared(self) -> None:
        if self.is_cleared():
            self.emit(ROOM_CLEARED, scene=self.scene.id)

    def _respawn(self) -> None:
        self.end_tick()
        settings = self.world.game.respawn
        memory = self.memory
        if settings.at == "never" or not self.has(settings.costs):
            self._is_game_over = True
            self.emit("game.over")
            return
        if settings.costs:
            memory.add(("item", settings.costs), -1)
        checkpoint = memory.read(CHECKPOINT) if settings.at == "checkpoint" else None
        scene, at = checkpoint or (self.scene.id, memory.read(("entrance", self.scene.id)))
        self.pending = SceneChange(scene, at, reenter=True)
        self.dying.discard(PLAYER)
        self.has_died = True
        self.steps.append("wait 70")
        self.emit("respawn")

    def _write_population(self, member: SolverEntity, is_full: bool) -> None:
        if member.archetype and member.archetype in self.facts.counted_archetypes:
            fact = ("population", member.scene, member.archetype, member.zone)
            self.memory.write(fact, self.facts.first(fact) if is_full else 0)

    def _renew(self, entity: SolverEntity) -> None:
        for kind in RESET_ON_RESPAWN:
            self.write(kind, entity, self.facts.first((kind, entity.scene, entity.id)))

    def _count(self, entity: SolverEntity, change: int) -> None:
        if entity.archetype and entity.archetype in self.facts.counted_archetypes:
            self.memory.add(("population", entity.scene, entity.archetype, entity.zone), change)


def _own_latches(entity: SolverEntity) -> list[str]:
    parts = entity.parts
    latches = [once_latch(f"{entity.scene}/{entity.id}", rule) for rule in parts.rules or () if rule.once]
    if parts.door and parts.door.consumes and not parts.door.lock:
        latches.append(lock_latch(entity.scene, entity.id, parts.door))
    return latches


def _has_own_state(entity: SolverEntity) -> bool:
    """Whether two of it at one spot could differ in a way that the facts cannot hold."""
    parts = entity.parts
    used_up = parts.chest or (parts.harvest and parts.harvest.remains)
    used_child = entity.parent and (parts.pickup or parts.harvest or parts.health)
    return bool(used_up or used_child or _own_latches(entity))


def _unlikely(assumption: Assumption) -> Assumption:
    return assumption._replace(chance=Chance.UNLIKELY)
