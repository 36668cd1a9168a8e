"""Platformer scenes for tests, drawn as text."""

from support.games import thing


def level(game, picture, *entities, scene="hall", **fields):
    """In the picture, # is a wall, @ the player's start, and * a gem to pick up."""
    rows = picture.split()
    spots = {mark: [x + 0.5, y + 0.5] for y, row in enumerate(rows) for x, mark in enumerate(row)}
    gem = [thing("gem", "moth", *spots["*"], pickup={"item": "gem", "on": "touch"})] if "*" in spots else []
    walls = ["".join(mark if mark == "#" else "." for mark in row) for row in rows]
    fields = {"movement": "platformer", "places": {"start": spots["@"]}} | fields
    game.scene(scene, [*entities, *gem], size=[len(rows[0]), len(rows)], walls=walls, **fields)


def hero(game, **components):
    game.archetype("hero", body={"size": [0.75, 0.75]}, **components)


def slab(name, x, y, width=2, one_way=False, **components):
    return thing(name, "crate", x, y, body={"size": [width, 0.5], "one_way": one_way}, **components)


def hall(width, height, x=3):
    """An empty room, with the player on its floor."""
    rows = ["#" * width, *["#" + "." * (width - 2) + "#"] * (height - 2), "#" * width]
    rows[-2] = rows[-2][:x] + "@" + rows[-2][x + 1 :]
    return " ".join(rows)


def trace(run, *stretches):
    """The player's position after each tick. A stretch is keys such as "right+jump", and a number of ticks."""
    positions = []
    for keys, ticks in stretches:
        wanted = set(filter(None, keys.split("+")))
        for action in run.input.actions:
            (run.input.press if action in wanted else run.input.release)(action)
        for _ in range(ticks):
            run.frame(1 / 60)
            positions.append(run.game.player.position)
    run.input.release_all()
    return positions
