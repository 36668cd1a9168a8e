"""From a project in memory to banks. It compiles again only what changed, and never runs a script."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

from doorsmith.banks.build import SPARE_SLOTS, Bank, BankEntry, Build
from doorsmith.banks.textures import lay_out
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.components import Components
from doorsmith.model.game import Game
from doorsmith.model.project import GAME_FILE, Catalogue, ProjectSource
from doorsmith.model.rules import SpawnAction
from doorsmith.model.sources import SceneSource
from doorsmith.model.tileset import Tileset


@dataclass
class _Compiled:
    inputs: tuple[object, ...]
    images: frozenset[str]
    image_sizes: dict[str, tuple[int, int]]
    bank: Bank


class Compiler:
    """Compiles one project. It tolerates references that name nothing: finding those is the checks' job."""

    def __init__(self, project: ProjectSource) -> None:
        self._project = project
        self._cache: WeakKeyDictionary[SceneSource, _Compiled] = WeakKeyDictionary()

    def whole_game(self) -> Build:
        """Every registered scene, the startup scene first. Raises `InputError` if there is none."""
        if not (scenes := self._project.registered()):
            raise InputError(Problem("no-scenes", GAME_FILE, "scenes", "the game has no scenes"))
        return self._build(scenes)

    def one_scene(self, scene: SceneSource) -> Build:
        """This scene alone, registered or not."""
        return self._build([scene])

    def _build(self, scenes: Sequence[SceneSource]) -> Build:
        project = self._project
        game, catalogue, tilesets = project.game.model, project.catalogue(), project.tilesets_by_id()
        shared_inputs = (game.without("scenes"), *(source.model for source in project.archetypes.values()), tilesets)
        sizes = _ImageSizes(project)
        compiled = [self._compile(scene, shared_inputs, catalogue, tilesets, sizes) for scene in scenes]

        assets = _images_of(catalogue.resolved.values()).union(*(each.images for each in compiled))
        assets.update(filter(None, [game.transition.image, *(tileset.image for tileset in tilesets.values())]))
        if scripts := project.files.find("scripts", ".py"):
            assets.update(scripts, project.files.find("assets", ""))  # a script may ask for any of them
        banks = [each.bank for each in compiled]
        included = set(scenes)
        return Build(
            game=game,
            archetypes=catalogue.resolved,
            tilesets=dict(sorted(tilesets.items())),
            banks=[
                BankEntry(index, bank.scene.id, bank.scene.title, partial(banks.__getitem__, index))
                for index, bank in enumerate(banks)
            ],
            pool=max(len(bank.scene.entities) for bank in banks) + SPARE_SLOTS,
            assets=sorted(assets),
            read_asset=project.files.read,
            left_out={scene.model.id: scene.model.title for scene in project.all_scenes() if scene not in included},
        )

    def _compile(
        self,
        scene: SceneSource,
        shared_inputs: tuple[object, ...],
        catalogue: Catalogue,
        tilesets: Mapping[str, Tileset],
        sizes: "_ImageSizes",
    ) -> _Compiled:
        inputs = (scene.revision, scene.model, *shared_inputs)
        cached = self._cache.get(scene)
        if cached and cached.inputs == inputs and cached.image_sizes == sizes.of(cached.images):
            return cached

        game = self._project.game.model
        live = scene.terrain(game)
        terrain = replace(
            live, walls=live.walls.copy(), layers=[(layer, grid.snapshot()) for layer, grid in live.layers]
        )
        measures = terrain.measures
        model = scene.model.without("editor", "format").changed(
            size=measures.size, tile_size=measures.tile_size, pixel_size=measures.pixel_size
        )
        images = _images_of(_cast(scene, game, catalogue))
        images.update(tilesets[name].image for _, grid in terrain.layers for name in grid.tilesets if name in tilesets)
        sheet = game.limits.texture_size
        bank = Bank(model, terrain, terrain.blocked(tilesets), lay_out(sizes.of(images), sheet[0] if sheet else None))
        self._cache[scene] = _Compiled(inputs, frozenset(images), sizes.of(images), bank)
        return self._cache[scene]


class _ImageSizes:
    """Looks at each image once in a build. One that cannot be read has no size, and is drawn as a placeholder."""

    def __init__(self, project: ProjectSource) -> None:
        self._files = project.files
        self._known: dict[str, tuple[int, int] | None] = {}

    def of(self, images: Iterable[str]) -> dict[str, tuple[int, int]]:
        for image in set(images).difference(self._known):
            self._known[image] = None
            with suppress(InputError):
                self._known[image] = self._files.image_size(image)
        return {image: size for image in images if (size := self._known[image])}


def _cast(scene: SceneSource, game: Game, catalogue: Catalogue) -> list[Components]:
    """The components of all who can appear in a scene without a script's help."""
    actions = [action for rule in (*game.rules, *scene.model.rules) for action in rule.do]
    archetypes = [game.player, *(action.spawn for action in actions if isinstance(action, SpawnAction))]
    return [*map(catalogue.inherited, archetypes), *map(catalogue.components, scene.model.entities)]


def _images_of(cast: Iterable[Components]) -> set[str]:
    return {each.sprite.image for each in cast if each.sprite and each.sprite.image}
