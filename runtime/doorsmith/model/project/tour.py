"""Parsing a tour's file: steps for the test bot, one a line."""

import re
from dataclasses import dataclass

from doorsmith.core.files import decode_text
from doorsmith.core.input import ACTION_NAME
from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith.model.schema.base import PLAYER

VERBS = {
    "goto": "a place or an entity",
    "use": "an entity",
    "wait": "a number of ticks",
    "expect": "an expression",
    "save": "a slot",
    "load": "a slot",
    "avoid": "an entity, for the next step to keep off",
    "survive": "a creature, whose hits miss the player during the next step",
    "die": "nothing",
    "choose": "an answer's number, or some of its words",
    "buy": "an item, or an article's number",
    "sell": "an item, or an offer's number",
    "close": "shop, inventory or map",
    "harvest": "an entity or an archetype",
    "fight": "an entity or an archetype",
    "equip": "an item",
    "apply": "an item and a target, as in 'apply bombs to wall'",
    "hook": "an entity",
    "lift": "an entity",
    "strike": "a target, as in 'strike 4.5,2.5'",
    "throw": "'at' and a target, as in 'throw at crystal'",
    "push": "an entity and a direction, as in 'push block east', and perhaps a number of tiles",
    "hold": "keys and a number of ticks, as in 'hold right+jump 20'",
}
"""Each verb, and a description of its argument for error messages."""
AIMED_VERBS = ("apply", "throw", "strike")
"""Their target comes last, and may be a place or a point."""

_ARGUMENTS = {
    "wait": "[0-9]{1,8}",
    "die": "",
    "close": "shop|inventory|map",
    "apply": r"(.+?)\s+to\s+(.+)",
    "strike": "(.+)",
    "throw": r"at\s+(.+)",
    "push": r"(.+?)\s+(north|east|south|west)(?:\s+([0-9]{1,4}))?",
    "hold": rf"({ACTION_NAME}(?:\+{ACTION_NAME})*)\s+([0-9]{{1,8}})",
}
_BEFORE_COMMENT = re.compile(r"""(?:'[^']*'|"[^"]*"|(?<=\S)#|[^#])*""")  # a spawned id, as in rat#1, has a # too


@dataclass(frozen=True)
class TourStep:
    """One line of a tour."""

    line: int
    verb: str
    argument: str

    @property
    def target(self) -> str:
        """The place or entity that the step walks to."""
        if self.verb in AIMED_VERBS:
            return self.parts[-1]
        return self.parts[0] if self.verb == "push" else PLAYER if self.verb in ("equip", "die") else self.argument

    @property
    def point(self) -> tuple[float, float] | None:
        """The target, if it is written as a point."""
        match = re.fullmatch(r"([0-9]{1,5}(?:\.[0-9]+)?), ?([0-9]{1,5}(?:\.[0-9]+)?)", self.target)
        return (float(match[1]), float(match[2])) if match else None

    @property
    def parts(self) -> tuple[str, ...]:
        """The parts of an argument that has several. One that was left out is empty."""
        match = re.fullmatch(_ARGUMENTS[self.verb], self.argument)
        return match.groups("") if match else ()


def read_tour(data: bytes, file: str) -> list[TourStep]:
    """Parse a tour. Raises `InputError`, listing every malformed line."""
    steps = []
    problems = []
    for line, text in enumerate(re.split(r"\r\n|\r|\n", decode_text(data, file)), 1):
        code = _BEFORE_COMMENT.match(text)
        if words := (code[0] if code else "").strip().split(maxsplit=1):
            step = TourStep(line, words[0], words[1] if len(words) > 1 else "")
            if message := _syntax_error(step):
                problems.append(Problem("bad-tour", file, f"line {line}", message))
            steps.append(step)
    if not steps:
        problems.append(Problem("bad-tour", file, "", "the tour has no steps"))
    if problems:
        raise InputError(*problems)
    return steps


def _syntax_error(step: TourStep) -> str | None:
    if step.verb not in VERBS:
        hint = suggestion(step.verb.lower(), VERBS) or f"; the steps are {', '.join(VERBS)}"
        return f"there is no step {step.verb!r}{hint}"
    if not re.fullmatch(_ARGUMENTS.get(step.verb, ".+"), step.argument):
        return f"{step.verb!r} must be followed by {VERBS[step.verb]}"
    if step.verb == "expect":
        try:
            Expression(step.argument)
        except ExpressionError as error:
            return str(error)
    return None
