"""The Uses panel."""

from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QTreeWidgetItem, QWidget

from doorsmith_editor.project.document.naming import counted, slug
from doorsmith_editor.project.document.titles import Titles, archetype_title
from doorsmith_editor.project.edits.scene_edits import name_scene
from doorsmith_editor.project.refactor.following import name_entity, rename_with_file
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.project.refactor.text_usages import usages_in_scripts
from doorsmith_editor.project.refactor.usages import all_symbols
from doorsmith_editor.ui.state.navigation import go_to
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, empty_note, label, named, row
from doorsmith_editor.ui.widgets.combo import Combo
from doorsmith_editor.ui.widgets.use_list import UseList, all_uses

_KINDS = {
    "scene": "Scene",
    "target": "Place or entity",
    "archetype": "Archetype",
    "item": "Item",
    "latch": "Latch",
    "variable": "Variable",
    "timeline": "Timeline",
    "action": "Input action",
    "damage": "Kind of damage",
    "tag": "Tag",
}


class UsesPanel(QWidget):
    """Lists what refers to a name, and renames it everywhere."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._symbol: Symbol | None = None
        self._candidates: list[Symbol] = []
        self._kind = named(Combo(), "kind")
        self._name = named(Combo(), "name")
        self._name.setPlaceholderText("Choose one")
        self._count = label("", "dim")
        self._kind.addItems(list(_KINDS.values()))
        self.new_name = named(QLineEdit(placeholderText="A new name"), "new name")
        self._rename = named(QPushButton("Rename"), "rename")
        self._rename.setToolTip("Every reference follows, in expressions and tours too")
        self.listing = UseList()
        self._empty = empty_note(self.listing, "")
        bar = row(
            self._kind, self._name, self._count, None, self.new_name, self._rename, spacing=6, margins=(6, 4, 6, 4)
        )
        for index, share in enumerate((3, 5, 0, 1, 4)):
            bar.setStretch(index, share)
        self.setLayout(column(bar, self.listing))
        self._kind.activated.connect(self._choose_kind)
        self._name.activated.connect(self._choose_name)
        self._rename.clicked.connect(self._rename_everywhere)
        self.new_name.returnPressed.connect(self._rename_everywhere)
        self.listing.itemClicked.connect(self._go_to)
        self.listing.itemActivated.connect(self._go_to)
        session.problems_changed.connect(self._reload)  # emitted soon after an edit, and never during one

    def show_uses(self, symbol: Symbol) -> None:
        self._symbol = symbol
        self._kind.setCurrentIndex(list(_KINDS).index(symbol.kind))
        self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        if not self.isVisible():
            return
        project = self._session.project
        kind = list(_KINDS)[self._kind.currentIndex()]
        scene = (self._symbol and self._symbol.scene) or (self._session.scene and self._session.scene.model.id)
        self._candidates = all_symbols(project, kind, scene or None)
        if kind == "item":
            self._candidates.sort(key=lambda each: project.game.model.item_title(each.name).casefold())
        if self._symbol not in self._candidates:
            self._symbol = None  # and never another, which Rename would then act on
        self._name.clear()
        titles = Titles(project)
        self._name.addItems([self._title(titles, symbol) for symbol in self._candidates])
        self._name.setCurrentIndex(self._candidates.index(self._symbol) if self._symbol else -1)
        uses = all_uses(project, self._symbol) if self._symbol else []
        self.listing.show_uses(project, uses)
        self._count.setText(counted(len(uses), "use") if uses else "")
        unchosen = "Choose a name to see its uses." if self._candidates else "There is none of this kind yet."
        self._empty.setText("Nothing refers to it." if self._symbol else unchosen)
        self._empty.setVisible(not uses)
        self._rename.setEnabled(self._symbol is not None)

    def _title(self, titles: Titles, symbol: Symbol) -> str:
        scene = self._session.project_index.by_id.get(symbol.name if symbol.kind == "scene" else symbol.scene or "")
        if symbol.kind == "item":  # Rename changes its id, so that shows too
            title = self._session.project.game.model.item_title(symbol.name)
            return title if title == symbol.name else f"{title}  ({symbol.name})"
        if scene is None:
            return archetype_title(symbol.name) if symbol.kind == "archetype" else symbol.name
        if symbol.kind == "scene":
            return scene.model.title
        return f"{titles.of(scene, symbol.name) if symbol.kind == 'target' else symbol.name}  ({scene.model.title})"

    def _choose_kind(self) -> None:
        self._symbol = None
        self._reload()

    def _choose_name(self, index: int) -> None:
        self.show_uses(self._candidates[index])

    def _rename_everywhere(self) -> None:
        session = self._session
        symbol = self._symbol
        name = self.new_name.text().strip()
        if symbol is None or not name:
            self.new_name.setFocus()
            return
        with session.attempt():
            scene = session.project_index.by_id.get(symbol.scene or "") if symbol.kind == "target" else None
            selected = session.selected_in(scene) if scene else ()
            old_title = Titles(session.project).of(scene, symbol.name)
            new, notice = self._rename_symbol(symbol, name)
            if scene and symbol.name in selected:
                session.select(scene, [new if each == symbol.name else each for each in selected])
            self.new_name.clear()
            self.show_uses(replace(symbol, name=new))
            left = ", ".join(f"{use.file} {use.where}" for use in usages_in_scripts(session.project, symbol))
            done = f"Renamed {old_title} to {name}." + (f" The old name is still in {left}." if left else "")
            session.notify(notice or done)

    def _rename_symbol(self, symbol: Symbol, name: str) -> tuple[str, str | None]:
        """Returns its new id, and a notice if that could not follow the name."""
        document = self._session.document
        scene = self._session.project_index.by_id.get(symbol.name if symbol.kind == "scene" else symbol.scene or "")
        if scene and symbol.kind == "scene":
            notice = name_scene(document, scene, name)
            return scene.model.id, notice
        if scene and symbol.kind == "target" and scene.entity(symbol.name):
            return name_entity(document, scene, symbol.name, name)
        new = slug(name, name) if symbol.kind == "archetype" else name
        rename_with_file(document, symbol, new)
        return new, None

    def _go_to(self, item: QTreeWidgetItem) -> None:
        use = self.listing.uses[self.listing.indexOfTopLevelItem(item)]
        if not go_to(self._session, use.file, use.where, use.entity):
            self._session.notify(f"That is in {use.file}, {use.where}. Open it in a text editor.")
