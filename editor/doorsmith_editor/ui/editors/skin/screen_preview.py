"""The live picture of the game's dialogue, menus, HUD and title."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QTabBar, QWidget

from doorsmith.presentation.geometry import Size
from doorsmith.presentation.view import View, usual_scale, viewport
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith_editor.ui.editors.skin.sample_screens import sample_shapes
from doorsmith_editor.ui.rendering.ui_picture import UiPainter
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, named, row
from doorsmith_editor.ui.widgets.combo import Combo

_DEVICES: dict[str, tuple[Size, float]] = {
    "Small window": ((960, 576), 1),
    "Full HD": ((1920, 1080), 1),
    "Phone": ((2532, 1170), 3),
    "Upright phone": ((1170, 1900), 3),
}
"""Each with its size in device pixels, and how many of those a logical pixel has."""
_WORTH_BEING_CRISP = 0.8
"""The share of the room that a whole enlargement must fill to be chosen over a smooth one."""


class ScreenPreview(QWidget):
    """A choice of screen and of device, over a picture that follows each edit."""

    def __init__(self, session: Session, screens: Sequence[str]) -> None:
        super().__init__()
        self._tabs = named(QTabBar(expanding=False), "previewed screen")
        for screen in screens:
            self._tabs.addTab(screen)
        self._device = named(Combo(), "previewed device")
        self._device.addItems(list(_DEVICES))
        self._device.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._device.setFixedWidth(130)
        self.picture = named(_ScreenPicture(session, screens[0]), "preview")
        self._tabs.currentChanged.connect(self._show_choice)
        self._device.currentIndexChanged.connect(self._show_choice)
        self.setLayout(column(row(self._tabs, None, self._device, margins=(4, 4, 12, 0)), self.picture, spacing=4))

    def _show_choice(self) -> None:
        self.picture.choose(self._tabs.tabText(self._tabs.currentIndex()), self._device.currentText())


class _ScreenPicture(QWidget):
    def __init__(self, session: Session, screen: str) -> None:
        super().__init__()
        self._session = session
        self._screen = screen
        self._device = next(iter(_DEVICES))
        self._ui = UiPainter(session.project, self)
        self._image: QImage | None = None
        self._pixel = 0.0
        self.setMinimumHeight(120)
        session.edit_finished.connect(self._forget)
        session.art_changed.connect(self._forget)

    def sizeHint(self) -> QSize:
        return QSize(640, 384)

    def choose(self, screen: str, device: str) -> None:
        self._screen = screen
        self._device = device
        self._forget()

    def image(self) -> QImage:
        """At the device's own size."""
        if self._image is None:
            size, ratio = _DEVICES[self._device]
            self._ui.refresh(self._session.art_cache)
            transform = self._ui.transform(size, ratio)
            self._pixel = self._ui.style.pixel * transform.scale
            self._image = QImage(*size, QImage.Format.Format_RGB32)
            self._image.fill(Qt.GlobalColor.black)
            with QPainter(self._image) as painter:
                self._draw_scene(painter, size)
                shapes = sample_shapes(self._session, self._ui.style, transform.size, self._screen)
                self._ui.draw(painter, transform, shapes)
        return self._image

    def paintEvent(self, event: QPaintEvent) -> None:
        image = self.image()
        ratio = self.devicePixelRatioF()
        fit = min(self.width() / image.width(), self.height() / image.height()) * ratio
        whole = int(fit * self._pixel) / self._pixel if self._pixel else 0
        is_crisp = whole >= fit * _WORTH_BEING_CRISP
        mode = Qt.TransformationMode.FastTransformation if is_crisp else Qt.TransformationMode.SmoothTransformation
        shown = image.scaled(image.size() * (whole if is_crisp else fit), Qt.AspectRatioMode.IgnoreAspectRatio, mode)
        shown.setDevicePixelRatio(ratio)
        box = QRectF()
        box.setSize(shown.deviceIndependentSize())
        box.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.drawImage(box.topLeft().toPoint(), shown)

    def _forget(self) -> None:
        self._image = None
        self.update()

    def _draw_scene(self, painter: QPainter, size: Size) -> None:
        """The middle of the first scene."""
        project, art = self._session.project, self._session.art_cache
        game = project.game.model
        for scene in project.all_scenes()[:1]:
            tiles = art.tiles(scene)
            area = viewport(size, game.display.resolution)
            scale = usual_scale(size, game.display.resolution, game.tile_size)
            width, height = tiles.tilemap.dimensions.pixel_size
            x, y = (area.width / scale - width) // 2, (area.height / scale - height) // 2
            view = View(scale, round(area.x + x * scale), round(area.y + y * scale), area)
            painter.save()
            painter.setClipRect(*area)
            art.draw_scene(painter, view, tiles, art.sprite_batch(generate_scene(project, scene).model.entities))
            painter.restore()
