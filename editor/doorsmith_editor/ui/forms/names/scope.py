"""The context of a field, which decides what its names can refer to."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import Model
from doorsmith_editor.ui.state.session import Session

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class FieldScope:
    """The session, the scene and the models that enclose a field."""

    session: Session
    home: SceneSource | Callable[[], SceneSource | None] | None = None
    """The scene, or a function that gives it, for a form that is rebound from one scene to another."""
    has_self: bool = False
    """Whether it is part of an entity."""
    parents: tuple[Callable[[], Model | None], ...] = ()
    """The enclosing models, innermost first. These are functions, since every edit replaces the models."""

    entity: str | None = None
    """The id of the placed entity that it is part of, where that is known."""

    @property
    def scene(self) -> SceneSource | None:
        """None for the game and for archetypes, which act in any scene."""
        return self.home() if callable(self.home) else self.home

    def within(self, parent: Callable[[], Model | None]) -> "FieldScope":
        return replace(self, parents=(parent, *self.parents))

    @property
    def parent(self) -> Model | None:
        return self.parents[0]() if self.parents else None

    def nearest(self, kind: type[M]) -> M | None:
        return next((model for parent in self.parents if isinstance(model := parent(), kind)), None)
