"""The options of the canvas's tool, beside the tools."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QDoubleSpinBox, QSizePolicy, QToolButton, QWidget

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.canvas.options.scatter_mix import MixButton
from doorsmith_editor.ui.canvas.options.terrain_choice import TerrainValueCombo
from doorsmith_editor.ui.canvas.toolbox import CELL_TOOLS, LARGEST_BRUSH, LARGEST_RADIUS, Toolbox, ToolState
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import label, named, row
from doorsmith_editor.ui.widgets.combo import Combo


@dataclass
class _Group:
    """Options that show together. They are made when they first do."""

    shown: Callable[[ToolState], bool]
    make: Callable[[], Sequence[QWidget]]
    widget: QWidget | None = None


class ToolOptionsBar(QWidget):
    """Shows the current tool's options. Its height is fixed, so that the canvas does not move."""

    action_hovered = Signal(str)
    """The name of the action whose button is under the pointer, or an empty string."""

    def __init__(self, session: Session, toolbox: Toolbox, action: Callable[[str], QAction]) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._action = action
        self._scene: SceneSource | None = None
        self._groups: list[_Group] = []
        self._zones: Combo | None = None
        self._erases: Combo | None = None
        self._numbers: list[tuple[QDoubleSpinBox, Callable[[ToolState], float]]] = []
        self._row = row(spacing=10, margins=(10, 0, 6, 0))
        self._row.addStretch(1)
        self._view_buttons = QWidget()
        self._view_buttons.setLayout(
            row(*self._buttons("show_grid show_walls show_zones show_reach fit hide_panels"), spacing=0)
        )
        self._row.addWidget(self._view_buttons)
        self.setLayout(self._row)
        self.setFixedHeight(30)
        self.setMinimumWidth(240)
        self._add_selection_groups()
        self._add_paint_groups()
        self._add_scatter_groups()
        toolbox.changed.connect(self._refresh)
        session.models_edited.connect(self._refresh)

    def show_scene(self, scene: SceneSource | None) -> None:
        self._scene = scene
        self._refresh()
        self.setVisible(scene is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, QToolButton) and event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            is_on = event.type() == QEvent.Type.Enter and watched.isEnabled()
            self.action_hovered.emit(watched.objectName().removesuffix(" button") if is_on else "")
        return False

    def _fit(self) -> None:
        """Hide the view's switches when the bar is narrow. The View menu has them too."""
        widths = [x.widget.sizeHint().width() + 10 for x in self._groups if x.widget and x.shown(self._toolbox.state)]
        self._view_buttons.setVisible(sum(widths) + self._view_buttons.sizeHint().width() + 16 <= self.width())
        self._row.setSpacing(10 if sum(widths) + 16 <= self.width() else 4)

    def _add_group(self, shown: Callable[[ToolState], bool], make: Callable[[], Sequence[QWidget]]) -> None:
        self._groups.append(_Group(shown, make))

    def _add_selection_groups(self) -> None:
        aligners = "align_left align_centre align_right align_top align_middle align_bottom"
        self._add_group(_for_tools("select"), lambda: [label("Align", "dim"), *self._buttons(aligners)])
        self._add_group(_for_tools("select"), partial(self._buttons, "spread_across spread_down snap"))
        self._add_group(_for_tools("area"), partial(self._labelled, "all_layers"))
        self._add_group(_for_tools("select", "area"), partial(self._buttons, "duplicate save_stamp"))
        self._add_group(_for_tools("select"), partial(self._buttons, "follow_door go_back"))

    def _add_paint_groups(self) -> None:
        def on_tiles(tool_state: ToolState) -> bool:
            return tool_state.paint == "tiles" and tool_state.tool in ("brush", "line", "rectangle", "fill")

        def zone() -> list[QWidget]:
            self._zones = self._combo("zone", "The zone to paint", lambda name: self._toolbox.set(zone=name))
            return [label("Zone", "dim"), self._zones, *self._buttons("add_zone reroll_zone delete_zone")]

        def terrain() -> list[QWidget]:
            return [TerrainValueCombo(self._session, self._toolbox), *self._buttons("edit_terrains redraw_terrain")]

        def size() -> list[QWidget]:
            caption, spin = self._number(
                "Size", 1, LARGEST_BRUSH, lambda tool_state: tool_state.size, lambda n: self._toolbox.set(size=int(n))
            )
            spin.setToolTip("The side of the brush, in cells ([ and ]). A stamp of several tiles has its own size")
            return [caption, spin]

        self._add_group(lambda tool_state: tool_state.paint == "zones" and tool_state.tool in CELL_TOOLS, zone)
        self._add_group(lambda tool_state: tool_state.paint == "terrain" and tool_state.tool in CELL_TOOLS, terrain)
        self._add_group(_for_tools("brush", "eraser", "line"), size)
        self._add_group(_for_tools("rectangle"), partial(self._labelled, "hollow"))
        self._add_group(on_tiles, partial(self._labelled, "random"))
        turns = partial(self._buttons, "flip_x flip_y turn_left turn_right")
        self._add_group(lambda tool_state: on_tiles(tool_state) or tool_state.tool in ("area", "stamp", "paste"), turns)

    def _add_scatter_groups(self) -> None:
        def spray(field: str, least: int, most: int, tip: str, kind: type = int) -> list[QWidget]:
            def store(value: float) -> None:
                self._toolbox.set(spray=replace(self._toolbox.state.spray, **{field: kind(value)}))

            caption, spin = self._number(
                field.capitalize(), least, most, lambda tool_state: getattr(tool_state.spray, field), store
            )
            spin.setToolTip(tip)
            spin.setDecimals(0 if kind is int else 1)
            spin.setSuffix("%" if field == "density" else "")
            return [caption, spin]

        def erases() -> list[QWidget]:
            self._erases = self._combo("erases", "What the right button erases", lambda n: self._toolbox.set(erases=n))
            return [self._erases]

        add = partial(self._add_group, _for_tools("spawns"))
        add(lambda: [MixButton(self._session, self._toolbox)])
        radius_tip = "In cells ([ and ]). With 0, every free cell of a stroke gets one"
        add(lambda: spray("radius", 0, LARGEST_RADIUS, radius_tip))
        add(lambda: spray("density", 1, 100, "The share of the cells under a brush with a radius that get one"))
        add(lambda: spray("spacing", 1, 24, "The least distance from any other entity, in tiles", float))
        add(erases)

    def _show_groups(self) -> None:
        for group in self._groups:  # hide first, or the bar would widen
            if group.widget and not group.shown(self._toolbox.state):
                group.widget.hide()
        position = 0
        for group in self._groups:
            if group.shown(self._toolbox.state):
                if not group.widget:
                    group.widget = QWidget()
                    group.widget.setLayout(row(*group.make(), spacing=3))
                    self._row.insertWidget(position, group.widget)
                group.widget.show()
            position += group.widget is not None

    def _refresh(self) -> None:
        tool_state = self._toolbox.state
        scene = self._scene
        self._show_groups()
        for spin, read in self._numbers:
            with QSignalBlocker(spin):
                spin.setValue(read(tool_state))
        if self._zones is not None:
            zone = tool_state.zone_in(scene) if scene else None
            zones = [(each.id, each.id) for each in scene.model.zones] if scene and zone else [("Paint to add one", "")]
            _set_options(self._zones, zones, zone.id if zone else None)
        if self._erases is not None:
            kinds = [(f"Erase {name}", name) for name in self._session.art_cache.catalogue.resolved]
            _set_options(
                self._erases, [("Erase the mix", None), ("Erase all but doors", ""), *kinds], tool_state.erases
            )
            self._erases.setFixedWidth(128 if self.width() > 540 else 66)
        self._fit()

    def _buttons(self, names: str) -> list[QToolButton]:
        buttons = [named(QToolButton(), f"{name} button") for name in names.split()]
        for name, button in zip(names.split(), buttons, strict=True):
            button.setDefaultAction(self._action(name))
            button.setAccessibleName(self._action(name).text())
            button.setIconSize(QSize(16, 16))
            button.setProperty("small", True)
            button.installEventFilter(self)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return buttons

    def _labelled(self, name: str) -> list[QToolButton]:
        (button,) = self._buttons(name)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return [button]

    def _number(
        self, caption: str, least: int, most: int, read: Callable[[ToolState], float], store: Callable[[float], object]
    ) -> tuple[QWidget, QDoubleSpinBox]:
        spin = named(QDoubleSpinBox(decimals=0, minimum=least, maximum=most), f"brush {caption.lower()}")
        spin.setKeyboardTracking(False)
        spin.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        spin.setFixedSize(52 if most >= 100 else 44, 24)
        spin.valueChanged.connect(store)
        spin.editingFinished.connect(spin.clearFocus)  # or the next tool's key would be typed into it
        self._numbers.append((spin, read))
        return label(caption, "dim"), spin

    def _combo(self, name: str, tip: str, store: Callable[[str | None], object]) -> Combo:
        combo = named(Combo(), name)
        combo.setToolTip(tip)
        combo.setFixedWidth(128)
        combo.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        combo.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        combo.activated.connect(lambda index: store(combo.itemData(index)))
        return combo


def _for_tools(*tools: str) -> Callable[[ToolState], bool]:
    return lambda tool_state: tool_state.tool in tools


def _set_options(combo: Combo, options: Sequence[tuple[str, str | None]], chosen: str | None) -> None:
    if [text for text, _ in options] != [combo.itemText(index) for index in range(combo.count())]:
        combo.clear()
        for text, value in options:
            combo.addItem(text, value)
    combo.setCurrentIndex(next((index for index, (_, value) in enumerate(options) if value == chosen), 0))
