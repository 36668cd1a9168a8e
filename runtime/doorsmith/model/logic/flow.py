"""Actions that hold other actions: finding them at any depth, and keeping one's place while running them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from doorsmith.model.logic import actions as act
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import find_models

Actions = tuple[act.Action, ...]
Routines = Mapping[str, act.Routine]

TIMED = (act.WaitStep, act.MoveStep, act.PanStep)
"""The actions that take time, so that what follows them happens later."""
MOST_ACTIONS = 10_000
"""How many actions one list may run with no time passing. Routines that call others twice double at each level."""


def branches(action: act.Action, routines: Routines) -> Sequence[Actions]:
    """The lists of which an action runs one. None for most actions."""
    match action:
        case act.IfAction():
            return action.then, action.else_
        case act.RandomAction():
            return [option.do for option in action.random]
        case act.CallAction() if action.call in routines:
            return [routines[action.call].do]
    return ()


def reachable(actions: Iterable[act.Action], routines: Routines) -> Iterator[act.Action]:
    """The actions of a list, with all in their branches and in the routines that they call."""
    waiting = [*actions][::-1]
    called = set[str]()
    while waiting:
        yield (action := waiting.pop())
        if isinstance(action, act.CallAction):
            if action.call in called:
                continue
            called.add(action.call)
        waiting += [each for branch in branches(action, routines) for each in branch][::-1]


def takes_time(actions: Iterable[act.Action], routines: Routines) -> bool:
    return any(isinstance(action, TIMED) for action in reachable(actions, routines))


def find_actions(model: Model, skip: tuple[str, ...] = ()) -> Iterator[tuple[str, act.Action]]:
    """Each action that is written in a model, at any depth, with its path."""
    kinds = tuple(act.ACTIONS.values())
    return ((path, each) for path, each in find_models(model, skip=skip) if isinstance(each, kinds))  # type: ignore[misc]


class RunawayError(Exception):
    """Routines call each other for ever, or too often. The message is for the player."""


@dataclass
class Frame:
    """One list that is being run."""

    actions: Actions
    step: int = 0
    branch: int = 0
    """Which of `branches` it is, of the action that the frame before it stands on."""
    skip: tuple[int, ...] = ()
    """Later steps that ran before the game was saved, and that the designer has since moved."""


class ActionStack:
    """A place in a list of actions, and in the branches and routines that it has entered. The outermost is first."""

    def __init__(self, frames: Iterable[Frame], routines: Routines) -> None:
        self.frames = list(frames)
        self._routines = routines
        self._steps_taken = 0

    def current(self) -> act.Action | None:
        """The action to run next. None at the end."""
        while True:
            frame = self.frames[-1]
            if frame.step in frame.skip:
                frame.step += 1
            elif frame.step < len(frame.actions):
                return frame.actions[frame.step]
            elif len(self.frames) == 1:
                return None
            else:
                self.frames.pop()
                self.frames[-1].step += 1

    @property
    def is_last(self) -> bool:
        """Whether nothing follows the current action."""
        return all(frame.step == len(frame.actions) - 1 for frame in self.frames)

    def advance(self) -> None:
        """Raises `RunawayError`."""
        self.frames[-1].step += 1
        self._steps_taken += 1
        if self._steps_taken > MOST_ACTIONS:
            raise RunawayError(f"A list of actions was stopped after {MOST_ACTIONS:,} of them ran at once.")

    def enter(self, action: act.Action, branch: int | None) -> None:
        """Go into a branch of the current action, or with None pass over it. Raises `RunawayError`."""
        lists = branches(action, self._routines)  # none, for a call of a routine that is missing
        if branch is None or not lists or not (actions := lists[branch]):
            self.advance()
        elif isinstance(action, act.CallAction) and any(frame.actions is actions for frame in self.frames):
            raise RunawayError(f"The routine {action.call!r} was stopped, as it calls itself.")
        else:
            self.frames.append(Frame(actions, branch=branch))
