"""What the presentation layer asks of a back end. Drawing is not here: a back end is handed each frame as data."""

from collections.abc import Callable, Collection
from typing import Protocol

from doorsmith.presentation.geometry import Size

ImageSizes = Callable[[str], Size | None]
"""Gives the size in pixels of the image at a path, or None if it is missing or damaged."""


class Measurer(Protocol):
    """The sizes that layout depends on."""

    def image_size(self, path: str) -> Size | None:
        """None if the image is missing or damaged."""

    def text_size(self, text: str, size: int, max_width: float = 10_000, bold: bool = False) -> tuple[float, float]:
        """The width and height of text whose font is `size` pixels high, wrapped at `max_width`."""


class Backend(Measurer, Protocol):
    """A platform's images, font and keys."""

    def open_images(self, read: Callable[[str], bytes]) -> None:
        """Forget all images, and read them with this from now on. It raises `InputError` for a missing one."""

    def keep_images(self, paths: Collection[str]) -> None:
        """Free the other images. They are read again if a frame needs them."""

    def set_fonts(self, usual: bytes | None, bold: bytes | None) -> tuple[bool, bool]:
        """Use TrueType or OpenType fonts, or the system's. Gives whether each one given is now in use.

        With no `bold` font, bold text is the usual one made heavier.
        """

    def key_label(self, code: str) -> str | None:
        """What the player's layout prints on the key with this W3C code. None if that is not known."""
