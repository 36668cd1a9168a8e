"""The combo box that chooses the terrain value to paint."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem

from doorsmith.model.map.terrain_set import TerrainSet, TerrainValue
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.rendering.terrain_pictures import value_picture
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import named, swatch
from doorsmith_editor.ui.widgets.combo import Combo


def value_icon(session: Session, terrain: TerrainSet, value: TerrainValue) -> QIcon:
    """A patch of the value's tiles, or its colour while it has none."""
    picture = value_picture(session.art_cache, terrain, value.id, session.project.game.model.tile_size)
    if picture is None:
        return swatch(value.colour)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon


class _LargeIcons(QStyledItemDelegate):
    """The list's pictures are larger than the one in the closed box."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        option.decorationSize = QSize(36, 36)


class TerrainValueCombo(Combo):
    """Lists the values of every terrain, and follows the toolbox."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._values: list[tuple[str, str]] = []
        named(self, "terrain value").setToolTip("The terrain to paint")
        self.setFixedWidth(220)
        self.setMaxVisibleItems(14)
        self.setIconSize(QSize(20, 20))
        self.setItemDelegate(_LargeIcons(self))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.activated.connect(lambda index: toolbox.set_paint("terrain", value=self._values[index]))
        session.art_changed.connect(self._reload)
        toolbox.changed.connect(self._follow_toolbox)
        self._reload()

    def _reload(self) -> None:
        terrains = self._session.project.terrains_by_id().values()
        pairs = [(terrain, value) for terrain in terrains for value in terrain.values]
        self._values = [(terrain.id, value.id) for terrain, value in pairs]
        self.clear()
        for terrain, value in pairs:
            self.addItem(f"{value.title} ({terrain.title})")
        self._has_pictures = False
        self._add_pictures()
        self._follow_toolbox()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._add_pictures()

    def _add_pictures(self) -> None:
        """Only once it is seen, since each runs a terrain's rules."""
        if self.isVisible() and not self._has_pictures:
            self._has_pictures = True
            terrains = self._session.project.terrains_by_id().values()
            icons = (value_icon(self._session, terrain, value) for terrain in terrains for value in terrain.values)
            for index, icon in enumerate(icons):
                self.setItemIcon(index, icon)

    def _follow_toolbox(self) -> None:
        found = self._toolbox.state.value_in(self._session.project)
        key = (found[0].id, found[1].id) if found else None
        self.setCurrentIndex(self._values.index(key) if key in self._values else -1)
