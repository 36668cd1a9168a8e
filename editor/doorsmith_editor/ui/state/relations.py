"""The relations between entities, as the canvases show them."""

from PySide6.QtCore import QObject

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.index.mentions import SCENE_RULE
from doorsmith_editor.analysis.index.relations import Relation, RelationIndex
from doorsmith_editor.ui.state.navigation import go_to
from doorsmith_editor.ui.state.session import Session


class ShownRelations(QObject):
    """Keeps each scene's relations until the next edit ends, so that a stroke does not look for them again."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._index = RelationIndex(session.project_index)
        self._found: dict[tuple[SceneSource, str | None], list[Relation]] = {}
        session.edit_finished.connect(self._forget)

    @classmethod
    def of(cls, session: Session) -> "ShownRelations":
        """The session's one instance, created on first use."""
        return session.findChild(cls) or cls(session)

    def in_scene(self, scene: SceneSource) -> list[Relation]:
        """Those by item would be too many, so they show only for an entity that is selected alone."""
        if (scene, None) not in self._found:
            self._found[scene, None] = self._index.in_scene(scene)
        if len(selected := self._session.selected_in(scene)) != 1:
            return self._found[scene, None]
        if (key := (scene, selected[0])) not in self._found:
            self._found[key] = self._index.by_item(*key)
        return self._found[scene, None] + self._found[key]

    def edit(self, relation: Relation) -> None:
        """Show the field or the rule that makes a relation."""
        scene, name = relation.holder
        field = relation.mention.field
        go_to(self._session, scene.path, *(("rules", None) if field == SCENE_RULE else (field, name)))

    def _forget(self) -> None:
        self._found.clear()
