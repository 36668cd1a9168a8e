"""The settings of a generated scene."""

from doorsmith.model.base import Model, Side


class WorldSettings(Model):
    """The settings of a generated scene."""

    size: tuple[Side, Side] = (64, 64)
    """Width and height, in tiles."""
