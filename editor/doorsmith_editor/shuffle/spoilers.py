"""The list of where each item went."""

from doorsmith.model.game.settings import GameModel
from doorsmith_editor.shuffle.logic import PlaceLogic
from doorsmith_editor.shuffle.places import Arrangement, ItemPlace
from doorsmith_editor.shuffle.sweep import Sweep


def item_name(game: GameModel, item: ItemPlace) -> str:
    """One whose title has an expression in it goes by its id."""
    name, count = item.contents
    if name is None:
        return "Nothing"
    title = name if "{" in game.item_title(name) else game.item_title(name)
    return title if count == 1 else f"{title} × {count}"


def spoiler_list(logic: PlaceLogic, arrangement: Arrangement, seed: int) -> str:
    game = logic.graph.world.game
    sweep = Sweep(logic, (), arrangement)
    sections = {
        "From the start" if number == 1 else f"Step {number}, with the items above": places
        for number, places in enumerate(sweep.rounds, 1)
    }
    sections["The solver found no way to these"] = [place for place in arrangement if not sweep.reaches(place)]
    lines = [
        f"{game.name}, shuffled with seed {seed}",
        "A star marks an item that opens a way, or counts towards the goal.",
    ]
    for heading, places in sections.items():
        lines += ["", heading] if places else []
        for place in sorted(places, key=lambda each: (each.scene.model.title, each.scene.model.id, each.entity.id)):
            item = arrangement[place]
            star = "*" if logic.effects[item] else " "
            spot = (place.entity.editor and place.entity.editor.name) or place.entity.id
            lines.append(f"  {star} {item_name(game, item)}: {place.scene.model.title}, at {spot}")
    return "\n".join([*lines, ""])
