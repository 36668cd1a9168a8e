"""Icons cut from the project's images."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QIcon, QPixmap

from doorsmith.model.components.sprite import Sprite
from doorsmith.model.game.declarations import Icon
from doorsmith_editor.ui.state.session import Session


def sprite_icon(session: Session, part: Icon | Sprite | None) -> QIcon:
    """The icon for a sprite or a declared icon. It is null if the image is missing."""
    if part is None or part.image is None or not (image := session.art_cache.images.get(part.image)):
        return QIcon()
    part = session.art_cache.with_tags(part) if isinstance(part, Sprite) else part
    area = QRect(*part.rect) & image.rect() if part.rect else image.rect()
    if area.isEmpty():
        return QIcon()
    return QIcon(QPixmap.fromImage(image.copy(area).scaled(32, 32, Qt.AspectRatioMode.KeepAspectRatio)))


def item_icon(session: Session, item: str | None) -> QIcon:
    """An item's declared icon, or else the sprite of an archetype that gives it."""
    if (declared := session.project.game.model.items.get(item or "")) and declared.icon:
        return sprite_icon(session, declared.icon)
    pickups = (components for components in session.art_cache.catalogue.resolved.values() if components.pickup)
    return sprite_icon(session, next((p.sprite for p in pickups if item and p.pickup and p.pickup.item == item), None))
