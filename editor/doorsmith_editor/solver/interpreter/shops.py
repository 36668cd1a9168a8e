"""Shops. An open one is a position of its own, from which each trade is an action."""

from abc import abstractmethod

from doorsmith.model.components.shop import Shop
from doorsmith_editor.solver.assumptions import Chance
from doorsmith_editor.solver.interpreter.timelines import TimelinePlayer
from doorsmith_editor.solver.model.arrivals import SHOP_PAGE, OpenPage
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.facts import sales_fact
from doorsmith_editor.solver.model.trades import Trade
from doorsmith_editor.solver.model.weapons import upgrades_of


class ShopKeeper(TimelinePlayer):
    _shop: SolverEntity | None = None
    """The one that is open once all else has settled."""

    @abstractmethod
    def try_trade(self, entity: SolverEntity, shop: Shop, index: int, is_buying: bool) -> bool:
        """Gives whether it went through."""

    def has_at_least(self, item: str | None, count: int) -> bool:
        return item is None or count == 0 or bool(self.count(("item", item)) >= count)

    def has_room_for(self, item: str | None) -> bool:
        return item is None or (most := self.capacity(item)) is None or not self.has_at_least(item, most)

    def capacity(self, item: str) -> int | None:
        """With upgrades. None if it has no limit."""
        game = self.world.game
        if item not in game.items or (most := game.items[item].most) is None:
            return None
        for upgrade, by, every in upgrades_of(game, "capacity", item):
            count = self.memory.read(fact := ("item", upgrade))
            if not self.memory.whole and count == self.facts.values(fact)[-1]:
                more = self.scene.assume(f"the player may hold more than {count} of {upgrade!r}, and so have more room")
                if self.memory.choose([more, more._replace(chance=Chance.UNLIKELY)]):
                    return None
            most += by * (count // every)
        return most

    def open_shop(self, entity: SolverEntity) -> None:
        self._shop = entity

    def show_shop(self, target: str, me: SolverEntity | None) -> None:
        shops = (each for each in self.scene.named(target, self._if_here(me)) if each.parts.shop and self.exists(each))
        self._shop = next(shops, self._shop)

    def times_sold(self, entity: SolverEntity, article: int) -> int:
        return int(self.memory.read(sales_fact(entity, article)))

    def count_sale(self, entity: SolverEntity, article: int) -> None:
        if entity.spawned or entity.zone or entity.parts.keeps:
            text = f"the solver has no model of when the stock of {entity.title} is renewed"
            self.assume(self.scene.assume(text, entity, Chance.UNMODELLED))
        self.memory.write(sales_fact(entity, article), self.times_sold(entity, article) + 1)

    def trade(self, entity: SolverEntity) -> None:
        """Leave, or try one trade. One that is refused does nothing, so that money counts only where it matters."""
        shop = entity.parts.shop
        assert shop is not None
        goods = [("buy", at, Trade(shop, each)) for at, each in enumerate(shop.goods) if each.item or each.title]
        offers = [("sell", at, Trade(shop, each)) for at, each in enumerate(shop.buys) if each.item]
        useful = [(verb, at, trade) for verb, at, trade in goods + offers if self.facts.is_worth_trying(trade)]
        if not (chosen := self.memory.choose([None] * (1 + len(useful)))):
            self.steps.append("close shop")
            return
        verb, index, trade = useful[chosen - 1]
        self._shop = entity
        if self.try_trade(entity, shop, index, is_buying=verb == "buy"):
            item = trade.terms.item
            listed = shop.goods if verb == "buy" else shop.buys
            is_plain = item and item.isidentifier() and sum(each.item == item for each in listed) == 1
            self.steps.append(f"{verb} {item if is_plain else index + 1}")

    def settle(self) -> None:
        super().settle()
        shop = self._shop
        self._shop = None
        if shop is None or shop.scene != self.scene.id or self._is_game_over or not self.exists(shop):
            return
        if self.arrival is None:
            self.end_tick()
            self.arrival = OpenPage(shop, SHOP_PAGE)
        elif isinstance(self.arrival, OpenPage):
            self.arrival = self.arrival._replace(then_shop=shop)
        else:
            self.assume(
                self.scene.assume(f"the shop of {shop.title} opens as the player arrives", shop, Chance.UNMODELLED)
            )
