"""The parts of a form that attach scripts: an entity's Behaviours, and a scene's or the game's systems."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from doorsmith.model.components import Script
from doorsmith.model.sources import SceneSource, Source
from doorsmith_editor.analysis.scripts import Field
from doorsmith_editor.project.new_script import write_script
from doorsmith_editor.ui.inspector.editors import ChoiceEditor, Editor, Shape, editor_for
from doorsmith_editor.ui.inspector.form import Binding, Form
from doorsmith_editor.ui.session import Session
from doorsmith_editor.ui.widgets import label, named, row, small_button, tooltip

_TYPES: dict[str, Any] = {"bool": bool, "int": int, "float": float, "str": str, "Vec": tuple[float, float]}


class BehaviourSections:
    def __init__(
        self,
        session: Session,
        form: Form,
        read: Callable[[], Sequence[Script]],
        store: Callable[[Sequence[Script], str], None],
    ) -> None:
        self._session, self._form, self._read, self._store = session, form, read, store

    def add_all(self) -> None:
        for index, script in enumerate(self._read()):
            buttons = _buttons(self._session, self._form, script.class_, partial(self._remove, index))
            self._form.add_section(script.class_.rpartition(":")[2], script.class_, buttons)
            outline = self._session.survey.scripts.find(script.class_)
            for name, field in outline.fields.items() if outline else ():
                caption = name.replace("_", " ").capitalize()
                self._form.add_row(
                    f"script.{name}", caption, self._editor(field), self._binding(index, name, field), name
                )

    def fill_menu(self, menu: QMenu) -> None:
        _fill_menu(self._session, self._form, menu, ("Behaviour",), self._attach)

    def _editor(self, field: Field) -> Editor:
        scene = self._session.selection.source
        if field.kind == "Handle" and isinstance(scene, SceneSource):
            return ChoiceEditor(lambda: [("None", None), *((each.id, each.id) for each in scene.model.entities)])
        return editor_for(Shape(_TYPES.get(field.kind, tuple[object, ...])))

    def _binding(self, index: int, name: str, field: Field) -> Binding:
        def props() -> dict[str, Any]:
            return self._read()[index].props

        def set_props(values: dict[str, Any], label: str) -> None:
            scripts = list(self._read())
            scripts[index] = scripts[index].changed(props=values) if values else scripts[index].without("props")
            self._store(scripts, label)

        return Binding(
            lambda: props().get(name, field.default),
            lambda value: set_props(
                props() | {name: list(value) if isinstance(value, tuple) else value}, f"Set {name}"
            ),
            lambda: name in props(),
            lambda: set_props({key: value for key, value in props().items() if key != name}, f"Revert {name}"),
        )

    def _attach(self, reference: str) -> None:
        self._store([*self._read(), Script.model_validate({"class": reference})], "Add script")

    def _remove(self, index: int, _: object) -> None:
        self._store([script for at, script in enumerate(self._read()) if at != index], "Remove script")


def add_systems(session: Session, form: Form, source: Source[Any], bases: tuple[str, ...]) -> None:
    """The systems that a scene or the game lists."""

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
        line, name = QWidget(), label(reference.rpartition(":")[2])
        name.setToolTip(tooltip(reference))
        line.setLayout(row(name, None, _buttons(session, form, reference, partial(remove, index))))
        form.add_wide(line)


def _fill_menu(
    session: Session, form: Form, menu: QMenu, bases: tuple[str, ...], attach: Callable[[str], None]
) -> None:
    def create(base: str, name: str) -> None:
        if name:
            reference = write_script(session.project.files, name, base)
            session.survey.scripts.refresh()
            attach(reference)
            session.notify(f"Wrote {reference.rpartition(':')[0]}. Each Play reads it afresh.")

    for reference in session.survey.scripts.references(bases):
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
