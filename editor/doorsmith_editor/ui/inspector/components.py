"""The component sections of an entity's or an archetype's form."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QPushButton

from doorsmith.model.components import COMPONENTS, Components, Script, Sprite
from doorsmith.model.sources import SceneSource
from doorsmith_editor.project.entity_edits import with_field, without_field
from doorsmith_editor.project.naming import counted
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.forms.scope import Scope
from doorsmith_editor.ui.inspector.editors import Editor, NumberEditor, Shape, Summary, SwitchEditor, TextEditor
from doorsmith_editor.ui.inspector.form import Binding, Form
from doorsmith_editor.ui.inspector.owner import Owner
from doorsmith_editor.ui.inspector.scripts import BehaviourSections
from doorsmith_editor.ui.session import Session
from doorsmith_editor.ui.widgets import label, named, small_button, tooltip

_FIRST_VALUES = {"Text": "", "Number": 0.0, "Switch": False}
_GROUPS = {
    "Things to use": "door pickup chest harvest switch plate follow pushable prompt",
    "Characters": "dialogue brain walker",
    "Danger": "health harm attack checkpoint",
    "Body, look and sound": "body sprite light particles sound",
}
_WIDE = {"dialogue": "page", "brain": "state"}
"""The components that are edited in the Logic tab, and what each is a list of."""


class ComponentSections:
    def __init__(self, session: Session, form: Form, owner: Owner) -> None:
        self._session, self._form, self._owner = session, form, owner
        self._scripts = BehaviourSections(session, form, lambda: owner.resolved().scripts or (), self._store_scripts)

    def add_all(self) -> None:
        parts, form = self._owner.resolved(), self._form
        self._scripts.add_all()
        for name, kind in COMPONENTS.items():
            if getattr(parts, name) is not None:
                remove = small_button("close", f"Remove the {name}", partial(self._run, self._remove, name))
                form.add_section(name.capitalize(), kind.__doc__ or "", remove)
                if name in _WIDE:
                    self._add_link(name, f"{_WIDE[name]}s", partial(self._count, name))
                    continue
                for field in kind.model_fields:
                    form.add_field(kind, field, self._binding(name, field), self._scope(name), key=f"{name}.{field}")
        form.add_section("Logic", "What it does when something happens to it.")
        self._add_link("rules", "rules", lambda: counted(len(self._owner.resolved().rules or ()), "rule"))
        if parts.props:
            form.add_section("Properties", "Your own fields.")
            for field, value in parts.props.items():
                form.add_row(f"props.{field}", field, property_editor(value), self._binding("props", field), field)
        if parts.children:
            form.add_section("Children", "They move, switch and end with this entity.")
            form.add_wide(
                label(", ".join(child.id for child in parts.children) + " (set in the file)", "dim", wrap=True)
            )
        form.add_wide(self._add_button(parts))

    def _add_link(self, name: str, caption: str, describe: Callable[[], str]) -> None:
        owner = self._owner

        def overridden() -> bool:
            return name in owner.own().model_fields_set and getattr(owner.inherited(), name) is not None

        def revert() -> None:
            owner.store(owner.own().without(name), f"Revert {name}", None)

        self._form.add_link(name, caption.capitalize(), Binding(describe, lambda _: None, overridden, revert))

    def _count(self, name: str) -> str:
        return counted(len(self._read(name, f"{_WIDE[name]}s") or ()), _WIDE[name])

    def _store_scripts(self, scripts: Sequence[Script], label: str) -> None:
        own, unneeded = self._owner.own(), not scripts and not self._owner.inherited().scripts
        self._owner.store(own.without("scripts") if unneeded else own.changed(scripts=scripts), label, None)

    def _binding(self, name: str, field: str) -> Binding:
        owner = self._owner

        def overridden() -> bool:
            return field in (owner.own().stored().get(name) or {})

        def revert() -> None:
            owner.store(without_field(owner.own(), name, field, owner.inherited()), f"Revert {name}.{field}", None)

        return Binding(partial(self._read, name, field), partial(self._write, name, field), overridden, revert)

    def _read(self, name: str, field: str) -> Any:
        component = getattr(self._owner.resolved(), name)
        if isinstance(component, dict):
            return component.get(field)
        if isinstance(component, Sprite) and field in ("rect", "size") and getattr(component, field) is None:
            sprites = self._session.studio.sprites
            return sprites.rect(component).getRect() if field == "rect" else sprites.extent(component)[2:]
        return getattr(component, field, None)

    def _write(self, name: str, field: str, value: Any) -> None:
        own = with_field(self._owner.own(), name, field, value)
        if (name, field) == ("door", "to") and self._read("door", "at") is not None:
            own = with_field(own, "door", "at", None)  # it named something in the old scene
        self._owner.store(own, f"Set {name}.{field}", (self, name, field) if isinstance(value, tuple | float) else None)

    def _scope(self, name: str) -> Scope:
        source = self._session.selection.source
        scope = Scope(self._session, source if isinstance(source, SceneSource) else None, has_self=True)
        return scope.within(lambda: getattr(self._owner.resolved(), name))

    def _add_button(self, parts: Components) -> QPushButton:
        button = named(QPushButton(theme.icon("plus"), "Add a component"), "add component")
        menu = QMenu(button)
        groups = {title: menu.addMenu(title) for title in _GROUPS}
        for name, kind in COMPONENTS.items():
            group = next((groups[title] for title, names in _GROUPS.items() if name in names.split()), menu)
            action = group.addAction(name.capitalize(), partial(self._run, self._add, name))
            action.setToolTip(tooltip(kind.__doc__ or ""))
            action.setEnabled(getattr(parts, name) is None)
            group.setToolTipsVisible(True)
        self._scripts.fill_menu(menu.addMenu("Script"))
        menu.addSeparator()
        for title, value in _FIRST_VALUES.items():
            menu.addAction(f"{title} property", partial(self._ask_for_name, value))
        button.setMenu(menu)
        return button

    def _ask_for_name(self, value: object) -> None:
        self._form.ask("The property's name, then Enter", partial(self._add_property, value))

    def _add_property(self, value: object, name: str) -> None:
        if name and name not in (self._owner.resolved().props or {}):
            self._write("props", name, value)

    def _add(self, name: str) -> None:
        own, inherits = self._owner.own(), getattr(self._owner.inherited(), name) is not None
        self._owner.store(own.without(name) if inherits else own.changed(**{name: {}}), f"Add {name}", None)

    def _remove(self, name: str) -> None:
        own, inherits = self._owner.own(), getattr(self._owner.inherited(), name) is not None
        self._owner.store(own.changed(**{name: None}) if inherits else own.without(name), f"Remove {name}", None)

    def _run(self, edit: Callable[[str], None], name: str, *_: object) -> None:
        self._form.attempt(edit, name)


def property_editor(value: object) -> Editor:
    if isinstance(value, bool):
        return SwitchEditor()
    if isinstance(value, int | float) and abs(value) < 1e9:
        return NumberEditor([Shape(type(value))])
    return TextEditor() if isinstance(value, str) else Summary()
