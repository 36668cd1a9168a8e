"""The inspector's Ground section for a scene, and its World section for the game."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from doorsmith.model.map.generator_settings import WorldSettings
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith.worlds.seeds import seed_in, world_of
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.generation import world_edits
from doorsmith_editor.project.generation.world_presets import PRESETS, preset
from doorsmith_editor.ui.canvas.overlays.scene_overlays import draw_place
from doorsmith_editor.ui.forms.fields.basic import ChoiceEditor, SwitchEditor, TextEditor
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.inspector.generator.settings import GeneratorSettingsEditor
from doorsmith_editor.ui.rendering.scene_pictures import scene_picture
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named, row, tooltip

_GROUNDS = [("Hand-built", "hand-built"), ("Generated", "generated"), ("The game's world", "game")]
_PREVIEW_HEIGHT = 150


def add_ground(session: Session, form: Form, scene: SceneSource) -> None:
    """Add the section that chooses between a hand-built and a generated scene."""
    form.add_section("Ground", "Where the scene's ground comes from. What you paint and place lies on top of it.")
    binding = Binding(
        lambda: world_edits.map_origin_of(scene.model), partial(world_edits.set_map_origin, session.document, scene)
    )
    form.add_row("ground", "Ground", ChoiceEditor(lambda: _GROUNDS), binding, "Painted by hand, or grown from a seed.")
    form.add_wide(GeneratorPanel(session, form, scene))


def add_game_world(session: Session, form: Form) -> None:
    """Add the section for the generator settings that scenes can share."""
    document = session.document

    def switch(on: bool) -> None:
        with document.history.step("Add the game's world" if on else "Remove the game's world"):
            world_edits.set_game_world(document, world_edits.default_game_world(document) if on else None)

    tip = "Generator settings that scenes can share. Each grows its own land from them."
    form.add_section("World", tip)
    form.add_row(
        "world", "Has a world", SwitchEditor(), Binding(lambda: bool(session.project.game.model.world), switch), tip
    )
    form.add_wide(GeneratorPanel(session, form, None))


class _WorldPreview(QWidget):
    """A picture of a generated scene. It is rendered only when visible, and again only after a change."""

    def __init__(self, session: Session, scene: Callable[[], SceneSource]) -> None:
        super().__init__()
        self._session = session
        self._scene = scene
        self._image = QImage()
        self._drawn = tuple[object, ...]()
        self.setFixedHeight(_PREVIEW_HEIGHT)
        session.edit_finished.connect(self.update)  # the form is not refreshed after a stroke

    def paintEvent(self, event: QPaintEvent) -> None:
        session = self._session
        scene = self._scene()
        ratio = self.devicePixelRatioF()
        if not self.isEnabled():
            return
        if not (session.document.history.in_step and self._drawn):
            whole = generate_scene(session.project, scene)
            if self._drawn != (inputs := (whole, session.art_cache, self.width(), ratio)):
                self._image = scene_picture(session.art_cache, scene, fit=QSize(self.size() * ratio))
                self._drawn = inputs
                self._whole = whole
        box = QRectF(QPointF(), self._image.size().toSizeF() / ratio)
        box.moveCenter(QRectF(self.rect()).center())
        unit = box.width() / self._whole.tilemap.dimensions.size[0]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            painter.drawImage(box, self._image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for name, point in self._whole.model.places.items():
                draw_place(painter, box.topLeft() + QPointF(*point) * unit, name in self._whole.generated_places, 3.5)


class GeneratorPanel(QWidget):
    """The preview, seed and settings of a scene's generator, or of the game's if `scene` is None.

    It is hidden while there is no generator.
    """

    def __init__(self, session: Session, form: Form, scene: SceneSource | None) -> None:
        super().__init__(form)
        self._session = session
        self._document = session.document
        self._form = form
        self._scene = scene
        self._settings: GeneratorSettingsEditor | None = None
        self._sample: SceneSource | None = None
        form.refreshed.connect(self.refresh)

    def refresh(self) -> None:
        world = self._world()
        scene = self._scene
        project = self._session.project
        self.setVisible(world is not None)
        if world is None:
            return
        self._settings = self._settings or self._build()
        self._settings.show_value(world)
        self._seed.show_value(str(seed_in(project, scene) if scene else project.game.model.seed))
        self._shared.setVisible(scene is not None and scene.model.world is None)
        self._clear.setVisible(scene is not None and world_edits.is_painted(scene))
        self._preview.update()

    def _build(self) -> GeneratorSettingsEditor:
        """Create the widgets on first use, since most scenes have no generator."""
        document = self._document
        scene = self._scene
        self._preview = named(_WorldPreview(self._session, self._previewed), "World preview")
        self._seed = named(TextEditor(optional=True), "seed")
        own = "Empty it to go back to the one made from the game's." if scene else "Scenes' seeds are made from it."
        self._seed.edited.connect(partial(self._attempt, self._set_seed))
        reroll = self._button("Reroll", "dice-multiple-outline", "Grow another world from the same settings.")
        reroll.clicked.connect(partial(self._attempt, lambda _: world_edits.reroll(document, scene), None))
        presets = self._button("Preset", "palette-outline", "Replace the settings with ready-made ones.")
        presets.setMenu(menu := QMenu(presets))
        for title in PRESETS:
            menu.addAction(title, partial(self._attempt, self._apply_preset, title))
        buttons = [reroll, presets]
        self._clear = self._button("Clear what is painted", "eraser", "Remove this scene's own tiles and walls.")
        if scene:
            buttons.append(bake := self._button("Bake", "lock-outline", "Make it a hand-built scene, as it is now."))
            bake.clicked.connect(partial(self._attempt, partial(world_edits.bake, document), scene))
            self._clear.clicked.connect(partial(self._attempt, partial(world_edits.clear_painting, document), scene))
        self._shared = label(
            "All but the seed are the game's settings. A change reaches every scene grown from them.", "dim", True
        )
        settings = GeneratorSettingsEditor(FieldScope(self._session, scene), with_size=scene is None)
        settings.edited.connect(partial(self._attempt, self._store))
        settings.add_seed(self._seed, f"The same seed always grows the same world. {own}")
        parts = (self._preview, row(*buttons), self._clear, self._shared, settings)
        self.setLayout(column(*parts, spacing=6, margins=(0, 2, 0, 4)))
        return settings

    def _button(self, text: str, icon: str, tip: str) -> QPushButton:
        button = named(QPushButton(theme.icon(icon, theme.DIM), text), text)
        button.setProperty("compact", True)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        button.setToolTip(tooltip(tip))
        return button

    def _world(self) -> WorldSettings | None:
        game = self._session.project.game.model
        return world_of(self._scene.model, game) if self._scene else game.world

    def _previewed(self) -> SceneSource:
        """The scene to preview. For the game, that is an empty scene with its world and seed."""
        if self._scene:
            return self._scene
        game = self._session.project.game.model
        model = SceneModel(id="preview", seed=game.seed, world=game.world)
        if self._sample is None or self._sample.model != model:
            self._sample = SceneSource.from_model("", model, game)
        return self._sample

    def _attempt(self, edit: Callable[[Any], object], value: object, *_: object) -> None:
        self._form.attempt(edit, value)
        self.refresh()

    def _set_seed(self, text: str | None) -> None:
        if text and not re.fullmatch("-?[0-9]{1,16}", text):
            raise EditError("A seed is a whole number of up to 16 digits.")
        world_edits.set_seed(self._document, self._scene, int(text) if text else None)

    def _apply_preset(self, title: str) -> None:
        with self._document.history.step(f"Use the {title} preset"):
            self._store(preset(self._document, title))

    def _store(self, world: WorldSettings) -> None:
        world_edits.set_world(self._document, self._scene, world)
