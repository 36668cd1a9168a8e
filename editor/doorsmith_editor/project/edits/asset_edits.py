"""Adding image, sound and font files to a project."""

from pathlib import Path

from doorsmith.audio.decoding import decode
from doorsmith.audio.sound import SoundError
from doorsmith.core.files import read_bytes
from doorsmith.model.io.bitmap_fonts import BMFONT_SUFFIX, read_bmfont
from doorsmith.model.io.media import IMAGE_SUFFIXES, SOUND_SUFFIXES, measure_image
from doorsmith_editor.project.document.commands import AddAsset
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import slug, unique_name
from doorsmith_editor.project.edits.library_edits import add_image

SUFFIXES = {"image": IMAGE_SUFFIXES, "sound": SOUND_SUFFIXES, "font": (".ttf", ".otf", ".ttc", BMFONT_SUFFIX)}
_FONT_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf")


def add_file(document: Document, kind: str, file: Path) -> str:
    """Copy a file into assets/, unless it is there already, and return its path. Raises `InputError` or `EditError`."""
    if kind == "image":
        return add_image(document, file)
    files = document.project.files
    data = read_bytes(file)
    suffix = file.suffix.lower()
    if suffix not in SUFFIXES[kind]:
        raise EditError(f"{file}: a {kind}'s name must end in one of {', '.join(SUFFIXES[kind])}")
    if kind == "font" and suffix != BMFONT_SUFFIX and not data.startswith(_FONT_SIGNATURES):
        raise EditError(f"{file}: this is not a TrueType or OpenType font")
    if kind == "sound":
        try:
            decode(data, str(file))
        except SoundError as error:
            raise EditError(str(error)) from None
    if file.resolve().is_relative_to(files.root / "assets"):
        return file.resolve().relative_to(files.root).as_posix()
    if suffix == BMFONT_SUFFIX:
        return _add_bitmap_font(document, file, data)
    taken = (path.removesuffix(suffix) for path in files.find("assets", suffix))
    path = unique_name(f"assets/{kind}s/{slug(file.stem)}", taken, "_") + suffix
    with document.history.step(f"Add {kind}"):
        document.history.do(AddAsset(files, path, data))
    return path


def _add_bitmap_font(document: Document, file: Path, data: bytes) -> str:
    """It gets a folder of its own, since its images must keep the names that it has for them."""
    files = document.project.files
    name = slug(file.stem) + BMFONT_SUFFIX
    contents = {name: data}
    for page in read_bmfont(data, file.name).pages.values():
        if page.startswith(("/", "../")):
            raise EditError(f"{file}: its image {page} must be in its folder")
        contents[page] = read_bytes(file.parent / page)
        measure_image(contents[page], str(file.parent / page))
    taken = {"/".join(path.split("/")[:3]) for path in files.find("assets", "")}
    folder = unique_name(f"assets/fonts/{slug(file.stem)}", taken, "_")
    with document.history.step("Add font"):
        for path, content in contents.items():
            document.history.do(AddAsset(files, f"{folder}/{path}", content))
    return f"{folder}/{name}"
