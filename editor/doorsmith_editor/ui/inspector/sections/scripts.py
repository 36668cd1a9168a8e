"""The form sections that attach scripts: an entity's Behaviours, and a scene's or the game's systems."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from doorsmith.model.components.entity import Components
from doorsmith.model.components.script import Script
from doorsmith.model.project.sources import Source
from doorsmith_editor.analysis.index.script_index import ScriptField
from doorsmith_editor.project.storage.new_script import write_script
from doorsmith_editor.ui.forms import wording
from doorsmith_editor.ui.forms.fields.basic import ChoiceEditor, FieldEditor, Option, editor_for
from doorsmith_editor.ui.forms.fields.field_type import FieldType
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.state.component_owner import ComponentOwner, MultiEntityOwner
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import label, named, row, small_button, tooltip

_ScriptKey = tuple[str, int]
"""A script's class, and how many of that class come before it."""
_TYPES: dict[str, Any] = {"bool": bool, "int": int, "float": float, "str": str, "Vec": tuple[float, float]}


class BehaviourSections:
    """Adds a section for each attached Behaviour, with a row for each of its fields."""

    def __init__(self, session: Session, form: Form, owner: ComponentOwner) -> None:
        self._session = session
        self._form = form
        self._owner = owner

    def add_all(self) -> None:
        for key in self._owner.shared(_scripts_by_key):
            reference = key[0]
            buttons = _buttons(self._session, self._form, reference, partial(self._remove, key))
            self._form.add_section(reference.rpartition(":")[2], reference, buttons)
            script_class = self._session.project_index.scripts.find(reference)
            for name, field in script_class.fields.items() if script_class else ():
                caption = wording.title(name)
                self._form.add_row(
                    f"script.{name}", caption, self._editor(field), self._binding(key, name, field), name
                )

    def fill_menu(self, menu: QMenu) -> None:
        _fill_menu(self._session, self._form, menu, ("Behaviour",), self._attach)

    def _editor(self, field: ScriptField) -> FieldEditor:
        def entities() -> list[Option]:
            scene = self._owner.scene
            return [("None", None), *((each.id, each.id) for each in (scene.model.entities if scene else ()))]

        if field.kind == "Handle" and self._owner.scene:
            return ChoiceEditor(entities)
        return editor_for(FieldType(_TYPES.get(field.kind, tuple[object, ...])))

    def _binding(self, key: _ScriptKey, name: str, field: ScriptField) -> Binding:
        owner = self._owner

        def props(components: Components) -> dict[str, Any]:
            return script.props if (script := _scripts_by_key(components).get(key)) else {}

        def set_prop(label: str, *value: object) -> None:
            """Set the field, or with no value revert it to the archetype's or the class's."""

            def change(scripts: dict[_ScriptKey, Script], inherited: Components) -> list[Script]:
                given = {name: value[0]} if value else {k: v for k, v in props(inherited).items() if k == name}
                values = {k: v for k, v in (scripts[key].props | given).items() if given or k != name}
                new = scripts[key].changed(props=values) if values else scripts[key].without("props")
                return list((scripts | {key: new}).values())

            self._edit(change, label)

        def overridden() -> bool:
            inherited = props(owner.inherited())
            return any(name in (own := props(each)) and own[name] != inherited.get(name) for each in owner.each_own())

        def read(components: Components) -> Any:
            return props(components).get(name, field.default)

        return Binding(
            lambda: read(owner.resolved()),
            lambda value: set_prop(f"Set {name}", list(value) if isinstance(value, tuple) else value),
            overridden,
            partial(set_prop, f"Revert {name}"),
            each=(lambda: map(read, owner.each_resolved())) if isinstance(owner, MultiEntityOwner) else None,
        )

    def _attach(self, reference: str) -> None:
        self._edit(lambda scripts, _: [*scripts.values(), Script.model_validate({"class": reference})], "Add script")

    def _remove(self, key: _ScriptKey, _: object) -> None:
        self._edit(lambda scripts, _: [script for each, script in scripts.items() if each != key], "Remove script")

    def _edit(self, change: Callable[[dict[_ScriptKey, Script], Components], Sequence[Script]], label: str) -> None:
        def edited(own: Components, inherited: Components) -> Components:
            scripts = tuple(change(_scripts_by_key(own.over(inherited)), inherited))
            return own.without("scripts") if scripts == (inherited.scripts or ()) else own.changed(scripts=scripts)

        self._owner.edit(edited, label)


def _scripts_by_key(components: Components) -> dict[_ScriptKey, Script]:
    scripts: dict[_ScriptKey, Script] = {}
    for script in components.scripts or ():
        scripts[script.class_, sum(reference == script.class_ for reference, _ in scripts)] = script
    return scripts


def add_systems(session: Session, form: Form, source: Source[Any], bases: tuple[str, ...]) -> None:
    """Add the section that lists the systems of a scene or the game."""

    def attach(reference: str) -> None:
        session.document.set_model(
            source, source.model.changed(systems=[*source.model.systems, reference]), "Add system"
        )

    def remove(index: int, _: object) -> None:
        kept = [system for at, system in enumerate(source.model.systems) if at != index]
        model = source.model.changed(systems=kept) if kept else source.model.without("systems")
        session.document.set_model(source, model, "Remove system")

    add = named(small_button("plus", "Add a system", lambda: None), "add system")
    add.setMenu(menu := QMenu(add))
    add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    _fill_menu(session, form, menu, bases, attach)
    form.add_section("Systems", "Scripts that run here, in this order.", add)
    for index, reference in enumerate(source.model.systems):
        line = QWidget()
        name = label(reference.rpartition(":")[2])
        name.setToolTip(tooltip(reference))
        line.setLayout(row(name, None, _buttons(session, form, reference, partial(remove, index))))
        form.add_wide(line)


def _fill_menu(
    session: Session, form: Form, menu: QMenu, bases: tuple[str, ...], attach: Callable[[str], None]
) -> None:
    def create(base: str, name: str) -> None:
        if name:
            reference = write_script(session.project.files, name, base)
            session.project_index.scripts.refresh()
            attach(reference)
            session.notify(f"Wrote {reference.rpartition(':')[0]}. Each Play reads it afresh.")

    for reference in session.project_index.scripts.references(bases):
        path, _, name = reference.rpartition(":")
        menu.addAction(f"{name}  ({path})".replace("&", "&&"), partial(form.attempt, attach, reference))
    menu.addSeparator()
    for base in bases:
        menu.addAction(f"New {base}…", partial(form.ask, "The script's name, then Enter", partial(create, base)))


def _buttons(session: Session, form: Form, reference: str, remove: Callable[[object], None]) -> QWidget:
    def reveal(_: object) -> None:
        # Its folder, and not the file: on some systems, opening a .py file runs it.
        folder = session.project.files.locate(reference.rpartition(":")[0]).parent
        if not (folder.is_dir() and QDesktopServices.openUrl(QUrl.fromLocalFile(folder))):
            session.notify(f"The script is in {folder}")

    both = QWidget()
    show = small_button("folder-open-outline", "Show the script's folder", partial(form.attempt, reveal, None))
    both.setLayout(row(show, small_button("close", "Remove the script", partial(form.attempt, remove, None))))
    return both
