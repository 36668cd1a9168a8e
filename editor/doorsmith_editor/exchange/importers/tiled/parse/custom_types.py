"""The classes of a Tiled project, whose default values its maps do not repeat."""

from dataclasses import dataclass, field

from doorsmith_editor.exchange.importers.tiled.parse.document import Properties


@dataclass
class CustomTypes:
    defaults: dict[str, Properties] = field(default_factory=dict)
    """By the class's name."""
    unreadable: list[str] = field(default_factory=list)
    """Why each file that might have had more could not be read."""

    def filled(self, name: str, own: Properties) -> Properties:
        """Something's own properties, over the defaults of its class."""
        return overlaid(self.defaults[name], own) if name in self.defaults else own


def with_class(name: str, properties: Properties) -> Properties:
    """For a map, a layer or a tileset, whose class has no place of its own in a project."""
    return ({"class": name} if name else {}) | properties


def overlaid(lower: Properties, upper: Properties) -> Properties:
    """A value that is itself of a class stores only the members that differ, so those merge too."""
    merged = lower | upper
    for name, value in upper.items():
        if isinstance(value, dict) and isinstance(below := lower.get(name), dict):
            merged[name] = overlaid(below, value)
    return merged
