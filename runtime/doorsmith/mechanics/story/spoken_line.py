"""The line that a timeline is saying. The state holds it with its values filled in, in the game's own language."""

import re
from collections.abc import Iterator

from doorsmith.core.text_template import Plural, Value, parse
from doorsmith.core.texts import Text, format_value
from doorsmith.mechanics.story import bookmarks
from doorsmith.model.logic.actions import SayAction
from doorsmith.model.schema.icon import Icon
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.state import Data


def spoken_line(context: RunContext, talk: Data) -> tuple[str, str]:
    """The speaker and the words. A load brings back plain strings, so their templates are found again in the step."""
    speaker, words = talk["speaker"] or "", talk["text"]
    for step, me in () if isinstance(words, Text) else _steps_being_said(context):
        speaker = _as_said(speaker, context.words(step.speaker or "", me=me, kind="speaker"))
        words = _as_said(words, context.words(step.say, me=me, kind="dialogue"))
    return speaker, words


def line_portrait(context: RunContext) -> Icon | None:
    """It is not in the state, so a portrait changes no save and no hash."""
    return next((step.portrait for step, _ in _steps_being_said(context)), None)


def _steps_being_said(context: RunContext) -> Iterator[tuple[SayAction, str | None]]:
    """Each with the id of the entity that its timeline belongs to."""
    for cursor in context.state.timelines:
        timelines = context.scene.model.timelines if cursor["scene"] else context.build.game.timelines
        if cursor.get("said") and cursor["scene"] in (None, context.scene_id) and cursor["name"] in timelines:
            stack, _ = bookmarks.stack_of(context, cursor, timelines[cursor["name"]].steps)
            if isinstance(step := stack.current(), SayAction):
                yield step, cursor["self"]


def _as_said(said: str, now: str) -> str:
    """`said` with the template of `now`, if it fits. Values that have changed since are read back from the words."""
    if isinstance(said, Text) or not isinstance(now, Text):
        return said
    if now == said:
        return now
    parts = parse(now.source)
    # Each value runs to where the words after it first fit, and is never tried again, so matching takes linear time.
    pattern = "(?>"
    for part in parts:
        if isinstance(part, Value):
            pattern += ")(?>(.*?)"
        elif isinstance(part, Plural):
            pattern += f"(?:{'|'.join(map(re.escape, sorted(part.forms, key=len, reverse=True)))})"
        elif isinstance(part, str):
            pattern += re.escape(part)
    if not (found := re.match(rf"{pattern}\Z)", said, re.DOTALL)):
        return said
    names = (part.name for part in parts if isinstance(part, Value))
    values = dict(now.values) | dict(zip(names, map(_value, found.groups()), strict=True))
    text = Text.of(now.source, now.context, values)
    return text if text == said else said


def _value(written: str) -> object:
    guesses: list[object] = [True, False]
    if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", written):
        guesses.append(float(written))
    return next((guess for guess in guesses if format_value(guess) == written), written)
