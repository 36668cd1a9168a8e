"""Random games with real geometry, and a player who acts at random in the real runtime.

The player shares nothing with the solver. A win of theirs refutes "cannot be won", and a trap.
"""

from contextlib import suppress

from doorsmith.testing import TourError
from support.games import thing, walk

WIDTH, HEIGHT = 11, 8
LATCHES, ITEMS = ("a", "b"), ("key", "coin")


def write_random_game(folder, dice):
    attack = dice.choice([None, {}, {"needs": "key"}, {"needs": "coin", "consumes": True}, {"shoots": "moth"}])
    size = dice.choice([[0.75, 0.75], [0.75, 0.75], [0.6, 0.9], [1, 1]])
    folder.archetype(
        "hero", body={"size": size}, walker={"speed": 9, "jump": 2.25}, health={"safe_for": 0.5}, attack=attack
    )
    for item in (*ITEMS, "gem"):
        folder.archetype(item, "moth", pickup={"item": item, "on": dice.choice(["use", "touch"])})
    prize = dice.choice(["hall", "vault"])
    for name, other in (("hall", "vault"), ("vault", "hall")):
        _write_scene(folder, dice, name, other, has_gem=name == prize)
    goal = dice.choice(["has('gem')", "has('gem')", "has('gem') and scene() == 'hall'", "has('gem') and latch('b')"])
    rules = [{"on": "timer", "do": [_action(dice)]}]
    folder.set(
        goal=goal,
        rules=rules,
        transition={"fade_out_ms": 0, "fade_in_ms": 0},
        respawn={"at": dice.choice(["checkpoint", "entrance"])},
    )


def _write_scene(folder, dice, name, other, has_gem):
    movement, gap = dice.choice(["top-down"] * 4 + ["grid", "platformer"]), (5, dice.randint(1, HEIGHT - 2))
    inner = [(x, y) for y in range(1, HEIGHT - 1) for x in range(1, WIDTH - 1)]
    free = [cell for cell in inner if cell == gap or (cell[0] != 5 and dice.random() > 0.12)]
    walls = ["".join("." if (x, y) in free else "#" for x in range(WIDTH)) for y in range(HEIGHT)]
    free.remove(gap)
    dice.shuffle(free)

    def spot():
        x, y = free.pop()
        return [x + 0.5 + dice.choice([0, 0, 0, 0.3]), y + 0.5 + dice.choice([0, 0, 0, -0.2])]

    door = {"to": other, "at": dice.choice(["door", "start"]), "on": dice.choice(["use", "touch"])}
    door |= dice.choice([{}, {}, {}, {"needs": "key", "consumes": dice.random() < 0.5}, {"when": _condition(dice)}])
    entities = [thing("door", "door", *spot(), door=door)]
    entities += [thing("gem", "gem", *spot())] * has_gem
    if in_the_gap := dice.choice([None, *[_gate] * 4, _obstacle, _obstacle]):
        entities.append(thing("gap", None, gap[0] + 0.5, gap[1] + 0.5, **in_the_gap(dice)))
    entities += [
        thing(f"t{n}", None, *spot(), **dice.choice([_control] * 3 + [_obstacle])(dice))
        for n in range(dice.randint(1, 4))
    ]
    steps = [_action(dice), dice.choice([{"wait": 0.3}, {"move": "@player", "to": "far", "speed": 9}]), _action(dice)]
    folder.scene(
        name,
        entities,
        walls=walls,
        places={"start": spot(), "far": spot()},
        movement=movement,
        revisit=dice.choice(["keep", "keep", "reset"]),
        timelines={"story": {"holds_player": dice.random() < 0.5, "steps": steps}},
    )


def _gate(dice):
    return {"body": {}, "follow": dice.choice([{"latch": dice.choice(LATCHES)}, {"when": _condition(dice)}])}


