"""The Stamps panel."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPixmap, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from doorsmith.model.project.sources import Source
from doorsmith.model.scene.scene import SceneModel
from doorsmith_editor.project.clipboard import stamp_library
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.rendering.scene_pictures import fragment_picture
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, empty_note, named, row, small_button, tooltip
from doorsmith_editor.ui.widgets.combo import Combo
from doorsmith_editor.ui.widgets.key_handling_list import KeyHandlingList

_ICON = QSize(88, 64)
_TEXTS: dict[stamp_library.LibraryKind, tuple[str, str, str]] = {
    "stamps": (
        "Save the selection as a stamp",
        "No stamps yet. Select an area of a scene (Shift+S), then press + to keep its tiles, walls and entities.",
        "Click it, then click in a scene. F2 renames it.",
    ),
    "templates": (
        "Save the open scene as a template",
        "No templates yet. Open a scene, then press + to begin other scenes from it.",
        "Double-click it to make a scene from it. F2 renames it.",
    ),
}


class StampsPanel(QWidget):
    """Lists the project's saved stamps or scene templates."""

    save_requested = Signal(str)
    """Carries "stamps" or "templates"."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._sources: list[Source[SceneModel]] = []
        self._stale = True
        self._kinds = Combo()
        self._kinds.addItems(["Stamps", "Scene templates"])
        named(self._kinds, "shelf")
        self.list = named(KeyHandlingList(), "palette")
        self.list.setIconSize(_ICON)
        self.list.setGridSize(_ICON + QSize(24, 32))
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setEditTriggers(QListWidget.EditTrigger.EditKeyPressed)
        self._empty = empty_note(self.list, "")
        self._add = small_button("plus", "", lambda: self.save_requested.emit(self._library))
        self._remove = small_button("trash-can-outline", "Delete it", self._delete)
        header = row(self._kinds, self._remove, self._add, margins=(2, 6, 6, 6))
        self.setLayout(column(header, self.list, margins=(6, 0, 0, 0)))
        self._kinds.currentIndexChanged.connect(self._reload)
        self.list.itemClicked.connect(self._use_stamp)
        self.list.itemActivated.connect(self._create_scene)
        self.list.itemChanged.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        self.list.delete_requested.connect(self._delete)
        session.art_changed.connect(self._reload)

    def show_library(self, kind: stamp_library.LibraryKind) -> None:
        self._kinds.setCurrentIndex(list(_TEXTS).index(kind))

    def ask_for_name(self, source: Source[SceneModel]) -> None:
        item = self.list.item(self._sources.index(source))
        self.list.setCurrentItem(item)
        self.list.setFocus()
        self.list.editItem(item)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._reload()

    @property
    def _library(self) -> stamp_library.LibraryKind:
        return list(_TEXTS)[self._kinds.currentIndex()]

    def _reload(self) -> None:
        self._stale = not self.isVisible()
        if self._stale:
            return
        session = self._session
        add_tip, empty_text, usage_tip = _TEXTS[self._library]
        self._sources = sorted(
            stamp_library.list_saved(session.document, self._library).values(), key=lambda each: each.path
        )
        with QSignalBlocker(self.list):
            self.list.clear()
            for source in self._sources:
                fragment = stamp_library.decode_saved(session.document, source)
                size = _ICON * self.devicePixelRatioF()
                picture = QPixmap.fromImage(fragment_picture(session.art_cache, fragment, size))
                icon = QIcon(picture)
                icon.addPixmap(picture, QIcon.Mode.Selected)
                item = QListWidgetItem(icon, source.model.title, self.list)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setSizeHint(self.list.gridSize() - QSize(4, 4))
                item.setToolTip(tooltip(f"{source.model.title}\n{usage_tip}"))
        self._add.setToolTip(add_tip)
        self._add.setAccessibleName(add_tip)
        self._remove.setEnabled(bool(self._sources))
        self._empty.setText(empty_text)
        self._empty.setVisible(not self._sources)

    def _use_stamp(self, item: QListWidgetItem) -> None:
        if self._library == "stamps":
            fragment = stamp_library.decode_saved(self._session.document, self._sources[self.list.row(item)])
            self._toolbox.set(tool="stamp", paint="tiles", fragment=fragment)

    def _create_scene(self, item: QListWidgetItem) -> None:
        if self._library == "templates":
            with self._session.attempt():
                template = self._sources[self.list.row(item)]
                self._session.open_scene(stamp_library.scene_from_template(self._session.document, template))

    def _rename(self) -> None:
        names = [self.list.item(index).text().strip() for index in range(self.list.count())]
        for source, name in list(zip(self._sources, names, strict=True)):
            if name not in ("", source.model.title):
                with self._session.attempt():
                    stamp_library.rename(self._session.document, self._library, source, name)
        self._reload()

    def _delete(self) -> None:
        if (index := self.list.currentRow()) < 0:
            self._session.notify("Click the one to delete first.")
        else:
            source = self._sources[index]
            stamp_library.remove(self._session.document, self._library, source)
            self._session.notify(f"Deleted {source.model.title}. Undo brings it back.")
