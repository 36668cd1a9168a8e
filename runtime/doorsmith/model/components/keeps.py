"""The component by which an entity says what it keeps."""

from typing import Literal

from doorsmith.model.schema.base import Model

Span = Literal["for ever", "until respawn", "until leaving"]
SPANS: tuple[Span, ...] = ("until leaving", "until respawn", "for ever")
"""The shortest first."""


class Keeps(Model):
    """How long it keeps what play has done to it, whatever its scene's Revisit says. Its children do as it does."""

    changes: Span = "for ever"
    """How long it keeps its wounds, its position, and the like: for ever, or until the player dies or leaves."""
    gone: Span = "for ever"
    """How long it stays gone once it is killed or taken. It comes back as it was placed."""
