"""What the last export of banks to a folder was made from, so that the next can pass over what has not changed."""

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

LIBRARY_FOLDERS = tuple(home for home, kind in SOURCE_FOLDERS.items() if kind is not SceneModel)
_MOST_MEMORIES = 32


class CachedScene(Model):
    source: str
    """A digest of its file."""
    outline: str
    """A digest of all that ties it to other scenes."""
    bank: StoredBank | None = None
    """None for a draft."""
    pool: int = 0
    assets: tuple[str, ...] = ()
    title: str = ""
    uses: UsedNames = Field(default_factory=UsedNames)


class ExportCache(Model):
    library: str = ""
    """A digest of all that every bank is made from."""
    surroundings: str = ""
    """A digest of what else the checks read."""
    wanted: frozenset[str] = frozenset()
    """The names that doors and actions look for in scenes."""
    assets: dict[str, str] = Field(default_factory=dict)
    """The stamp of each file that a bank calls for."""
    scenes: dict[str, CachedScene] = Field(default_factory=dict)


def load_cache(root: Path, folder: Path) -> ExportCache:
    """An empty one, if there is none that can be read."""
    try:
        return ExportCache.model_validate_json(_file(root, folder).read_bytes())
    except (OSError, ValidationError):
        return ExportCache()


def save_cache(root: Path, folder: Path, memory: ExportCache) -> None:
    file = _file(root, folder)
    with suppress(InputError, ValueError):  # the next export is only slower
        replace_files({file: memory.model_dump_json().encode()})
    keep_newest(file.parent, _MOST_MEMORIES)


def source_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def library_digest(project: ProjectSource) -> str:
    sources = [(path, each.encode()) for home in LIBRARY_FOLDERS for path, each in getattr(project, home).items()]
    game = project.game.model.without("scenes", "editor", "include").stored()
    return digest(code_stamp(doorsmith, analysis, contents), game, sorted(sources))


def surroundings_digest(project: ProjectSource) -> str:
    files = project.files
    paths = [path for folder in ("scripts", "stamps", "templates") for path in files.find(folder, ".py", ".json")]
    return digest(project.game.model.scenes, [(path, files.stamp(path)) for path in paths])


def wanted_names(survey: ProjectIndex) -> frozenset[str]:
    arrivals = {link.at for link in survey.links() if link.at}
    return frozenset(arrivals | {use.name for facts in survey.everything() for use in facts.local_names})


def outline(survey: ProjectIndex, scene: SceneSource, wanted: frozenset[str]) -> str:
    """What a scene asks of others and offers them. While it stays the same, an edit can break no other scene."""
    facts = survey.scenes[scene]
    asks = {(link.to, link.at) for link in facts.links}, {(use.kind, use.name, use.scene) for use in facts.local_names}
    offers = facts.targets & wanted, facts.spawns, scene.model.timelines, facts.assignments, facts.prop_types
    return digest(scene.model.id, scene.model.title, [sorted(map(repr, each)) for each in (*asks, *offers)])


def _file(root: Path, folder: Path) -> Path:
    return cache_folder("exports") / f"{digest(str(root), str(folder.absolute()))}.json"
