"""How other parts of the editor annotate the graph's nodes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NodeMark:
    """Decoration for one node. See `DiagramView.set_marks`."""

    tint: str | None = None
    """A colour that shades the node."""
    badge: str | None = None
    """A few letters on its picture."""
    tip: str = ""
    """Added to its tooltip."""
    alarm: bool = False
    """Outlines the node and colours its badge as an error."""
    lit: bool = False
    """Makes it glow."""
