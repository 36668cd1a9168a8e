"""A project with a hero and no art, which is far quicker to import into than a new one."""

import json


def bare_project(folder):
    hero = {"id": "hero", "components": {"body": {"size": [0.75, 0.75]}, "walker": {}}}
    (folder / "archetypes").mkdir(parents=True)
    (folder / "archetypes/hero.json").write_text(json.dumps(hero))
    (folder / "game.json").write_text(json.dumps({"player": "hero", "tile_size": 16}))
    return folder
