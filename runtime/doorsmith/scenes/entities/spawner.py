"""Creating entities from placements and archetypes, and keeping track of where each came from."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from operator import attrgetter

from doorsmith.banks.build import Build
from doorsmith.core.incremental import IncrementalTask, batches, run_to_end, yield_after
from doorsmith.ecs.entity import Entity, Facing, Handle
from doorsmith.ecs.vec import new_tuple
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
_MIN_BULK_COPIES = 4
_every_component = attrgetter(*COMPONENTS)


@dataclass(frozen=True)
class SpawnOptions:
    """How a spawned entity begins."""

    position: tuple[float, float]
    facing: Facing = "south"
    velocity: tuple[float, float] = (0, 0)
    props: dict[str, object] = field(default_factory=dict)
    parent: Entity | None = None


@dataclass(eq=False, slots=True)
class _SpawnTree:
    """One placement with its children: the authored members, and the entities of those that are alive."""

    placement: Placement
    members: list[ResolvedEntity]
    spawned: bool
    live: dict[Entity, ResolvedEntity] = field(default_factory=dict)


_Group = dict[_SpawnTree, None]


class Spawner:
    """Keeps entities in two groups: the player's, which is carried through doors, and the current scene's.

    As data, a group is `rows` by id, the ids of the `dead`, and the placements of the `spawned`.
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
        self._world = world
        self._state = state
        self._scripts = scripts
        self._serializer = EntitySerializer(world, codec, scripts)
        self._player_group: _Group = {}
        self._scene_group: _Group = {}
        self._tree_of: dict[Entity, _SpawnTree] = {}
        self._dead_authored = 0
        self._release_authored_slots: Callable[[], None] = lambda: None
        world.events.on("destroying", lambda event: self._forget(event["entities"]))

    def make_player(self, data: Data) -> Entity:
        """Create the player's group. Call `restore_player` once the entities that its rows refer to exist."""
        placement = plain_instance(PLAYER_ID, self.build.game.player)
        if (self.build.archetypes.get(placement.archetype or "") or Components()).body is None:
            placement = placement.changed(components=Components(body=PLAYER_BODY))
        self._player_group = {}
        run_to_end(self._make_group(self._player_group, [placement], data))
        player = self._world.find(PLAYER_ID)
        assert player is not None
        return player

    def populate(self, placements: Iterable[Placement], data: Data) -> IncrementalTask[None]:
        """Make a scene's entities: as authored, but for what `data` says."""
        self._release_authored_slots()
        self.column_sync.reset_looks()
        self._scene_group = {}
        yield from self._make_group(self._scene_group, placements, data)
        authored = [each for each in self._scene_group if not each.spawned]
        self._dead_authored = sum(len(each.members) - len(each.live) for each in authored)
        self._release_authored_slots = self._world.slots.hold(
            entity.handle.slot for each in authored for entity in each.live
        )
        rows = data.get("rows", {})
        changed = {
            e: origin for e, origin in _live(self._scene_group).items() if e.id in rows or origin.components.scripts
        }
        yield from self._serializer.restore(changed, rows)

    def spawn_later(self, archetype: str, options: SpawnOptions) -> Handle:
        """Make an entity at the next flush. Its handle dies instead if a fixed pool is full, or the parent is gone."""
        self._world.check_writable()
        handle = self._world.reserve()
        self._world.defer(lambda: self._spawn(archetype, options, handle))
        return handle

    def player_data(self) -> Data:
        return run_to_end(self._group_data(self._player_group))

    def scene_data(self) -> IncrementalTask[Data]:
        self._register_unknown()
        return self._group_data(self._scene_group)

    def restore_player(self, data: Data) -> None:
        run_to_end(self._serializer.restore(_live(self._player_group), data.get("rows", {})))

    def restore_all(self, player: Data, scene: Data) -> None:
        rows = player.get("rows", {}) | scene.get("rows", {})
        run_to_end(self._serializer.restore(_live(self._player_group) | _live(self._scene_group), rows))

    def regroup_for_exit(self, player: Entity) -> list[Entity]:
        """Move the player's descendants into its group, and all else into the scene's. Gives the scene's entities."""
        self._register_unknown()
        player_parent = player.parent
        carried = set(player.subtree())
        if player_parent:
            self._world.reparent(player, None)
        for entity in self._world:
            old = self._tree_of[entity]
            if (entity in carried) != (old in self._player_group):
                # It may meet its old id again in another scene, so it goes on as a spawned entity of its own.
                parts = old.live[entity].components.changed(children=None)
                self._forget([entity])
                self._world.rename(entity)
                self._register(entity, parts, self._player_group if entity in carried else self._scene_group)
        return [entity for entity in self._world if entity not in carried]

    def _spawn(self, archetype: str, options: SpawnOptions, handle: Handle) -> None:
        while self._world.find(name := self._state.new_id(archetype)):
            pass  # a designer may have picked that very id
        spawned = self._new_tree(plain_instance(name, archetype), spawned=True)
        taken = len(self._world) + self._dead_authored
        full = self.build.game.limits.fixed_pool and taken + len(spawned.members) > self.build.pool
        if full or (options.parent and not options.parent.alive):
            self.refused += full
            self._world.abandon(handle)
            return
        self._make_tree(self._scene_group, spawned, set(), {}, handle)
        run_to_end(self._serializer.restore(spawned.live, {}))
        root = next(iter(spawned.live))
        root.position = options.position
        root.facing = options.facing
        root.velocity = options.velocity
        root.props.update(options.props)
        if options.parent:
            self._world.reparent(root, options.parent)
        run_to_end(self._scripts.start())

    def _make_group(self, group: _Group, authored: Iterable[Placement], data: Data) -> IncrementalTask[None]:
        dead = set(data.get("dead", ()))
        rows = data.get("rows", {})
        spawned = [(Placement.model_validate(stored), True) for stored in data.get("spawned", ())]
        # For speed, only the first plain instance of each archetype is created. The rest are copied from it.
        prototypes: dict[str | None, tuple[Entity, Components]] = {}
        copies: dict[str, tuple[Entity, _SpawnTree]] = {}
        for batch in batches([*((each, False) for each in authored), *spawned]):
            for placement, is_spawned in batch:
                name, archetype = placement.id, placement.archetype
                # What was spawned from an archetype that the designer has since deleted goes with it.
                if is_spawned and archetype is not None and archetype not in self.build.archetypes:
                    continue
                is_new = not (name in dead or name in copies or self._world.find(name))
                is_plain = is_new and placement.active and not placement.components.model_fields_set
                if is_plain and archetype in prototypes:
                    prototype, parts = prototypes[archetype]
                    member = new_tuple(
                        ResolvedEntity, (name, archetype, None, placement.pos, placement.facing, True, parts)
                    )
                    copies[name] = prototype, _SpawnTree(placement, [member], is_spawned, {})
                    continue
                tree = self._new_tree(placement, is_spawned)
                self._make_copies(group, copies)
                self._make_tree(group, tree, dead, rows)
                parts = tree.members[0].components
                if is_plain and not (parts.children or parts.scripts):
                    prototypes[archetype] = next(iter(tree.live)), parts
            self._make_copies(group, copies)
            yield from yield_after(batch)

    def _make_copies(self, group: _Group, copies: dict[str, tuple[Entity, _SpawnTree]]) -> None:
        """Create the waiting copies, in bulk if there are enough, and clear `copies`."""
        if len(copies) < _MIN_BULK_COPIES:
            for _, tree in copies.values():
                self._make_tree(group, tree, set(), {})
        else:
            wanted = [
                (prototype, name, tree.placement.pos, tree.placement.facing)
                for name, (prototype, tree) in copies.items()
            ]
            for entity, (prototype, tree) in zip(self._world.create_copies(wanted), copies.values(), strict=True):
                tree.live[entity] = tree.members[0]
                self._tree_of[entity] = tree
                group[tree] = None
                if prototype.record.props:
                    entity.record.props = deepcopy(prototype.record.props)
                if prototype in self.rules:
                    self.rules[entity] = self.rules[prototype]
        copies.clear()

    def _make_tree(
        self, group: _Group, tree: _SpawnTree, dead: set[str], rows: Data, reserved: Handle | None = None
    ) -> None:
        world = self._world
        group[tree] = None
        for member in tree.members:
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
            tree.live[entity] = member
            self._tree_of[entity] = tree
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

    def _new_tree(self, placement: Placement, spawned: bool) -> _SpawnTree:
        return _SpawnTree(placement, resolve_hierarchy(placement, self.build.archetypes), spawned)

    def _register_unknown(self) -> None:
        """Add to the scene's group the entities that scripts made with `World.create`."""
        if len(self._tree_of) < len(self._world):
            for entity in self._world:
                if entity not in self._tree_of:
                    self._register(entity, Components(), self._scene_group)

    def _register(self, entity: Entity, parts: Components, group: _Group) -> None:
        tree = self._new_tree(plain_instance(entity.id, entity.archetype).changed(components=parts), spawned=True)
        if parts.rules:
            self.rules[entity] = parts.rules
        tree.live[entity] = tree.members[0]
        self._tree_of[entity] = tree
        group[tree] = None

    def _group_data(self, group: _Group) -> IncrementalTask[Data]:
        rows: Data = {}
        self._world.events.emit("storing")  # so that mechanics bring their state up to date
        for batch in batches(_live(group).items()):
            rows |= self._serializer.to_rows(batch)
            yield from yield_after(batch)
        incomplete = (each for each in group if len(each.live) < len(each.members))
        spawned = [each for each in group if each.spawned and each.live]
        spawned.sort(key=lambda each: self._world.columns.order[next(iter(each.live)).slot])
        return {
            "rows": rows,
            "dead": [member.id for each in incomplete for member in each.members if member not in each.live.values()],
            "spawned": [each.placement.stored() for each in spawned],
        }

    def _forget(self, entities: Iterable[Entity]) -> None:
        for entity in entities:
            if old := self._tree_of.pop(entity, None):
                del old.live[entity]
                self.rules.pop(entity, None)
                self._dead_authored += not old.spawned and old in self._scene_group
                if old.spawned and not old.live:
                    (self._player_group if old in self._player_group else self._scene_group).pop(old, None)


def _live(group: _Group) -> dict[Entity, ResolvedEntity]:
    return {entity: member for each in group for entity, member in each.live.items()}
