"""The game's items, as menus and palettes offer them."""

from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QIcon, QPixmap

from doorsmith_editor.project.document.titles import item_label
from doorsmith_editor.ui.forms.names.project_names import ProjectNames
from doorsmith_editor.ui.rendering.item_pictures import item_picture
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme


class ItemChoice(NamedTuple):
    name: str
    title: str
    icon: QIcon


def item_choices(session: Session) -> list[ItemChoice]:
    """Those that are declared or given. Keys come first, with all else that a door already needs."""
    names = ProjectNames.of(session)
    needed = {link.needs for link in session.project_index.links()}
    items = {*names.declared("item"), *names.used("item", only_written=True)}
    title = partial(item_label, session.project.game.model)
    ordered = sorted(items, key=lambda item: (not (item in needed or "key" in item), title(item).casefold(), item))
    return [ItemChoice(item, title(item), _icon(session, item)) for item in ordered]


def _icon(session: Session, item: str) -> QIcon:
    picture = item_picture(session.art_cache, item)
    return QIcon(QPixmap.fromImage(picture)) if picture else theme.icon("key-variant", theme.WARNING)
