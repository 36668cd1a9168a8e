"""Exporting a game for browsers: the engine, the game's banks, and the page that starts them."""

import os
import tempfile
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from doorsmith.banks.export import MANIFEST_FILE, write_export
from doorsmith.banks.shipped_files import GAME_FOLDER, ICON_FILE
from doorsmith.core.files import replace_files
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.analysis.lint.script_imports import browser_import_errors
from doorsmith_editor.exchange.exporters.cache_folder import digest
from doorsmith_editor.exchange.exporters.contents.shipped_game import shipped_game
from doorsmith_editor.exchange.exporters.folder import check_target, write_folder
from doorsmith_editor.exchange.exporters.playable.notices import NOTICES_FILE
from doorsmith_editor.exchange.exporters.progress import ExportProgress, ExportResult
from doorsmith_editor.exchange.exporters.web.archives import zipped
from doorsmith_editor.exchange.exporters.web.engine import read_engine
from doorsmith_editor.exchange.exporters.web.page_config import index_html, page_config

INDEX_FILE = "index.html"
_ZIP_COMMENT = b"A Doorsmith game"
_ITCH_MAX_FILES = 1000
_ITCH_MAX_BYTES = 500_000_000
_ITCH_MAX_FILE_BYTES = 200_000_000


class Site(NamedTuple):
    files: dict[str, bytes]
    """Each comes after those that it refers to."""
    left_out: tuple[str, ...]


def build_site(project: ProjectSource, progress: ExportProgress) -> Site:
    """Check the project, and make its files in memory. Raises `InputError`."""
    build, icon, left_out = shipped_game(project, progress, browser_import_errors)
    engine = read_engine(progress)
    progress.report("Writing the game's files")
    with tempfile.TemporaryDirectory() as banks:
        manifest = write_export(build, Path(banks))
        game = {name: Path(banks, name).read_bytes() for name in (*sorted(manifest.files()), MANIFEST_FILE)}
    template, boot_script, notices = (engine.pop(name) for name in (INDEX_FILE, "boot.js", NOTICES_FILE))
    engine_folder = f"engine-{digest(*((name, sha256(data).digest()) for name, data in sorted(engine.items())))[:8]}"
    config = page_config(build, manifest, game, engine_folder, engine)
    files = {
        **{f"{engine_folder}/{name}": data for name, data in engine.items()},
        **{f"{GAME_FOLDER}/{name}": data for name, data in game.items()},
        NOTICES_FILE: notices,
        ICON_FILE: icon,
        INDEX_FILE: index_html(template, boot_script, build.game.name, config),
    }
    return Site(files, left_out)


def export_web(project: ProjectSource, folder: Path, progress: ExportProgress, with_zip: bool = False) -> ExportResult:
    """Write the site to a folder, and `with_zip` also to a zip of that name beside it. Raises `InputError`."""
    check_target(project, folder)
    archive = zip_path(folder)
    if with_zip:
        _check_zip_is_ours(archive)
    site = build_site(project, progress)
    if with_zip:
        _check_itch_limits(site.files, archive)
    write_folder(folder, "web", site.files, progress)
    if with_zip:
        replace_files({archive: zipped(site.files, comment=_ZIP_COMMENT)})
    return ExportResult(
        "a game for browsers" + (f", also zipped as {archive.name}," if with_zip else ""), site.left_out
    )


def zip_path(folder: Path) -> Path:
    return Path(f"{os.path.abspath(folder)}.zip")  # noqa: PTH100 - `resolve` would follow a link


def _check_zip_is_ours(archive: Path) -> None:
    try:
        with ZipFile(archive) as earlier:
            if earlier.comment == _ZIP_COMMENT:
                return
    except FileNotFoundError:
        return
    except (OSError, BadZipFile):
        pass
    message = "Doorsmith did not write this; move it, or export to another folder"
    raise InputError(Problem("bad-target", str(archive), "", message))


def _check_itch_limits(files: Mapping[str, bytes], archive: Path) -> None:
    sizes = [len(data) for data in files.values()]
    if len(sizes) > _ITCH_MAX_FILES or sum(sizes) > _ITCH_MAX_BYTES or max(sizes) > _ITCH_MAX_FILE_BYTES:
        message = (
            f"itch.io takes at most 1,000 files, 500 MB in all and 200 MB in one; this game has {len(sizes):,} "
            f"files and {sum(sizes) / 1e6:.0f} MB. Export it with no zip, for another host"
        )
        raise InputError(Problem("too-large", str(archive), "", message))
