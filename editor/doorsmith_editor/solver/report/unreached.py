"""What no play gets to, and the order in which the scenes open up."""

from collections.abc import Iterator

from doorsmith_editor.solver.model.titles import sentence
from doorsmith_editor.solver.report.verdict import Unreached
from doorsmith_editor.solver.search.search import Search, Sets


def find_unreached(search: Search, reached: Sets) -> Iterator[Unreached]:
    graph = search.graph
    places = {position for position, zone in search.zones.items() if reached[zone].satisfiable()}
    at_doors = (move for move in search.moves if move.action.entity and move.action.entity.parts.door)
    through = (move for move in at_doors if move.action.kind != "walk" and move.source in places)
    opened = {move.action.entity for move in through if search.can_make(move, reached)}
    scenes = {scene for scene, _ in places} | {graph.start.scene}
    for scene in graph.world.scenes.values():
        title = scene.model.title
        sources = graph.scene_regions[scene.id].sources
        if scene.id not in scenes:
            yield Unreached("scene", scene.id, None, f"{title} can never be reached.")
        near = {
            action.entity for action, regions in sources.items() if any((scene.id, each) in places for each in regions)
        }
        for entity in (entity for entity in scene.entities.values() if not entity.spawned):
            door = entity.parts.door
            kind = "door" if door and door.to else "pickup" if entity.parts.pickup else None
            is_shut = door and door.to in graph.world.scenes and door.to != scene.id and entity not in opened
            if kind and (entity not in near or is_shut):
                fate = "can never be opened" if entity in near else "can never be reached"
                yield Unreached(kind, scene.id, entity.id, sentence(f"{entity.title} in {title} {fate}"))


def opening_order(search: Search) -> dict[str, int]:
    """For each scene that was reached, its place in the order, from 0."""
    rounds: dict[str, int] = {}
    for (scene, _), zone in search.zones.items():
        if scene and zone in search.rounds:
            rounds[scene] = min(search.rounds[zone], rounds.get(scene, search.rounds[zone]))
    ranks = sorted(set(rounds.values()))
    return {scene: ranks.index(number) for scene, number in rounds.items()}
