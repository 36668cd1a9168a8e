"""The list of an entity's or an archetype's children."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMenu

from doorsmith.model.components import Placement
from doorsmith_editor.project.naming import numbered
from doorsmith_editor.project.renaming import renamed_in
from doorsmith_editor.project.uids import copied, renamed
from doorsmith_editor.ui.forms.cards import Adder, CardsEditor, Deck
from doorsmith_editor.ui.forms.icons import cut_icon
from doorsmith_editor.ui.forms.models import ModelEditor
from doorsmith_editor.ui.forms.scope import Scope


def new_child(siblings: Sequence[Placement], archetype: str, pos: tuple[float, float]) -> Placement:
    return Placement(id=numbered(archetype[:190], (each.id for each in siblings), "_"), archetype=archetype, pos=pos)


class ChildrenEditor(CardsEditor):
    def __init__(self, scope: Scope) -> None:
        def copy(child: Placement) -> Placement:
            return copied(child).changed(id=numbered(child.id[:190], (each.id for each in self.items), "_"))

        def body(_: Placement) -> ModelEditor:
            return ModelEditor(scope, Placement, ["id", "archetype", "pos", "facing", "active"])

        super().__init__(Deck("a child", body, self._headline, fill_menu=self._offer, copy=copy, ordered=False))
        self._session = scope.session

    def send(self, items: list[Any]) -> None:
        if len({child.id for child in items}) < len(items) or any("/" in child.id for child in items):
            self._session.notify("Each child needs a name of its own, with no slash in it.", failed=True)
            self.show_value(self.items)
        elif names := renamed_in([child.id for child in self.items], [child.id for child in items]):
            old, new = names
            self.edited.emit([renamed(c.changed(id=old), new, items) if c.id == new else c for c in items])
        else:
            self.edited.emit(items)

    def _headline(self, child: Placement) -> tuple[QIcon, str]:
        return cut_icon(self._session, self._session.studio.catalogue.components(child).sprite), child.id

    def _offer(self, menu: QMenu, add: Adder) -> None:
        menu.setStyleSheet("menu-scrollable: 1")
        menu.aboutToShow.connect(partial(self._list, menu, add))
        self._list(menu, add)

    def _list(self, menu: QMenu, add: Adder) -> None:
        menu.clear()
        for name, parts in self._session.studio.catalogue.resolved.items():
            make = partial(self._new, name)
            menu.addAction(cut_icon(self._session, parts.sprite), name.replace("&", "&&"), partial(add, make))

    def _new(self, archetype: str) -> Placement:
        return new_child(self.items, archetype, (1, 0))
