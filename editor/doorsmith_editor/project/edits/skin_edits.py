"""The ready-made skins, and measuring the letters of a font's sheet."""

import io
from collections import defaultdict
from functools import cache

import numpy as np

from doorsmith.model.game.font_sheet import sheet_font
from doorsmith.model.game.skin import Font, LetterWidth, Skin
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.schema.base import Model, Name
from doorsmith_editor.project.document.commands import AddAsset
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_resources import FOLDER

_SKINS = FOLDER / "skins"
_LEAST_INK = 32


class ReadySkin(Model):
    title: Name
    about: str
    skin: Skin

    def files(self) -> dict[str, bytes]:
        """By their paths in a project."""
        folder = _SKINS / "assets" / "skins" / self.title.lower()
        return {file.relative_to(_SKINS).as_posix(): file.read_bytes() for file in sorted(folder.iterdir())}


@cache
def ready_skins() -> dict[str, ReadySkin]:
    return {file.stem: read_model(ReadySkin, file.read_bytes(), file.name) for file in sorted(_SKINS.glob("*.json"))}


def use_skin(document: Document, ready: ReadySkin) -> None:
    """As one undo step. A file that the project has already is left as it is, since it may have been repainted."""
    project = document.project
    with document.history.step(f"Use the skin {ready.title}"):
        for path, data in ready.files().items():
            if project.files.stamp(path) is None:
                document.history.do(AddAsset(project.files, path, data))
        document.set_model(project.game, project.game.model.changed(skin=ready.skin), "Edit skin")


def measured_widths(font: Font, files: ProjectFiles) -> tuple[LetterWidth, ...]:
    """Each letter reaches a pixel past its last drawn one. Raises `InputError` or `EditError`."""
    from PIL import Image  # slow to import

    if not font.sheet:
        raise EditError("Choose a sheet first.")
    size = files.image_size(font.sheet)
    try:
        with Image.open(io.BytesIO(files.read_asset(font.sheet))) as image:
            pixels = np.asarray(image.convert("RGBA"))
    except OSError:
        raise EditError(f"{font.sheet} is damaged or cut short.") from None
    ink = (pixels[..., :3].max(axis=2) if pixels[..., 3].min() == 255 else pixels[..., 3]) >= _LEAST_INK
    by_width: defaultdict[int, str] = defaultdict(str)
    for letter, glyph in sheet_font(font, size).glyphs.items():
        columns = np.flatnonzero(ink[glyph.y : glyph.y + glyph.height, glyph.x : glyph.x + glyph.width].any(axis=0))
        by_width[min(1024, int(columns[-1]) + 2) if len(columns) else max(1, glyph.width // 2)] += letter
    return tuple(LetterWidth(letters=by_width[width], width=width) for width in sorted(by_width))
