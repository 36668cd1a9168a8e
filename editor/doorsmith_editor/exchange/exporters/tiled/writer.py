"""Writing all of a Tiled export."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.exchange.exporters.folder import asset_file, write_folder
from doorsmith_editor.exchange.exporters.progress import ExportProgress, ExportResult
from doorsmith_editor.exchange.exporters.resolved import ResolvedGame, ResolvedScene, abbreviated_list
from doorsmith_editor.exchange.exporters.tiled.json_maps import encode_tmj
from doorsmith_editor.exchange.exporters.tiled.maps import MapWriter, map_file
from doorsmith_editor.exchange.exporters.tiled.nodes import encode
from doorsmith_editor.exchange.exporters.tiled.tilesets import TsxWriter
from doorsmith_editor.project.document.naming import counted

WORLD_FILE = "game.world"
_GAP = 64


def export_tiled(project: ProjectSource, folder: Path, progress: ExportProgress) -> ExportResult:
    """Check the project, and export it as Tiled maps, tilesets and a world. Raises `InputError`."""
    return _export(project, folder, progress, as_json=False)


def export_tiled_json(project: ProjectSource, folder: Path, progress: ExportProgress) -> ExportResult:
    """As `export_tiled`, with each map as JSON that has its tilesets in it. Raises `InputError`."""
    return _export(project, folder, progress, as_json=True)


def _export(project: ProjectSource, folder: Path, progress: ExportProgress, as_json: bool) -> ExportResult:
    game = ResolvedGame(project, folder, progress)
    suffix = ".tmj" if as_json else ".tmx"
    titles = Counter(model.title for model in game.build.tilesets.values())
    tilesets = {}
    for name, model in game.build.tilesets.items():
        # Phaser finds a map's tilesets by their names.
        title = f"{model.title} ({name})" if as_json and titles[model.title] > 1 else model.title
        tilesets[name] = TsxWriter(model, project.files, title, even_margins=as_json)
    maps = {}
    roots = {}
    for scene in game.each_scene(progress):
        maps[scene.model.title] = writer = MapWriter(scene, tilesets, suffix, scene is game.scenes[0])
        roots[map_file(scene.model.id, suffix)] = writer.element()
    files = {asset_file(path): project.files.read_asset(path) for path in sorted(game.contents.included_files)}
    sheets = {tileset.file: tileset.element(files) for tileset in tilesets.values()}
    if as_json:
        by_source = {f"../{file}": element for file, element in sheets.items()}
        files |= {file: encode_tmj(root, by_source) for file, root in roots.items()}
    else:
        files |= {file: encode(root) for file, root in (sheets | roots).items()}
    files[WORLD_FILE] = _world(game.scenes, suffix)
    left_out = (*game.unused, *game.left_out(), *_left_out(game, maps))
    write_folder(folder, "tiled-json" if as_json else "tiled", files, progress)
    return ExportResult(f"{counted(len(maps), 'map')}, {counted(len(tilesets), 'tileset')} and a world", left_out)


def _world(scenes: Sequence[ResolvedScene], suffix: str) -> bytes:
    """The .world file. Scenes with no position in the world map go in rows below the others."""
    corners = {scene: scene.world for scene in scenes if scene.world}
    left = min((x for x, _ in corners.values()), default=0)
    top = max((y + scene.dimensions.pixel_size[1] + _GAP for scene, (_, y) in corners.items()), default=0)
    rest = [scene for scene in scenes if scene not in corners]
    across = max(1, math.ceil(math.sqrt(len(rest))))
    for row in (rest[start : start + across] for start in range(0, len(rest), across)):
        x = left
        for scene in row:
            corners[scene] = (x, top)
            x = x + scene.dimensions.pixel_size[0] + _GAP
        top += max(scene.dimensions.pixel_size[1] for scene in row) + _GAP
    keys = ("fileName", "x", "y", "width", "height")
    rows = [(map_file(scene.model.id, suffix), *corners[scene], *scene.dimensions.pixel_size) for scene in scenes]
    maps = [dict(zip(keys, row, strict=True)) for row in rows]
    return json.dumps({"maps": maps, "onlyShowAdjacentMaps": False, "type": "world"}, indent=1).encode() + b"\n"


def _left_out(game: ResolvedGame, maps: dict[str, MapWriter]) -> Iterator[str]:
    yield "The game's settings and rules, timelines, spawn zones' tables and terrain values. The JSON export has them."
    yield "Sounds, and entities' pictures. Entities are outlines on object layers, which start hidden."
    if names := [name for name, writer in maps.items() if writer.has_tile_objects]:
        scenes = abbreviated_list(names)
        yield f"The grids of layers whose cells are not the map's size, in {scenes}. Their tiles are objects."
    if names := [name for name, writer in maps.items() if writer.lost_tiles]:
        yield f"Tiles that lie off their tileset's image, in {abbreviated_list(names)}."
