"""The form of the Skin section."""

from functools import partial
from typing import Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QTabBar, QWidget

from doorsmith.model.game.skin import Skin, SkinBox, SkinBoxes, SkinColors, SkinSounds
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.descriptions import field_description
from doorsmith_editor.project.edits.skin_edits import ReadySkin, ready_skins, use_skin
from doorsmith_editor.ui.editors.skin.font_editor import FontEditor
from doorsmith_editor.ui.editors.skin.slice_picture import SlicePicture
from doorsmith_editor.ui.forms.fields.basic import ChoiceEditor, FieldEditor
from doorsmith_editor.ui.forms.model_editor import ModelEditor, with_value
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, commit_typing, label, named, row

_BOX_TITLES = {role: "HUD" if role == "hud" else role.capitalize() for role in SkinBoxes.model_fields}
_NO_SKIN = "The game has no skin, so it has plain dark boxes."
_NOTES = {
    "Colours": "A box that has its own colours, under Boxes, uses those in place of these.",
    "Fonts": "A file is TrueType, OpenType or BMFont. A sheet is an image of letters in a grid.",
}


class SkinEditor(FieldEditor):
    """Edits the game's `skin`, a part at a time. It is shown the whole game, since the skin may be None."""

    def __init__(self, scope: FieldScope) -> None:
        super().__init__()
        self._session = scope.session
        self._parts: dict[str, tuple[str | None, FieldEditor]] = {
            "Boxes": ("boxes", _BoxesEditor(scope)),
            "Colours": ("colors", ModelEditor(scope, SkinColors)),
            "Fonts": (None, _FontsEditor(scope)),
            "Sounds": ("sounds", ModelEditor(scope, SkinSounds)),
            "General": (None, ModelEditor(scope, Skin, ("cursor", "pixel_art", "screen_height"))),
        }
        self._tabs = named(QTabBar(expanding=False), "skin parts")
        for title, (field, editor) in self._parts.items():
            self._tabs.addTab(title)
            editor.edited.connect(partial(self._set_part, field))
        self._tabs.currentChanged.connect(self._show_part)
        self._note = label("", "dim", wrap=True)
        editors = (editor for _, editor in self._parts.values())
        self.setLayout(column(row(self._chooser(), self._tabs, None, spacing=12), self._note, *editors, spacing=10))

    def show_value(self, value: Any) -> None:
        self._game = value
        skin = value.skin
        self._note.setText(_NOTES.get(self._tabs.tabText(self._tabs.currentIndex()), "") if skin else _NO_SKIN)
        self._note.setVisible(bool(self._note.text()))
        self._tabs.setVisible(skin is not None)
        for index, (field, editor) in enumerate(self._parts.values()):
            editor.setVisible(skin is not None and index == self._tabs.currentIndex())
            if not editor.isHidden():
                editor.show_value(getattr(skin, field) if field else skin)

    def _chooser(self) -> QWidget:
        button = named(
            QPushButton(theme.icon("palette-swatch-outline", theme.ACCENT), "Choose a skin"), "choose a skin"
        )
        menu = QMenu(button)
        for ready in ready_skins().values():
            menu.addAction(_icon(ready), f"{ready.title}: {ready.about.lower().rstrip('.')}", partial(self._use, ready))
        menu.addSeparator()
        menu.addAction("An empty skin, for your own art", partial(self._set_part, None, Skin()))
        menu.addAction("No skin", partial(self._set_part, None, None))
        button.setMenu(menu)
        return button

    def _use(self, ready: ReadySkin) -> None:
        with self._session.attempt():
            use_skin(self._session.document, ready)

    def _show_part(self) -> None:
        commit_typing()
        self.show_value(self._game)

    def _set_part(self, field: str | None, value: Model | None) -> None:
        self.edited.emit(with_value(self._game, "skin", with_value(self._game.skin, field, value) if field else value))


class _FontsEditor(FieldEditor):
    def __init__(self, scope: FieldScope) -> None:
        super().__init__()
        self._fonts = {"font": FontEditor(scope, "Text"), "heading_font": FontEditor(scope, "Headings")}
        for field, editor in self._fonts.items():
            editor.setObjectName(f"Skin.{field}")
            editor.edited.connect(partial(self._set, field))
        self.setLayout(column(*self._fonts.values(), spacing=14))

    def show_value(self, value: Any) -> None:
        self._skin = value
        for field, editor in self._fonts.items():
            editor.show_value(getattr(value, field))

    def _set(self, field: str, font: Model | None) -> None:
        self.edited.emit(with_value(self._skin, field, font))


class _BoxesEditor(FieldEditor):
    """One kind of box at a time, beside its picture."""

    def __init__(self, scope: FieldScope) -> None:
        super().__init__()
        self._session = scope.session
        self._role = "panel"
        self._roles = named(ChoiceEditor(lambda: [(title, role) for role, title in _BOX_TITLES.items()]), "kind of box")
        self._roles.setFixedWidth(130)
        self._roles.edited.connect(self._show_role)
        self._has_own = named(QCheckBox("Has its own"), "has its own box")
        self._has_own.clicked.connect(self._toggle)
        self._about = label("", "dim", wrap=True)
        self._form = ModelEditor(scope, SkinBox)
        self._form.edited.connect(self._set_box)
        self._picture = named(SlicePicture(), "slices")
        self._picture.dragged.connect(self._set_slices)
        body = row(self._form, self._picture, spacing=12)
        for widget in (self._form, self._picture):
            body.setAlignment(widget, Qt.AlignmentFlag.AlignTop)
        head = row(self._roles, self._has_own, self._about, spacing=12)
        head.setStretch(2, 1)
        self.setLayout(column(head, body, spacing=10))

    def show_value(self, value: Any) -> None:
        self._boxes: SkinBoxes = value
        box: SkinBox | None = getattr(value, self._role)
        image = self._session.art_cache.images.get(box.image) if box and box.image else None
        self._roles.show_value(self._role)
        self._about.setText(field_description(SkinBoxes, self._role))
        self._has_own.setChecked(box is not None)
        self._form.setVisible(box is not None)
        self._picture.setVisible(image is not None)
        if box:
            self._form.show_value(box)
        if box and image is not None:
            self._picture.show_box(
                image.copy(image.rect().intersected(QRect(*box.rect))) if box.rect else image, box.slices
            )

    def _show_role(self, role: str) -> None:
        commit_typing()
        self._role = role
        self.show_value(self._boxes)

    def _toggle(self) -> None:
        self._set_box(SkinBox() if self._has_own.isChecked() else None)

    def _set_slices(self, slices: object) -> None:
        self._set_box(with_value(getattr(self._boxes, self._role), "slices", slices))

    def _set_box(self, box: SkinBox | None) -> None:
        self.edited.emit(with_value(self._boxes, self._role, box))


def _icon(ready: ReadySkin) -> QIcon:
    picture = QPixmap()
    if (panel := ready.skin.boxes.panel) and panel.image:
        picture.loadFromData(ready.files()[panel.image])
    return QIcon(picture)
