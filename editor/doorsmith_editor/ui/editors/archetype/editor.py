"""The Archetype tab."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QScrollArea, QSplitter, QTabWidget, QToolButton, QWidget

from doorsmith.model.components.entity import Archetype
from doorsmith.model.components.sprite import split_clip_name
from doorsmith.model.project.sources import Source
from doorsmith.model.schema.base import FACINGS, Facing
from doorsmith_editor.project.document.naming import slug
from doorsmith_editor.project.document.titles import archetype_title
from doorsmith_editor.project.edits.archetype_edits import sprite_from_file
from doorsmith_editor.project.edits.asset_edits import add_file
from doorsmith_editor.project.refactor.following import rename_with_file
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.ui.editors.archetype.clips import ClipsEditor
from doorsmith_editor.ui.editors.archetype.edited_archetype import EditedArchetype
from doorsmith_editor.ui.editors.archetype.preview import ArchetypePreview
from doorsmith_editor.ui.forms.fields.basic import ChoiceEditor, TextEditor
from doorsmith_editor.ui.forms.fields.file_drops import FileDrops
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_area import FormArea
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.inspector.pages.project import ArchetypePage
from doorsmith_editor.ui.inspector.sections.components import ComponentSections
from doorsmith_editor.ui.inspector.sections.custom_fields import FIELDS_HELP, add_definitions
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, discard, label, named, row

_ARROWS = {"west": "arrow-left", "north": "arrow-up", "south": "arrow-down", "east": "arrow-right"}


class ArchetypeTab(QWidget):
    """Holds an editor for the archetype that was last opened or selected."""

    hint = "Drag the cross to set the pivot, a green corner to size the body, or an archetype in to add a child."

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle("Archetype")
        self.setProperty("takes archetypes", True)
        self._session = session
        self.editor: ArchetypeEditor | None = None
        self._empty = label("Double-click an archetype in the Archetypes panel to edit it.", "dim")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._column = column(self._empty)
        self.setLayout(self._column)
        session.edit_finished.connect(self._refresh)
        session.selection_changed.connect(self._follow)
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()
        self._refresh()

    def _follow(self) -> None:
        source = self._session.selection.source
        old = self.editor
        if self.isVisible() and isinstance(source.model, Archetype) and not (old and old.edited.source is source):
            self.editor = ArchetypeEditor(self._session, source)
            if old:
                self.editor.parts.setCurrentIndex(old.parts.currentIndex())
                discard(old)
            self._column.addWidget(self.editor)
            self._refresh()

    def _refresh(self) -> None:
        if self.editor and self.isVisible():
            exists = self.editor.edited.exists
            self._empty.setVisible(not exists)
            self.editor.setVisible(exists)
            self.editor.refresh()


class _FormPage(FormArea):
    """A form that is built when first shown, and rebuilt when its structure key changes."""

    def __init__(self, edited: EditedArchetype, fill: Callable[[Form], None]) -> None:
        super().__init__(edited.session)
        self.setViewportMargins(0, 6, 0, 0)
        self._edited = edited
        self._fill = fill
        self.structure_key: Callable[[], object] = lambda: None
        self._built: object = None

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        if self.form and self._built == self.structure_key():
            self.form.refresh()
        else:
            self._built = self.structure_key()
            self.rebuild(self._fill).logic_requested.connect(self._show_logic)

    def _show_logic(self, part: str) -> None:
        self._session.logic_requested.emit(self._edited.source, None, part, "")


class ArchetypeEditor(QWidget):
    """The preview, the sprite sheet and the forms of one archetype."""

    def __init__(self, session: Session, source: Source[Archetype]) -> None:
        super().__init__()
        self._session = session
        self.edited = EditedArchetype(session, source)
        self.preview = ArchetypePreview(self.edited)
        self.clips = ClipsEditor(self.edited)
        self._header_form = Form(session)
        name = Binding(lambda: archetype_title(source.model.id), self._rename)
        self._header_form.add_row(
            "archetype name", "Name", TextEditor(), name, "All that refers to it follows a new name."
        )
        ArchetypePage(session, source).add_own_fields(self._header_form)
        self._header_form.setContentsMargins(0, 6, 0, 0)
        fills = {"Components": self._fill_components, "Children": self._fill_children, "Fields": self._fill_fields}
        self._pages = {title: _FormPage(self.edited, fill) for title, fill in fills.items()}
        self._pages["Components"].structure_key = lambda: (
            self.edited.owner.structure_key(),
            session.project_index.scripts.revision,
        )
        self._pages["Fields"].structure_key = self._inherited_fields
        self.parts = QTabWidget()
        sprite = QScrollArea(widgetResizable=True)
        self.parts.tabBar().setObjectName("panels")
        sprite.setWidget(self.clips)
        for title, page in {"Sprite": sprite, **self._pages}.items():
            self.parts.addTab(page, title)
        side = QWidget()
        side.setLayout(column(self._header_form, self.parts))
        side.setFixedWidth(300)
        self.setLayout(row(self._build_preview_pane(), side, spacing=0))
        self.parts.currentChanged.connect(lambda index: self._sheet.setVisible(index == 0))
        self.clips.chosen.connect(self._play)
        FileDrops(self, session, ["image", "sound"], self._add_dropped_file)

    def refresh(self) -> None:
        self._header_form.refresh()
        self.preview.refresh()
        self.clips.refresh()
        for page in self._pages.values():
            page.refresh()
        self._motion.show_value(self.preview.clip)

    def _build_preview_pane(self) -> QWidget:
        self._motion = named(ChoiceEditor(self._motions), "preview clip")
        self._motion.setFixedWidth(110)
        self._motion.edited.connect(self._play)
        self._facings = QButtonGroup(self)
        for facing, icon in _ARROWS.items():
            button = named(QToolButton(), f"face {facing}")
            button.setIcon(theme.icon(icon))
            button.setToolTip(f"Face {facing}")
            button.setCheckable(True)
            button.setChecked(facing == self.preview.facing)
            self._facings.addButton(button, FACINGS.index(facing))
        self._facings.idClicked.connect(lambda index: self._face(FACINGS[index]))
        top = QWidget()
        self._sheet = QWidget()
        scroll = QScrollArea(alignment=Qt.AlignmentFlag.AlignCenter)
        bar = row(label("Preview", "dim"), self._motion, None, *self._facings.buttons(), margins=(10, 4, 6, 4))
        top.setLayout(layout := column(bar, self.preview))
        layout.setStretch(1, 1)
        scroll.setWidget(self.clips.sheet)
        self._sheet.setLayout(column(self.clips.hint_label, scroll, spacing=4, margins=(10, 6, 6, 4)))
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(top)
        splitter.addWidget(self._sheet)
        splitter.setSizes([550, 450])
        return splitter

    def _motions(self) -> list[tuple[str, object]]:
        names = ["idle", *(split_clip_name(name)[0] for name in self.clips.drawn.clips), self.preview.clip]
        return [(name, name) for name in dict.fromkeys(names)]

    def _play(self, clip: str) -> None:
        self.preview.clip, facing = split_clip_name(clip or "idle")
        self._motion.show_value(self.preview.clip)
        self._face(facing or self.preview.facing)

    def _face(self, facing: Facing) -> None:
        self.preview.facing = facing
        self._facings.button(FACINGS.index(facing)).setChecked(True)

    def _sections(self, form: Form) -> ComponentSections:
        return ComponentSections(self._session, form, self.edited.owner)

    def _fill_components(self, form: Form) -> None:
        sections = self._sections(form)
        sections.add_button()
        sections.add_components()

    def _fill_children(self, form: Form) -> None:
        about = "They move, switch and end with it. Drag an archetype from the palette into the preview to add one."
        form.add_wide(label(about, "dim", wrap=True))
        self._sections(form).add_children()

    def _fill_fields(self, form: Form) -> None:
        form.add_wide(label(FIELDS_HELP, "dim", wrap=True))
        add_definitions(form, FieldScope(self._session), self.edited.source)
        if inherited := self._inherited_fields():
            form.add_wide(label(f"It also inherits {', '.join(inherited)}.", "dim", wrap=True))

    def _inherited_fields(self) -> list[str]:
        return list(self.edited.owner.inherited().fields or ())

    def _rename(self, name: str) -> None:
        old = self.edited.source.model.id
        if name != archetype_title(old):
            rename_with_file(self._session.document, Symbol("archetype", old), slug(name, name))

    def _add_dropped_file(self, kind: str, file: Path) -> None:
        if kind == "image":
            sprite = sprite_from_file(self._session.document, file)
            if self.edited.sprite.clips:  # keep the frame size: a replacement sheet most likely has the same layout
                self.edited.set_image(sprite.image)
            else:
                self.edited.set_sprite("Set the image", None, **{"rect": None} | sprite.stored())
            self.parts.setCurrentIndex(0)
        else:
            self._session.notify(f"Added {add_file(self._session.document, kind, file)}. Any sound field offers it.")
