"""Sheets of tiles, as artists lay them out."""

import io

import numpy as np
from PIL import Image


def spaced_sheet(count, margin, spacing, colour=(0, 0, 0, 0)):
    """A PNG of noisy tiles, 16 pixels a side."""
    image = Image.new("RGBA", [2 * margin + n * (16 + spacing) - spacing for n in count], colour)
    random = np.random.default_rng(0)
    for cell in np.ndindex(count):
        tile = Image.fromarray(random.integers(0, 256, (16, 16, 3), np.uint8))
        image.paste(tile, tuple(margin + n * (16 + spacing) for n in cell))
    image.save(data := io.BytesIO(), "PNG")
    return data.getvalue()
