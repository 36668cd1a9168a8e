"""An index of the names that a project declares and uses."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QObject

from doorsmith.model.components.entity import Components
from doorsmith.model.components.switches import own_latch
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.schema.references import find_references
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.ui.state.session import Session

DECLARED_IN = {"item": "items", "latch": "latches", "variable": "variables"}
"""The field of the game that declares each kind of name."""
CLOSED_KINDS = {
    "scene", "target", "entity", "place", "archetype", "tileset", "timeline", "state", "page", "image", "sound", "font",
    "routine", "layer",
}  # fmt: skip
"""The kinds of name that must refer to something that exists. A name of any other kind is made by using it."""


class ProjectNames(QObject):
    """Lists names for the pickers. They all ask after every edit, so results are cached by file."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._cache: dict[str, tuple[object, set[tuple[str, str, bool]]]] = {}
        self._switches: dict[str, str] | None = None
        self._assets: dict[tuple[str, ...], list[str]] = {}
        session.changed.connect(self._invalidate_switches)
        session.art_changed.connect(self._assets.clear)

    @classmethod
    def of(cls, session: Session) -> "ProjectNames":
        """The session's one instance, created on first use."""
        return session.findChild(cls) or cls(session)

    def declared(self, kind: str) -> dict[str, Any]:
        return dict(getattr(self._session.project.game.model, DECLARED_IN[kind])) if kind in DECLARED_IN else {}

    def used(self, kind: str, only_written: bool = False) -> list[str]:
        project = self._session.project
        sources: list[Source[Any]] = [project.game, *project.archetypes.values(), *project.scenes.values()]
        found = (each for source in sources for each in self._names_in(source))
        return sorted({name for its_kind, name, writes in found if its_kind == kind and (writes or not only_written)})

    def assets(self, *suffixes: str) -> list[str]:
        """The files under assets/ with these suffixes. The disk is read again only after files have changed."""
        if suffixes not in self._assets:
            self._assets[suffixes] = self._session.project.files.find("assets", *suffixes)
        return self._assets[suffixes]

    def switches(self) -> dict[str, str]:
        """The latch of every switch and plate, by a title such as "Cellar: Lever"."""
        if self._switches is None:
            self._switches = {}
            catalogue = self._session.art_cache.catalogue
            titles = Titles(self._session.project)
            kinds = defaultdict(bool, {name: _is_switch(components) for name, components in catalogue.resolved.items()})
            for scene in self._session.project.all_scenes():
                for entity in scene.model.entities:
                    if kinds[entity.archetype or ""] or _is_switch(entity.components):
                        components = catalogue.components(entity)
                        if part := components.switch or components.plate:
                            title = f"{scene.model.title}: {titles.of(scene, entity.id)}"
                            self._switches[title] = own_latch(scene.model.id, entity.id, part)
        return self._switches

    def _invalidate_switches(self) -> None:
        self._switches = None

    def _names_in(self, source: Source[Any]) -> set[tuple[str, str, bool]]:
        if self._cache.get(source.path, (None,))[0] is not source.model:
            self._cache[source.path] = source.model, set(_search(source))
        return self._cache[source.path][1]


def _is_switch(components: Components) -> bool:
    return bool(components.switch or components.plate)


def _search(source: Source[Any]) -> Iterator[tuple[str, str, bool]]:
    found = list(find_references(source.model, skip=("entities", "layers")))
    if isinstance(source, SceneSource):
        for entity in source.model.entities:
            if entity.components.model_fields_set:  # most entities override nothing
                found += find_references(entity.components)
    return ((each.mark.kind, each.name, each.mark.writes) for each in found if each.mark.kind not in CLOSED_KINDS)
