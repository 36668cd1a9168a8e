"""Where a field stands, which decides what its names can mean."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import Model
from doorsmith_editor.ui.state.session import Session

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class FieldScope:
    session: Session
    scene: SceneSource | None = None
    """None for the game and for archetypes, which act in any scene."""
    has_self: bool = False
    """Whether it is part of an entity."""
    parents: tuple[Callable[[], Model | None], ...] = ()
    """The models around the field, the innermost first. They are asked afresh, since every edit replaces them."""

    def within(self, parent: Callable[[], Model | None]) -> "FieldScope":
        return replace(self, parents=(parent, *self.parents))

    @property
    def parent(self) -> Model | None:
        return self.parents[0]() if self.parents else None

    def nearest(self, kind: type[M]) -> M | None:
        return next((model for parent in self.parents if isinstance(model := parent(), kind)), None)
