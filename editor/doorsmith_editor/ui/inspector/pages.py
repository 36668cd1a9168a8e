"""What the inspector shows for each kind of selection."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from doorsmith.model.base import Model
from doorsmith.model.components import Archetype, Placement
from doorsmith.model.descriptions import description
from doorsmith.model.game import Game, Transition
from doorsmith.model.scene import Layer, Scene
from doorsmith.model.sources import SceneSource, Source
from doorsmith.model.tileset import Tileset
from doorsmith.model.zones import Zone
from doorsmith_editor.project import entity_edits, layer_edits, renaming, scene_edits, zone_edits
from doorsmith_editor.project.document import EditError
from doorsmith_editor.project.naming import counted
from doorsmith_editor.project.world_edits import set_size
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.forms.models import with_value
from doorsmith_editor.ui.forms.scope import Scope
from doorsmith_editor.ui.inspector.components import ComponentSections
from doorsmith_editor.ui.inspector.editors import SwitchEditor, TextEditor
from doorsmith_editor.ui.inspector.form import Binding, Form
from doorsmith_editor.ui.inspector.own_fields import add_scene_fields
from doorsmith_editor.ui.inspector.owner import Many, archetype_owner, entity_owner
from doorsmith_editor.ui.inspector.scripts import add_systems
from doorsmith_editor.ui.inspector.world import add_game_world, add_ground
from doorsmith_editor.ui.session import Session
from doorsmith_editor.ui.widgets import label


class Page:
    def __init__(self, session: Session, kind: str) -> None:
        self.session = session
        self.document = session.document
        self.kind = kind

    @property
    def title(self) -> str:
        raise NotImplementedError

    def outline(self) -> object:
        """Differs whenever the form needs other rows."""
        return None

    def fill(self, form: Form) -> None:
        raise NotImplementedError

    def add_fields(
        self,
        form: Form,
        model: Callable[[], Model],
        store: Callable[[Any, str, Hashable], object],
        names: str,
        scene: SceneSource | None = None,
    ) -> None:
        def read(name: str) -> Any:
            return getattr(model(), name)

        def write(name: str, value: Any) -> None:
            unset = value is None and not type(model()).model_fields[name].is_required()
            changed = model().without(name) if unset else model().changed(**{name: value})
            # Numbers come in runs, from the arrow keys, and a run is one undo step.
            merge = (self, name) if isinstance(value, tuple | float) else None
            store(changed, f"Set {name.replace('_', ' ')}", merge)

        for name in names.split():
            binding = Binding(partial(read, name), partial(write, name))
            form.add_field(type(model()), name, binding, Scope(self.session, scene).within(model))


class GamePage(Page):
    @property
    def title(self) -> str:
        return self._game().name

    def fill(self, form: Form) -> None:
        store = partial(self.document.set_model, self.session.project.game)
        self.add_fields(form, self._game, store, "name player goal tile_size")

        def store_transition(transition: Transition, label: str, merge: Hashable) -> None:
            store(self._game().changed(transition=transition), label, merge)

        _add_logic(form, self.session.project.game)
        add_game_world(self.session, form)
        form.add_section("Transition", Transition.__doc__ or "")
        self.add_fields(form, lambda: self._game().transition, store_transition, " ".join(Transition.model_fields))
        add_systems(self.session, form, self.session.project.game, ("WorldSystem", "SceneSystem"))

    def outline(self) -> object:
        return self._game().systems

    def _game(self) -> Game:
        return self.session.project.game.model


class ScenePage(Page):
    def __init__(self, session: Session, scene: SceneSource, toolbox: Toolbox) -> None:
        super().__init__(session, "Scene")
        self._scene, self._toolbox = scene, toolbox

    @property
    def title(self) -> str:
        return self._scene.model.title

    def outline(self) -> object:
        layer = self._toolbox.hand.layer_in(self._scene)
        zone = self._zone()
        return (
            zone and zone.id,
            layer and (layer.id, layer.title),
            [name for name in self._scene.model.props if name not in self._scene.model.fields],
            [(name, each.without("default")) for name, each in self._scene.model.fields.items()],
            self._scene.model.systems,
        )

    def fill(self, form: Form) -> None:
        if zone := self._zone():
            self._fill_zone(form, zone)
            return
        scene, project = self._scene, self.session.project
        store = partial(scene_edits.set_scene, self.document, scene)

        def set_field(name: str, value: object) -> None:
            store(scene.model.changed(**{name: value}), f"Set {name}", None)

        form.add_field(Scene, "name", Binding(lambda: scene.model.title, partial(set_field, "name")))
        size = Binding(lambda: scene.measures(project.game.model).size, partial(set_size, self.document, scene))
        form.add_field(Scene, "size", size)
        self.add_fields(
            form, lambda: scene.model, store, "spawn movement revisit background ambient music music_volume", scene
        )
        in_game = Binding(
            lambda: scene in project.registered(), partial(scene_edits.set_registered, self.document, scene)
        )
        form.add_row(
            "registered", "In the game", SwitchEditor(), in_game, "If not, it is a draft: only Open scene plays it."
        )
        _add_logic(form, scene)
        form.add_link("solver", "Solver notes", Binding(partial(_count_solver_notes, scene), lambda _: None))
        add_ground(self.session, form, scene)
        if layer := self._toolbox.hand.layer_in(scene):
            form.add_section(f"Layer: {layer.title}", "The layer that is chosen in the Layers panel.")
            set_layer = partial(layer_edits.set_layer, self.document, scene)
            self.add_fields(form, partial(self._layer, layer), set_layer, "depth opacity")
        add_systems(self.session, form, scene, ("SceneSystem",))
        add_scene_fields(form, Scope(self.session, scene), scene)

    def _zone(self) -> Zone | None:
        """While zones are being painted, the page is the chosen zone's."""
        hand = self._toolbox.hand
        return hand.zone_in(self._scene) if hand.paint == "zones" else None

    def _fill_zone(self, form: Form, first: Zone) -> None:
        def store(zone: Zone, label: str, merge: Hashable) -> None:
            with self.document.history.step(label, merge):
                zone_edits.set_zone(self.document, self._scene, first.id, zone, label)
                self._toolbox.set(zone=zone.id)

        def current() -> Zone:
            return self._zone() or first

        form.add_section("Spawn zone", Zone.__doc__ or "")
        name = Binding(lambda: current().id, lambda text: store(current().changed(id=text), "Rename spawn zone", None))
        form.add_row("zone name", "Name", TextEditor(), name, description(Zone, "id"))
        self.add_fields(form, current, store, "count visit when archetypes", self._scene)

    def _layer(self, first: Layer) -> Layer:
        return next((layer for layer in self._scene.model.layers if layer.id == first.id), first)


