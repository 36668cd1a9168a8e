"""Making entities from what was authored, and remembering where each came from."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from operator import attrgetter

from doorsmith.banks.build import Build
from doorsmith.core.incremental import IncrementalTask, batches, run_to_end, yield_after
from doorsmith.ecs.entity import Entity, Facing, Handle
from doorsmith.ecs.world import World
from doorsmith.model.components.entity import COMPONENTS, Components, Placement
from doorsmith.model.components.movement import Body
from doorsmith.model.entities.hierarchy import ResolvedEntity, plain_instance, resolve_hierarchy
from doorsmith.model.logic.rules import Rule
from doorsmith.scenes.codec import ValueCodec
from doorsmith.scenes.entities.column_sync import PLAYER_ID, ColumnSync
from doorsmith.scenes.entities.serializer import EntitySerializer
from doorsmith.scenes.script_hooks import BehaviourHooks
from doorsmith.scenes.state import Data, GameState

PLAYER_BODY = Body(size=(0.75, 0.75))
"""For a player whose archetype has none."""
_FEWEST_COPIES = 4
_every_component = attrgetter(*COMPONENTS)


@dataclass(frozen=True)
class SpawnOptions:
    """How a spawned entity begins."""

    position: tuple[float, float]
    facing: Facing = "south"
    velocity: tuple[float, float] = (0, 0)
    props: dict[str, object] = field(default_factory=dict)
    parent: Entity | None = None


@dataclass(eq=False)
class _Family:
    placement: Placement
    members: list[ResolvedEntity]
    spawned: bool
    live: dict[Entity, ResolvedEntity] = field(default_factory=dict)


_Troupe = dict[_Family, None]


class Spawner:
    """Keeps two troupes: the player's, which is carried through doors, and the current scene's.

    As data, a troupe is `rows` by id, the ids of the `dead`, and the placements of the `spawned`.
    """

    def __init__(
        self, world: World, state: GameState, codec: ValueCodec, build: Build, scripts: BehaviourHooks
    ) -> None:
        self.build = build
        self.column_sync = ColumnSync(world)
        self.refused = 0
        """Spawns that a fixed pool had no room for."""
        self.rules: dict[Entity, tuple[Rule, ...]] = {}
        """The entities that have rules of their own."""
        self._world, self._state, self._scripts = world, state, scripts
        self._rows = EntitySerializer(world, codec, scripts)
        self._party: _Troupe = {}
        self._residents: _Troupe = {}
        self._family_of: dict[Entity, _Family] = {}
        self._dead_authored = 0
        self._release_authored_slots: Callable[[], None] = lambda: None
        world.events.on("destroying", lambda event: self._forget(event["entities"]))

    def make_player(self, data: Data) -> Entity:
        """Call `restore_party` once the entities that its rows refer to exist."""
        placement = plain_instance(PLAYER_ID, self.build.game.player)
        if (self.build.archetypes.get(placement.archetype or "") or Components()).body is None:
            placement = placement.changed(components=Components(body=PLAYER_BODY))
        self._party = {}
        run_to_end(self._make_troupe(self._party, [placement], data))
        player = self._world.find(PLAYER_ID)
        assert player is not None
        return player

    def populate(self, placements: Iterable[Placement], data: Data) -> IncrementalTask[None]:
        """Make a scene's entities: as authored, but for what `data` says."""
        self._release_authored_slots()
        self.column_sync.forget_looks()
        self._residents = {}
        yield from self._make_troupe(self._residents, placements, data)
        authored = [each for each in self._residents if not each.spawned]
        self._dead_authored = sum(len(each.members) - len(each.live) for each in authored)
        self._release_authored_slots = self._world.slots.hold(
            entity.handle.slot for each in authored for entity in each.live
        )
        rows = data.get("rows", {})
        changed = {
            e: origin for e, origin in _live(self._residents).items() if e.id in rows or origin.components.scripts
        }
        yield from self._rows.restore(changed, rows)

    def spawn_later(self, archetype: str, start: SpawnOptions) -> Handle:
        """Make an entity at the next flush. Its handle dies instead if a fixed pool is full, or the parent is gone."""
        self._world.check_writable()
        handle = self._world.reserve()
        self._world.defer(lambda: self._spawn(archetype, start, handle))
        return handle

    def party_data(self) -> Data:
        return run_to_end(self._troupe_data(self._party))

    def scene_data(self) -> IncrementalTask[Data]:
        self._take_in_strangers()
        return self._troupe_data(self._residents)

    def restore_party(self, data: Data) -> None:
        run_to_end(self._rows.restore(_live(self._party), data.get("rows", {})))

    def restore_everyone(self, party: Data, scene: Data) -> None:
        rows = party.get("rows", {}) | scene.get("rows", {})
        run_to_end(self._rows.restore(_live(self._party) | _live(self._residents), rows))

    def part_company(self, player: Entity) -> list[Entity]:
        """Before a door: what is under the player joins its troupe, and all else the scene's. Returns the latter."""
        self._take_in_strangers()
        player_parent, carried = player.parent, set(player.subtree())
        if player_parent:
            self._world.reparent(player, None)
        for entity in self._world:
            old = self._family_of[entity]
            if (entity in carried) != (old in self._party):
                # It may meet its old id again in another scene, so it goes on as a spawned entity of its own.
                parts = old.live[entity].components.changed(children=None)
                self._forget([entity])
                self._world.rename(entity)
                self._take_in(entity, parts, self._party if entity in carried else self._residents)
        return [entity for entity in self._world if entity not in carried]

    def _spawn(self, archetype: str, start: SpawnOptions, handle: Handle) -> None:
        while self._world.find(name := self._state.new_id(archetype)):
            pass  # a designer may have picked that very id
        spawned = self._new_family(plain_instance(name, archetype), spawned=True)
        taken = len(self._world) + self._dead_authored
        full = self.build.game.limits.fixed_pool and taken + len(spawned.members) > self.build.pool
        if full or (start.parent and not start.parent.alive):
            self.refused += full
            self._world.abandon(handle)
            return
        self._make_family(self._residents, spawned, set(), {}, handle)
        run_to_end(self._rows.restore(spawned.live, {}))
        root = next(iter(spawned.live))
        root.position, root.facing, root.velocity = start.position, start.facing, start.velocity
        root.props.update(start.props)
        if start.parent:
            self._world.reparent(root, start.parent)
        run_to_end(self._scripts.start())

    def _make_troupe(self, troupe: _Troupe, authored: Iterable[Placement], data: Data) -> IncrementalTask[None]:
        dead, rows = set(data.get("dead", ())), data.get("rows", {})
        spawned = [(Placement.model_validate(stored), True) for stored in data.get("spawned", ())]
        for batch in batches([*((each, False) for each in authored), *spawned]):
            # Most of a crowd are plain instances. The first of an archetype is made, and the rest are copied from it.
            models: dict[str | None, Entity] = {}
            copies: dict[str, tuple[Entity, _Family]] = {}
            for placement, is_spawned in batch:
                # What was spawned from an archetype that the designer has since deleted goes with it.
                if is_spawned and placement.archetype is not None and placement.archetype not in self.build.archetypes:
                    continue
                made, name = self._new_family(placement, is_spawned), placement.id
                plain = _is_plain(made) and not (name in dead or name in copies or self._world.find(name))
                if plain and (model := models.get(placement.archetype)):
                    copies[name] = model, made
                    continue
                self._make_copies(troupe, copies)
                self._make_family(troupe, made, dead, rows)
                if plain:
                    (models[placement.archetype],) = made.live
            self._make_copies(troupe, copies)
            yield from yield_after(batch)

    def _make_copies(self, troupe: _Troupe, copies: dict[str, tuple[Entity, _Family]]) -> None:
        """And empty the list."""
        if len(copies) < _FEWEST_COPIES:
            for _, made in copies.values():
                self._make_family(troupe, made, set(), {})
        else:
            wanted = [
                (model, name, made.placement.pos, made.placement.facing) for name, (model, made) in copies.items()
            ]
            for entity, (model, made) in zip(self._world.create_copies(wanted), copies.values(), strict=True):
                made.live[entity], self._family_of[entity], troupe[made] = made.members[0], made, None
                if model.record.props:
                    entity.record.props = deepcopy(model.record.props)
                if model in self.rules:
                    self.rules[entity] = self.rules[model]
        copies.clear()

    def _make_family(
        self, troupe: _Troupe, made: _Family, dead: set[str], rows: Data, reserved: Handle | None = None
    ) -> None:
        world, troupe[made] = self._world, None
        for member in made.members:
            # A child that the designer has since given to a dead parent is dead too.
            orphan = member.parent and not world.find(member.parent) and "parent" not in rows.get(member.id, {})
            if orphan or member.id in dead or world.find(member.id):
                continue
            parts = member.components
            entity = world.create(
                *filter(None, _every_component(parts)),
                entity_id=member.id,
                archetype=member.archetype,
                position=member.pos,
                facing=member.facing,
                parent=world.find(member.parent) if member.parent else None,
                reserved=None if member.parent else reserved,
            )
            made.live[entity], self._family_of[entity] = member, made
            if parts.props or parts.fields:
                entity.record.props.update(deepcopy(parts.all_props()))
            if not world.columns.look[entity.slot]:
                self.column_sync.write_look(entity)
            if not member.active:
                entity.set_active(False)
            if parts.rules:
                self.rules[entity] = parts.rules
            if parts.scripts:
                self._scripts.bind(entity, parts.scripts)

    def _new_family(self, placement: Placement, spawned: bool) -> _Family:
        return _Family(placement, resolve_hierarchy(placement, self.build.archetypes), spawned)

    def _take_in_strangers(self) -> None:
        """Entities that a script made on the world itself, with no archetype."""
        if len(self._family_of) < len(self._world):
            for entity in self._world:
                if entity not in self._family_of:
                    self._take_in(entity, Components(), self._residents)

    def _take_in(self, entity: Entity, parts: Components, troupe: _Troupe) -> None:
        solo = self._new_family(plain_instance(entity.id, entity.archetype).changed(components=parts), spawned=True)
        if parts.rules:
            self.rules[entity] = parts.rules
        solo.live[entity], self._family_of[entity], troupe[solo] = solo.members[0], solo, None

    def _troupe_data(self, troupe: _Troupe) -> IncrementalTask[Data]:
        rows: Data = {}
        self._world.events.emit("storing")  # for a kit to bring its notes up to date
        for batch in batches(_live(troupe).items()):
            rows |= self._rows.of_all(batch)
            yield from yield_after(batch)
        bereaved = (each for each in troupe if len(each.live) < len(each.members))
        spawned = [each for each in troupe if each.spawned and each.live]
        spawned.sort(key=lambda each: self._world.columns.order[next(iter(each.live)).slot])
        return {
            "rows": rows,
            "dead": [member.id for each in bereaved for member in each.members if member not in each.live.values()],
            "spawned": [each.placement.stored() for each in spawned],
        }

    def _forget(self, entities: Iterable[Entity]) -> None:
        for entity in entities:
            if old := self._family_of.pop(entity, None):
                del old.live[entity]
                self.rules.pop(entity, None)
                self._dead_authored += not old.spawned and old in self._residents
                if old.spawned and not old.live:
                    (self._party if old in self._party else self._residents).pop(old, None)


def _is_plain(made: _Family) -> bool:
    """Whether it is one active entity that is just its archetype, and has no scripts."""
    placement, parts = made.placement, made.members[0].components
    return placement.active and not (placement.components.model_fields_set or parts.children or parts.scripts)


def _live(troupe: _Troupe) -> dict[Entity, ResolvedEntity]:
    return {entity: member for each in troupe for entity, member in each.live.items()}
