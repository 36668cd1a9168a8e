"""Checks of where doors and actions lead."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from doorsmith.core.problems import Problem, suggestion
from doorsmith.model.components.entity import Placement
from doorsmith.model.logic.rules import Rule
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.model.schema.base import DIRECTIONS, SELF
from doorsmith.scenes.entities.spawner import PLAYER_BODY
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith_editor.analysis.index.file_index import FileLocation, Link, LocalName
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.analysis.lint.logic import endless_loops


class LinkChecks:
    def __init__(self, survey: ProjectIndex) -> None:
        self._survey = survey
        self._tilesets = survey.project.tilesets_by_id()
        self._spawns = {spawn for facts in survey.everything() for spawn in facts.spawns}
        self._arrivals: dict[tuple[SceneSource, str | None], None] = {}

    def problems(self) -> Iterator[Problem | None]:
        """With a None after each piece of work."""
        survey = self._survey
        for scene in survey.scenes:
            self._arrivals[scene, scene.model.spawn or generate_scene(survey.project, scene).model.spawn] = None
            yield None
        for link in survey.links():
            yield from self._check_link(link)
            yield None
        for facts in survey.everything():
            for use in facts.local_names:
                yield from self._check_target(use) if use.kind == "target" else self._check_timeline(use)
        yield from self._check_loops()
        for scene, name in self._arrivals:
            yield from survey.remembered(scene, ("arrival", name), partial(self._check_arrival, scene, name))
            yield None
        yield from self._check_reach()

    def _check_link(self, link: Link) -> Iterator[Problem]:
        survey = self._survey
        to_spot, at_spot = map(link.spot.at, ("door.to", "door.at") if link.is_door else ("travel", "at"))
        if link.to is None:
            yield to_spot.problem("door-unwired", "this door leads nowhere yet", "warning")
        elif (target := survey.by_id.get(link.to)) is None:
            if not survey.knows_every_scene:
                return
            named = next((each for each in survey.by_id.values() if each.model.name == link.to), None)
            hint = f"; links use the id, {named.model.id!r}" if named else suggestion(link.to, survey.by_id)
            yield to_spot.problem("unknown-scene", f"there is no scene with the id {link.to!r}{hint}")
        elif target not in survey.registered and target.path != link.spot.file:
            yield to_spot.problem("unknown-scene", f"{target.model.title} is a draft, not a scene of the game")
        elif link.at is not None and not self._has_target(target, link.at):
            yield at_spot.problem("unknown-target", self._no_target(target, link.at))
        else:
            self._arrivals[target, link.at] = None

    def _check_target(self, use: LocalName) -> Iterator[Problem]:
        survey, name = self._survey, use.name
        scene = survey.by_id.get(use.scene or "")
        if name != SELF and not any(self._has_target(each, name) for each in ([scene] if scene else survey.scenes)):
            message = self._no_target(scene, name) if scene else f"no scene has a place or an entity {name!r}"
            # An archetype that only a script spawns is a fair target.
            if name not in survey.catalogue.resolved or name not in survey.scripts.texts():
                yield use.spot.problem("unknown-target", message)

    def _check_timeline(self, use: LocalName) -> Iterator[Problem]:
        survey, scene = self._survey, self._survey.by_id.get(use.scene or "")
        homes = [each.model for each in ([scene] if scene else survey.scenes)]
        known = [*survey.project.game.model.timelines, *(name for home in homes for name in home.timelines)]
        if use.name not in known:
            yield use.spot.problem(
                "unknown-timeline", f"there is no timeline {use.name!r}{suggestion(use.name, known)}"
            )

    def _check_loops(self) -> Iterator[Problem]:
        scenes, game = self._survey.by_id, self._survey.project.game
        rules: dict[str | None, tuple[Rule, ...]] = {name: scene.model.rules for name, scene in scenes.items()}
        for ring in endless_loops({None: game.model.rules} | rules):
            names = [f"rule {index + 1} of {scenes[home].model.title if home else 'the game'}" for home, index in ring]
            spot = FileLocation(scenes[home].path if (home := ring[0][0]) else game.path, f"rules[{ring[0][1]}]")
            yield spot.problem("rule-loop", f"{' sets off '.join([*names, names[0]])}, without end", "warning")

    def _has_target(self, scene: SceneSource, name: str) -> bool:
        spawned = (None, name) in self._spawns or (scene.model.id, name) in self._spawns
        return spawned or name in self._survey.scenes[scene].targets or name in self._survey.game.targets

    def _no_target(self, scene: SceneSource, name: str) -> str:
        hint = suggestion(name, self._survey.scenes[scene].targets)
        return f"{scene.model.title} has no place, entity or instance of an archetype named {name!r}{hint}"

    def _check_arrival(self, scene: SceneSource, name: str | None) -> Iterator[Problem]:
        model, catalogue = generate_scene(self._survey.project, scene).model, self._survey.catalogue
        if name in model.places:
            if self._in_wall(scene, *model.places[name]):
                spot = FileLocation(scene.path, f"place {name!r}", name)
                yield spot.problem("arrival-in-wall", "the player arrives here, inside a wall", "warning")
        elif name and (entity := _entity_named(model, name)):
            player = catalogue.inherited(self._survey.project.game.model.player).body or PLAYER_BODY
            body, (dx, dy) = catalogue.components(entity).body, DIRECTIONS[entity.facing]
            width, height = body.size if body else (0, 0)
            x, y = entity.pos[0] + dx * (width + player.size[0]) / 2, entity.pos[1] + dy * (height + player.size[1]) / 2
            if (door := catalogue.components(entity).door) and door.edge:
                if self._in_wall(scene, *entity.pos):
                    message = "this edge door is in a wall; choose Scene › Remake edge doors"
                    spot = FileLocation(scene.path, f"entity {entity.id!r}", entity.id)
                    yield spot.problem("arrival-in-wall", message, "warning")
            elif self._in_wall(scene, x, y):
                message = (
                    f"the player arrives to the {entity.facing} of this, inside a wall; turn it to face free ground"
                )
                yield FileLocation(scene.path, f"entity {entity.id!r}", entity.id).problem(
                    "arrival-in-wall", message, "warning"
                )

    def _in_wall(self, scene: SceneSource, x: float, y: float) -> bool:
        terrain = generate_scene(self._survey.project, scene).terrain
        width, height = terrain.dimensions.size
        if not (0 <= x < width and 0 <= y < height):
            return True
        return bool(terrain.blocked(self._tilesets, CellRect(int(x), int(y), int(x) + 1, int(y) + 1)).any())

    def _check_reach(self) -> Iterator[Problem]:
        project = self._survey.project
        scenes = project.registered()
        if not scenes or not self._survey.knows_every_scene:
            return  # with a scene's doors unknown, these warnings would mislead
        forward: dict[str | None, list[str | None]] = defaultdict(list)
        backward: dict[str | None, list[str | None]] = defaultdict(list)
        # None stands for anywhere: every scene leads to it, and the game's own rules lead on from it.
        edges = [(link.origin, link.to) for facts in self._survey.in_game() for link in facts.links if link.to]
        # A scene that a script names may be requested from anywhere.
        named = self._survey.scripts.texts()
        edges += [(None, each.model.id) for each in scenes if {each.model.id, each.model.title} & named]
        for origin, to in [*edges, *((scene.model.id, None) for scene in scenes)]:
            forward[origin].append(to)
            backward[to].append(origin)
        startup = scenes[0].model
        reached, returning = _closure(startup.id, forward), _closure(startup.id, backward)
        for scene in scenes[1:]:
            spot, title = FileLocation(scene.path, ""), scene.model.title
            if scene.model.id not in reached:
                yield spot.problem("unreachable", f"no chain of doors leads from {startup.title} to {title}", "warning")
            elif scene.model.id not in returning:
                yield spot.problem(
                    "no-way-back", f"no chain of doors leads from {title} back to {startup.title}", "warning"
                )


def _entity_named(model: SceneModel, name: str) -> Placement | None:
    by_id = (entity for entity in model.entities if entity.id == name)
    return next(by_id, None) or next((entity for entity in model.entities if entity.archetype == name), None)


def _closure(start: str, edges: Mapping[str | None, list[str | None]]) -> set[str | None]:
    seen: set[str | None] = {start}
    waiting = list(seen)
    while waiting:
        fresh = set(edges.get(waiting.pop(), ())) - seen
        seen |= fresh
        waiting += fresh
    return seen
