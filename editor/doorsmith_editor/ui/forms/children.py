"""The editor for the children of an entity or an archetype."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMenu

from doorsmith.model.components.entity import Placement
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.project.document.uids import copied, renamed
from doorsmith_editor.project.refactor.rename import detect_rename
from doorsmith_editor.ui.forms.fields.cards import AddItem, CardListSpec, CardsEditor
from doorsmith_editor.ui.forms.fields.sprite_icons import sprite_icon
from doorsmith_editor.ui.forms.model_editor import ModelEditor
from doorsmith_editor.ui.forms.names.scope import FieldScope


def new_child(siblings: Sequence[Placement], archetype: str, pos: tuple[float, float]) -> Placement:
    """An instance of an archetype, with an id that none of its siblings has."""
    return Placement(id=unique_name(archetype[:190], (each.id for each in siblings), "_"), archetype=archetype, pos=pos)


class ChildrenEditor(CardsEditor):
    """A card for each child. Renaming one updates its siblings' references to it."""

    def __init__(self, scope: FieldScope) -> None:
        def copy(child: Placement) -> Placement:
            return copied(child).changed(id=unique_name(child.id[:190], (each.id for each in self.items), "_"))

        def body(_: Placement) -> ModelEditor:
            return ModelEditor(scope, Placement, ["id", "archetype", "pos", "facing", "active"])

        super().__init__(
            CardListSpec("a child", body, self._headline, fill_menu=self._fill_menu, copy=copy, ordered=False)
        )
        self._session = scope.session

    def send(self, items: list[Any]) -> None:
        if len({child.id for child in items}) < len(items) or any("/" in child.id for child in items):
            self._session.notify("Each child needs a name of its own, with no slash in it.", failed=True)
            self.show_value(self.items)
        elif names := detect_rename([child.id for child in self.items], [child.id for child in items]):
            old, new = names
            self.edited.emit([renamed(c.changed(id=old), new, items) if c.id == new else c for c in items])
        else:
            self.edited.emit(items)

    def _headline(self, child: Placement) -> tuple[QIcon, str]:
        return sprite_icon(self._session, self._session.art_cache.catalogue.components(child).sprite), child.id

    def _fill_menu(self, menu: QMenu, add: AddItem) -> None:
        menu.setStyleSheet("menu-scrollable: 1")
        menu.aboutToShow.connect(partial(self._list_archetypes, menu, add))
        self._list_archetypes(menu, add)

    def _list_archetypes(self, menu: QMenu, add: AddItem) -> None:
        menu.clear()
        for name, components in self._session.art_cache.catalogue.resolved.items():
            make = partial(self._new, name)
            menu.addAction(sprite_icon(self._session, components.sprite), name.replace("&", "&&"), partial(add, make))

    def _new(self, archetype: str) -> Placement:
        return new_child(self.items, archetype, (1, 0))
