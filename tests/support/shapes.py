"""Scenes with collision shapes and surfaces, drawn as text."""

from support.games import room


def polygon(*numbers, **fields):
    return {"points": [list(numbers[at : at + 2]) for at in range(0, len(numbers), 2)], **fields}


TILES = {
    "/": {"shapes": [polygon(0, 16, 16, 0, 16, 16)]},
    "a": {"shapes": [polygon(0, 16, 16, 8, 16, 16)]},
    "b": {"shapes": [polygon(0, 16, 0, 8, 16, 0, 16, 16)]},
    "_": {"solid": True, "shapes": [polygon(0, 8, 16, 8, 16, 16, 0, 16)]},
    "s": {"shapes": [polygon(0, 16, 16, 0, kind="platform")]},
    "^": {"shapes": [polygon(0, 10, 16, 10, 16, 16, 0, 16, kind="area")], "surface": {"damage": 1}},
    "o": {"surface": {"pit": True, "damage": 2, "unless": "has('wings')"}},
    "~": {"surface": {"water": True}},
    "i": {"surface": {"grip": 0.15}},
    ">": {"surface": {"flow": [3, 0]}},
    "=": {"surface": {}},
    "X": {"solid": True, "breakable": {"by": ["blast"], "leaves": [12, 0]}},
    ",": {},
}
FLIPPED = {"\\": "/h", "A": "ah", "B": "bh", "<": ">h", "v": ">d", "7": "/v"}


def layer(rows, name="ground"):
    def word(letter):
        letter, *flips = FLIPPED.get(letter, letter)
        return f"{list(TILES).index(letter)},0{''.join(flips)}" if letter in TILES else "."

    return {"id": name, "rows": ["parts: " + " ".join(map(word, row)) for row in rows]}


def draw(game, picture, movement="top-down", entities=(), **fields):
    """Make the hall from rows of letters: # is a wall, P the player, and the rest are in `TILES` and `FLIPPED`."""
    rows = picture.split() if isinstance(picture, str) else room(*picture)
    game.image("assets/parts.png", (16 * len(TILES), 16))
    tiles = {f"{column},0": info for column, info in enumerate(TILES.values())}
    game.write(
        "tilesets/parts.json", {"id": "parts", "image": "assets/parts.png", "tile_size": [16, 16], "tiles": tiles}
    )
    start = next(([row.index("P") + 0.5, y + 0.5] for y, row in enumerate(rows) if "P" in row), [1.5, 1.5])
    model = {
        "size": [len(rows[0]), len(rows)],
        "tile_size": 16,
        "walls": ["".join("#" if letter == "#" else "." for letter in row) for row in rows],
        "layers": [layer(rows)],
        "places": {"start": start},
        "movement": movement,
    }
    game.scene("hall", entities, **model | fields)
    game.scene("vault")
