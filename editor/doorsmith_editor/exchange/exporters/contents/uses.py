"""The archetypes, tilesets, files and strings that one part of a game uses."""

from collections.abc import Iterable, Iterator

from doorsmith.banks.build import Bank
from doorsmith.banks.strip_notes import without_notes
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import find_references
from doorsmith_editor.analysis.lint.media import MEDIA_SUFFIXES


class UsedNames(Model):
    """What one scene, archetype or game.json refers to."""

    archetypes: frozenset[str] = frozenset()
    tilesets: frozenset[str] = frozenset()
    files: frozenset[str] = frozenset()
    texts: frozenset[str] = frozenset()
    """Every string in it. These include script classes, and a script could use any of them as a name."""
    has_notes: bool = False


def model_uses(*models: Model) -> UsedNames:
    stripped = list(map(without_notes, models))
    found = [(each.mark.kind, each.name) for model in stripped for each in find_references(model)]
    return UsedNames(
        archetypes=frozenset(name for kind, name in found if kind == "archetype"),
        tilesets=frozenset(name for kind, name in found if kind == "tileset"),
        files=frozenset(name for kind, name in found if kind in MEDIA_SUFFIXES),
        texts=frozenset(_texts(stripped)),
        has_notes=any(new is not old for new, old in zip(stripped, models, strict=True)),
    )


def bank_uses(bank: Bank) -> UsedNames:
    scene = bank.scene
    plain = {entity.archetype for entity in scene.entities if entity.archetype}
    overriding = (entity for entity in scene.entities if entity.components.model_fields_set)
    uses = model_uses(scene.without("entities", "world"), *overriding)
    return uses.changed(
        archetypes=uses.archetypes | plain,
        tilesets=uses.tilesets | {name for _, grid in bank.tilemap.layers for name in grid.tilesets},
        files={*uses.files, *bank.sounds, *(texture.image for texture in bank.textures)},
    )


def _texts(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, Model):
            yield from _texts(getattr(value, name) for name in value.model_fields_set)
        elif isinstance(value, dict):
            yield from _texts([*value, *value.values()])
        elif isinstance(value, tuple | list):
            yield from _texts(value)
