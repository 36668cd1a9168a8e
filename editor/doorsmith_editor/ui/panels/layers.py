"""The tile layers of the open scene."""

from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from doorsmith.model.scene import Layer
from doorsmith.model.sources import SceneSource
from doorsmith_editor.project import scene_edits
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.session import Session
from doorsmith_editor.ui.widgets import column, empty_note, row, small_button

_DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class _LayerList(QListWidget):
    """It claims F2 and Delete, which the menus would spend on the scene and on the selected entities."""

    delete_wanted = Signal()

    def event(self, event: QEvent) -> bool:
        offered = event.type() == QEvent.Type.ShortcutOverride and self.count()
        if offered and isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_F2, *_DELETE_KEYS):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _DELETE_KEYS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.delete_wanted.emit()


class LayersPanel(QWidget):
    """The topmost layer is listed first."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session, self._toolbox = session, toolbox
        self._scene: SceneSource | None = None
        self._layers: list[Layer] = []
        self.list = _LayerList()
        self._empty = empty_note(self.list, "")
        self._add_button = small_button("plus", "Add a layer", self._add)
        self._layer_buttons = [
            small_button("arrow-up", "Raise the layer", partial(self._shift, 1)),
            small_button("arrow-down", "Lower the layer", partial(self._shift, -1)),
            small_button("trash-can-outline", "Delete the layer", self._delete),
        ]
        self.setLayout(column(self.list, row(self._add_button, None, *self._layer_buttons, margins=(8, 2, 8, 4))))
        self.list.currentRowChanged.connect(self._choose)
        self.list.itemChanged.connect(self._edit)
        self.list.delete_wanted.connect(self._delete)
        session.settled.connect(self._reload)
        toolbox.changed.connect(self._reload)
        self._reload()

    def show_scene(self, scene: SceneSource | None) -> None:
        self._scene = scene
        self._reload()

    def _reload(self) -> None:
        self._layers = list(reversed(self._scene.model.layers)) if self._scene else []
        with QSignalBlocker(self.list):
            # Items are reused, because this runs while one of them is reporting its own change.
            while self.list.count() > len(self._layers):
                self.list.takeItem(self.list.count() - 1)
            for index, layer in enumerate(self._layers):
                item = self.list.item(index) or QListWidgetItem(self.list)
                item.setText(layer.title)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable | Qt.ItemFlag.ItemIsUserCheckable)
                item.setCheckState(Qt.CheckState.Checked if layer.visible else Qt.CheckState.Unchecked)
                item.setToolTip(
                    f"Drawn {layer.depth} the entities. The box shows or hides it; double-click to rename it."
                )
            chosen = self._chosen()
            self.list.setCurrentRow(self._layers.index(chosen) if chosen else -1)
        self._empty.setText(
            "No layers yet. Painting a tile adds one." if self._scene else "Open a scene to see its layers."
        )
        self._empty.setVisible(not self._layers)
        self._add_button.setEnabled(self._scene is not None)
        for button in self._layer_buttons:
            button.setEnabled(chosen is not None)

    def _chosen(self) -> Layer | None:
        return self._toolbox.hand.layer_in(self._scene) if self._scene else None

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._toolbox.set(layer=self._layers[index].id, on_walls=False)

    def _edit(self, item: QListWidgetItem) -> None:
        layer, visible = self._layers[self.list.row(item)], item.checkState() == Qt.CheckState.Checked
        assert self._scene is not None
        store = partial(scene_edits.set_layer, self._session.document, self._scene)
        with self._session.attempt():
            if visible != layer.visible:
                store(layer.without("visible") if visible else layer.changed(visible=False), "Show or hide layer")
            elif item.text().strip() not in ("", layer.title):
                store(layer.changed(name=item.text().strip()), "Rename layer")
        self._reload()

    def _add(self) -> None:
        if self._scene:
            chosen = self._chosen()
            with self._session.attempt():
                self._toolbox.set(
                    layer=scene_edits.add_layer(self._session.document, self._scene, chosen.id if chosen else None).id
                )

    def _shift(self, by: int, *_: object) -> None:
        if self._scene and (layer := self._chosen()):
            self._toolbox.set(layer=layer.id)
            scene_edits.shift_layer(self._session.document, self._scene, layer.id, by)

    def _delete(self) -> None:
        if self._scene and (layer := self._chosen()):
            scene_edits.delete_layer(self._session.document, self._scene, layer.id)
            self._session.notify(f"Deleted the layer {layer.title}. Undo brings it back.")
