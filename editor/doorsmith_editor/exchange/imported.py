"""What an importer hands over."""

from dataclasses import dataclass, field

from doorsmith.model.components import Archetype
from doorsmith.model.sources import SceneSource, Source
from doorsmith.model.tileset import Tileset


@dataclass
class Imported:
    """New files for a project. No id, name or path in it collides with one that the project has."""

    scenes: list[SceneSource] = field(default_factory=list)
    archetypes: list[Source[Archetype]] = field(default_factory=list)
    tilesets: list[Source[Tileset]] = field(default_factory=list)
    assets: dict[str, bytes] = field(default_factory=dict)
    """By path inside the project."""
    notes: list[str] = field(default_factory=list)
    """What was left out or approximated, a sentence each."""
