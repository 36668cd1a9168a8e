"""A picture, or a part of one."""

from doorsmith.model.schema.base import ImagePath, Model, Pixels


class Icon(Model):
    """A small picture."""

    image: ImagePath = None
    """The image file, inside the project."""
    rect: tuple[Pixels, Pixels, Pixels, Pixels] | None = None
    """The part to draw: x, y, width and height in pixels. The whole image if not given."""
