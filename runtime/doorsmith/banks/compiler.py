"""Compiling a project in memory into banks. It recompiles only what changed, and never runs a script."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from weakref import WeakKeyDictionary

from doorsmith.banks.build import SPARE_SLOTS, Bank, BankEntry, Build
from doorsmith.banks.dependencies import breaking_sounds, game_assets, scene_dependencies, usual_fonts
from doorsmith.banks.map_rooms import map_room
from doorsmith.banks.texture_packing import pack_textures
from doorsmith.core.incremental import IncrementalTask, run_to_end
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.entities.tagged_sprites import TagWriter
from doorsmith.model.game.ability_actions import with_ability_actions
from doorsmith.model.game.settings import GameModel
from doorsmith.model.identity.save_index import SceneIndex, scene_index
from doorsmith.model.io.bitmap_fonts import font_pages, is_bmfont
from doorsmith.model.project.project import GAME_FILE, ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.map_room import MapRoom
from doorsmith.model.scene.tilemap import painted_surfaces
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith.worlds.seeds import generator_stamp, scene_seed
from doorsmith.worlds.spawn_zones import with_zones_filled, zone_spawns


@dataclass
class _CompiledScene:
    """A cached bank, with the inputs that it was compiled from."""

    inputs: tuple[object, ...]
    assets: frozenset[str]
    asset_stamps: dict[str, object]
    entities: int
    stamp: str | None
    bank: Bank
    save_index: SceneIndex
    map_room: MapRoom | None


class Compiler:
    """Compiles one project. It tolerates broken references, which the editor's checks report."""

    def __init__(self, project: ProjectSource) -> None:
        self._project = project
        self._cache: WeakKeyDictionary[SceneSource, _CompiledScene] = WeakKeyDictionary()
        self._last_shared: tuple[object, ArchetypeCatalogue, set[str]] | None = None

    def whole_game(self) -> Build:
        """Compile every registered scene, the startup scene first. Raises `InputError` if there is none."""
        return run_to_end(self.building_whole_game())

    def building_whole_game(self) -> IncrementalTask[Build]:
        """`whole_game` as an incremental task, a scene a step. Abandon it if the project changes between steps."""
        if not (scenes := self._project.registered()):
            raise InputError(Problem("no-scenes", GAME_FILE, "scenes", "the game has no scenes"))
        return self._build(scenes)

    def one_scene(self, scene: SceneSource) -> Build:
        """Compile a build with only this scene, which may be a draft."""
        return run_to_end(self._build([scene]))

    def some_scenes(self, scenes: Sequence[SceneSource]) -> Build:
        """Compile a build with only these scenes. With none, it holds just the game-wide data."""
        return run_to_end(self._build(scenes))

    def usage(self, scene: SceneSource) -> tuple[int, frozenset[str]]:
        """For a scene of the last build: the entity pool that it needs, and the assets that it depends on."""
        return self._cache[scene].entities + SPARE_SLOTS, self._cache[scene].assets

    def _build(self, scenes: Sequence[SceneSource]) -> IncrementalTask[Build]:
        project = self._project
        game = project.game.model.without("editor")
        catalogue, shared_assets = self._shared(game)
        tilesets = project.tilesets_by_id()
        shared_inputs: tuple[object, ...] = (
            game.without("scenes"),
            *(source.model for source in project.archetypes.values()),
            tilesets,
        )
        shared_inputs += ([each.values for each in project.terrains_by_id().values()],)
        stamp = cache(project.files.stamp)
        startup = project.startup()
        compiled = []
        for scene in scenes:
            seed = scene_seed(scene.model, game, is_startup=scene is startup)
            inputs = (scene.revision, scene.model, seed, *shared_inputs)
            cached = self._cache.get(scene)
            if not (cached and cached.inputs == inputs and cached.asset_stamps == {a: stamp(a) for a in cached.assets}):
                cached = self._cache[scene] = self._compile(scene, seed, inputs, catalogue)
            compiled.append(cached)
            yield

        assets = shared_assets.union(*(each.assets for each in compiled))
        assets |= font_pages(assets, project.files.read)
        assets.update(tileset.image for tileset in tilesets.values())
        if scripts := project.files.find("scripts", ".py"):
            assets.update(scripts, project.files.find("assets", ""))  # a script may ask for any of them
        banks = [each.bank for each in compiled]
        included = set(scenes)
        return Build(
            game=with_ability_actions(game, catalogue.resolved),
            archetypes=TagWriter(project.files, catalogue.resolved).archetypes(),
            tilesets=dict(sorted(tilesets.items())),
            banks=[
                BankEntry(
                    index,
                    each.bank.scene.id,
                    each.bank.scene.title,
                    partial(banks.__getitem__, index),
                    each.stamp,
                    True,
                    each.save_index,
                    map_room=each.map_room,
                )
                for index, each in enumerate(compiled)
            ],
            pool=max((each.entities for each in compiled), default=0) + SPARE_SLOTS,
            assets=sorted(assets),
            read_asset=project.files.read_asset,
            left_out={scene.model.id: scene.model.title for scene in project.all_scenes() if scene not in included},
        )

    def _shared(self, game: GameModel) -> tuple[ArchetypeCatalogue, set[str]]:
        """The archetypes, and the assets that they and the game name."""
        inputs = game, [source.model for source in self._project.archetypes.values()]
        if self._last_shared is None or self._last_shared[0] != inputs:
            catalogue = self._project.catalogue()
            self._last_shared = inputs, catalogue, game_assets(game, catalogue.resolved)
        return self._last_shared[1:]

    def _compile(
        self, scene: SceneSource, seed: int, inputs: tuple[object, ...], catalogue: ArchetypeCatalogue
    ) -> _CompiledScene:
        files = self._project.files
        game = self._project.game.model
        tilesets = self._project.tilesets_by_id()
        generated = generate_scene(self._project, scene)
        source_map = generated.tilemap
        tilemap = replace(
            source_map,
            walls=source_map.walls.copy(),
            layers=[(each, grid.snapshot()) for each, grid in source_map.layers],
            painted=painted_surfaces(scene.model, scene.values, self._project.terrains_by_id()),
        )
        dimensions = tilemap.dimensions
        model = generated.model.without("editor", "format").changed(
            size=dimensions.size, tile_size=dimensions.tile_size, pixel_size=dimensions.pixel_size, seed=seed
        )
        model = with_zones_filled(model, zone_spawns(model, tilemap, seed, catalogue.resolved, tilesets))
        parents = {name for name, components in catalogue.resolved.items() if components.children}
        entity_count = sum(
            len(resolve_hierarchy(entity, catalogue.resolved))
            if entity.archetype in parents or entity.components.children
            else 1
            for entity in model.entities
        )
        images, sounds = scene_dependencies(model, game, catalogue.resolved)
        images.update(tilesets[name].image for _, grid in tilemap.layers for name in grid.tilesets if name in tilesets)
        sounds |= breaking_sounds(tilemap, tilesets)
        bitmap_fonts = set(filter(is_bmfont, usual_fonts(game)))
        images |= font_pages(bitmap_fonts, files.read)
        stamps = {path: files.stamp(path) for path in images | sounds | bitmap_fonts}
        sizes = {}
        for image in images:
            with suppress(InputError):  # it is drawn as a placeholder
                sizes[image] = files.image_size(image)
        sheet = game.limits.texture_size
        textures = pack_textures(sizes, sheet[0] if sheet else None)
        present = tuple(sorted(filter(stamps.get, sounds)))
        if (entities := TagWriter(files, catalogue.resolved).entities(model.entities)) is not model.entities:
            model = model.model_copy(update={"entities": entities})
        bank = Bank(model, tilemap, tilemap.blocked(tilesets), textures, present)
        stamp = generator_stamp(scene.model, game, seed)
        index = scene_index(model, bank.blocked, catalogue.resolved)
        room = map_room(bank, scene.model.editor, game, catalogue.resolved, tilesets)
        return _CompiledScene(inputs, frozenset(stamps), stamps, entity_count, stamp, bank, index, room)
