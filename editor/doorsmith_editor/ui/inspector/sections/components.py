"""The component sections of an entity's or an archetype's form."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QPushButton

from doorsmith.model.components.entity import COMPONENTS, Components, Placement
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.schema.base import Model
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.document.overrides import with_field, without_field
from doorsmith_editor.project.edits.archetype_edits import image_fields
from doorsmith_editor.ui.forms import wording
from doorsmith_editor.ui.forms.children import ChildrenEditor
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.inspector.sections.custom_fields import FIELDS_HELP, add_values
from doorsmith_editor.ui.inspector.sections.door_lock import add_both_sides
from doorsmith_editor.ui.inspector.sections.jump_preview import add_jump_preview
from doorsmith_editor.ui.inspector.sections.scripts import BehaviourSections
from doorsmith_editor.ui.state.component_owner import ComponentOwner, MultiEntityOwner
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import label, named, small_button, tooltip

_INITIAL_PROPERTY_VALUES = {"Text": "", "Number": 0.0, "Switch": False}
_GROUPS = {
    "Things to use": "door pickup chest harvest switch plate follow pushable liftable prompt",
    "Characters": "dialogue shop brain walker abilities",
    "Platforms": "mover path spring crumble",
    "Danger": "health harm attack projectile blast checkpoint",
    "Tags and memory": "tags keeps",
    "Body, look and sound": "body sprite light particles sound camera_zone",
}
"""The submenus of Add a component. A component that is not here is listed after them."""
_LOGIC_COMPONENTS = {"dialogue": "page", "brain": "state"}
"""The components that are edited in the Logic tab, and what each is a list of."""


class ComponentSections:
    """Adds a section for each component, built from its model, and the Add a component menu."""

    def __init__(self, session: Session, form: Form, owner: ComponentOwner) -> None:
        self._session = session
        self._form = form
        self._owner = owner
        self._scripts = BehaviourSections(session, form, owner)
        self._is_many = isinstance(owner, MultiEntityOwner)
        self._entity_scope = FieldScope(session, lambda: owner.scene, has_self=True)

    def add_all(self) -> None:
        if self._shared_props():
            self._form.add_section("Fields", FIELDS_HELP)
            self.add_values()
        self.add_components()
        if self._owner.resolved().children and not self._is_many:
            self._form.add_section("Children", "They move, switch and end with this entity.")
            self.add_children()
        self.add_button()

    def add_components(self) -> None:
        form = self._form
        self._scripts.add_all()
        for name in self._owner.components():
            kind = COMPONENTS[name]
            remove = small_button(
                "close", f"Remove the {wording.title(name).lower()}", partial(self._run, self._remove, name)
            )
            form.add_section(wording.title(name), kind.__doc__ or "", remove)
            if name in _LOGIC_COMPONENTS:
                self._add_link(name, f"{_LOGIC_COMPONENTS[name]}s", partial(self._count, name))
            if name == "dialogue":
                continue
            for field in kind.model_fields:
                if (name, field) not in (("sprite", "clips"), ("brain", "states")):  # these have tabs of their own
                    form.add_field(kind, field, self._binding(name, field), self._scope(name), key=f"{name}.{field}")
                if (name, field) == ("sprite", "image") and not self._is_many:
                    self._add_clips_link()
                if (name, field) == ("door", "lock") and self._owner.scene and not self._is_many:
                    add_both_sides(self._session, form, self._owner)
                if (name, field) == ("walker", "air_control") and not self._is_many:
                    add_jump_preview(form, self._owner)
        if not self._is_many:
            form.add_section("Logic", "What it does when something happens to it.")
            self._add_link("rules", "rules", lambda: counted(len(self._owner.resolved().rules or ()), "rule"))

    def add_values(self) -> None:
        components = self._owner.resolved()
        values = {name: components.all_props()[name] for name in self._shared_props()}
        add_values(self._form, self._entity_scope, components.fields or {}, values, partial(self._binding, "props"))

    def add_children(self) -> None:
        owner = self._owner

        def write(children: Sequence[Placement]) -> None:
            own = owner.own()
            unneeded = not children and not owner.inherited().children
            owner.store(own.without("children") if unneeded else own.changed(children=children), "Set children", None)

        binding = Binding(lambda: owner.resolved().children, write)
        self._form.add_row("children", "", ChildrenEditor(self._entity_scope), binding)

    def add_button(self) -> None:
        self._form.add_wide(self._add_button())

    def _shared_props(self) -> list[str]:
        def typed(components: Components) -> list[tuple[str, object]]:
            return [(name, (components.fields or {}).get(name)) for name in components.all_props()]

        return [name for name, _ in self._owner.shared(typed)]

    def _add_link(self, name: str, caption: str, describe: Callable[[], str]) -> None:
        owner = self._owner
        if self._is_many:
            self._form.add_wide(label(f"Select one entity to edit its {caption}.", "dim", wrap=True))
            return

        def overridden() -> bool:
            inherits = owner.apply is not None or getattr(owner.inherited(), name) is not None
            return name in owner.own().model_fields_set and inherits

        def revert() -> None:
            owner.store(owner.own().without(name), f"Revert {name}", None)

        apply = partial(owner.apply, name, None) if owner.apply else None
        self._form.add_link(name, caption.capitalize(), Binding(describe, lambda _: None, overridden, revert, apply))

    def _add_clips_link(self) -> None:
        def describe() -> str:
            sprite = self._session.art_cache.with_tags(self._owner.resolved().sprite or Sprite())
            return counted(len(sprite.clips), "clip")

        binding = replace(self._binding("sprite", "clips"), read=describe)
        self._form.add_link("clips", "Clips", binding, partial(self._session.clips_requested.emit, self._owner))

    def _count(self, name: str) -> str:
        return counted(
            len(self._read(name, f"{_LOGIC_COMPONENTS[name]}s", self._owner.resolved()) or ()), _LOGIC_COMPONENTS[name]
        )

    def _binding(self, name: str, field: str) -> Binding:
        owner = self._owner
        read = partial(self._read, name, field)

        def sets_it(own: Components) -> bool:
            part = getattr(own, name)
            return field in (part.model_fields_set if isinstance(part, Model) else part or ())

        return Binding(
            lambda: read(owner.resolved()),
            partial(self._write, name, field),
            lambda: any(map(sets_it, owner.each_own())),
            lambda: owner.edit(lambda own, base: without_field(own, name, field, base), f"Revert {name}.{field}"),
            partial(owner.apply, name, field) if owner.apply else None,
            (lambda: map(read, owner.each_resolved())) if self._is_many else None,
        )

    def _read(self, name: str, field: str, components: Components) -> Any:
        if name == "props":
            return components.all_props().get(field)
        component = getattr(components, name)
        if isinstance(component, Sprite) and field in ("rect", "size") and getattr(component, field) is None:
            sprites = self._session.art_cache.sprites
            return tuple(sprites.source_rect(component)) if field == "rect" else sprites.size(component)
        return getattr(component, field, None)

    def _write(self, name: str, field: str, value: Any) -> None:
        def change(own: Components, inherited: Components) -> Components:
            door = own.over(inherited).door
            new = with_field(own, name, field, value)
            if (name, field) == ("door", "to") and door and door.at is not None and door.to != value:
                return with_field(new, "door", "at", None)  # it named something in the old scene
            if (name, field) == ("sprite", "image"):
                for key, each in image_fields(self._session.project.files, own.over(inherited).sprite, value).items():
                    new = with_field(new, name, key, each)
            return new

        merge = (self, name, field) if isinstance(value, tuple | float) else None
        self._owner.edit(change, f"Set {name}.{field}", merge)

    def _scope(self, name: str) -> FieldScope:
        return self._entity_scope.within(self._owner.resolved).within(lambda: getattr(self._owner.resolved(), name))

    def _add_button(self) -> QPushButton:
        button = named(QPushButton(theme.icon("plus"), "Add a component"), "add component")
        menu = QMenu(button)
        menu.aboutToShow.connect(partial(self._fill_menu, menu))
        button.setMenu(menu)
        return button

    def _fill_menu(self, menu: QMenu) -> None:
        """Only when it first opens, since most forms never need it."""
        if not menu.isEmpty():
            return
        present = self._owner.components()
        groups = {title: menu.addMenu(title) for title in _GROUPS}
        for name, kind in COMPONENTS.items():
            group = next((groups[title] for title, names in _GROUPS.items() if name in names.split()), menu)
            action = group.addAction(wording.title(name), partial(self._run, self._add, name))
            action.setToolTip(tooltip(kind.__doc__ or ""))
            action.setEnabled(name not in present)
            group.setToolTipsVisible(True)
        self._scripts.fill_menu(menu.addMenu("Script"))
        menu.addSeparator()
        for title, value in _INITIAL_PROPERTY_VALUES.items():
            menu.addAction(f"{title} property", partial(self._ask_for_name, value))

    def _ask_for_name(self, value: object) -> None:
        self._form.ask("The property's name, then Enter", partial(self._add_property, value))

    def _add_property(self, value: object, name: str) -> None:
        if name and name not in self._owner.resolved().all_props():
            self._write("props", name, value)

    def _add(self, name: str) -> None:
        def change(own: Components, inherited: Components) -> Components:
            if getattr(own, name) is not None:
                return own
            return own.changed(**{name: {}}) if getattr(inherited, name) is None else own.without(name)

        self._form.section_added.emit(wording.title(name))
        self._owner.edit(change, f"Add {name}")

    def _remove(self, name: str) -> None:
        def change(own: Components, inherited: Components) -> Components:
            return own.without(name) if getattr(inherited, name) is None else own.changed(**{name: None})

        self._owner.edit(change, f"Remove {name}")

    def _run(self, edit: Callable[[str], None], name: str, *_: object) -> None:
        self._form.attempt(edit, name)
