"""How much of its stock a shop has sold."""

from doorsmith.ecs.entity import Entity
from doorsmith.model.components.shop import Shop
from doorsmith.scenes.state_fields import StateField, Tally

SALES = StateField[dict[str, list[int]]]("sales", dict[str, list[Tally]], {}, keyed_by="item")
"""By item, the sales of each article of that item. So a save outlasts a change to the order of the goods."""


def times_sold(entity: Entity, index: int) -> int:
    item, position = _place_of(entity[Shop], index)
    sales = SALES.get(entity).get(item, [])
    return sales[position] if position < len(sales) else 0


def count_sale(entity: Entity, index: int) -> None:
    item, position = _place_of(entity[Shop], index)
    sales = [*SALES.get(entity).get(item, [])]
    sales += [0] * (position + 1 - len(sales))
    sales[position] += 1
    SALES.set(entity, SALES.get(entity) | {item: sales})


def _place_of(shop: Shop, index: int) -> tuple[str, int]:
    item = shop.goods[index].item
    return item or "", sum(each.item == item for each in shop.goods[:index])
