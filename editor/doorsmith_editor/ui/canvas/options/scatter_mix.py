"""The scatter brush's mix of archetypes, and the list that drops down to edit it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSpinBox, QToolButton, QWidget

from doorsmith_editor.project.document.titles import archetype_title
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.rendering.scene_pictures import sprite_picture
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, discard, label, named, small_button
from doorsmith_editor.ui.widgets.combo import Combo

_ICON = 24


class MixButton(QToolButton):
    """Shows how many archetypes the scatter brush places, and opens the list of them."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        named(self, "mix")
        self.setToolTip("The archetypes that are scattered, and their weights")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setProperty("small", True)
        self.clicked.connect(self._open)
        toolbox.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        count = len(self._toolbox.state.mix)
        self.setIcon(theme.icon("menu-down", theme.DIM))
        self.setText(f"Mix of {count}" if count > 1 else "Mix")

    def _open(self) -> None:
        popup = _MixList(self._session, self._toolbox, self)
        popup.move(self.mapToGlobal(self.rect().bottomLeft()))
        popup.show()


class _MixList(QFrame):
    """A popup for editing the mix's archetypes and weights."""

    def __init__(self, session: Session, toolbox: Toolbox, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup, frameShape=QFrame.Shape.Box, frameShadow=QFrame.Shadow.Sunken)
        self._session = session
        self._toolbox = toolbox
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._rows = QWidget()
        self._add_combo = named(Combo(), "add to mix")
        self._add_combo.setPlaceholderText("Add an archetype")
        self._add_combo.setMinimumWidth(220)
        for name in session.art_cache.catalogue.resolved:
            self._add_combo.addItem(archetype_title(name), name)
        self._add_combo.activated.connect(lambda index: self._add(self._add_combo.itemData(index)))
        self._column = column(
            label("Scattered, by weight", "dim"), self._rows, self._add_combo, spacing=6, margins=(10,) * 4
        )
        self._column.setSizeConstraint(self._column.SizeConstraint.SetFixedSize)
        self.setLayout(self._column)
        self._rebuild()

    def _rebuild(self) -> None:
        discard(self._rows)
        self._rows = QWidget()
        art_cache = self._session.art_cache
        ratio = self.devicePixelRatioF()
        grid = QGridLayout(self._rows)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        for index, (name, weight) in enumerate(self._toolbox.state.mix):
            picture = QPixmap.fromImage(sprite_picture(art_cache, art_cache.appearance(name), round(_ICON * ratio)))
            picture.setDevicePixelRatio(ratio)
            spin = named(QSpinBox(minimum=1, maximum=1000, value=weight), f"weight of {name}")
            spin.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            spin.valueChanged.connect(partial(self._set_weight, name))
            remove = small_button("close", "Take it out of the mix", partial(self._remove, name))
            for place, widget in enumerate((QLabel(pixmap=picture), label(archetype_title(name)), spin, remove)):
                grid.addWidget(widget, index, place)
        self._column.insertWidget(1, self._rows)
        self._add_combo.setCurrentIndex(-1)

    def _set_weight(self, name: str, weight: int) -> None:
        self._toolbox.set(mix=tuple((dict(self._toolbox.state.mix) | {name: weight}).items()))

    def _add(self, name: str) -> None:
        self._set_weight(name, dict(self._toolbox.state.mix).get(name, 1))
        self._rebuild()

    def _remove(self, name: str, *_: object) -> None:
        self._toolbox.set(mix=tuple(each for each in self._toolbox.state.mix if each[0] != name))
        self._rebuild()