class _NamedPage(Page):
    """An entity or a place."""

    def __init__(self, session: Session, kind: str, scene: SceneSource, name: str) -> None:
        super().__init__(session, kind)
        self.scene, self.name = scene, name

    @property
    def title(self) -> str:
        return self.name

    def add_name_and_position(self, form: Form) -> None:
        tip = "Unique in its scene. Doors that arrive here follow a new name."
        form.add_row("id", "Name", TextEditor(), Binding(lambda: self.name, self._rename), tip)
        position = Binding(
            lambda: entity_edits.positions(self.scene).get(self.name),
            lambda point: entity_edits.move(self.document, self.scene, {self.name: point}, merge=self),
        )
        form.add_field(Placement, "pos", position)

    def _rename(self, name: str) -> None:
        with self.document.history.step("Rename"):
            renaming.rename_target(self.document, self.scene, self.name, name)
            self.session.select(self.scene, [name])


class PlacePage(_NamedPage):
    def fill(self, form: Form) -> None:
        self.add_name_and_position(form)
        binding = Binding(lambda: self.scene.model.spawn == self.name, self._set_spawn)
        form.add_row("is spawn", "Spawn", SwitchEditor(), binding, "Whether the player appears here by default.")

    def _set_spawn(self, on: bool) -> None:
        model = self.scene.model
        self.document.set_model(
            self.scene, model.changed(spawn=self.name) if on else model.without("spawn"), "Set spawn"
        )


