"""What an entity looks like: its sprite, or a grey-box token where it has no art."""

from dataclasses import dataclass
from typing import Literal

from doorsmith.model.components import Body, Components, Door, Pickup, Sprite


@dataclass(frozen=True)
class Token:
    """A plain shape that stands in for art."""

    kind: Literal["player", "door", "locked door", "pickup", "solid", "loose", "marker"]
    """A marker is an entity that is only data, such as an imported area. The editor shows it; the game does not."""
    size: tuple[float, float]


Look = Sprite | Token


def look_of(
    sprite: Sprite | None, body: Body | None, door: Door | None, pickup: Pickup | None, is_player: bool = False
) -> Look:
    if sprite and sprite.image:
        return sprite
    size = body.size if body else (0.75, 0.75)
    if is_player:
        return Token("player", size)
    if sprite:
        return Token("marker", size)
    if door:
        return Token("locked door" if door.needs else "door", size)
    if pickup:
        return Token("pickup", size)
    if body is None or body.trigger:
        return Token("marker", size)
    return Token("solid" if body.solid else "loose", size)


def authored_look(parts: Components, is_player: bool = False) -> Look:
    return look_of(parts.sprite, parts.body, parts.door, parts.pickup, is_player)


class Looks:
    """A table of looks, so that a column of small numbers can say how each entity is drawn. Number 0 is nothing."""

    def __init__(self) -> None:
        self.table: list[Look | None] = [None]
        self._numbers: dict[object, int] = {None: 0}
        self._known_sprites: dict[int, int] = {}

    def index(self, look: Look | None) -> int:
        # An archetype's instances share one sprite object, which the table keeps alive, so its id() is a safe key.
        if (number := self._known_sprites.get(id(look))) is not None:
            return number
        key = look.model_dump_json() if isinstance(look, Sprite) else look
        if key not in self._numbers:
            self._numbers[key] = self._known_sprites[id(look)] = len(self.table)
            self.table.append(look)
        return self._numbers[key]
