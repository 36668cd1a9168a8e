"""What the ready-made items and abilities tell the player."""

import json

from doorsmith.run import Run
from doorsmith_resources import FOLDER
from support.games import thing, walk
from support.kits import add_kits
from support.presenting import Player


def test_the_inventory_counts_an_items_ammunition(game):
    add_kits(game, bow=1, arrow=7).set(screens={"inventory": True})
    with Run(game.build()) as run:
        player = Player(run)
        player.tap("I")
        assert {"7", "Arrow 7/20"} <= set(player.texts()) and "You have 1" not in player.texts()


def test_an_abilitys_pickup_names_its_key_and_is_given_once_in_a_room_that_resets(game):
    boots = json.loads((FOLDER / "starter/archetypes/boots.json").read_bytes())["components"]
    game.archetype("boots", **boots | {"sprite": None, "pickup": boots["pickup"] | {"sound": None}})
    game.archetype("hero", body={"size": [0.75, 0.75]}, abilities={"dash": {"when": "has('boots')"}})
    game.add("hall", thing("pair", "boots", 5.5, 3.5))
    game.set("hall", revisit="reset")
    with Run(game.build()) as run:
        player = Player(run)
        walk(run, "use pair; wait 1")
        player.frame()
        assert "Boots! Press Shift to dash." in player.texts()
        walk(run, "use east; use west; expect count('boots') == 1 and not alive('pair')")
