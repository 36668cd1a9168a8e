"""Checks of shops that lack their money, and of articles that are nothing."""

from collections.abc import Iterator

from doorsmith.core.problems import Problem
from doorsmith.model.components.shop import Shop
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.index.file_index import FileLocation
from doorsmith_editor.analysis.index.project_index import ProjectIndex


def shop_problems(index: ProjectIndex, scene: SceneSource) -> Iterator[Problem]:
    catalogue = index.catalogue
    kinds = {name for name, parts in catalogue.resolved.items() if parts.shop}
    for entity in scene.model.entities:
        if (entity.archetype in kinds or entity.components.shop) and (shop := catalogue.components(entity).shop):
            location = FileLocation(scene.path, f"entity {entity.id!r}", entity.id)
            for message in _faults(shop):
                yield location.problem("shop-unwired", message, "warning")


def _faults(shop: Shop) -> Iterator[str]:
    if shop.money is None and (shop.buys or any(each.price and not each.money for each in shop.goods)):
        yield "its shop has no money, so prices mean nothing; pick an item as its Money"
    for number, article in enumerate(shop.goods, 1):
        if not (article.item or article.title):
            yield f"article {number} of its shop has no item and no title, so it is not listed"
    for number, offer in enumerate(shop.buys, 1):
        if not offer.item:
            yield f"offer {number} of its shop has no item, so it is not listed"
