"""Random side-view rooms, and a player who presses keys at random in the real runtime."""

from support.games import thing
from support.shapes import draw
from support.side_view import hero, slab

WIDTH, HEIGHT = 22, 14
_KEYS = ("left", "right", "jump", "dash", "down")


def write_random_level(folder, dice, entities=()):
    """The same seed gives the same room, whatever the entities."""
    rows = [["."] * WIDTH for _ in range(HEIGHT)]
    rows[-1] = ["#"] * WIDTH
    for _ in range(dice.randint(5, 11)):
        x, y = dice.randint(3, WIDTH - 2), dice.randint(2, HEIGHT - 2)
        across, down = dice.choice([(dice.randint(1, 5), 1), (dice.randint(1, 2), dice.randint(2, 7))])
        for row in rows[y : y + down]:
            row[x : x + across] = "#" * len(row[x : x + across])
    tops = [(x, y) for y in range(HEIGHT - 1) for x in range(3, WIDTH) if rows[y][x] + rows[y + 1][x] == ".#"]
    for x, y in dice.sample(tops, dice.choice([0, 0, 2, 4])):
        rows[y][x] = dice.choice("/\\a_")
    rows[-2][1] = "P"
    abilities = dice.choice(
        [{}, {}, {}, {"air_jump": {}}, {"dash": {}}, {"wall_jump": {}}, {"air_jump": {}, "dash": {}}]
    )
    walker = {"speed": dice.uniform(4, 9), "jump": dice.uniform(1.2, 4.2), "gravity": dice.uniform(30, 70)}
    walker |= dice.choice([{}, {}, {"acceleration": 50, "friction": 60}])
    hero(folder, walker=walker, abilities=abilities)
    x, y = dice.choice(tops)
    lifts = [
        thing("pad", "moth", x + 0.5, y + 0.75, spring={}),
        slab(
            "lift", x + 0.5, y - 0.25, one_way=True, path={"points": [[dice.randint(-4, 4), -min(y - 1, 4)]]}, mover={}
        ),
    ]
    lift = dice.choice([[], [], [], lifts[:1], lifts[1:]])
    draw(folder, " ".join(map("".join, rows)), "platformer", [*lift, *entities])
    folder.set(goal="has('gem')", scenes=["scenes/hall.json"])
    return [(x + 0.5, y + 0.5) for x, y in tops if rows[y][x] == "."]


def wander(run, dice, ticks):
    """Gives the player's position after each tick."""
    keys = [each for each in _KEYS if each in run.input.actions]
    for _ in range(ticks):
        if dice.random() < 0.12:
            key = dice.choice([*keys, "jump", "jump"])
            run.input.release(key)
            if dice.random() < 0.7:
                run.input.release({"left": "right", "right": "left"}.get(key, key))
                run.input.press(key)
        run.frame(1 / 60)
        yield tuple(run.game.player.position)
