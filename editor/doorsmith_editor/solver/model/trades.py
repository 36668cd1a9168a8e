"""Which of the shops' trades can bear on the game. Money that buys only comforts is then not counted."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from doorsmith.model.components.shop import Article, Offer, Shop


class Trade(NamedTuple):
    shop: Shop
    terms: Article | Offer

    @property
    def items(self) -> set[str]:
        """Those that change hands."""
        money = self.shop.money_for(self.terms) if isinstance(self.terms, Article) else self.shop.money
        return set(filter(None, (self.terms.item, money)))


def trades_of(shop: Shop) -> Iterator[Trade]:
    yield from (Trade(shop, article) for article in shop.goods)
    yield from (Trade(shop, offer) for offer in shop.buys)


def trades_that_matter(trades: Iterable[Trade], read: set[str], has_effect: Callable[[Trade], bool]) -> list[Trade]:
    """Those that have an effect or move an item that is `read`, and then those that move an item of one of these."""
    trades = list(trades)
    needed = read.union(*(each.items for each in trades if has_effect(each)))
    while more := set().union(*(each.items for each in trades if each.items & needed)) - needed:
        needed |= more
    return [each for each in trades if each.items & needed or has_effect(each)]
