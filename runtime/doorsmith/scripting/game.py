"""`game`, the object through which scripts reach the run."""

from bisect import insort
from collections.abc import Mapping, MutableMapping, MutableSet
from concurrent.futures import Future
from copy import deepcopy
from types import MappingProxyType
from typing import Any

from doorsmith.audio import Voice
from doorsmith.core.guarded_collections import GuardedDict, GuardedSet
from doorsmith.core.input import Controls
from doorsmith.core.loop import TICK
from doorsmith.core.pipeline import Pipeline
from doorsmith.core.problems import UnknownName
from doorsmith.core.random_source import RandomSource
from doorsmith.ecs.entity import Entity, Facing, Handle
from doorsmith.ecs.vec import Vec, finite_pair
from doorsmith.ecs.world import World
from doorsmith.effects.particles import ParticleField
from doorsmith.mechanics.combat.damage_pipeline import Hit
from doorsmith.mechanics.combat.health import health_of, most_health_of
from doorsmith.mechanics.inventory.equipment import equip
from doorsmith.mechanics.movement import contacts
from doorsmith.mechanics.movement.bodies import collision_map_for
from doorsmith.mechanics.story.timelines import start_timeline
from doorsmith.mechanics.systems import MechanicSystems
from doorsmith.model.components.effects import Particles
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.schema.base import FACINGS
from doorsmith.navigation.routes import route_to
from doorsmith.physics.box import Box
from doorsmith.scenes.entities.spawner import SpawnOptions
from doorsmith.scenes.savegames.manager import SaveManager
from doorsmith.scenes.stack import Screen
from doorsmith.scenes.state import SceneChange
from doorsmith.scenes.transitions.director import Director
from doorsmith.scripting.brains import ScriptBrain
from doorsmith.scripting.camera import ScriptCamera
from doorsmith.scripting.context import MusicChoice, ScriptContext
from doorsmith.scripting.scene import Scene
from doorsmith.scripting.targets import Target, point_of

"""A point, an entity, or the name of a place, an entity or an archetype in the current scene."""


