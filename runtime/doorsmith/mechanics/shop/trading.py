"""Buying and selling. A run and the solver both use these functions."""

from typing import Any, Literal

from doorsmith.mechanics.base.facts import Facts
from doorsmith.model.components.shop import Offer, Shop

Refusal = Literal["sold out", "no room", "too few"]


def why_not_bought(game: Facts, entity: Any, shop: Shop, index: int) -> Refusal | None:
    """What stands in the way of buying one of the goods that is listed."""
    article = shop.goods[index]
    if article.stock is not None and game.times_sold(entity, index) >= article.stock:
        return "sold out"
    if not game.has_room_for(article.item):
        return "no room"
    return None if game.has_at_least(shop.money_for(article), article.price) else "too few"


def buy(game: Facts, entity: Any, shop: Shop, index: int) -> bool:
    """Gives whether it was bought."""
    article = shop.goods[index]
    if not game.holds(article.when, entity) or why_not_bought(game, entity, shop, index):
        return False
    if article.stock is not None:
        game.count_sale(entity, index)
    if article.price:
        game.add_item(shop.money_for(article), -article.price)
    game.add_item(article.item, article.count)
    game.play_sound(shop.sound)
    game.run(article.do, entity)
    game.announce(entity, "bought", item=article.item, count=article.count, price=article.price)
    return True


def why_not_sold(game: Facts, shop: Shop, offer: Offer) -> Refusal | None:
    if offer.item is None or not game.has_at_least(offer.item, offer.count):
        return "too few"
    return None if game.has_room_for(shop.money) else "no room"


def sell(game: Facts, entity: Any, shop: Shop, index: int) -> bool:
    """The player sells to the shop. Gives whether they could."""
    offer = shop.buys[index]
    if why_not_sold(game, shop, offer):
        return False
    game.add_item(offer.item, -offer.count)
    if offer.price:
        game.add_item(shop.money, offer.price)
    game.play_sound(shop.sound)
    game.announce(entity, "sold", item=offer.item, count=offer.count, price=offer.price)
    return True
