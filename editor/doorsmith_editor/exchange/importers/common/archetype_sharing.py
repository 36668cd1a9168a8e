"""Deciding when imports of different files can share one archetype for object types of the same name."""

from collections.abc import Sequence
from functools import cached_property

from doorsmith.model.components.entity import Archetype, Components
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.exchange.importers.common.records import ImportRecord, PastImport

TYPE_PROP = "imported_type"
"""The prop that marks an archetype as standing for another editor's object type."""


class ArchetypeSharing:
    """Compares an import's object types with the archetypes that other imports made."""

    def __init__(self, project: ProjectSource, earlier: ImportRecord | None, others: Sequence[PastImport]) -> None:
        self._project = project
        self._others = others
        self._earlier = PastImport("imports", earlier, project) if earlier else None

    def reusable(self, kind: str, wanted: Components) -> tuple[str, Components] | None:
        """The id and components of an archetype that this import did not make, but can use for a type."""
        if self._earlier and kind in self._earlier.record.ids_of("archetype"):
            return None
        marked = [
            source.model
            for source in self._project.archetypes.values()
            if (source.model.components.props or {}).get(TYPE_PROP) == kind
        ]
        used = _used_by(self._earlier) if self._earlier and marked else set()
        choices = [
            *(each for each in marked if each.id not in self._as_imported),  # the user marked it
            *(
                each
                for each in marked
                if each.id in used and _has_same_role(self._as_imported.get(each.id, wanted), wanted)
            ),
            *(each for each in marked if _is_compatible(self._as_imported.get(each.id, wanted), wanted)),
        ]
        return (choices[0].id, self._inherited(choices[0])) if choices else None

    def safe_update(self, kind: str, wanted: Components) -> Components | None:
        """What this import's own archetype for a type can become, without changing other imports' entities.

        None if the type needs a new archetype.
        """
        own_id = self._earlier.record.ids_of("archetype").get(kind) if self._earlier else None
        made = _archetypes(self._earlier).get(own_id) if self._earlier and own_id else None
        scenes = (scene for past in self._others for scene in past.scenes)
        if made is None or not any(each.archetype == own_id for scene in scenes for each in scene.model.entities):
            return wanted
        old = made[1]
        if not _is_compatible(old, wanted):
            return None
        return old.changed(fields=(old.fields or {}) | wanted.fields) if wanted.fields else old

    @cached_property
    def _as_imported(self) -> dict[str, Components]:
        """The archetypes of other imports as they were made, by the ids that they have now."""
        return {
            current.model.id: components
            for past in self._others
            for path, components in _archetypes(past).values()
            if (current := past.current(path))
        }

    def _inherited(self, archetype: Archetype) -> Components:
        return self._project.catalogue().inherited(archetype.id) if archetype.extends else archetype.components


def _archetypes(past: PastImport) -> dict[str, tuple[str, Components]]:
    """The path and components of each archetype that an import made, by id."""
    made = (past.made(path) for path in past.record.files if path.startswith("archetypes/"))
    return {each.model.id: (each.path, each.model.components) for each in made}


def _used_by(past: PastImport) -> set[str | None]:
    return {entity.archetype for scene in past.levels.values() for entity in scene.model.entities}


def _has_same_role(one: Components, other: Components) -> bool:
    return one.pickup == other.pickup


def _is_compatible(one: Components, other: Components) -> bool:
    """Whether two archetypes can be one: the same role, the same image, and no conflicting field definitions."""
    images = [each.sprite and each.sprite.image for each in (one, other)]
    fields = one.fields or {}
    clash = any(fields.get(name, field) != field for name, field in (other.fields or {}).items())
    return _has_same_role(one, other) and images[0] == images[1] and not clash