class Game:
    """One run, as scripts and tests see it. Whatever changes the state raises `PhaseError` if called from `update`."""

    def __init__(
        self,
        scripts: ScriptContext,
        director: Director,
        saving: SaveManager,
        particles: ParticleField,
        mechanics: MechanicSystems,
        options: Mapping[str, Any],
    ) -> None:
        self._scripts = scripts
        self._context = context = scripts.run
        self._director = director
        self._saving = saving
        self._particles = particles
        self._mechanics = mechanics
        game = context.build.game
        state = context.state
        guard = context.world.check_writable
        self.world: World = context.world
        self.random: RandomSource = state.random
        """The only randomness that replays the same."""
        self.variables: MutableMapping[str, Any] = GuardedDict(state.variables, guard, "variable")
        """They survive every change of scene. An expression reads one with `var('name')`."""
        self.latches: MutableSet[str] = GuardedSet(state.latches, guard)
        self.damage: Pipeline[Hit, None] = mechanics.health_system.pipeline
        """Every hit passes through these stages, armour first. One may change the `Hit`, or cancel it."""
        self.camera: ScriptCamera[Target] = ScriptCamera(scripts.camera, self._point)
        self.archetypes: tuple[str, ...] = tuple(context.build.archetypes)
        self.options: Mapping[str, Any] = MappingProxyType(
            {"name": game.name, "seed": game.seed, "tile_size": game.tile_size, **options}
        )
        """The game's `name`, `seed` and `tile_size`, and the `options` of `start_run`."""

    # The present

    @property
    def player(self) -> Entity:
        """It is carried through doors. A load makes a new one."""
        return self._context.player

    @property
    def scene(self) -> Scene:
        """Raises `RuntimeError` before the first scene has loaded."""
        return self._scripts.view_of(self._context.scene)

    @property
    def input(self) -> Controls:
        """The input of this tick."""
        return self._context.controls

    @property
    def tick(self) -> int:
        return self._context.state.tick

    @property
    def time(self) -> float:
        """Seconds of game time. It stands still in transitions and pauses."""
        return self.tick * TICK

    # Items

    def count(self, item: str) -> int:
        return self._context.state.inventory[item]

    def give(self, item: str, count: int = 1) -> None:
        """What is beyond the item's capacity is lost."""
        self._mechanics.facts.inventory.add(item, self._amount(item, count))

    def take(self, item: str, count: int = 1) -> bool:
        """Takes nothing, and gives False, if the player holds too few."""
        if enough := self.count(item) >= self._amount(item, count):
            self._mechanics.facts.inventory.add(item, -count)
        return enough

    @property
    def equipped(self) -> Mapping[str, str]:
        """The item in each slot, by the slot's action."""
        return MappingProxyType(dict(self._context.state.equipped))

    def equip(self, item: str, slot: str | None = None) -> bool:
        """False if it is not held, or the slot does not take it. Raises `UnknownName` for an unknown name."""
        self.world.check_writable()
        game = self._context.build.game
        if item not in (usable := [name for name, each in game.items.items() if each.use]):
            raise UnknownName("usable item", item, usable)
        if slot is not None and slot not in (slots := [each.action for each in game.slots]):
            raise UnknownName("slot", slot, slots)
        return equip(self._context, item, slot)

    # Entities

    def spawn(
        self,
        archetype: str,
        at: Target,
        *,
        facing: Facing = "south",
        velocity: tuple[float, float] = (0, 0),
        props: Mapping[str, Any] | None = None,
        parent: Entity | None = None,
    ) -> Handle:
        """The entity is made as the tick ends, and until then the handle gives None. `props` add to the archetype's.

        Raises `UnknownName` for an unknown archetype or target.
        """
        if archetype not in self.archetypes:
            raise UnknownName("archetype", archetype, self.archetypes)
        if facing not in FACINGS:
            raise UnknownName("facing", facing, FACINGS)
        self.world.check_writable(*filter(None, [parent]))
        start = SpawnOptions(self._point(at), facing, finite_pair(velocity), dict(props or {}), parent)
        return self._context.spawner.spawn_later(archetype, start)

    def route(self, entity: Entity, to: Target) -> list[Vec] | None:
        """The corners of a way for the entity's body, to within half a tile of the target. None if there is none."""
        found = self._context.target(to) if isinstance(to, str) else to
        goal = Box.of(found) if isinstance(found, Entity) else self._point(to)
        corners = route_to(collision_map_for(self._context, entity), Box.of(entity), goal)
        return None if corners is None else [Vec(*corner) for corner in corners]

    def on_ground(self, entity: Entity) -> bool:
        """Whether it falls, in a platformer scene, and stood on something at the end of its last step."""
        return contacts.is_on_ground(self._context, entity)

    def on_wall(self, entity: Entity) -> int:
        """-1 if it touches a wall or a solid body on its left, 1 if on its right, or else 0."""
        return contacts.wall_side(self._context, entity)

    def launch(self, entity: Entity, velocity: tuple[float, float], seconds: float = 0.2) -> None:
        """Throw one that falls, as a spring does. For `seconds` the stick does not steer; then it takes over smoothly.

        Raises `ValueError` for one that does not fall here.
        """
        self.world.check_writable(entity)
        contacts.launch(self._context, entity, finite_pair(velocity), seconds)

    def brain(self, entity: Entity) -> ScriptBrain:
        """To read and change its state and its settings. Raises `KeyError` if it has no brain."""
        return ScriptBrain(entity, self.world, self._mechanics.brains)

    def health(self, entity: Entity) -> int:
        """0 if it has no health component."""
        return health_of(entity)

    def max_health(self, entity: Entity) -> int:
        """With upgrades. 0 if it has no health component."""
        return most_health_of(entity)

    def hurt(self, entity: Entity, amount: int = 1, kind: str | None = None) -> bool:
        """Send damage through the pipeline, even just after another hit. Gives whether any landed."""
        self.world.check_writable(entity)
        return self._mechanics.health_system.hurt(Hit(entity, self._amount("health", amount), kind=kind))

    def heal(self, entity: Entity, amount: int | None = None) -> None:
        """All of its health, if no amount is given."""
        self.world.check_writable(entity)
        self._mechanics.health_system.heal(entity, amount and self._amount("health", amount))

    # Events

    def start_timeline(self, name: str) -> None:
        """One of the scene's timelines or the game's, unless it is running. Raises `UnknownName` if there is none."""
        self.world.check_writable()
        if not start_timeline(self._context, name, None):
            known = [*self._context.scene.model.timelines, *self._context.build.game.timelines]
            raise UnknownName("timeline", name, known)

    def emit(self, name: str, /, **data: Any) -> None:
        """Tell the listeners and the rules, now."""
        self.world.check_writable()
        self._context.events.emit(name, **data)

    def emit_later(self, seconds: float, name: str, /, **data: Any) -> None:
        """Emit after this much game time, in whatever scene. The timer is part of the state."""
        self.world.check_writable()
        if seconds < 0:
            raise ValueError(f"seconds must be 0 or more, not {seconds}")
        if self._context.codec.encode(data, f"the event {name!r}") is None:
            return  # the codec has reported why
        # Handles stay handles until a save: an id could name another scene's entity, and a new spawn has none yet.
        timer = (self.tick + max(1, round(seconds / TICK)), name, deepcopy(data))
        insort(self._context.state.timers, timer, key=lambda each: each[0])

    # Scenes

    def current_scene(self) -> str | None:
        """Its id. None before the first has loaded."""
        return self._context.scene_id

    def scene_loading(self) -> bool:
        """Whether a change of scene has been asked for, or is under way."""
        return self._director.busy or self._context.state.pending is not None

    def request_scene(
        self,
        scene: str | int,
        at: str | None = None,
        *,
        fade_out_ms: int | None = None,
        fade_in_ms: int | None = None,
        text: str | None = None,
        image: str | None = None,
    ) -> bool:
        """Go to a scene, by id, name or bank index, when this tick or transition ends. The last request wins.

        The current scene restarts from its authored data. An unknown one is refused, with False.
        """
        self.world.check_writable()
        build = self._context.build
        given = {"fade_out_ms": fade_out_ms, "fade_in_ms": fade_in_ms, "text": text, "image": image}
        look = {key: value for key, value in given.items() if value is not None}
        build.game.transition.changed(**look)  # raises now for a bad value, and not in the middle of the transition
        left_out = (scene_id for scene_id, name in build.left_out.items() if name == scene)
        scene_id = entry.id if (entry := build.entry(scene)) else next(left_out, str(scene))
        return self._context.request(SceneChange(scene_id, at, restart=True, look=look))

    def report_progress(self, share: float) -> None:
        """Move the overlay's bar from an `async on_scene_load`: from 0 to 1 of this system's work."""
        self._scripts.load_progress = min(max(share, 0.0), 1.0)

    def cover(self, screen: Screen) -> None:
        """Put a menu or a dialogue over the scene, which stops until `uncover`."""
        self.world.check_writable()
        if self._director.between_scenes:
            raise RuntimeError("there is no scene to cover yet; wait for on_scene_enter")
        self._context.stack.push(screen)

    def uncover(self) -> None:
        """Take the top screen off. Raises `RuntimeError` if nothing covers the scene."""
        if not self._context.covered:
            raise RuntimeError("nothing covers the scene")
        self._context.stack.pop()

    # Saves

    def save(self, slot: str) -> Future[None]:
        """Save as this tick or transition ends, in the background. A failure is shown to the player, and the future
        fails with `SaveError`. It is settled between ticks, so waiting on it raises; use `add_done_callback`.
        """
        return self._saving.save(slot)

    def load(self, slot: str) -> Future[None]:
        """Load as this tick ends. It fails as `save` does, and play then goes on."""
        self.world.check_writable()
        return self._saving.load(slot)

    def slots(self) -> list[str]:
        """The slots that hold a save."""
        return self._saving.service.slots()

    # Sound and effects. None of this is state, so `update` may call it too.

    def play_sound(self, path: str, volume: float = 1.0, *, loop: bool = False, owner: Entity | None = None) -> Voice:
        """It stops with the scene, or when `owner` is switched off or ends. Raises `InputError` for a bad file."""
        return self._context.sounds.play(path, volume, loop, owner)

    def play_music(self, path: str | None, volume: float = 1.0) -> None:
        """Replace the scene's music until it is left. None is silence. Raises `InputError` for a bad file."""
        self._context.sounds.play_music(path, volume)
        self._scripts.music = MusicChoice(self._context.current, path, float(volume))

    def play_clip(self, entity: Entity, clip: str | None, *, loop: bool = False) -> None:
        """Play one of its sprite's clips, once or until another is played. None stops it. A save does not keep it."""
        clips = (entity.get(Sprite) or Sprite()).clips
        names = {*clips, *(name.removesuffix(f"_{facing}") for name in clips for facing in FACINGS)}
        if clip is not None and clip not in names:
            raise UnknownName("clip", clip, sorted(names), entity.id)
        self._mechanics.clips.play_for_script(entity, clip, loop)

    def burst(self, at: Target, particles: Particles, count: int = 12) -> None:
        """Send out some particles at once. Their `rate` plays no part."""
        self._particles.emit(self._point(at), particles, count)

    def say(self, text: str) -> None:
        """Show the player a line of text for a moment."""
        self._context.notices.emit("notice", text=str(text))

    def _point(self, target: Target) -> Vec:
        return point_of(self._context, target)

    def _amount(self, item: str, count: int) -> int:
        self.world.check_writable()
        if not isinstance(item, str) or not isinstance(count, int) or count < 0:
            raise ValueError(
                f"an item is named by text and counted in whole numbers from 0, not {item!r} and {count!r}"
            )
        return count
