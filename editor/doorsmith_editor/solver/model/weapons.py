"""What the player can hit things with, and the items that they can use."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from doorsmith.model.components.combat import Attack, Blast, Health
from doorsmith.model.components.entity import Components
from doorsmith.model.game.declarations import ItemUse
from doorsmith.model.game.settings import GameModel

_NO_PARTS = Components.model_construct()


class Weapon(NamedTuple):
    """An item that can be used, whether or not it hits anything; or, with no `item`, the player's own attack."""

    item: str | None
    use: ItemUse
    shot: Components
    placed: Components

    @property
    def attack(self) -> Attack | None:
        return self.use.attack

    @property
    def blast(self) -> Blast | None:
        return self.placed.blast or self.shot.blast

    @property
    def ammunition(self) -> dict[str, int]:
        """What one use spends."""
        spent = {self.use.ammo: self.use.cost} if self.use.ammo else {}
        if self.attack and self.attack.needs and self.attack.consumes:
            spent[self.attack.needs] = spent.get(self.attack.needs, 0) + 1
        return spent

    @property
    def kinds(self) -> list[str | None]:
        """Of the damage that it deals."""
        return [each.kind for each in (self.attack, self.blast) if each]

    def damage_to(self, health: Health, bonus: int = 0) -> int:
        """Of one use that lands. `bonus` is what upgrades add."""
        blow = health.suffered(self.attack.damage + bonus, self.attack.kind) if self.attack else 0
        hurts = self.blast and self.blast.hurts != "player"
        return max(blow, health.suffered(self.blast.damage, self.blast.kind) if self.blast and hurts else 0)


def weapons_of(game: GameModel, player: Components, archetypes: Mapping[str, Components]) -> Iterator[Weapon]:
    """An item that no slot takes cannot be used."""
    uses: dict[str | None, ItemUse | None] = {None: ItemUse(attack=player.attack) if player.attack else None}
    uses |= {name: item.use for name, item in game.items.items() if slots_for(game, name)}
    for name, use in uses.items():
        if use:
            shot, placed = (
                archetypes.get(each or "", _NO_PARTS) for each in (use.attack and use.attack.shoots, use.places)
            )
            yield Weapon(name, use, shot, placed)


def slots_for(game: GameModel, item: str) -> list[str]:
    use = game.items[item].use
    return [slot.action for slot in game.slots if use and use.slot in (None, slot.action)]


def upgrades_of(game: GameModel, what: str, *of: str | None) -> list[tuple[str, int, int]]:
    """Each item that raises it, with by how much, and for every how many."""
    return [
        (name, upgrade.by, upgrade.every)
        for name, item in game.items.items()
        for upgrade in item.upgrades
        if upgrade.raises == what and upgrade.of in of
    ]


def damage_upgrades(game: GameModel, weapon: Weapon) -> list[tuple[str, int, int]]:
    return upgrades_of(game, "damage", weapon.item, weapon.attack.needs or weapon.item) if weapon.attack else []
