"""The Terrains tab."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QPushButton, QScrollArea, QWidget

from doorsmith.model.map.terrain_set import PAINTED, PatternRule, RuleGroup, TerrainArt, TerrainSet, TerrainValue
from doorsmith.model.project.sources import Source
from doorsmith.model.schema.base import Model
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.project.terrain import terrain_edits
from doorsmith_editor.ui.editors.terrain.parts import PartPath, part_at, spliced
from doorsmith_editor.ui.editors.terrain.parts_tree import TerrainPartsTree
from doorsmith_editor.ui.editors.terrain.rule_page import RulePage
from doorsmith_editor.ui.editors.terrain.rule_preview import RulePreview
from doorsmith_editor.ui.forms.fields.basic import TextEditor
from doorsmith_editor.ui.forms.model_editor import ModelEditor
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import add_button, column, label, named, row, small_button
from doorsmith_editor.ui.widgets.combo import Combo

_FIELDS: dict[type[Model], tuple[str, ...]] = {
    TerrainSet: ("name",),
    TerrainValue: ("name", "colour", "solid", "platform", "ladder", "surface", "breakable", "brush"),
    TerrainArt: ("name", "tileset", "depth", "opacity", "offset", "corners"),
    RuleGroup: ("name", "active", "optional"),
}


class TerrainEditor(QWidget):
    """Edits terrains: a tree of values and auto-tiling rules, and a form for the selected one."""

    hint = "Rules are tried from the top. Each change redraws the scenes that use the terrain."
    sheet_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle("Terrains")
        self._session = session
        self.source: Source[TerrainSet] | None = None
        self._path: PartPath = ()
        self._shown: object = None
        self._choice = named(Combo(), "edited terrain")
        self.parts_tree = TerrainPartsTree(session)
        self.rule_page = RulePage(session)
        self._forms = {kind: ModelEditor(FieldScope(session), kind, fields) for kind, fields in _FIELDS.items()}
        self._heading = label("", "heading")
        self._preview = RulePreview(session)
        self._use_here_box = named(QCheckBox(), "use here")
        self._groups = TextEditor(True, "None")
        self._forms[TerrainValue].add_row("Groups", self._groups, "Words by which a pattern can ask for several values")
        self._groups.edited.connect(partial(self._attempt, self._set_groups))
        self._pages = QWidget()
        self._form_page = QWidget()
        from_sheet = QPushButton("Make a value and its rules from a sheet…")
        forms = self._forms.values()
        self._form_page.setLayout(
            column(self._heading, *forms, self._use_here_box, self._preview, None, row(from_sheet, None), spacing=8)
        )
        for form in forms:
            form.hide()  # or together they would stretch the window
        self._pages.setLayout(column(self._form_page, self.rule_page))
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self._pages)
        self.setLayout(row(self._side(), scroll, spacing=12, margins=(10, 8, 10, 8)))
        for edited in (*(form.edited for form in forms), self.rule_page.edited):
            edited.connect(partial(self._attempt, self._store))
        from_sheet.clicked.connect(self.sheet_requested)
        self._use_here_box.clicked.connect(partial(self._attempt, self._use_here))
        self._choice.activated.connect(lambda index: self.show_part(self._sources()[index], ()))
        self.parts_tree.chosen.connect(lambda path: self.show_part(self.source, path))
        session.edit_finished.connect(self._refresh)
        self._refresh()

    def show_part(self, source: Source[TerrainSet] | None, path: PartPath) -> None:
        self.source = source
        self._path = path
        self._refresh()

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _side(self) -> QWidget:
        def button(icon: str, tip: str, action: Callable[[], None]) -> QWidget:
            return small_button(icon, tip, lambda: self._attempt(action))

        adders = {"Value": self._add_value, "Art": self._add_art, "Group": self._add_group, "Rule": self._add_rule}
        buttons = [named(add_button(text), f"add terrain {text.lower()}") for text in adders]
        for created, action in zip(buttons, adders.values(), strict=True):
            created.clicked.connect(lambda _=False, action=action: self._attempt(action))
        top = row(self._choice, button("plus", "Add a terrain", self._add_terrain))
        order = row(
            button("arrow-up", "Move up", partial(self._move, -1)),
            button("arrow-down", "Move down", partial(self._move, 1)),
            None,
            button("trash-can-outline", "Delete what is shown", self._delete),
        )
        side = QWidget()
        side.setFixedWidth(190)
        side.setLayout(column(top, self.parts_tree, order, row(*buttons[:2]), row(*buttons[2:]), spacing=4))
        return side

    def _sources(self) -> list[Source[TerrainSet]]:
        return sorted(self._session.project.terrains.values(), key=lambda source: source.model.title.lower())

    def _refresh(self) -> None:
        sources = self._sources()
        source = self.source = self.source if self.source in sources else next(iter(sources), None)
        while source and part_at(source.model, self._path) is None:
            self._path = self._path[:-2]
        if not self.isVisible():
            return
        self._choice.clear()
        self._choice.addItems([each.model.title for each in sources])
        self._choice.setCurrentIndex(sources.index(source) if source else -1)
        self.parts_tree.show_terrain(source.model if source else None, self._path)
        part = part_at(source.model, self._path) if source else None
        scene = self._session.scene
        self._form_page.setVisible(not isinstance(part, PatternRule))
        self.rule_page.setVisible(isinstance(part, PatternRule))
        kinds: dict[type, str] = {
            TerrainSet: "Terrain",
            TerrainValue: "Value",
            TerrainArt: "Art",
            RuleGroup: "Group of rules",
        }
        self._heading.setText(kinds.get(type(part), "No terrains yet"))
        for kind, form in self._forms.items():
            form.setVisible(isinstance(part, kind))
            if isinstance(part, kind):
                form.show_value(part)
        self._preview.setVisible(isinstance(part, TerrainValue))
        self._use_here_box.setVisible(bool(isinstance(part, RuleGroup) and part.optional and scene))
        if source and isinstance(part, PatternRule):
            art = part_at(source.model, self._path[:2])
            self.rule_page.show_rule(source.model, art, part, self._shown != (source, self._path))
        elif source and isinstance(part, TerrainValue):
            self._groups.show_value(", ".join(part.groups) or None)
            self._preview.show_terrain(source.model, part.id, None)
        elif source and scene and isinstance(part, RuleGroup):
            self._use_here_box.setText(f"Use in {scene.model.title.replace('&', '&&')}")
            self._use_here_box.setChecked(
                any(x.id == source.model.id and part.name in x.options for x in scene.model.terrains)
            )
        self._shown = source, self._path

    def _attempt(self, action: Callable[..., None], *arguments: object) -> None:
        with self._session.attempt():
            action(*arguments)
        self._refresh()

    def _edited(self) -> Source[TerrainSet]:
        if self.source is None:
            raise EditError("Add a terrain first.")
        return self.source

    def _splice(self, path: PartPath, count: int, new: list[Model], label: str) -> None:
        source = self._edited()
        terrain = spliced(source.model, path, count, new) if path else new[0]
        terrain_edits.set_terrain(self._session.document, source, terrain, label)  # type: ignore[arg-type]
        self._path = path

    def _store(self, part: Model) -> None:
        self._splice(self._path, 1, [part], "Edit terrain")

    def _set_groups(self, text: str | None) -> None:
        self._store(part_at(self._edited().model, self._path).changed(groups=(text or "").replace(",", " ").split()))

    def _use_here(self, *_: object) -> None:
        terrain = self._edited().model
        if scene := self._session.scene:
            name = part_at(terrain, self._path).name
            terrain_edits.set_option(self._session.document, scene, terrain, name, self._use_here_box.isChecked())

    def _add_terrain(self) -> None:
        name = unique_name("Terrain", (each.model.title for each in self._sources()))
        self.show_part(terrain_edits.add_terrain(self._session.document, name), ())

    def _add_value(self) -> None:
        terrain = self._edited().model
        value = terrain_edits.new_value(terrain, unique_name("Value", (each.title for each in terrain.values)))
        self._splice(("values", len(terrain.values)), 0, [value], "Add value")

    def _add_art(self) -> None:
        arts = self._edited().model.art
        tilesets = sorted(self._session.project.tilesets_by_id())
        if not tilesets:
            raise EditError("Add a tileset first: drop an image on the Tiles panel.")
        art = TerrainArt(
            id=unique_name("tiles", (x.id for x in arts), "_"), tileset=arts[-1].tileset if arts else tilesets[0]
        )
        self._splice(("art", len(arts)), 0, [art], "Add art")

    def _add_group(self) -> None:
        with self._session.document.history.step("Add group"):
            if not self._edited().model.art:
                self._add_art()
            art = self._path[:2] if "art" in self._path else ("art", 0)
            name = unique_name("Rules", (each.name for each in part_at(self._edited().model, art).groups))
            self._splice((*art, "groups", 0), 0, [RuleGroup(name=name)], "")

    def _add_rule(self) -> None:
        """Insert a rule with the selected rule's pattern before it, so that the new one is tried first."""
        part = part_at(self._edited().model, self._path)
        word = part.id if isinstance(part, TerrainValue) else PAINTED
        pattern = part.pattern if isinstance(part, PatternRule) else (". . .", f". {word} .", ". . .")
        with self._session.document.history.step("Add rule"):
            if "groups" not in self._path:
                self._add_group()
            path = self._path if "rules" in self._path else (*self._path, "rules", 0)
            seed = 1 + max((rule.seed for art in self._edited().model.art for rule in art.rules), default=0)
            self._splice(path, 0, [PatternRule(pattern=pattern, outside="=", seed=seed)], "")

    def _move(self, by: int) -> None:
        terrain = self._edited().model
        path = self._path
        if path and path[-1] + by >= 0 and part_at(terrain, target := (*path[:-1], path[-1] + by)):
            first, second = sorted((path, target))
            self._splice(first, 2, [part_at(terrain, second), part_at(terrain, first)], "Reorder terrain")
            self._path = target

    def _delete(self) -> None:
        if self._path:
            self._splice(self._path, 1, [], "Delete from terrain")
        else:
            terrain_edits.delete_terrain(self._session.document, self._edited())
            self._session.notify("The terrain is deleted. What it drew stays as plain tiles.")
