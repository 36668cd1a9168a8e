"""The inputs of the last export of banks to a folder, so that the next can skip what has not changed."""

import hashlib
from contextlib import suppress
from pathlib import Path

from pydantic import Field, ValidationError

import doorsmith
from doorsmith.banks.export import StoredBank
from doorsmith.core.files import replace_files
from doorsmith.core.problems import InputError
from doorsmith.model.project.project import SOURCE_FOLDERS, ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import Model
from doorsmith_editor import analysis
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.exchange.exporters import contents
from doorsmith_editor.exchange.exporters.cache_folder import cache_folder, code_stamp, digest, keep_newest
from doorsmith_editor.exchange.exporters.contents.uses import UsedNames

LIBRARY_FOLDERS = tuple(source_folder for source_folder, kind in SOURCE_FOLDERS.items() if kind is not SceneModel)
_MAX_CACHED_EXPORTS = 32


class CachedScene(Model):
    """What the last export knew of one scene."""

    source: str
    """A digest of its file."""
    interface: str
    """Its `interface_digest`."""
    bank: StoredBank | None = None
    """None for a draft."""
    pool: int = 0
    assets: tuple[str, ...] = ()
    title: str = ""
    uses: UsedNames = Field(default_factory=UsedNames)


class ExportCache(Model):
    """What the last export to one folder was made from."""

    library: str = ""
    """A digest of the inputs that every bank shares."""
    check_inputs: str = ""
    """A digest of the other files that the checks read."""
    wanted: frozenset[str] = frozenset()
    """The names that doors and actions look for in scenes."""
    assets: dict[str, str] = Field(default_factory=dict)
    """The stamp of each asset that a bank depends on."""
    scenes: dict[str, CachedScene] = Field(default_factory=dict)


def load_cache(root: Path, folder: Path) -> ExportCache:
    """The cache for a project and an export folder. Empty if there is none, or it cannot be read."""
    try:
        return ExportCache.model_validate_json(_file(root, folder).read_bytes())
    except (OSError, ValidationError):
        return ExportCache()


def save_cache(root: Path, folder: Path, cache: ExportCache) -> None:
    file = _file(root, folder)
    with suppress(InputError, ValueError):  # the next export is only slower
        replace_files({file: cache.model_dump_json(exclude_unset=True).encode()})
    keep_newest(file.parent, _MAX_CACHED_EXPORTS)


def source_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def library_digest(project: ProjectSource) -> str:
    sources = [
        (path, each.encode())
        for source_folder in LIBRARY_FOLDERS
        for path, each in getattr(project, source_folder).items()
    ]
    game = project.game.model.without("scenes", "editor", "include").stored()
    return digest(code_stamp(doorsmith, analysis, contents), game, sorted(sources))


def check_inputs_digest(project: ProjectSource) -> str:
    files = project.files
    folders = ("scripts", "stamps", "templates", "languages")
    paths = [path for folder in folders for path in files.find(folder, ".py", ".json", ".po")]
    return digest(project.game.model.scenes, [(path, files.stamp(path)) for path in paths])


def wanted_names(index: ProjectIndex) -> frozenset[str]:
    arrivals = {link.at for link in index.links() if link.at}
    return frozenset(arrivals | {use.name for file_index in index.all_files() for use in file_index.local_names})


def interface_digest(index: ProjectIndex, scene: SceneSource, wanted: frozenset[str]) -> str:
    """A digest of what a scene requires of and provides to others.

    While it is unchanged, an edit breaks no other scene.
    """
    file_index = index.scenes[scene]
    requires = (
        {(link.to, link.at) for link in file_index.links},
        {(use.kind, use.name, use.scene) for use in file_index.local_names},
    )
    provides = (
        file_index.targets & wanted,
        file_index.spawns,
        scene.model.timelines,
        file_index.assignments,
        file_index.prop_types,
    )
    return digest(scene.model.id, scene.model.title, [sorted(map(repr, each)) for each in (*requires, *provides)])


def _file(root: Path, folder: Path) -> Path:
    return cache_folder("exports") / f"{digest(str(root), str(folder.absolute()))}.json"
