"""Tags: names for kinds of entity that cut across archetypes."""

from typing import Annotated

from doorsmith.model.schema.base import Model, Name, RefersTo

ENEMY = "enemy"
"""The tag that makes any entity count as an enemy."""
TAG_TARGET = "tag:"
"""Begins a target that means all the entities with a tag."""


class Tags(Model):
    """Names by which rules, expressions and scripts pick out entities of any archetype."""

    names: tuple[Annotated[Name, RefersTo("tag", writes=True)], ...] = ()
    """Its tags. Any name will do. One tagged enemy must be beaten before its room is cleared."""


def has_tag(tags: Tags | None, tag: object) -> bool:
    return tags is not None and tag in tags.names


def tag_in(target: object) -> str | None:
    """The tag that a target such as tag:enemy names. An expression may give a target that is not text."""
    return target.removeprefix(TAG_TARGET) if isinstance(target, str) and target.startswith(TAG_TARGET) else None
