"""Checks that image, sound and font files can be decoded."""

import io
import warnings

from doorsmith.audio import SoundError, decoding
from doorsmith.core.incremental import IncrementalTask
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.io.bitmap_fonts import BMFONT_SUFFIX, is_bmfont, read_bmfont
from doorsmith.model.io.media import IMAGE_SUFFIXES, SOUND_SUFFIXES, sound_error
from doorsmith.model.io.project_files import ProjectFiles

MEDIA_SUFFIXES = {"image": IMAGE_SUFFIXES, "sound": SOUND_SUFFIXES, "font": (".ttf", ".otf", ".ttc", BMFONT_SUFFIX)}
_MAX_IMAGE_SIDE = 65_535
"""The most that every format allows. Qt refuses a much longer side even in a PNG."""


def media_kind(path: str) -> str | None:
    """The kind of asset that a file's suffix indicates: image, sound or font. None for any other."""
    return next((kind for kind, suffixes in MEDIA_SUFFIXES.items() if path.lower().endswith(suffixes)), None)


class MediaChecks:
    """Decodes assets to check them. A file is decoded again only when it has changed."""

    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._results: dict[tuple[str, str], tuple[object, str | None]] = {}

    def check(self, kind: str, path: str, stamp: object) -> IncrementalTask[str | None]:
        """Why the file cannot be used as this kind of asset. None if it can."""
        if (known := self._results.get((kind, path))) is None or known[0] != stamp:
            try:
                yield from self._decode(kind, path)
                known = stamp, None
            except InputError as error:
                problem = error.problems[0]
                known = stamp, f"{problem.where}: {problem.message}" if problem.where else problem.message
            self._results[kind, path] = known
            yield
        return known[1]

    def _decode(self, kind: str, path: str) -> IncrementalTask[None]:
        data = self._files.read_asset(path)
        if kind == "image":
            _check_image(data, path, self._files.image_size(path))
        elif kind == "font" and is_bmfont(path):
            read_bmfont(data, path)
        elif kind == "font":
            _check_font(data, path)
        else:
            try:
                yield from decoding.check(data, path)
            except SoundError as error:
                raise sound_error(path, error) from None


def _check_image(data: bytes, path: str, size: tuple[int, int]) -> None:
    from PIL import Image  # slow to import

    if max(size) > _MAX_IMAGE_SIDE:
        raise InputError(Problem("bad-image", path, "", f"a side of an image can be at most {_MAX_IMAGE_SIDE} pixels"))
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data)) as image:
            image.load()
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
        raise InputError(Problem("bad-image", path, "", "this image is damaged or cut short; save it again")) from None


def _check_font(data: bytes, path: str) -> None:
    from PIL import ImageFont

    try:
        ImageFont.truetype(io.BytesIO(data))
    except OSError:
        raise InputError(Problem("bad-font", path, "", "this is not a whole TrueType or OpenType font")) from None
