"""Random lock-and-key games, and a search of their every state that shares no code with the solver.

Each scene is 13 x 7 and is split down the middle by a wall, which is whole, has a gap, or has a gate.
"""

from support.games import thing

SPOTS = {"left": [(2, 1), (4, 1), (2, 5), (4, 5), (1, 3)], "right": [(8, 1), (10, 1), (8, 5), (10, 5), (11, 3)]}
KEYS = ("red", "green", "small")
MOST = 9


def random_game(dice):
    names = [f"s{number}" for number in range(dice.randint(2, 5))]
    scenes = {
        name: {"wall": dice.choice(["gap", "gap", "whole", "gate"]), "reset": dice.random() < 0.2, "things": []}
        for name in names
    }

    def put(kind, scene=None, **fields):
        scene, side = scene or dice.choice(names), dice.choice(["left", "right"])
        things = scenes[scene]["things"]
        if sum(each["side"] == side for each in things) < len(SPOTS[side]):
            things.append({"id": f"{kind}{len(things)}", "kind": kind, "side": side, **fields})

    def door(origin, to):
        lock = {}
        if dice.random() < 0.4:
            needs = dice.choice(KEYS)
            lock = {"needs": needs, "consumes": needs == "small", "lock": dice.choice([None, None, "shared"])}
        when = dice.choice([None] * 8 + ["latch('lever')", "not latch('lever')", "not has('green')", "visited('s1')"])
        put(
            "door",
            origin,
            to=to,
            at=dice.choice(["left", "right"]),
            on=dice.choice(["use", "touch"]),
            when=when,
            **lock,
        )

    for number, name in enumerate(names[1:], 1):
        door(earlier := dice.choice(names[:number]), name)
        if dice.random() < 0.85:
            door(name, earlier)
    for _ in range(dice.randint(0, 4)):
        door(dice.choice(names), dice.choice(names))
    for item in (*KEYS, *dice.sample(KEYS, dice.randint(0, 2)), "prize"):
        put("pickup", item=item, on=dice.choice(["use", "touch"]))
    for _ in range(dice.randint(0, 2)):
        put("lever")
    return {"scenes": scenes, "goal": dice.choice(["has('prize')", "has('prize') and scene() == 's0'", None])}


def write_game(folder, game):
    for name, scene in game["scenes"].items():
        middle = "." if scene["wall"] != "whole" else "#"
        walls = ["#" * 13, *(f"#.....{middle if row == 3 else '#'}.....#" for row in range(1, 6)), "#" * 13]
        entities = [thing("gate", "crate", 6.5, 3.5, follow={"latch": "lever"})] if scene["wall"] == "gate" else []
        spots = {side: iter(listed) for side, listed in SPOTS.items()}
        for each in scene["things"]:
            x, y = next(spots[each["side"]])
            fields = {key: value for key, value in each.items() if key not in ("id", "kind", "side")}
            parts = {"switch": {"latch": "lever"}} if each["kind"] == "lever" else {each["kind"]: fields}
            entities.append(
                thing(each["id"], "moth" if each["kind"] == "pickup" else "door", x + 0.5, y + 0.5, **parts)
            )
        places = {"left": [3.5, 3.5], "right": [9.5, 3.5]}
        revisit = "reset" if scene["reset"] else "keep"
        folder.scene(name, entities, size=[13, 7], walls=walls, places=places, spawn="left", revisit=revisit)
    folder.set(scenes=[f"scenes/{name}.json" for name in game["scenes"]], goal=game["goal"])


def brute_force(game):
    """Gives every state, those that are won, and those from which the end can be reached."""
    start = ("s0", "left", (0,) * 4, frozenset(["scene:s0"]), frozenset())
    after, waiting = {start: []}, [start]
    while waiting:
        state = waiting.pop()
        after[state] = [] if is_won(game, state) else list(steps(game, state))
        waiting += (fresh := [each for each in after[state] if each not in after])
        after |= {each: [] for each in fresh}
    won = {state for state in after if is_won(game, state)}
    hopeful = set(won) if game["goal"] else {state for state in after if state[0] == "s0"}
    while more := {state for state, nexts in after.items() if state not in hopeful and hopeful.intersection(nexts)}:
        hopeful |= more
    return set(after), won, hopeful


def is_won(game, state):
    return bool(game["goal"]) and state[2][3] > 0 and ("scene()" not in game["goal"] or state[0] == "s0")


def steps(game, state):
    name, side, counts, latches, taken = state
    scene, held = game["scenes"][name], dict(zip((*KEYS, "prize"), counts, strict=True))
    if scene["wall"] == "gap" or (scene["wall"] == "gate" and "lever" in latches):
        yield name, "right" if side == "left" else "left", counts, latches, taken
    for each in (each for each in scene["things"] if each["side"] == side):
        if each["kind"] == "lever":
            yield name, side, counts, latches ^ {"lever"}, taken
        elif each["kind"] == "pickup" and (name, each["id"]) not in taken:
            more = held | {each["item"]: min(held[each["item"]] + 1, MOST if each["item"] == "small" else 1)}
            yield name, side, tuple(more.values()), latches, taken | {(name, each["id"])}
        elif each["kind"] == "door":
            unlocked = f"lock:{each['lock']}" if each.get("lock") else f"door:{name}/{each['id']}"
            needs = None if unlocked in latches else each.get("needs")
            conditions = {
                "latch('lever')": "lever" in latches,
                "not latch('lever')": "lever" not in latches,
                "not has('green')": not held["green"],
                "visited('s1')": "scene:s1" in latches,
            }
            if (not needs or held[needs]) and conditions.get(each["when"], True):
                spends = needs and each["consumes"]
                left = held | {needs: held[needs] - 1} if spends else held
                new = latches | ({unlocked} if spends else set()) | ({"scene:s1"} if each["to"] == "s1" else set())
                forgets = scene["reset"] and each["to"] != name
                kept = frozenset(pair for pair in taken if not (forgets and pair[0] == name))
                yield each["to"], each["at"], tuple(left.values()), new, kept


def state_of(run):
    """The state that a real run is in."""
    context = run.context
    counts = tuple(min(context.state.inventory[item], MOST if item == "small" else 1) for item in (*KEYS, "prize"))
    latches = {
        each for each in context.state.latches if not each.startswith("scene:") or each in ("scene:s0", "scene:s1")
    }
    dead = {(name, each) for name, stash in context.snapshot()["stashes"].items() for each in stash["dead"]}
    side = "left" if context.player.position.x < 6.5 else "right"
    return context.scene_id, side, counts, frozenset(latches), frozenset(dead)
