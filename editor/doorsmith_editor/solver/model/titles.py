"""What the solver's sentences call things: the names that the designer sees."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from doorsmith_editor.project.document.titles import in_words as in_words
from doorsmith_editor.project.document.titles import is_generated, plain_name, role_of
from doorsmith_editor.solver.model.entities import SolverEntity

_SHORTEST_WORD = 3


def name_entities(
    entities: Iterable[SolverEntity], scene_title: Callable[[str], str | None], item_title: Callable[[str], str]
) -> None:
    """Set the titles of one scene's entities. Those that would be called alike are told apart by where they stand."""
    alike: dict[str, list[SolverEntity]] = defaultdict(list)
    for entity in entities:
        entity.title = _title(entity, scene_title, item_title)
        if not entity.spawned:
            alike[entity.title.casefold()].append(entity)
    for group in (group for group in alike.values() if len(group) > 1):
        spots = [f"({int(each.box.x)}, {int(each.box.y)})" for each in group]
        is_enough = len(set(spots)) == len(spots)
        for entity, spot in zip(group, spots, strict=True):
            entity.title += f" at {spot}" if is_enough or spots.count(spot) == 1 else f" named {entity.id!r}"


def with_article(name: str) -> str:
    return name if name.casefold().startswith(("the ", "a ", "an ")) else f"the {name}"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def listed(names: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def mentions(expression: str | None, name: str) -> bool:
    return bool(expression) and any(f"{quote}{name}{quote}" in (expression or "") for quote in "'\"")


def _title(entity: SolverEntity, scene_title: Callable[[str], str | None], item_title: Callable[[str], str]) -> str:
    parts = entity.parts
    if entity.typed_name:
        return entity.typed_name
    if role := role_of(parts, entity.scene, scene_title, item_title):
        return role.text if role.is_proper else with_article(role.text)
    kind = entity.archetype or "entity"
    name = entity.id.rpartition("/")[2]
    is_unnamed = is_generated(name, entity.archetype)
    if entity.spawned:
        return f"the spawned {in_words(kind)}"
    if parts.door and not (is_unnamed or "door" in name):
        return f"the door {name!r}"
    if len(name) < _SHORTEST_WORD:
        return repr(name)
    return with_article(in_words(kind) if entity.zone else plain_name(name, entity.archetype))
