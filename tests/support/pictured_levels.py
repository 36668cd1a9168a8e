"""Small games for the solver, drawn as rows of letters."""

from support.games import thing

GEM = {"body": {"size": [0.6, 0.6], "solid": False}, "pickup": {"item": "gem"}}
FLAT = {"body": {"size": [0.75, 0.75], "solid": False}}
KINDS = {
    "g": GEM,
    "o": {"body": {}, "pushable": {}},
    "p": FLAT | {"plate": {"latch": "open"}},
    "P": FLAT | {"plate": {"latch": "open", "by": "blocks"}},
    "|": {"body": {}, "follow": {"latch": "open"}},
    "^": FLAT | {"harm": {"damage": 99}},
}


def level(game, rows, hero=None, goal="has('gem')", movement="top-down", scene=None, **kinds):
    """One scene from a picture, in which @ is the player and a letter is an entity that is named after it."""
    entities, start = [], None
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            start = [x + 0.5, y + 0.5] if letter == "@" else start
            if parts := (KINDS | kinds).get(letter):
                name = letter if letter.isalpha() and sum(each.count(letter) for each in rows) == 1 else f"e{x}_{y}"
                entities.append(thing(name, None, x + 0.5, y + 0.5, **parts))
    walls = ["".join(letter if letter == "#" else "." for letter in row) for row in rows]
    size = [len(rows[0]), len(rows)]
    game.scene("hall", entities, size=size, walls=walls, places={"start": start}, movement=movement, **(scene or {}))
    game.archetype("hero", **{"body": {"size": [0.75, 0.75]}, "health": {"most": 5}, "attack": {}} | (hero or {}))
    game.archetype("gem", **GEM)
    game.set(scenes=["scenes/hall.json"], goal=goal)
    return game


def corridor(game, row, **settings):
    return level(game, ["#" * (len(row) + 2), f"#{row}#", "#" * (len(row) + 2)], **settings)


def on_use(*actions, **rule):
    return {"body": {}, "rules": [{"on": "use", "do": list(actions), **rule}]}


def carrying_the_gem(chance=1, count=1, **health):
    return {
        "body": {},
        "health": {"recoil": 0, "drops": [{"archetype": "gem", "chance": chance, "count": count}], **health},
    }
