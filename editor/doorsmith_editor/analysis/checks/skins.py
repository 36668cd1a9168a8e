"""Checks of a skin's boxes, and of bitmap fonts. A file that is missing or damaged is reported where it is named."""

from collections.abc import Iterator
from contextlib import suppress

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.game.font_sheet import sheet_cells, sheet_font
from doorsmith.model.game.skin import Font, SkinBox
from doorsmith.model.io.bitmap_fonts import is_bmfont, read_bmfont
from doorsmith.model.project.project import GAME_FILE
from doorsmith.model.schema.references import find_references
from doorsmith_editor.analysis.index.file_index import FileLocation
from doorsmith_editor.analysis.index.project_index import ProjectIndex


def skin_problems(index: ProjectIndex) -> Iterator[Problem | None]:
    """Yields None between pieces of work, as points to pause."""
    files = index.project.files
    for mark, path, where, holder in find_references(index.project.game.model):
        location = FileLocation(GAME_FILE, where)
        with suppress(InputError):
            if isinstance(holder, SkinBox):
                yield from _box_problems(holder, files.image_size(path), where.removesuffix(".image"))
            elif isinstance(holder, Font) and mark.kind == "image" and not holder.file:
                yield from _sheet_problems(holder, files.image_size(path), location)
            elif mark.kind == "font" and is_bmfont(path):
                yield from _page_problems(path, index, location)


def _box_problems(box: SkinBox, size: tuple[int, int], where: str) -> Iterator[Problem]:
    x, y, width, height = box.rect or (0, 0, *size)
    left, top, right, bottom = box.slices
    if not (width and height) or x + width > size[0] or y + height > size[1]:
        message = f"this is not a part of {box.image}, which is {size[0]} × {size[1]} pixels"
        yield FileLocation(GAME_FILE, f"{where}.rect").problem("bad-slices", message)
    elif left + right >= width or top + bottom >= height:
        message = (
            f"the slices take {left + right} × {top + bottom} pixels, which leaves no middle "
            f"in the {width} × {height} of {box.image}"
        )
        yield FileLocation(GAME_FILE, f"{where}.slices").problem("bad-slices", message)


def _sheet_problems(font: Font, size: tuple[int, int], location: FileLocation) -> Iterator[Problem]:
    glyphs = sheet_font(font, size).glyphs
    sheet = f"{font.sheet}, which is {size[0]} × {size[1]} pixels"
    cells = f"cells of {font.cell[0]} × {font.cell[1]}"
    if not glyphs:
        yield location.problem("bad-font", f"no letter fits in {sheet}, with {cells}")
    elif lost := [letter for letter, *_ in sheet_cells(font.letters, 1) if letter not in glyphs]:
        message = f"the letters from {lost[0]!r} on do not fit in {sheet}, with {cells}"
        yield location.problem("letters-outside-sheet", message, "warning")


def _page_problems(path: str, index: ProjectIndex, location: FileLocation) -> Iterator[Problem | None]:
    files = index.project.files
    font = read_bmfont(files.read(path), path)
    for number, page in font.pages.items():
        if fault := (yield from index.media.check("image", page, files.stamp(page))):
            yield location.problem("bad-font", f"{path} needs the image {page}: {fault}")
            continue
        width, height = files.image_size(page)
        on_page = ((letter, glyph) for letter, glyph in font.glyphs.items() if glyph.page == number and glyph.width)
        outside = (letter for letter, each in on_page if each.x + each.width > width or each.y + each.height > height)
        if letter := next(outside, None):
            message = f"{path} puts {letter!r} outside {page}, which is {width} × {height} pixels"
            yield location.problem("letters-outside-sheet", message, "warning")
