"""The picture that stands for an item on a locked door."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage

from doorsmith_editor.ui.rendering.art_cache import ArtCache

_SIDE = 64


def item_picture(art_cache: ArtCache, item: str) -> QImage | None:
    """An item's declared icon, or else the sprite of an archetype that gives it."""
    declared = art_cache.project.game.model.items.get(item)
    givers = (each.sprite for each in art_cache.catalogue.resolved.values() if each.pickup and each.pickup.item == item)
    for art in (declared.icon if declared else None, *map(art_cache.with_tags, filter(None, givers))):
        if art and art.image and (image := art_cache.images.get(art.image)):
            part = image.copy(QRect(*art.rect) & image.rect()) if art.rect else image
            return part.scaled(_SIDE, _SIDE, Qt.AspectRatioMode.KeepAspectRatio)  # unsmoothed, for pixel art
    return None
