"""Image handling for importers: decoding, colour keys, tints, and packing images into one sheet."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.io.aseprite.sheet import first_frame
from doorsmith.model.io.media import MAX_IMAGE_PIXELS, is_aseprite, measure_image

Rect = tuple[int, int, int, int]
Rgb = tuple[int, int, int]


@dataclass(frozen=True)
class DecodedImage:
    """An image, both decoded and as a file."""

    pixels: Image.Image
    data: bytes
    suffix: str

    @classmethod
    def decode(cls, data: bytes, file: str) -> "DecodedImage":
        """Decode an image file. Of an Aseprite file, editors show the first frame. Raises `InputError`."""
        if is_aseprite(file):
            return cls.of(first_frame(data, file))
        measure_image(data, file)
        try:
            with Image.open(io.BytesIO(data)) as image:
                suffix = ".jpg" if image.format in ("JPEG", "MPO") else f".{image.format}".lower()
                return cls(_as_rgba(image), data, suffix)
        except (OSError, ValueError, SyntaxError, EOFError):
            raise InputError(Problem("bad-image", file, "", "this image is damaged or cut short")) from None

    @classmethod
    def of(cls, pixels: Image.Image) -> "DecodedImage":
        stream = io.BytesIO()
        pixels.save(stream, "PNG")
        return cls(pixels, stream.getvalue(), ".png")

    def keyed(self, colour: Rgb) -> "DecodedImage":
        """A copy that is clear wherever this one has `colour`."""
        pixels = np.array(self.pixels)
        pixels[(pixels == (*colour, 255)).all(axis=2)] = 0
        return DecodedImage.of(Image.fromarray(pixels))

    def tinted(self, colour: Rgb) -> "DecodedImage":
        """A copy that is multiplied by `colour`."""
        return DecodedImage.of(ImageChops.multiply(self.pixels, Image.new("RGBA", self.pixels.size, (*colour, 255))))


def _as_rgba(image: Image.Image) -> Image.Image:
    if not image.mode.startswith("I"):
        return image.convert("RGBA")
    # Pillow clips 16-bit grey to 255, where it should scale it.
    levels = np.asarray(image).astype(np.int64)
    pixels = Image.fromarray(((levels + 128) // 257).clip(0, 255).astype(np.uint8)).convert("RGBA")
    pixels.putalpha(Image.fromarray(np.where(levels == image.info.get("transparency", -1), 0, 255).astype(np.uint8)))
    return pixels


def pack(parts: Sequence[Image.Image]) -> tuple[DecodedImage, list[Rect]]:
    """One sheet with all the parts, and where each is. Parts of one size form a grid, in their order.

    Raises `ValueError` if the sheet would be too large.
    """
    widest = max(part.width for part in parts)
    area = sum(part.width * part.height for part in parts)
    width = widest * math.ceil(math.sqrt(area) / widest)
    rects: dict[int, Rect] = {}
    x = y = bottom = 0
    for index, part in sorted(enumerate(parts), key=lambda entry: -entry[1].height):
        if x + part.width > width:
            x, y = 0, bottom
        rects[index] = x, y, part.width, part.height
        x = x + part.width
        bottom = max(bottom, y + part.height)
    if width * bottom > MAX_IMAGE_PIXELS:
        raise ValueError("its images do not fit in one sheet of 8192 × 8192 pixels; split it into several tilesets")
    sheet = Image.new("RGBA", (width, bottom))
    for index, part in enumerate(parts):
        sheet.paste(part, rects[index][:2])
    return DecodedImage.of(sheet), [rects[index] for index in range(len(parts))]
