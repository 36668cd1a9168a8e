"""What only the editor reads: how the scenes are laid out in its views."""

from doorsmith.model.base import Model, Whole


class EditorNotes(Model):
    """What only the editor reads. It is left out of banks."""

    node: tuple[Whole, Whole] | None = None
    """Where the scene's node stands in the graph."""


class GameNotes(Model):
    """What only the editor reads, of the whole game. It is left out of exports."""