class EntityPage(_NamedPage):
    def __init__(self, session: Session, scene: SceneSource, entity: Placement) -> None:
        super().__init__(session, "Entity", scene, entity.id)
        self._last_seen = entity
        self._owner = entity_owner(session, scene, entity)

    def outline(self) -> object:
        return self._owner.outline(), self._entity().archetype is None

    def fill(self, form: Form) -> None:
        self._owner = entity_owner(self.session, self.scene, self._entity())
        self.add_name_and_position(form)
        self.add_fields(form, self._entity, self._store, "archetype facing active")
        self.add_fields(form, self._entity, self._store, "anchor", self.scene)
        ComponentSections(self.session, form, self._owner).add_all()

    def _entity(self) -> Placement:
        return self.scene.entity(self.name) or self._last_seen

    def _store(self, entity: Placement, label: str, merge: Hashable) -> None:
        entity_edits.set_entities(self.document, self.scene, [entity], label, merge)


class CrowdPage(Page):
    def __init__(self, session: Session, scene: SceneSource) -> None:
        super().__init__(session, "Selection")
        self._scene, self._many = scene, Many(session, scene, session.selection.names)

    @property
    def title(self) -> str:
        return f"{len(self.session.selection.names)} things"

    def outline(self) -> object:
        return self._many.outline() if self._many.entities() else None

    def fill(self, form: Form) -> None:
        if not self._many.entities():
            form.add_wide(label("Drag them, nudge them with the arrow keys, or press Delete.", "dim", True))
            return
        form.add_wide(label("This is what they share. A change reaches them all.", "dim", True))
        for name in ("archetype", "facing", "active"):
            binding = Binding(lambda: None, partial(self._write, name), each=partial(self._each, name))
            form.add_field(Placement, name, binding, Scope(self.session, self._scene))
        ComponentSections(self.session, form, self._many).add_all()

    def _each(self, name: str) -> list[object]:
        return [getattr(entity, name) for entity in self._many.entities()]

    def _write(self, name: str, value: object) -> None:
        entities = [with_value(entity, name, value) for entity in self._many.entities()]
        entity_edits.set_entities(self.document, self._scene, entities, f"Set {name}")


class ArchetypePage(Page):
    def __init__(self, session: Session, source: Source[Archetype]) -> None:
        super().__init__(session, "Archetype")
        self._source = source
        self._owner = archetype_owner(session, source)

    @property
    def title(self) -> str:
        return self._source.model.id

    def outline(self) -> object:
        return self._owner.outline()

    def fill(self, form: Form) -> None:
        form.add_wide(label("A change here reaches every instance.", "dim", wrap=True))
        self.add_extends(form)
        ComponentSections(self.session, form, self._owner).add_all()

    def add_extends(self, form: Form) -> None:
        self.add_fields(form, lambda: self._source.model, self._store, "extends")

    def _store(self, model: Archetype, label: str, merge: Hashable) -> None:
        with self.document.history.step(label):
            self.document.set_model(self._source, model, label, merge)
            error = self.session.project.catalogue().errors.get(model.id)
            if error and error.code == "archetype-cycle":
                raise EditError(f"An archetype cannot extend itself: {error}.")


class TilesetPage(Page):
    def __init__(self, session: Session, source: Source[Tileset]) -> None:
        super().__init__(session, "Tileset")
        self._source = source

    @property
    def title(self) -> str:
        return self._source.model.title

    def fill(self, form: Form) -> None:
        store = partial(self.document.set_model, self._source)
        self.add_fields(form, lambda: self._source.model, store, "name image tile_size margin spacing offset")


def _add_logic(form: Form, source: Source[Any]) -> None:
    def describe(noun: str) -> str:
        return counted(len(getattr(source.model, f"{noun}s")), noun)

    form.add_section("Logic", "What happens, and when.")
    for noun in ("rule", "timeline"):
        form.add_link(f"{noun}s", f"{noun}s".capitalize(), Binding(partial(describe, noun), lambda _: None))


def _count_solver_notes(scene: SceneSource) -> str:
    hints = scene.model.solver
    return counted(len(hints.passages) + len(hints.fights) if hints else 0, "note")


def page_for(session: Session, toolbox: Toolbox) -> Page:
    source, names = session.selection.source, session.selection.names
    if isinstance(source, SceneSource):
        if len(names) != 1:
            return CrowdPage(session, source) if names else ScenePage(session, source, toolbox)
        entity = source.entity(names[0])
        return EntityPage(session, source, entity) if entity else PlacePage(session, "Place", source, names[0])
    if isinstance(source.model, Archetype):
        return ArchetypePage(session, source)
    return TilesetPage(session, source) if isinstance(source.model, Tileset) else GamePage(session, "Game")
