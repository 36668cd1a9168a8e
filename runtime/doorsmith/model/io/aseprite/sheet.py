"""An Aseprite file as a sheet of frames."""

import io

from PIL import Image

from doorsmith.model.io.aseprite.chunks import AsepriteFile, UnsupportedError, errors_reported
from doorsmith.model.io.aseprite.drawing import FrameDrawer
from doorsmith.model.io.aseprite.tags import animations
from doorsmith.model.io.media import MAX_IMAGE_PIXELS

_MOST_COLUMNS = 16
_WIDEST_ROW = 4096


class AsepriteSheet:
    """The frames lie in rows whose length depends only on their width, so adding a frame moves no other."""

    def __init__(self, data: bytes, file: str) -> None:
        """Decodes no pixels. Raises `InputError`."""
        self._name = file
        self._png: bytes | None = None
        with errors_reported(file):
            self._file = AsepriteFile(data)
            self.frame_size = width, height = self._file.size
            self.frame_times = [frame.ms for frame in self._file.frames]
            count = len(self.frame_times)
            self._columns = max(1, min(_MOST_COLUMNS, _WIDEST_ROW // width))
            self.size = min(count, self._columns) * width, -(-count // self._columns) * height
            if self.size[0] * self.size[1] > MAX_IMAGE_PIXELS:
                raise UnsupportedError("its frames together can have at most 8192 × 8192 pixels")
            self.animations = animations(self._file)

    def cell(self, frame: int) -> tuple[int, int]:
        return frame % self._columns, frame // self._columns

    def png(self) -> bytes:
        """The visible layers, flattened. Raises `InputError`."""
        if self._png is None:
            with errors_reported(self._name):
                drawer = FrameDrawer(self._file, self._file.frames)
                sheet = Image.new("RGBA", self.size)
                for number, frame in enumerate(self._file.frames):
                    column, row = self.cell(number)
                    sheet.paste(drawer.draw(frame), (column * self.frame_size[0], row * self.frame_size[1]))
            sheet.save(stream := io.BytesIO(), "PNG")
            self._png = stream.getvalue()
        return self._png


def first_frame(data: bytes, file: str) -> Image.Image:
    """Raises `InputError`."""
    with errors_reported(file):
        parsed = AsepriteFile(data)
        return FrameDrawer(parsed, parsed.frames[:1]).draw(parsed.frames[0])
