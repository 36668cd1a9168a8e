"""A game's icon, at the sizes that Windows shows."""

import io

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.io.media import measure_image

_SIZES = (16, 24, 32, 48, 64, 256)


def icon_images(data: bytes, file: str) -> dict[int, bytes]:
    """A square PNG for each size. Raises `InputError`, which names `file`."""
    from PIL import Image

    side = max(measure_image(data, file))
    try:
        image = Image.open(io.BytesIO(data)).convert("RGBA")
    except (OSError, ValueError, SyntaxError):
        raise InputError(Problem("bad-image", file, "", "this image is damaged, so it cannot be the icon")) from None
    square = Image.new("RGBA", (side, side))
    square.paste(image, ((side - image.width) // 2, (side - image.height) // 2))
    images = {}
    for size in _SIZES:
        resampling = Image.Resampling.NEAREST if size > side else Image.Resampling.LANCZOS  # pixel art stays crisp
        square.resize((size, size), resampling).save(png := io.BytesIO(), "PNG")
        images[size] = png.getvalue()
    return images
