"""Making the uses of an item, a latch, a variable, a timeline, a state or a page follow its new name."""

from contextlib import suppress
from typing import Any, TypeVar

from doorsmith.model.base import Model, Names
from doorsmith.model.expressions import Expression, ExpressionError
from doorsmith.model.mentions import marked_fields
from doorsmith.model.sources import SceneSource, Source
from doorsmith.model.text import expressions_in
from doorsmith_editor.project.document import Document

M = TypeVar("M", bound=Model)


def renamed_in(before: list[str], after: list[str]) -> tuple[str, str] | None:
    """The old name and the new one, if one name was replaced by one that was free."""
    if len(before) != len(after):
        return None
    pairs = zip(before, after, strict=True)
    return next(((old, new) for old, new in pairs if old and new and old not in after and new not in before), None)


def follow_everywhere(document: Document, kind: str, old: str, new: str, only: SceneSource | None = None) -> None:
    project = document.project
    # A scene's own timeline hides the game's of the same name.
    scenes = [scene for scene in project.scenes.values() if kind != "timeline" or old not in scene.model.timelines]
    sources: list[Source[Any]] = [only] if only else [project.game, *project.archetypes.values(), *scenes]
    with document.history.step(f"Rename {old}"):
        for source in sources:
            if (model := followed(source.model, kind, old, new)) is not source.model:
                document.set_model(source, model, f"Rename {old}")


def followed(model: M, kind: str, old: str, new: str) -> M:
    """`model` with `new` wherever it named `old`, in expressions too. The same object if it never did."""

    def in_expression(text: str) -> str:
        with suppress(ExpressionError):
            parsed, shift = Expression(text), len(text) - len(text.lstrip())
            for (start, end), mention in sorted(zip(parsed.spans, parsed.mentions, strict=True), reverse=True):
                if mention == (kind, old):
                    text = text[: start + shift] + repr(new) + text[end + shift :]
        return text

    def in_text(text: str, names: Names) -> str:
        if names.kind == "text":
            for part in dict.fromkeys(expressions_in(text)):
                text = text.replace(f"{{{part}}}", f"{{{in_expression(part)}}}")
            return text
        return in_expression(text) if names.kind == "expression" else new if (names.kind, text) == (kind, old) else text

    def visit(value: Any, names: Names | None) -> Any:
        if isinstance(value, Model):
            marks = {key: mark for key, mark in marked_fields(type(value)).items() if key in value.model_fields_set}
            fields = {key: visit(getattr(value, key), mark) for key, mark in marks.items()}
            changes = {key: each for key, each in fields.items() if each is not getattr(value, key)}
            return value.changed(**changes) if changes else value
        result = value
        if isinstance(value, tuple):
            result = tuple(visit(each, names) for each in value)
        elif isinstance(value, dict):
            result = {key: visit(each, names) for key, each in value.items()}
        elif isinstance(value, str) and names:
            result = in_text(value, names)
        return value if result == value else result

    changed: M = visit(model, None)
    return changed
