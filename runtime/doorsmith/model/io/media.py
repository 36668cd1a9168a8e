"""The image and sound formats that a project may use, and measuring an image."""

import io
import warnings

from doorsmith.audio.sound import SoundError
from doorsmith.core.problems import InputError, Problem

_ASEPRITE_SUFFIXES = (".aseprite", ".ase")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", *_ASEPRITE_SUFFIXES)
_IMAGE_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP")
SOUND_SUFFIXES = (".wav", ".ogg", ".mp3", ".flac")
MAX_IMAGE_PIXELS = 8192 * 8192


def is_aseprite(path: str | None) -> bool:
    return path is not None and path.lower().endswith(_ASEPRITE_SUFFIXES)


def exported_name(path: str) -> str:
    """An asset's path, with the suffix of what `ProjectFiles.read_asset` gives for it."""
    return f"{path}.png" if is_aseprite(path) else path


def sound_error(path: str, error: SoundError) -> InputError:
    """Convert a decoding error into an `InputError` for the sound at `path`."""
    return InputError(Problem("bad-sound", path, "", str(error).removeprefix(f"{path}: ")))


def measure_image(data: bytes, file: str) -> tuple[int, int]:
    """An image's width and height, read without decoding it. Raises `InputError`."""
    from PIL import Image  # slow to import, and a game with no art never needs it

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS) as image:
            width, height = image.size
            image.verify()
    except Image.DecompressionBombError:
        width = height = MAX_IMAGE_PIXELS
    except (OSError, ValueError, SyntaxError, IndexError):
        raise InputError(
            Problem("bad-image", file, "", "this is not a whole PNG, JPEG, BMP, GIF or WebP image")
        ) from None
    if width * height > MAX_IMAGE_PIXELS:
        raise InputError(Problem("bad-image", file, "", "an image can have at most 8192 × 8192 pixels"))
    return width, height
