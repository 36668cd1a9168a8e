"""A tour's file: steps for a bot, one a line."""

import re
from dataclasses import dataclass

from doorsmith.core.files import decode_text
from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.model.expressions import Expression, ExpressionError

VERBS = {
    "goto": "a place or an entity",
    "use": "an entity",
    "wait": "a number of ticks",
    "expect": "an expression",
    "save": "a slot",
    "load": "a slot",
}
"""Each step, and what must follow it."""

_BEFORE_COMMENT = re.compile(r"""(?:'[^']*'|"[^"]*"|(?<=\S)#|[^#])*""")  # a spawned id, as in rat#1, has a # too


@dataclass(frozen=True)
class Step:
    line: int
    verb: str
    argument: str


def read_tour(data: bytes, file: str) -> list[Step]:
    """Raises `InputError` with every malformed line."""
    steps, problems = [], []
    for line, text in enumerate(re.split(r"\r\n|\r|\n", decode_text(data, file)), 1):
        code = _BEFORE_COMMENT.match(text)
        if words := (code[0] if code else "").strip().split(maxsplit=1):
            step = Step(line, words[0], words[1] if len(words) > 1 else "")
            if fault := _fault(step):
                problems.append(Problem("bad-tour", file, f"line {line}", fault))
            steps.append(step)
    if not steps:
        problems.append(Problem("bad-tour", file, "", "the tour has no steps"))
    if problems:
        raise InputError(*problems)
    return steps


def _fault(step: Step) -> str | None:
    if step.verb not in VERBS:
        hint = suggestion(step.verb.lower(), VERBS) or f"; the steps are {', '.join(VERBS)}"
        return f"there is no step {step.verb!r}{hint}"
    if not step.argument or (step.verb == "wait" and not re.fullmatch(r"[0-9]{1,8}", step.argument)):
        return f"{step.verb!r} must be followed by {VERBS[step.verb]}"
    if step.verb == "expect":
        try:
            Expression(step.argument)
        except ExpressionError as error:
            return str(error)
    return None
