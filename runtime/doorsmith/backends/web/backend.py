"""The browser as a back end of the presentation layer."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache

from doorsmith.backends.web.frame_encoder import FrameEncoder
from doorsmith.backends.web.page_api import Page
from doorsmith.banks.export import Manifest
from doorsmith.presentation.frame import Frame
from doorsmith.presentation.geometry import Size
from doorsmith.presentation.ui.ui_frame import UiFrame

_MAX_MEASURED_TEXTS = 1000


class WebBackend:
    """A `Backend` that also draws frames.

    A browser decodes images asynchronously, so the export measures them: `image_sizes` goes by their files.
    """

    def __init__(self, page: Page, manifest: Manifest, image_sizes: Mapping[str, Sequence[int]]) -> None:
        self._page = page
        self._renderer = page.renderer
        self._manifest = manifest
        self._image_sizes = image_sizes
        self._encoder = FrameEncoder(self._image_file)
        self._text_sizes = lru_cache(_MAX_MEASURED_TEXTS)(self._measure_text)

    def open_images(self, read: Callable[[str], bytes]) -> None:
        """The page has the images' bytes already."""

    def keep_images(self, paths: Collection[str]) -> None:
        self._encoder.forget_pictures()
        self._renderer.keepImages(json.dumps([self._image_file(path) for path in paths]))

    def set_fonts(self, usual: bytes | None, bold: bytes | None) -> tuple[bool, bool]:
        self._text_sizes.cache_clear()
        return self._renderer.setFont(usual, False), self._renderer.setFont(bold, True)

    def key_label(self, code: str) -> str | None:
        return self._page.keyLabel(code)

    def image_size(self, path: str) -> Size | None:
        size = self._image_sizes.get(self._image_file(path) or "")
        return (size[0], size[1]) if size else None

    def text_size(self, text: str, size: int, max_width: float = 10_000, bold: bool = False) -> tuple[float, float]:
        return self._text_sizes(text, size, max_width, bold)

    def draw(self, frame: Frame, overlays: Sequence[UiFrame] = ()) -> None:
        self._renderer.draw(*self._encoder.encode(frame, overlays))

    def _measure_text(self, text: str, size: int, max_width: float, bold: bool) -> tuple[float, float]:
        width, height = json.loads(self._renderer.measureText(text, size, max_width, bold))
        return width, height

    def _image_file(self, path: str) -> str | None:
        stored = self._manifest.asset(path)
        return stored.file if stored and stored.file in self._image_sizes else None
