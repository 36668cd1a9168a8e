"""Where and with what a run starts, when that is not the game's own beginning."""

from pydantic import JsonValue

from doorsmith.model.game.editor_notes import Loadout
from doorsmith.model.schema.base import Boolean, Model, Name, Point
from doorsmith.scenes.state import GameState


class StartOptions(Model):
    """A starting place and a loadout, or a snapshot. A recording stores it as `opening`."""

    scene: Name | None = None
    """The first bank's if not given."""
    at: Name | None = None
    """Where in it, as a door would say."""
    point: Point | None = None
    """Or else where in it, in tiles."""
    loadout: Loadout = Loadout()
    state: dict[str, JsonValue] | None = None
    """A snapshot to go on from, in place of all the above."""
    edited: Boolean = False
    """Whether the game has changed since the snapshot, so that the player may now be inside a wall."""

    def apply_loadout(self, state: GameState) -> None:
        """Apply the loadout to a new game's state."""
        for item, count in self.loadout.items.items():
            state.inventory[item] = count
        for latch, on in self.loadout.latches.items():
            (state.latches.add if on else state.latches.discard)(latch)
        state.variables.update(self.loadout.variables)
