"""A test's game with every ready-made item."""

import json
import shutil

from doorsmith_resources import FOLDER

_FROM_STARTER = [
    *(f"archetypes/{name}.json" for name in ("coin", "heart")),
    *(f"assets/{name}.png" for name in ("things", "items")),
    *(f"assets/sounds/{name}.wav" for name in ("pickup", "chest", "hit", "heal", "coin")),
]


def add_kits(game, **held):
    """`held` are the items that the player begins with."""
    for folder in ("archetypes", "assets"):
        shutil.copytree(FOLDER / "kits" / folder, game.path / folder, dirs_exist_ok=True)
    for path in _FROM_STARTER:
        game.write(path, (FOLDER / "starter" / path).read_bytes())
    kits = (json.loads(path.read_bytes()) for path in sorted((FOLDER / "kits").glob("*.json")))
    items = {name: item | {"count": held.get(name, 0)} for kit in kits for name, item in kit["items"].items()}
    actions = {"item": {"keys": ["V"]}, "next_item": {"keys": ["Q"]}}
    game.set(items=items, actions=actions, slots=[{"action": "item", "next": "next_item"}])
    game.archetype("hero", body={"size": [0.75, 0.75]}, health={"most": 5}, attack={"aims": True})
    return game
