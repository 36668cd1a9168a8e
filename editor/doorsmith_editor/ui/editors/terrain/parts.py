"""The parts of a terrain, each found by its path: ("values", 2), or ("art", 0, "groups", 1, "rules", 4)."""

from collections.abc import Iterator, Sequence
from typing import Any

from doorsmith.model.schema.base import Model

PartPath = tuple[Any, ...]


def part_at(model: Model, path: PartPath) -> Any:
    """The part at a path, or None if there is none."""
    for field, index in zip(path[::2], path[1::2], strict=True):
        if index >= len(getattr(model, field)):
            return None
        model = getattr(model, field)[index]
    return model


def spliced(model: Any, path: PartPath, count: int, new: Sequence[Model]) -> Any:
    """A copy of `model` in which `new` replaces `count` parts, starting at `path`."""
    field = path[0]
    index = path[1]
    members = list(getattr(model, path[0]))
    if path[2:]:
        members[index] = spliced(members[index], path[2:], count, new)
    else:
        members[index : index + count] = new
    return model.changed(**{field: members})


def all_parts(model: Model, path: PartPath = ()) -> Iterator[tuple[PartPath, Model]]:
    """Every part with its path, parents before their children."""
    for field in ("values", "art", "groups", "rules"):
        for index, member in enumerate(getattr(model, field) if field in type(model).model_fields else ()):
            if isinstance(member, Model):
                yield (*path, field, index), member
                yield from all_parts(member, (*path, field, index))
