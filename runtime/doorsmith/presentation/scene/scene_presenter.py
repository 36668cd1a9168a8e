"""A run's current scene as a frame, and what lies under a point of the screen."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from doorsmith.core.loop import TICKS_PER_SECOND
from doorsmith.ecs.columns import Columns, Floats
from doorsmith.ecs.entity import Entity
from doorsmith.model.components.effects import Light
from doorsmith.presentation.backend import Backend
from doorsmith.presentation.geometry import PixelRect, Point, Rect, Size
from doorsmith.presentation.scene.gear import picture_offsets, with_chains
from doorsmith.presentation.scene.lighting import LightMap, lay_out_lights
from doorsmith.presentation.scene.lock_watcher import LockWatcher
from doorsmith.presentation.scene.locks import with_locks
from doorsmith.presentation.scene.parallax import ParallaxLayout, from_parallax_origin
from doorsmith.presentation.scene.particles import lay_out_particles
from doorsmith.presentation.scene.poses import current_poses, with_detached_clips
from doorsmith.presentation.scene.scene_frame import SceneFrame, lay_out_scene
from doorsmith.presentation.scene.slope_feet import sink_onto_slopes
from doorsmith.presentation.scene.sprites import SpriteBatch, SpriteLayout
from doorsmith.presentation.scene.tile_catalogue import TileCatalogue
from doorsmith.presentation.scene.tile_layout import TileLayout
from doorsmith.presentation.shapes import FillShape
from doorsmith.presentation.view import View, camera_view
from doorsmith.run import Run
from doorsmith.scenes.live_scene import LiveScene
from doorsmith.scenes.transitions.loading import as_bytes

_BLACK = "#000000"
_FULL_LIGHT = "#ffffff"
_PLAYER_DEPTH_BIAS = 0.13  # so that a player who stands beside a door, or a crate, is drawn in front of it
_FUSE_DEPTH_BIAS = 0.4  # so that a bomb with no room ahead, which lies at the player's feet, is not hidden


def _oldest_first(columns: Columns) -> NDArray[np.intp]:
    slots = np.flatnonzero(columns.active)
    return slots[np.argsort(columns.order[slots], kind="stable")]


class ScenePresenter:
    """Reads a run, and never changes it. Entities are shown between their last two ticks' positions."""

    def __init__(self, run: Run, backend: Backend) -> None:
        self._run = run
        self._backend = backend
        self._scene: LiveScene | None = None
        self._tiles: TileLayout | None = None
        self._parallax: ParallaxLayout | None = None
        self._tilemap_revision = 0
        self._sprites: SpriteLayout | None = None
        self._lit_entities = run.context.world.query(Light)
        self._locks = LockWatcher(run)
        backend.open_images(self._read_image)

    @property
    def tile_size(self) -> int:
        return self._run.context.scene.tilemap.terrain.dimensions.tile_size

    def view(self, screen: Size) -> View:
        context = self._run.context
        resolution = context.build.game.display.resolution
        return camera_view(screen, resolution, context.scene.tilemap.terrain.dimensions, self._run.camera)

    def to_screen(self, screen: Size, tiles: Point) -> Point:
        return self.view(screen).to_screen(tiles, self.tile_size)

    def to_tiles(self, screen: Size, point: Point) -> Point:
        return self.view(screen).to_tiles(point, self.tile_size)

    def entities_at(self, tiles: Point) -> list[Entity]:
        """The entities whose pictures cover a point, from the front to the back."""
        slots = self._active_slots()
        rows = self._sprite_layout().rows_at(self._batch(slots), tiles)
        return self._run.context.world.at_slots(slots[rows].tolist())

    def lay_out(self, screen: Size) -> tuple[list[FillShape], SceneFrame | None]:
        """A frame's backdrop and scene."""
        run = self._run
        if run.director.between_scenes or run.director.transition.overlay:
            return [FillShape(Rect(0, 0, *screen), _BLACK)], None
        view = self.view(screen)
        time_ms = run.context.state.tick * 1000 // TICKS_PER_SECOND
        tiles = self._tile_layout()
        sprites = self._sprite_layout()
        slots = self._active_slots()
        batch = with_locks(self._batch(slots), self._locked_rows(slots), sprites, time_ms)
        batch = with_detached_clips(batch, run.mechanics.clips, sprites.appearances)
        batch = with_chains(batch, run, sprites.appearances)
        if self._parallax is None or self._parallax.tiles is not tiles:
            self._parallax = ParallaxLayout(tiles)
        camera = from_parallax_origin(view.centre(), run.context.scene.model, tiles.tilemap.dimensions)
        batch = sprites.with_parallax(batch, (camera[0] / self.tile_size, camera[1] / self.tile_size))
        chunks = partial(self._parallax.lay_out, camera=camera)
        frame = lay_out_scene(view, tiles, sprites, batch, time_ms, chunks=chunks)._replace(
            lights=self._lights(view, slots, batch.positions, time_ms),
            particles=lay_out_particles(view, self.tile_size, run.particles.rows),
        )
        return self._backdrop(screen, view), frame

    def _backdrop(self, screen: Size, view: View) -> list[FillShape]:
        """Black bars around the viewport, and the background colour around a scene that is too small to fill it."""
        scene = self._run.context.scene
        ground = view.device_rect(0, 0, *scene.tilemap.terrain.dimensions.pixel_size)
        bars = [FillShape(Rect(*part), _BLACK) for part in PixelRect(0, 0, *screen).without(view.area)]
        return bars + [FillShape(Rect(*part), scene.model.background or _BLACK) for part in view.area.without(ground)]

    def _lights(self, view: View, slots: NDArray[np.intp], positions: Floats, time_ms: int) -> LightMap | None:
        ambient = self._run.context.scene.model.ambient
        if ambient.lower() == _FULL_LIGHT:
            return None
        entities = list(self._lit_entities)
        points = positions[self._rows_of(entities, slots)].tolist()
        lights = zip((entity[Light] for entity in entities), points, strict=True)
        return lay_out_lights(view, self.tile_size, ambient, lights, time_ms)

    def _active_slots(self) -> NDArray[np.intp]:
        """In the order in which their entities were made. A batch has its rows in this order."""
        return self._run.context.world.columns.derived(_oldest_first)

    def _rows_of(self, entities: list[Entity], slots: NDArray[np.intp]) -> NDArray[np.intp]:
        order = self._run.context.world.columns.order
        return order[slots].searchsorted([order[entity.slot] for entity in entities])

    def _locked_rows(self, slots: NDArray[np.intp]) -> dict[int, bool]:
        locked = self._locks.locked()
        return dict(zip(self._rows_of(list(locked), slots).tolist(), locked.values(), strict=True)) if locked else {}

    def _batch(self, slots: NDArray[np.intp]) -> SpriteBatch:
        columns = self._run.context.world.columns
        before = columns.previous.take(slots, axis=0)
        now = columns.position.take(slots, axis=0)
        velocity = columns.velocity.take(slots, axis=0)
        foot_offsets = columns.half[slots, 1]
        foot_offsets[slots == self._run.context.player.slot] += _PLAYER_DEPTH_BIAS
        if burning := self._run.mechanics.facts.blasts.burning():
            foot_offsets[self._rows_of(burning, slots)] += _FUSE_DEPTH_BIAS
        poses = current_poses(self._run)
        posed_rows = self._rows_of(list(poses), slots).tolist() if poses else []
        positions = before + (now - before) * self._run.alpha
        sink_onto_slopes(self._run.context, slots, positions)
        for entity, offset in picture_offsets(self._run).items():
            row = self._rows_of([entity], slots)
            positions[row] += offset
            foot_offsets[row] += 2 * _PLAYER_DEPTH_BIAS - offset.y  # in front of the player, however high it is drawn
        return SpriteBatch(
            positions=positions,
            foot_offsets=foot_offsets,
            appearances=columns.look[slots],
            facings=columns.facing[slots],
            walking=(velocity[:, 0] != 0) | (velocity[:, 1] != 0),
            poses=dict(zip(posed_rows, poses.values(), strict=True)),
        )

    def _tile_layout(self) -> TileLayout:
        """The current scene's, brought up to date with the tiles that scripts have set."""
        context = self._run.context
        live = context.scene.tilemap
        if context.scene is not self._scene:
            self._scene = context.scene
            self._backend.keep_images({texture.image for texture in context.scene.bank.textures})
            self._tiles = None
        missed = live.revision - self._tilemap_revision
        self._tilemap_revision = live.revision
        if self._tiles is None or self._tiles.tilemap is not live.terrain or missed > len(live.recent):
            self._tiles = TileLayout(live.terrain, TileCatalogue(context.build.tilesets, self._backend.image_size))
        elif missed:
            for changed in list(live.recent)[-missed:]:
                self._tiles.invalidate(PixelRect(*changed))
        return self._tiles

    def _sprite_layout(self) -> SpriteLayout:
        context = self._run.context
        appearances = context.spawner.column_sync.looks
        if self._sprites is None or self._sprites.appearances is not appearances:
            self._sprites = SpriteLayout(appearances, self._backend.image_size, context.build.game.tile_size)
        return self._sprites

    def _read_image(self, path: str) -> bytes:
        with self._run.context.assets.scope() as scope:  # it is read again only if no scene holds it
            return scope.load(path, as_bytes).get()
