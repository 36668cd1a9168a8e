"""The base class of the inspector's pages."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, Self

from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.schema.base import Model
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.state.session import Session


class InspectorPage:
    """Fills a form for one kind of selection."""

    def __init__(self, session: Session, kind: str) -> None:
        self.session = session
        self.document = session.document
        self.kind = kind

    @property
    def title(self) -> str:
        raise NotImplementedError

    def structure_key(self) -> object:
        """A value that changes whenever the form needs different rows."""
        return None

    def reuse_key(self) -> object:
        """Pages that agree in this and in their structure can share a form. None if the form is not to be kept."""
        return None

    def rebind(self, other: Self) -> None:
        """Make this page, and so its form, stand for what the other does."""

    def fill(self, form: Form) -> None:
        raise NotImplementedError

    def add_fields(
        self,
        form: Form,
        model: Callable[[], Model],
        store: Callable[[Any, str, Hashable], object],
        names: str,
        scene: SceneSource | Callable[[], SceneSource] | None = None,
    ) -> None:
        def read(name: str) -> Any:
            return getattr(model(), name)

        def write(name: str, value: Any) -> None:
            unset = value is None and not type(model()).model_fields[name].is_required()
            changed = model().without(name) if unset else model().changed(**{name: value})
            # Merge repeated changes to a number, as from the arrow keys, into one undo step.
            merge = (self, name) if isinstance(value, tuple | float) else None
            store(changed, f"Set {name.replace('_', ' ')}", merge)

        for name in names.split():
            binding = Binding(partial(read, name), partial(write, name))
            form.add_field(type(model()), name, binding, FieldScope(self.session, scene).within(model))


def add_logic(form: Form, source: Source[Any]) -> None:
    """Add links to the rules and timelines of a scene or the game."""

    def describe(noun: str) -> str:
        return counted(len(getattr(source.model, f"{noun}s")), noun)

    form.add_section("Logic", "What happens, and when.")
    for noun in ("rule", "timeline"):
        form.add_link(f"{noun}s", f"{noun}s".capitalize(), Binding(partial(describe, noun), lambda _: None))
