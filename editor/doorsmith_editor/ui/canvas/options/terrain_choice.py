"""The combo box that chooses the terrain value to paint."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import named, swatch
from doorsmith_editor.ui.widgets.combo import Combo


class TerrainValueCombo(Combo):
    """Lists the values of every terrain, and follows the toolbox."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._values: list[tuple[str, str]] = []
        named(self, "terrain value").setToolTip("The terrain to paint")
        self.setFixedWidth(200)
        self.setMaxVisibleItems(24)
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
            self.addItem(swatch(value.colour), f"{value.title} ({terrain.title})")
        self._follow_toolbox()

    def _follow_toolbox(self) -> None:
        found = self._toolbox.state.value_in(self._session.project)
        key = (found[0].id, found[1].id) if found else None
        self.setCurrentIndex(self._values.index(key) if key in self._values else -1)
