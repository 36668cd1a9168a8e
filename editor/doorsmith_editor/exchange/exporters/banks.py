"""Exporting banks incrementally.

Only changed scenes are compiled and written, with the same result as a full export.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from doorsmith.banks.build import Build
from doorsmith.banks.compiler import Compiler
from doorsmith.banks.export import is_bank_intact, write_export
from doorsmith.core.problems import InputError, Problem
from doorsmith.core.transaction import finish_interrupted
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.project.project import GAME_FILE, ProjectSource, read_project, read_source
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.analysis.checks.run import find_problems
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.exchange.exporters.bank_cache import (
    LIBRARY_FOLDERS,
    CachedScene,
    ExportCache,
    check_inputs_digest,
    interface_digest,
    library_digest,
    load_cache,
    save_cache,
    source_digest,
    wanted_names,
)
from doorsmith_editor.exchange.exporters.contents.report import left_out_lines
from doorsmith_editor.exchange.exporters.contents.selection import select_contents
from doorsmith_editor.exchange.exporters.contents.uses import bank_uses
from doorsmith_editor.exchange.exporters.folder import check_target
from doorsmith_editor.exchange.exporters.progress import ExportProgress, ExportResult
from doorsmith_editor.project.document.naming import counted

T = TypeVar("T")
_CROSS_SCENE_ERRORS = ("missing-file", "unknown-scene", "unknown-target", "unknown-timeline")


def export_banks(project: ProjectSource, folder: Path, progress: ExportProgress) -> ExportResult:
    """Check the whole project, and export it. Raises `InputError`."""
    check_target(project, folder)
    progress.report("Checking the scenes")
    index = ProjectIndex(project)
    compiler = Compiler(project)
    if errors := _errors(index, compiler):
        raise InputError(*errors)
    sources = {path: source_digest(scene.encode()) for path, scene in project.scenes.items()}
    now = ExportCache(
        library=library_digest(project), check_inputs=check_inputs_digest(project), wanted=wanted_names(index)
    )
    last = load_cache(project.files.root, folder)
    kept = _unchanged(project, sources, last, folder) if last.library == now.library else {}
    return _write(index, compiler, sources, kept, now, folder, progress)


def export_saved_banks(root: Path, folder: Path, progress: ExportProgress) -> ExportResult:
    """`export_banks` from disk. If the edits cannot have broken other scenes, those are not even parsed."""
    try:
        project = _without_scenes(root)
    except InputError:
        project = None  # the full read gives the better error message
    incremental = project and _export_edits(project, folder, progress)
    return incremental or export_banks(read_project(root), folder, progress)


def _export_edits(project: ProjectSource, folder: Path, progress: ExportProgress) -> ExportResult | None:
    """Export, reading only the edited scenes. None if the whole project has to be checked."""
    files = project.files
    game = project.game.model
    last = load_cache(project.files.root, folder)
    paths = {*project.registered_paths(), *files.find("scenes", ".json")}
    if game.budget != "desktop" or paths != last.scenes.keys():
        return None
    if (last.library, last.check_inputs) != (library_digest(project), check_inputs_digest(project)):
        return None
    try:
        contents = {path: files.read(path) for path in sorted(paths)}
        sources = {path: source_digest(data) for path, data in contents.items()}
        kept = _unchanged(project, sources, last, folder)
        project.scenes = {
            path: SceneSource.read(path, data, game) for path, data in contents.items() if path not in kept
        }
    except InputError:
        return None
    index = ProjectIndex(project)
    compiler = Compiler(project)
    if any(interface_digest(index, scene, last.wanted) != last.scenes[scene.path].interface for scene in index.scenes):
        return None
    if any(each.file in project.scenes or each.code not in _CROSS_SCENE_ERRORS for each in _errors(index, compiler)):
        return None
    return _write(index, compiler, sources, kept, last, folder, progress)


def _without_scenes(root: Path) -> ProjectSource:
    finish_interrupted(root)
    files = ProjectFiles(root)
    game = read_model(GameModel, files.read(GAME_FILE), GAME_FILE)
    project = ProjectSource(files, Source(GAME_FILE, game))
    for source_folder in LIBRARY_FOLDERS:
        getattr(project, source_folder).update(
            {path: read_source(path, files.read(path), game) for path in files.find(source_folder, ".json")}
        )
    return project


def _errors(index: ProjectIndex, compiler: Compiler) -> list[Problem]:
    return [problem for problem in find_problems(index, compiler) if problem.severity == "error"]


def _unchanged(
    project: ProjectSource, sources: Mapping[str, str], last: ExportCache, folder: Path
) -> dict[str, CachedScene]:
    indices = {path: position for position, path in enumerate(project.registered_paths())}
    touched = {path for path, stamp in last.assets.items() if repr(project.files.stamp(path)) != stamp}
    kept = {}
    for path, scene in last.scenes.items():
        if sources.get(path) != scene.source or touched.intersection(scene.assets):
            continue
        bank = scene.bank
        position = indices.get(path)
        if bank is None and position is None:
            kept[path] = scene
        # The startup scene has a seed of its own.
        elif bank and position is not None and (bank.index == 0) == (position == 0) and is_bank_intact(folder, bank):
            kept[path] = scene.model_copy(update={"bank": bank.model_copy(update={"index": position})})
    return kept


def _write(
    index: ProjectIndex,
    compiler: Compiler,
    sources: Mapping[str, str],
    kept: Mapping[str, CachedScene],
    export_cache: ExportCache,
    folder: Path,
    progress: ExportProgress,
) -> ExportResult:
    project = index.project
    scenes = dict(kept)
    for scene in index.scenes:
        seen = CachedScene(
            source=sources[scene.path],
            title=scene.model.title,
            interface=interface_digest(index, scene, export_cache.wanted),
        )
        scenes[scene.path] = kept.get(scene.path, seen).changed(interface=seen.interface)
    progress.report("Compiling the scenes")
    edited = [scene for scene in project.registered() if scene.path not in kept]
    build = compiler.some_scenes(edited)
    for scene, entry in zip(edited, build.banks, strict=True):
        pool, assets = compiler.usage(scene)
        scenes[scene.path] = scenes[scene.path].changed(pool=pool, assets=sorted(assets), uses=bank_uses(entry.load()))
    stamp = cache(project.files.stamp)
    stamps = {path: repr(stamp(path)) for scene in scenes.values() for path in scene.assets}
    contents = select_contents(project, build, (each.uses for each in scenes.values()))
    build = replace(contents.applied_to(build), pool=max(each.pool for each in scenes.values()))
    manifest = write_export(_with_progress(build, progress), folder, [each.bank for each in kept.values() if each.bank])
    for path, bank in zip(project.registered_paths(), manifest.banks, strict=True):
        scenes[path] = scenes[path].model_copy(update={"bank": bank})
    save_cache(project.files.root, folder, export_cache.model_copy(update={"assets": stamps, "scenes": scenes}))
    rebuilt = f" ({len(edited)} rebuilt)" if len(edited) < len(manifest.banks) else ""
    drafts = [each.title for _, each in sorted(scenes.items()) if each.bank is None]
    what = f"{counted(len(manifest.banks), 'bank')}{rebuilt} and {counted(len(manifest.assets), 'asset')}"
    return ExportResult(what, tuple(left_out_lines(project, contents, drafts)))


def _with_progress(build: Build, progress: ExportProgress) -> Build:
    """The build, reporting progress as it is read. All reading precedes any writing, so cancelling is safe."""
    total = len(build.banks) + len(build.assets)
    done = count(1)
    if not total:
        progress.commit()

    def reported(name: str, read: Callable[[], T]) -> T:
        number = next(done)
        progress.report(name, number / (total + 1))
        if number == total:
            progress.commit()
        return read()

    banks = [replace(entry, load=partial(reported, entry.name, entry.load)) for entry in build.banks]
    return replace(build, banks=banks, read_asset=lambda path: reported(path, partial(build.read_asset, path)))
