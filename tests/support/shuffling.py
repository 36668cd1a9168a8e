"""Small games with marked items."""

from support.games import thing

MARK = {"editor": {"shuffle": True}}


def item(name, gives, x, y, kind="pickup", **fields):
    return thing(name, "moth", x, y, **{kind: {"item": gives} | fields}) | MARK


def locked_rooms(game, consumes=False):
    """Three rooms in a row. The red key opens the second, the blue one the third, and the gem wins."""
    game.set(goal="has('gem')", scenes=[f"scenes/{name}.json" for name in ("hall", "vault", "crypt")])

    def east(to, needs):
        return thing(
            "east", "door", 9.5, 3.5, "west", door={"to": to, "at": "west", "needs": needs, "consumes": consumes}
        )

    def west(to):
        return thing("west", "door", 1.5, 3.5, "east", door={"to": to, "at": "east"})

    game.scene("hall", [east("vault", "red"), item("a", "red", 3.5, 5.5), item("b", "coin", 6.5, 1.5, count=5)])
    game.scene(
        "vault", [west("hall"), east("crypt", "blue"), item("c", "blue", 3.5, 5.5, "chest"), item("d", "hat", 6.5, 1.5)]
    )
    game.scene("crypt", [west("vault"), item("e", "gem", 6.5, 5.5), item("f", "map", 6.5, 1.5, "chest")])
    return game
