"""Stating and withdrawing what a scene, an entity or an item is meant to need."""

from collections.abc import Sequence

from doorsmith.model.game.declarations import Item
from doorsmith.model.game.intents import Intent
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.solver_hints import Hints, SceneIntent
from doorsmith_editor.project.document.document import Document


def add_intent(document: Document, owner: SceneSource | str, intent: Intent, entity: str | None = None) -> None:
    """`owner` is a scene, or the name of an item. One that is there already is not repeated."""
    if isinstance(owner, SceneSource):
        intent = SceneIntent.model_validate(intent.stored() | ({"entity": entity} if entity else {}))
    if intent not in (intents := _intents_of(document, owner)):
        _store(document, owner, [*intents, intent], "Add an intent")


def remove_intent(document: Document, owner: SceneSource | str, index: int) -> None:
    kept = [each for at, each in enumerate(_intents_of(document, owner)) if at != index]
    _store(document, owner, kept, "Remove an intent")


def _intents_of(document: Document, owner: SceneSource | str) -> Sequence[Intent]:
    if isinstance(owner, SceneSource):
        return (owner.model.solver or Hints()).intents
    return document.project.game.model.items.get(owner, Item()).solver


def _store(document: Document, owner: SceneSource | str, intents: Sequence[Intent], label: str) -> None:
    if isinstance(owner, SceneSource):
        hints = owner.model.solver or Hints()
        hints = hints.changed(intents=intents) if intents else hints.without("intents")
        model = owner.model.without("solver") if hints == Hints() else owner.model.changed(solver=hints)
        document.set_model(owner, model, label)
    else:
        game = document.project.game
        item = game.model.items.get(owner, Item())
        item = item.changed(solver=intents) if intents else item.without("solver")
        document.set_model(game, game.model.changed(items=game.model.items | {owner: item}), label)
