"""The Layers panel."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidgetItem, QMenu, QSlider, QWidget

from doorsmith.model.map.layers import Layer
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.edits import layer_edits
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.forms.model_editor import with_value
from doorsmith_editor.ui.panels.layer_list import DEPTHS, LayerList
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, empty_note, label, named, row, small_button


class LayersPanel(QWidget):
    """Edits the open scene's tile layers, the topmost first."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._scene: SceneSource | None = None
        self._layers: list[Layer] = []
        self.list = LayerList()
        self._empty = empty_note(self.list, "")
        self._add_button = small_button("plus", "Add a layer", self._add)
        self._layer_buttons = [
            small_button("arrow-up", "Raise the layer", partial(self._shift, 1)),
            small_button("arrow-down", "Lower the layer", partial(self._shift, -1)),
            small_button("trash-can-outline", "Delete the layer", self._delete),
        ]
        self._opacity = named(QSlider(Qt.Orientation.Horizontal), "Layer opacity")
        self._opacity.setMaximum(100)
        self._opacity.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._opacity.valueChanged.connect(self._set_opacity)
        self.list.switched.connect(self._switch)
        self.setLayout(
            column(
                self.list,
                row(
                    self._add_button, label("Opacity", "dim"), self._opacity, *self._layer_buttons, margins=(8, 2, 8, 4)
                ),
            )
        )
        self.list.currentRowChanged.connect(self._choose)
        self.list.itemChanged.connect(self._edit)
        self.list.delete_requested.connect(self._delete)
        session.models_edited.connect(self._reload)
        toolbox.changed.connect(self._reload)
        self._reload()

    def show_scene(self, scene: SceneSource | None) -> None:
        self._scene = scene
        self._reload()

    def _reload(self) -> None:
        self._layers = list(reversed(self._scene.model.layers)) if self._scene else []
        self.list.layers = self._layers
        with QSignalBlocker(self.list), QSignalBlocker(self._opacity):
            # Items are reused, because this runs while one of them is reporting its own change.
            while self.list.count() > len(self._layers):
                self.list.takeItem(self.list.count() - 1)
            for index, layer in enumerate(self._layers):
                item = self.list.item(index) or QListWidgetItem(self.list)
                item.setText(layer.title)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable | Qt.ItemFlag.ItemIsUserCheckable)
                item.setCheckState(Qt.CheckState.Checked if layer.visible else Qt.CheckState.Unchecked)
                item.setToolTip("The box shows or hides it; double-click to rename it.")
            current = self._current_layer()
            self.list.setCurrentRow(self._layers.index(current) if current else -1)
            self._opacity.setValue(round(current.opacity * 100) if current else 100)
        self._opacity.setToolTip(f"Opacity: {self._opacity.value()}%")
        self.list.viewport().update()
        self._empty.setText(
            "No layers yet. Painting a tile adds one." if self._scene else "Open a scene to see its layers."
        )
        self._empty.setVisible(not self._layers)
        self._add_button.setEnabled(self._scene is not None)
        for button in (*self._layer_buttons, self._opacity):
            button.setEnabled(current is not None)

    def _current_layer(self) -> Layer | None:
        return self._toolbox.state.layer_in(self._scene) if self._scene else None

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._toolbox.set(layer=self._layers[index].id, paint="tiles")

    def _edit(self, item: QListWidgetItem) -> None:
        layer = self._layers[self.list.row(item)]
        visible = item.checkState() == Qt.CheckState.Checked
        assert self._scene is not None
        store = partial(layer_edits.set_layer, self._session.document, self._scene)
        with self._session.attempt():
            if visible != layer.visible:
                store(layer.without("visible") if visible else layer.changed(visible=False), "Show or hide layer")
            elif item.text().strip() not in ("", layer.title):
                store(layer.changed(name=item.text().strip()), "Rename layer")
        self._reload()

    def _switch(self, index: int, field: str) -> None:
        layer = self._layers[index]
        if field == "locked":
            self._set(layer, "locked", not layer.locked)
        elif field == "shared" and self._scene:
            with self._session.attempt():
                layer_edits.set_shared(self._session.document, self._scene, layer, not layer.shared)
                if not layer.shared:
                    self._session.notify(f"Every scene now has the layer {layer.title}, with these settings.")
        else:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for depth, (icon, text) in reversed(DEPTHS.items()):
                colour = theme.ACCENT if depth == layer.depth else theme.DIM
                menu.addAction(theme.icon(icon, colour), text, partial(self._set, layer, "depth", depth))
            menu.popup(self.list.viewport().mapToGlobal(self.list.switch_box(index, field).bottomLeft()))

    def _set_opacity(self, percent: int) -> None:
        if layer := self._current_layer():
            self._set(layer, "opacity", percent / 100)

    def _set(self, layer: Layer, field: str, value: object) -> None:
        if self._scene and getattr(layer, field) != value:
            merge = (self._scene, layer.id) if field == "opacity" else None
            step = "Lock or unlock layer" if field == "locked" else f"Set {field}"
            layer_edits.set_layer(self._session.document, self._scene, with_value(layer, field, value), step, merge)

    def _add(self) -> None:
        if self._scene:
            current = self._current_layer()
            with self._session.attempt():
                self._toolbox.set(
                    layer=layer_edits.add_layer(self._session.document, self._scene, current.id if current else None).id
                )

    def _shift(self, by: int, *_: object) -> None:
        if self._scene and (layer := self._current_layer()):
            self._toolbox.set(layer=layer.id)
            layer_edits.shift_layer(self._session.document, self._scene, layer.id, by)

    def _delete(self) -> None:
        if self._scene and (layer := self._current_layer()):
            layer_edits.delete_layer(self._session.document, self._scene, layer)
            kept = " Other scenes with tiles on it keep it." if layer.shared else ""
            self._session.notify(f"Deleted the layer {layer.title}.{kept} Undo brings it back.")
