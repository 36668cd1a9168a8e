"""The inspector's page for a scene."""

from collections.abc import Hashable
from functools import partial

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.shapes import SceneShape
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.map_room import OnTheMap
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.spawn_zones import Zone
from doorsmith.model.schema.descriptions import field_description
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.edits import layer_edits, scene_edits, shape_edits, zone_edits
from doorsmith_editor.project.edits.notes_edits import group_colours, notes_of, set_group
from doorsmith_editor.project.generation.world_edits import set_size
from doorsmith_editor.project.resize import reporting_losses
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.forms.fields.basic import SwitchEditor, TextEditor
from doorsmith_editor.ui.forms.fields.compound import OptionalEditor
from doorsmith_editor.ui.forms.fields.folder import FolderEditor
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.forms.model_editor import field_editor
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.inspector.generator.section import add_ground
from doorsmith_editor.ui.inspector.pages.page import InspectorPage, add_logic
from doorsmith_editor.ui.inspector.sections.custom_fields import add_scene_fields
from doorsmith_editor.ui.inspector.sections.scripts import add_systems
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import label, named


class ScenePage(InspectorPage):
    """Shows a scene's settings, or those of the chosen spawn zone or shape while its tool is in hand."""

    def __init__(self, session: Session, scene: SceneSource, toolbox: Toolbox) -> None:
        super().__init__(session, "Scene")
        self._scene = scene
        self._toolbox = toolbox

    @property
    def title(self) -> str:
        return self._scene.model.title

    def reuse_key(self) -> object:
        return self.kind, self._scene

    def structure_key(self) -> object:
        layer = self._toolbox.state.layer_in(self._scene)
        zone = self._zone()
        return (
            zone and (zone.id, zone.visit),
            (shape := self._toolbox.state.shape_in(self._scene)) and shape.id,
            self._scene.model.movement == "platformer",
            layer and (layer.id, layer.title, layer.shared, any(layer.repeats), any(layer.repeats) or bool(layer.size)),
            [name for name in self._scene.model.props if name not in self._scene.model.fields],
            [(name, each.without("default")) for name, each in self._scene.model.fields.items()],
            self._scene.model.systems,
            self.session.project.game.model.has_map,
        )

    def fill(self, form: Form) -> None:
        if zone := self._zone():
            self._fill_zone(form, zone)
            return
        if shape := self._toolbox.state.shape_in(self._scene):
            self._fill_shape(form, shape)
            return
        scene = self._scene
        project = self.session.project
        store = partial(scene_edits.set_scene, self.document, scene)

        form.add_field(SceneModel, "name", Binding(lambda: scene.model.title, self._set_name))
        folders = FolderEditor(lambda: sorted(group_colours(project), key=str.casefold))
        folder = Binding(
            lambda: notes_of(scene).group, lambda name: set_group(self.document, [scene], name, "Set folder")
        )
        form.add_row("folder", "Folder", folders, folder, "Its folder in the Scenes panel, and its group in the graph.")
        size = Binding(lambda: scene.dimensions(project.game.model).size, self._set_size)
        form.add_field(SceneModel, "size", size)
        bottom = "open_bottom" if scene.model.movement == "platformer" else ""
        fields = f"spawn movement {bottom} revisit background parallax_origin ambient music music_volume"
        self.add_fields(form, lambda: scene.model, store, fields, scene)
        in_game = Binding(
            lambda: scene in project.registered(), partial(scene_edits.set_registered, self.document, scene)
        )
        form.add_row(
            "registered", "In the game", SwitchEditor(), in_game, "If not, it is a draft: only Open scene plays it."
        )
        add_logic(form, scene)
        form.add_link("solver", "Solver notes", Binding(partial(_count_solver_notes, scene), lambda _: None))
        self._add_map(form)
        add_ground(self.session, form, scene)
        if layer := self._toolbox.state.layer_in(scene):
            self._add_layer(form, layer)
        add_systems(self.session, form, scene, ("SceneSystem",))
        add_scene_fields(form, FieldScope(self.session, scene), scene)

    def _add_layer(self, form: Form, layer: Layer) -> None:
        current = partial(self._layer, layer)

        def set_pattern(size: tuple[int, int] | None) -> None:
            with reporting_losses(self.document, self._scene, self.session.notify):
                layer_edits.set_layer_size(self.document, self._scene, layer.id, size)

        def painted_size() -> tuple[int, int]:
            return layer_edits.painted_size(self._scene, layer.id)

        form.add_section(layer_heading(layer), "The layer that is chosen in the Layers panel.")
        if layer.shared:
            note = "Shared: these settings hold in every scene. For this scene alone, add a layer of its own."
            form.add_wide(named(label(note, "dim", wrap=True), "shared layer"))
        set_layer = partial(layer_edits.set_layer, self.document, self._scene)
        self.add_fields(form, current, set_layer, "depth opacity parallax repeat")
        repeats = any(layer.repeats)
        if repeats or layer.size:  # a size outlasts the repeating, and still bounds what can be painted
            cells = field_editor(FieldScope(self.session), Layer, "size", always_set=True)
            pattern = OptionalEditor(cells, painted_size, "What is painted")
            tip = "The columns and rows that repeat in this scene, from the top left. More leave a gap between copies."
            binding = Binding(lambda: current().size, set_pattern)
            caption, tip = ("Pattern size", tip) if repeats else ("Size", field_description(Layer, "size"))
            form.add_row("pattern", caption, pattern, binding, tip)
        if repeats:
            self.add_fields(form, current, set_layer, "drift")
        if not layer.shared:
            self.add_fields(form, current, set_layer, "markers props")

    def _add_map(self, form: Form) -> None:
        scene = self._scene

        def store(settings: OnTheMap, label: str, merge: Hashable) -> None:
            model = scene.model.without("map") if settings == OnTheMap() else scene.model.changed(map=settings)
            scene_edits.set_scene(self.document, scene, model, label, merge)

        if self.session.project.game.model.has_map:
            form.add_section("Map", "How it shows on the player's map. Game › Screens has a preview.")
            self.add_fields(form, lambda: scene.model.map or OnTheMap(), store, "shows revealed_by color", scene)

    def _set_name(self, name: str | None) -> None:
        if name and (notice := scene_edits.name_scene(self.document, self._scene, name)):
            self.session.notify(notice)

    def _set_size(self, size: tuple[int, int]) -> None:
        with reporting_losses(self.document, self._scene, self.session.notify):
            set_size(self.document, self._scene, size)

    def _zone(self) -> Zone | None:
        """The chosen zone while zones are being painted, or else None."""
        tool_state = self._toolbox.state
        return tool_state.zone_in(self._scene) if tool_state.paint == "zones" else None

    def _fill_zone(self, form: Form, first: Zone) -> None:
        def store(zone: Zone, label: str, merge: Hashable) -> None:
            with self.document.history.step(label, merge):
                zone_edits.set_zone(self.document, self._scene, first.id, zone, label)
                self._toolbox.set(zone=zone.id)

        def current() -> Zone:
            return self._zone() or first

        form.add_section("Spawn zone", Zone.__doc__ or "")
        name = Binding(lambda: current().id, lambda text: store(current().changed(id=text), "Rename spawn zone", None))
        form.add_row("zone name", "Name", TextEditor(), name, field_description(Zone, "id"))
        varies = "varies" if first.visit == "every" else ""
        self.add_fields(form, current, store, f"count visit {varies} when archetypes", self._scene)

    def _fill_shape(self, form: Form, first: SceneShape) -> None:
        def store(shape: SceneShape, label: str, merge: Hashable) -> None:
            shapes = [shape if each.id == first.id else each for each in self._scene.model.shapes]
            shape_edits.set_shapes(self.document, self._scene, shapes, label, merge)

        form.add_section("Shape", SceneShape.__doc__ or "")
        self.add_fields(
            form, lambda: self._toolbox.state.shape_in(self._scene) or first, store, "kind surface", self._scene
        )

    def _layer(self, first: Layer) -> Layer:
        return next((layer for layer in self._scene.model.layers if layer.id == first.id), first)


def layer_heading(layer: Layer) -> str:
    return f"Layer: {layer.title}"


def _count_solver_notes(scene: SceneSource) -> str:
    hints = scene.model.solver
    return counted(len(hints.passages) + len(hints.fights) + len(hints.intents) if hints else 0, "note")
