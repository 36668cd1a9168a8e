"""What an entity is drawn as: its sprite, or a placeholder shape where it has no art."""

from dataclasses import dataclass
from typing import Literal

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Components
from doorsmith.model.components.items import Pickup
from doorsmith.model.components.movement import Body
from doorsmith.model.components.sprite import Sprite


@dataclass(frozen=True)
class Placeholder:
    """A plain shape that stands in for art."""

    kind: Literal["player", "door", "padlock", "pickup", "solid", "loose", "marker"]
    """A marker is an entity that is only data, such as an imported area. The editor shows it; the game does not."""
    size: tuple[float, float]


Appearance = Sprite | Placeholder


def appearance_of(
    sprite: Sprite | None, body: Body | None, door: Door | None, pickup: Pickup | None, is_player: bool = False
) -> Appearance:
    """The sprite if it has an image, or else the placeholder that suits the other components."""
    if sprite and sprite.image:
        return sprite
    size = body.size if body else (0.75, 0.75)
    if is_player:
        return Placeholder("player", size)
    if sprite:
        return Placeholder("marker", size)
    if door:
        return Placeholder("door", size)
    if pickup:
        return Placeholder("pickup", size)
    if body is None or body.trigger:
        return Placeholder("marker", size)
    return Placeholder("solid" if body.solid else "loose", size)


def authored_appearance(components: Components, is_player: bool = False) -> Appearance:
    return appearance_of(components.sprite, components.body, components.door, components.pickup, is_player)


class AppearanceTable:
    """Interns appearances, so that an integer column can say how each entity is drawn. Index 0 is nothing."""

    def __init__(self) -> None:
        self.table: list[Appearance | None] = [None]
        self._numbers: dict[object, int] = {None: 0}
        self._known_sprites: dict[int, int] = {}

    def index(self, appearance: Appearance | None) -> int:
        # An archetype's instances share one sprite object, which the table keeps alive, so its id() is a safe key.
        if (number := self._known_sprites.get(id(appearance))) is not None:
            return number
        key = appearance.model_dump_json() if isinstance(appearance, Sprite) else appearance
        if key not in self._numbers:
            self._numbers[key] = self._known_sprites[id(appearance)] = len(self.table)
            self.table.append(appearance)
        return self._numbers[key]
