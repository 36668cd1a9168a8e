"""index.html, and what it tells the page's code about the game's files."""

import hashlib
import html
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from string import Template
from typing import Any

from doorsmith.backends.web.page_texts import PAGE_TEXTS, html_language
from doorsmith.banks.build import Bank, Build, Language
from doorsmith.banks.dependencies import usual_fonts
from doorsmith.banks.export import MANIFEST_FILE, Manifest
from doorsmith.banks.shipped_files import GAME_FOLDER
from doorsmith.core.problems import InputError
from doorsmith.core.script_code import SCRIPTS
from doorsmith.core.texts import named
from doorsmith.model.io.bitmap_fonts import is_bmfont
from doorsmith.model.io.media import SOUND_SUFFIXES, measure_image
from doorsmith.presentation.languages.translator import Translator

_DOWNLOADED_BY_PYTHON_JS = (".wasm", ".zip", ".json")


def page_config(
    build: Build, manifest: Manifest, game_files: Mapping[str, bytes], engine: str, engine_files: Mapping[str, bytes]
) -> dict[str, Any]:
    """The `Config` of main.js. `game_files` are the manifest and what it names."""
    game = build.game

    def files_of(paths: Iterable[str | None]) -> set[str]:
        return {stored.file for path in paths if path and (stored := manifest.asset(path))}

    in_banks = [files_of(_assets_of(entry.load())) for entry in build.banks]
    scripts = (path for path in manifest.assets if path.startswith(SCRIPTS) and path.endswith(".py"))
    at_start = {manifest.banks[0].file, *in_banks[0], *files_of(scripts)}
    at_start |= files_of([*usual_fonts(game), game.screens.title.image, game.transition.image])
    language_fonts = files_of(game.language_fonts.values())  # they can be large, and most players need none
    manifest_data = game_files[MANIFEST_FILE]
    return {
        "engine": engine,
        "engineSizes": {
            name: len(data) for name, data in engine_files.items() if name.endswith(_DOWNLOADED_BY_PYTHON_JS)
        },
        "game": GAME_FOLDER,
        # Every other name changes with its contents, so that no cache can mix two versions of a game.
        "manifest": {
            "file": f"{MANIFEST_FILE}?{hashlib.sha256(manifest_data).hexdigest()[:12]}",
            "size": len(manifest_data),
        },
        "sizes": {file: len(game_files[file]) for file in sorted(manifest.files())},
        "imageSizes": _image_sizes(manifest, game_files),
        "atStart": sorted(at_start),
        "afterStart": sorted(files_of(manifest.assets).difference(at_start, language_fonts, *in_banks)),
        "fonts": sorted(files_of(path for path in usual_fonts(game) if not is_bmfont(path))),
        "name": game.name,
        "language": html_language(game.language),
        "words": {html_language(each.code): _page_words(game.name, each) for each in build.languages},
    }


def index_html(template: bytes, boot_script: bytes, name: str, config: Mapping[str, Any]) -> bytes:
    return (
        Template(template.decode())
        .substitute(
            name=html.escape(name),
            engine=config["engine"],
            config=html.escape(json.dumps(config, separators=(",", ":"))),
            boot=f"\n{boot_script.decode()}",
        )
        .encode(errors="xmlcharrefreplace")
    )


def _page_words(game_name: str, language: Language) -> dict[str, str]:
    translate = Translator(language.load())
    return {text: words for text in (named(game_name, "title"), *PAGE_TEXTS) if (words := translate(text)) != text}


def _assets_of(bank: Bank) -> list[str]:
    return [*(texture.image for texture in bank.textures), *bank.sounds]


def _image_sizes(manifest: Manifest, game_files: Mapping[str, bytes]) -> dict[str, tuple[int, int]]:
    sizes = {}
    for path, stored in manifest.assets.items():
        if not path.lower().endswith((*SOUND_SUFFIXES, ".py")):
            with suppress(InputError):  # an image is known by its contents, and not by its name
                sizes[stored.file] = measure_image(game_files[stored.file], path)
    return sizes
