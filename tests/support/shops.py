"""A test's game with a shop."""

from support.games import thing

KEY = {"item": "key", "price": 5, "stock": 1}


def add_shop(game, *goods, coins=0, items=None, components=None, **shop):
    """The keeper stands in the hall, beside the player, who begins with `coins`."""
    game.set(items={"coin": {"title": "Coin", "count": coins}, "key": {"title": "Key"}} | (items or {}))
    shop = {"money": "coin", "goods": list(goods)} | shop
    game.add("hall", thing("keeper", "crate", 3.5, 4.7, shop=shop, **(components or {})))
    return game
