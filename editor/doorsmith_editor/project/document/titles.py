"""What entities are called wherever a person reads of them. Files, expressions and scripts use their ids."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.game.settings import GameModel
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.document.naming import random_stem

_NUMBER = re.compile(r"[_-]?\d+")
_LETTERS_WITH_A_VOWEL = re.compile(r"[a-z]*[aeuy][a-z]*")
_QUOTED = re.compile(r"'([^'\s]+)'")


class Role(NamedTuple):
    """What an entity's components make it, in words that fit inside a sentence."""

    text: str
    is_proper: bool = False
    """Whether it is someone's name, which takes no article."""


def in_words(name: str) -> str:
    return name.replace("_", " ").strip() or name


def readable(name: str) -> str:
    """An id as words: `bell_rung` is "Bell rung"."""
    return _capitalised(in_words(name))


def readable_names(names: Iterable[str]) -> dict[str, str]:
    """Each id as words, but for those that would then be alike, which stay as they are."""
    titles = {name: readable(name) for name in names}
    alike = Counter(titles.values())
    return {name: title if alike[title] == 1 else name for name, title in titles.items()}


def item_label(game: GameModel, item: str) -> str:
    """An item's title or its id in words, with the id if another item goes by the same."""
    title = _item_words(game, item)
    is_shared = any(other != item and title in (other, _item_words(game, other)) for other in game.items)
    return f"{title} ({item})" if is_shared else title


def _item_words(game: GameModel, item: str) -> str:
    """A title that play fills in gives way to the id."""
    title = game.item_title(item)
    return readable(item) if title == item or "{" in title else title


def archetype_title(archetype: str) -> str:
    return readable(archetype)


def role_of(
    parts: Components, scene_id: str, scene_title: Callable[[str], str | None], item_title: Callable[[str], str]
) -> Role | None:
    """A speaker, a door to another scene, or an item to pick up."""
    if parts.dialogue and parts.dialogue.speaker and "{" not in parts.dialogue.speaker:
        return Role(parts.dialogue.speaker, True)
    if parts.door and parts.door.to and parts.door.to != scene_id and (beyond := scene_title(parts.door.to)):
        return Role(f"door to {beyond}")
    return Role(item_title(parts.pickup.item)) if parts.pickup and parts.pickup.item else None


def is_generated(entity_id: str, archetype: str | None) -> bool:
    """Whether an id has a random ending, or only numbers the archetype."""
    kind = archetype or "entity"
    is_numbered = entity_id.startswith(kind) and _NUMBER.fullmatch(entity_id, len(kind))
    if (stem := random_stem(entity_id)) is None:
        return bool(is_numbered)
    # An ending such as that of dead_tree counts only after a stem that the editor would have given.
    return stem == kind or stem.startswith("to_") or not _LETTERS_WITH_A_VOWEL.fullmatch(entity_id, len(stem) + 1)


def plain_name(entity_id: str, archetype: str | None) -> str:
    """The words of an id that someone chose, or else the kind of thing that it is."""
    if is_generated(entity_id, archetype):
        return in_words(archetype or random_stem(entity_id) or "entity")
    return in_words(entity_id)


class _Wanted(NamedTuple):
    """An entity's title before it is told apart from others."""

    id: str
    title: str
    if_shared: str
    """With the words of its id, if someone chose that."""


@dataclass
class _SceneTitles:
    """A scene's titles, with what they were made from."""

    context: object = None
    entities: tuple[Placement, ...] | None = None
    wanted: dict[int, _Wanted] = field(default_factory=dict)
    """By the `id` of each of `entities`, which keeps those alive."""
    titles: dict[str, str] = field(default_factory=dict)


class Titles:
    """The titles of a project's entities as it stands now. It is cheap to make, since scenes keep what it works out."""

    def __init__(self, project: ProjectSource) -> None:
        self._project = project
        self._scenes = {scene.model.id: scene.model.title for scene in project.scenes.values()}
        self._shared = self._scenes, project.game.model.items, [each.model for each in project.archetypes.values()]

    def of(self, scene: SceneSource | None, name: str) -> str:
        """The title of an entity or of its child. The name of a place or of anything else is given back as it is."""
        titles = self.in_scene(scene) if scene else {}
        root, _, child = name.partition("/")
        if name not in titles and root in titles:
            return " › ".join([titles[root], *(_capitalised(plain_name(each, None)) for each in child.split("/"))])
        return titles.get(name, name)

    def anywhere(self, name: str) -> str:
        """For a reference that may mean any scene. Unless only one scene has the name, it is given back."""
        homes = [scene for scene in self._project.scenes.values() if name in self.in_scene(scene)]
        return self.of(homes[0], name) if len(homes) == 1 else name

    def in_text(self, scene: SceneSource | None, text: str) -> str:
        """A message with titles in place of the random ids that it quotes. With no scene, they may be in any."""

        def titled(quoted: re.Match[str]) -> str:
            if random_stem(quoted[1]) is None:
                return quoted[0]
            title = self.of(scene, quoted[1]) if scene else self.anywhere(quoted[1])
            return quoted[0] if title == quoted[1] else f"“{title}”"

        return _QUOTED.sub(titled, text)

    def in_scene(self, scene: SceneSource) -> dict[str, str]:
        """The title of each of a scene's entities, by id. Those that would be alike are told apart."""
        known: _SceneTitles = scene.derived.setdefault(_SceneTitles, _SceneTitles())
        if known.context != (context := (scene.model.id, self._shared)):
            known = scene.derived[_SceneTitles] = _SceneTitles(context)
        if known.entities is not scene.model.entities:
            old = known.wanted
            known.wanted = {id(each): old.get(id(each)) or self._wanted(scene, each) for each in scene.model.entities}
            known.entities = scene.model.entities
            if (wanted := list(known.wanted.values())) != list(old.values()):  # most edits change no title
                known.titles = _told_apart(wanted)
        return known.titles

    def alone(self, scene: SceneSource, entity: Placement) -> str:
        """An entity's title, whatever others are called: the name typed for it, its role, or its plain name."""
        if entity.editor and entity.editor.name:
            return entity.editor.name
        parts = self._catalogue.components(entity)
        role = role_of(parts, scene.model.id, self._scenes.get, self._project.game.model.item_title)
        return _capitalised(role.text if role else plain_name(entity.id, entity.archetype))

    def _wanted(self, scene: SceneSource, entity: Placement) -> _Wanted:
        title = self.alone(scene, entity)
        words = in_words(entity.id)
        is_named = entity.editor and entity.editor.name
        is_edge = entity.components.door and entity.components.door.edge
        if is_named or is_edge or is_generated(entity.id, entity.archetype) or words.casefold() == title.casefold():
            return _Wanted(entity.id, title, title)
        return _Wanted(entity.id, title, f"{title} ({words})")

    @cached_property
    def _catalogue(self) -> ArchetypeCatalogue:
        return self._project.catalogue()


def _told_apart(wanted: list[_Wanted]) -> dict[str, str]:
    """Alike titles get the words of a chosen id, or else a number from the second on."""
    alike = Counter(each.title for each in wanted)
    last_number = Counter[str]()
    titles = dict[str, str]()
    used = set[str]()
    for each in wanted:
        unique = title = each.if_shared if alike[each.title] > 1 else each.title
        while unique in used:
            last_number[title] += 1
            unique = f"{title} ({last_number[title] + 1})"
        used.add(unique)
        titles[each.id] = unique
    return titles


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