def _obstacle(dice):
    small, drop = {"size": [0.75, 0.75]}, {"archetype": dice.choice(ITEMS), "chance": dice.choice([1, 1, 0.5])}
    walks = {"states": [{"name": "s", "acts": dice.choice(["wander", "patrol"])}]}
    return dice.choice(
        [
            {"body": small | {"solid": False}, "harm": {"damage": dice.choice([1, 9])}},
            {"body": {}, "pushable": {}},
            {"body": {}, "health": {"most": dice.choice([1, 2]), "armour": dice.choice([0, 0, 1]), "drops": [drop]}},
            {"body": small, "brain": walks, "health": dice.choice([None, {"most": 1, "drops": [drop]}])},
            {"body": {}, "harvest": {"work": 1, "item": "coin", "needs": dice.choice([None, "key"])}},
        ]
    )


def _control(dice):
    flat, latch = {"size": [0.75, 0.75], "solid": False}, dice.choice(LATCHES)
    actions = [_action(dice) for _ in range(dice.randint(1, 2))]
    rule = {"do": actions, "once": dice.random() < 0.3, "where": dice.choice([None, None, _condition(dice)])}
    answers = [
        {"text": "Yes", "do": actions, "when": rule["where"], "goto": dice.choice([None, "top"])},
        {"text": "No"},
    ]
    area_rules = [{"on": "area.entered", **rule}, {"on": "area.left", "do": [_action(dice)] * dice.randint(0, 1)}]
    return dice.choice(
        [
            {"body": flat, "pickup": {"item": dice.choice(ITEMS), "on": dice.choice(["use", "touch"])}},
            {"body": flat, "pickup": {"item": "key"}},
            {"body": {}, "switch": {"latch": latch, "on": dice.choice(["use", "touch", "strike"])}},
            {"body": flat, "plate": {"latch": latch, "stays": dice.random() < 0.5}},
            {"body": {}, "chest": {"item": "coin", "needs": dice.choice([None, "key"]), "consumes": True}},
            {"body": flat, "checkpoint": {"saves": False}},
            {"body": {}, "rules": [{"on": dice.choice(["use", "touch"]), **rule}]},
            {"body": {"size": [2, 2], "trigger": True}, "rules": area_rules},
            {"body": {}, "dialogue": {"pages": [{"text": "Well?", "label": "top", "choices": answers}]}},
        ]
    )


def _action(dice):
    return dice.choice(
        [
            {"latch": dice.choice(LATCHES), "to": dice.choice(["on", "on", "off", "opposite"])},
            {"latch": dice.choice(LATCHES)},
            {"give": dice.choice(ITEMS)},
            {"take": dice.choice(ITEMS)},
            {"timer": "t", "seconds": dice.choice([0.3, 2])},
            {"set": "n", "to": "var('n') + 1"},
            {"timeline": "story"},
            dice.choice([{"heal": "gap"}, {"restart": True}, {"destroy": "gap"}, {"hurt": "@player", "amount": 2}]),
            dice.choice([{"travel": dice.choice(["hall", "vault"]), "at": "far"}, {"spawn": "key", "at": "far"}]),
        ]
    )


def _condition(dice):
    return dice.choice(
        ["latch('a')", "not latch('b')", "has('key')", "count('coin') >= 2", "not has('coin')", "var('n') >= 2"]
    )


def play_at_random(run, dice, steps):
    """Gives whether it won."""
    for _ in range(steps):
        if run.context.state.won:
            break
        name = dice.choice([entity.id for entity in run.context.world])
        keys = "+".join(dice.sample(["left", "right", "up", "down", "jump", "attack", "use"], dice.randint(1, 3)))
        point = f"{dice.randrange(2, 2 * WIDTH - 1) / 2},{dice.randrange(2, 2 * HEIGHT - 1) / 2}"
        verbs = (
            [f"use {name}"] * 5 + [f"hold {keys} {dice.randint(2, 40)}"] * 3 + [f"goto {point}", "wait 30", "use door"]
        )
        if run.context.covered:
            verbs = ["choose 1", "choose 2", "hold use 1"]
        elif run.context.scene.movement == "platformer":  # where the bot's search for a way can take long
            verbs = [f"hold {keys} {dice.randint(2, 40)}; hold use 1"]
        elif name != "@player" and dice.random() < 0.15:
            verbs = [f"goto {name}; hold attack 1; wait 25; hold attack 1"]
        with suppress(TourError):
            walk(run, dice.choice(verbs))
    return run.context.state.won
