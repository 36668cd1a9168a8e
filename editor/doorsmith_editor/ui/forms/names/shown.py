"""How a stored name reads in a summary."""

from doorsmith_editor.project.document.titles import Titles, archetype_title, item_label
from doorsmith_editor.ui.forms.names.project_names import ProjectNames
from doorsmith_editor.ui.forms.names.scope import FieldScope


def shown_name(scope: FieldScope, kind: str | None, name: str) -> str:
    """The title of a scene, an archetype, an item, an entity or a switch's own latch. Any other name is given back."""
    session = scope.session
    if kind == "scene" and (scene := session.project_index.by_id.get(name)):
        return scene.model.title
    if kind == "archetype":
        return archetype_title(name)
    if kind == "item":
        return item_label(session.project.game.model, name)
    if kind in ("target", "entity"):
        titles = Titles(session.project)
        return titles.of(scope.scene, name) if scope.scene else titles.anywhere(name)
    if kind == "latch" and name.startswith("switch:"):
        return next((title for title, latch in ProjectNames.of(session).switches().items() if latch == name), name)
    return name
