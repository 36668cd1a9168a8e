"""How a stored name reads in a summary."""

from doorsmith_editor.project.document.titles import Titles, archetype_title, item_label, readable
from doorsmith_editor.ui.forms.names.project_names import ProjectNames
from doorsmith_editor.ui.forms.names.scope import FieldScope

SHOWN_IN_WORDS = ("latch", "variable", "place")
"""The kinds of name that have no title, and are shown as the words of their ids."""


def shown_name(scope: FieldScope, kind: str | None, name: str) -> str:
    """A thing's title, or its id in words. A name of a kind that has neither is given back."""
    session = scope.session
    if kind == "scene" and (scene := session.project_index.by_id.get(name)):
        return scene.model.title
    if kind == "archetype":
        return archetype_title(name)
    if kind == "item":
        return item_label(session.project.game.model, name)
    if kind in ("target", "entity"):
        if scope.scene and name in scope.scene.model.places:
            return readable(name)
        titles = Titles(session.project)
        return titles.of(scope.scene, name) if scope.scene else titles.anywhere(name)
    if kind == "latch" and name.startswith("switch:"):
        return next((title for title, latch in ProjectNames.of(session).switches().items() if latch == name), name)
    return readable(name) if kind in SHOWN_IN_WORDS else name
