"""Small pictures cut from the project's sheets."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QIcon, QPixmap

from doorsmith.model.components import Sprite
from doorsmith.model.declarations import Icon
from doorsmith_editor.ui.session import Session


def cut_icon(session: Session, part: Icon | Sprite | None) -> QIcon:
    if part is None or part.image is None or not (image := session.studio.images.get(part.image)):
        return QIcon()
    area = QRect(*part.rect) & image.rect() if part.rect else image.rect()
    if area.isEmpty():
        return QIcon()
    return QIcon(QPixmap.fromImage(image.copy(area).scaled(32, 32, Qt.AspectRatioMode.KeepAspectRatio)))


def item_icon(session: Session, item: str | None) -> QIcon:
    """Its declared icon, or else the sprite of an archetype that gives it."""
    if (declared := session.project.game.model.items.get(item or "")) and declared.icon:
        return cut_icon(session, declared.icon)
    givers = (parts for parts in session.studio.catalogue.resolved.values() if parts.pickup)
    return cut_icon(session, next((p.sprite for p in givers if item and p.pickup and p.pickup.item == item), None))
