"""The open shop is state; the panel that shows it is made from that."""

from collections.abc import Iterator
from functools import partial

from doorsmith.core.texts import tr
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.base.live import LiveGame
from doorsmith.mechanics.inventory.inventory_screen import item_view
from doorsmith.mechanics.shop import trading
from doorsmith.model.components.shop import Shop
from doorsmith.screens.item_panels import ItemView, ShopPanel, ShopRow


def shop_panel(game: LiveGame) -> ShopPanel | None:
    """For the shop that is open. One that is gone, or in a scene that the player has left, is closed."""
    context = game.context
    scene, name = context.state.shop or (None, None)
    entity = context.world.find(name or "") if scene == context.scene_id else None
    if entity is None or (shop := entity.get(Shop)) is None:
        context.state.shop = None
        return None
    pages = {"buy": tr("Buy", "shop")} if shop.goods or not shop.buys else {}
    pages |= {"sell": tr("Sell", "shop")} if shop.buys else {}
    heading = context.words(shop.title, me=entity.id) if shop.title else tr("Shop", "shop")
    panel = ShopPanel(heading, pages, partial(_rows, game, entity, shop), partial(_trade, game, entity, shop))
    panel.on_menu = partial(_close, game)
    return panel


def _close(game: LiveGame) -> None:
    game.context.state.shop = None


def _trade(game: LiveGame, entity: Entity, shop: Shop, tab: str, index: int) -> None:
    (trading.buy if tab == "buy" else trading.sell)(game, entity, shop, index)


def _rows(game: LiveGame, entity: Entity, shop: Shop, tab: str) -> list[ShopRow]:
    return list(_goods(game, entity, shop) if tab == "buy" else _offers(game, shop))


def _goods(game: LiveGame, entity: Entity, shop: Shop) -> Iterator[ShopRow]:
    context = game.context
    for index, article in enumerate(shop.goods):
        if not (article.item or article.title) or not game.holds(article.when, entity):
            continue
        item = item_view(context, article.item) if article.item else ItemView(None, "", "", None, 0, None)
        if article.icon:
            item = item._replace(icon=article.icon)
        if article.title:
            item = item._replace(title=context.words(article.title, me=entity.id))
        if article.description is not None:
            item = item._replace(description=context.words(article.description, me=entity.id))
        money = item_view(context, name) if (name := shop.money_for(article)) else None
        stock = article.stock and max(0, article.stock - game.times_sold(entity, index))
        refusals = {
            None: "",
            "sold out": tr("Sold out", "shop"),
            "no room": tr("You cannot carry more", "shop"),
            "too few": tr("You cannot afford this", "shop"),
        }
        refusal = refusals[trading.why_not_bought(game, entity, shop, index)]
        yield ShopRow(item, article.count, money, article.price if money else 0, stock, refusal, index)


def _offers(game: LiveGame, shop: Shop) -> Iterator[ShopRow]:
    money = item_view(game.context, shop.money) if shop.money else None
    for index, offer in enumerate(shop.buys):
        if offer.item:
            why = trading.why_not_sold(game, shop, offer)
            refusal = tr("You have too few", "shop") if why == "too few" else tr("Your purse is full", "shop")
            item = item_view(game.context, offer.item)
            yield ShopRow(item, offer.count, money, offer.price if money else 0, None, refusal if why else "", index)
