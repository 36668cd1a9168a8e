"""Gates, and whatever else follows a latch or a condition: its clip, its solidity, or whether it is there at all."""

from collections.abc import Sequence
from typing import Any

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.roster import Roster
from doorsmith.ecs.vec import new_tuple
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.facts import Conditions
from doorsmith.mechanics.base.live import LiveGame
from doorsmith.mechanics.movement.aloft import is_aloft
from doorsmith.model.components.switches import Follow
from doorsmith.scenes.entities.column_sync import EntityOverride

_MOST_PASSES = 8


def is_following(game: Conditions[Any], entity: Any, follow: Follow) -> bool:
    """Whether what it follows is on."""
    if not follow.is_wired or (follow.latch and not game.latch(follow.latch)):
        return False
    return (not follow.cleared or game.holds("cleared()")) and game.holds(follow.when, entity)


def is_present(game: Conditions[Any], entity: Any, follow: Follow) -> bool | None:
    """None if following does not decide that."""
    return None if follow.present == "always" else is_following(game, entity, follow) == (follow.present == "while on")


def is_solid(game: Conditions[Any], entity: Any, follow: Follow) -> bool | None:
    """None if its body decides that."""
    return None if follow.solid == "as its body" else _solid_if(is_following(game, entity, follow), follow)


def _solid_if(is_on: bool, follow: Follow) -> bool | None:
    return None if follow.solid == "as its body" else is_on == (follow.solid == "while on")


class GateSystem:
    """Brings sprites, solidity and presence into line with the state, between ticks."""

    def __init__(self, game: LiveGame, lit: Sequence[tuple[Mechanic[Any], Roster[Any]]]) -> None:
        """`lit` are the mechanics that have `is_on`, each with its entities."""
        self._game = game
        self._lit = lit
        self._followers = Roster(game.context.world, Follow)

    def sync(self) -> None:
        """Doing so twice changes nothing more."""
        game = self._game
        lit: dict[Entity, str | None] = {}
        for mechanic, roster in self._lit:
            for entity, part in () if roster.is_empty else roster.items():
                lit[entity] = "on" if mechanic.is_on and mechanic.is_on(game, entity, part) else None
        if not self._followers.is_empty:
            for _ in range(_MOST_PASSES):  # one may follow whether another is there
                if not self._switch_on_and_off():
                    break
            for entity, follow in self._followers.items():
                is_on = is_following(game, entity, follow)
                self._show(entity, lit.pop(entity, None) or (follow.clip if is_on else None), _solid_if(is_on, follow))
        for entity, clip in lit.items():
            self._show(entity, clip, None)

    def _show(self, entity: Entity, clip: str | None, solid: bool | None) -> None:
        override = new_tuple(EntityOverride, (clip, False if is_aloft(entity) else solid))
        self._game.context.spawner.column_sync.set_override(entity, override)

    def _switch_on_and_off(self) -> bool:
        """Gives whether any changed."""
        changed = False
        for entity, follow in self._followers.items(inactive_too=True):
            wanted = is_present(self._game, entity, follow)
            if wanted is not None and entity.switched_on != wanted:
                entity.set_active(wanted)
                changed = True
        return changed


GATE = Mechanic(Follow, ToTheSolver.MODELLED, removes_entity=lambda _: True)
