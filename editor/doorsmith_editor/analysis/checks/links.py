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
    """One run of the checks of doors, travel actions, arrival points and reachability."""

    def __init__(self, index: ProjectIndex) -> None:
        self._index = index
        self._tilesets = index.project.tilesets_by_id()
        self._spawns = {spawn for file_index in index.all_files() for spawn in file_index.spawns}
        self._arrivals: dict[tuple[SceneSource, str | None], None] = {}

    def problems(self) -> Iterator[Problem | None]:
        """Yields None between pieces of work, as points to pause."""
        index = self._index
        for scene in index.scenes:
            self._arrivals[scene, scene.model.spawn or generate_scene(index.project, scene).model.spawn] = None
            yield None
        for link in index.links():
            yield from self._check_link(link)
            yield None
        for file_index in index.all_files():
            for use in file_index.local_names:
                yield from self._check_target(use) if use.kind == "target" else self._check_timeline(use)
        yield from self._check_loops()
        for scene, name in self._arrivals:
            yield from index.cached_check(scene, ("arrival", name), partial(self._check_arrival, scene, name))
            yield None
        yield from self._check_reachability()

    def _check_link(self, link: Link) -> Iterator[Problem]:
        index = self._index
        to_field, at_field = ("door.to", "door.at") if link.is_door else ("travel", "at")
        at = link.location.at
        if link.to is None:
            yield at(to_field).problem("door-unwired", "this door leads nowhere yet", "warning")
        elif (target := index.by_id.get(link.to)) is None:
            if not index.knows_every_scene:
                return
            named = next((each for each in index.by_id.values() if each.model.name == link.to), None)
            hint = f"; links use the id, {named.model.id!r}" if named else suggestion(link.to, index.by_id)
            yield at(to_field).problem("unknown-scene", f"there is no scene with the id {link.to!r}{hint}")
        elif target not in index.registered and target.path != link.location.file:
            yield at(to_field).problem("unknown-scene", f"{target.model.title} is a draft, not a scene of the game")
        elif link.at is not None and not self._has_target(target, link.at):
            yield at(at_field).problem("unknown-target", self._missing_target_message(target, link.at))
        else:
            self._arrivals[target, link.at] = None

    def _check_target(self, use: LocalName) -> Iterator[Problem]:
        index = self._index
        name = use.name
        scene = index.by_id.get(use.scene or "")
        if name != SELF and not any(self._has_target(each, name) for each in ([scene] if scene else index.scenes)):
            message = (
                self._missing_target_message(scene, name) if scene else f"no scene has a place or an entity {name!r}"
            )
            # An archetype that only a script spawns is a valid target.
            if name not in index.catalogue.resolved or name not in index.scripts.texts():
                yield use.location.problem("unknown-target", message)

    def _check_timeline(self, use: LocalName) -> Iterator[Problem]:
        index = self._index
        scene = self._index.by_id.get(use.scene or "")
        models = [each.model for each in ([scene] if scene else index.scenes)]
        known = [*index.project.game.model.timelines, *(name for owner in models for name in owner.timelines)]
        if use.name not in known:
            yield use.location.problem(
                "unknown-timeline", f"there is no timeline {use.name!r}{suggestion(use.name, known)}"
            )

    def _check_loops(self) -> Iterator[Problem]:
        scenes = self._index.by_id
        game = self._index.project.game
        rules: dict[str | None, tuple[Rule, ...]] = {name: scene.model.rules for name, scene in scenes.items()}
        for cycle in endless_loops({None: game.model.rules} | rules, game.model.routines):
            names = [
                f"rule {number + 1} of {scenes[owner].model.title if owner else 'the game'}" for owner, number in cycle
            ]
            location = FileLocation(
                scenes[owner].path if (owner := cycle[0][0]) else game.path, f"rules[{cycle[0][1]}]"
            )
            yield location.problem("rule-loop", f"{' sets off '.join([*names, names[0]])}, without end", "warning")

    def _has_target(self, scene: SceneSource, name: str) -> bool:
        spawned = (None, name) in self._spawns or (scene.model.id, name) in self._spawns
        return spawned or name in self._index.scenes[scene].targets or name in self._index.game.targets

    def _missing_target_message(self, scene: SceneSource, name: str) -> str:
        hint = suggestion(name, self._index.scenes[scene].targets)
        return f"{scene.model.title} has no place, entity or instance of an archetype named {name!r}{hint}"

    def _check_arrival(self, scene: SceneSource, name: str | None) -> Iterator[Problem]:
        model = generate_scene(self._index.project, scene).model
        catalogue = self._index.catalogue
        if name in model.places:
            if self._in_wall(scene, *model.places[name]):
                location = FileLocation(scene.path, f"place {name!r}", name)
                yield location.problem("arrival-in-wall", "the player arrives here, inside a wall", "warning")
        elif name and (entity := _entity_named(model, name)):
            player = catalogue.inherited(self._index.project.game.model.player).body or PLAYER_BODY
            body = catalogue.components(entity).body
            dx, dy = DIRECTIONS[entity.facing]
            width, height = body.size if body else (0, 0)
            x = entity.pos[0] + dx * (width + player.size[0]) / 2
            y = entity.pos[1] + dy * (height + player.size[1]) / 2
            if (door := catalogue.components(entity).door) and door.edge:
                if self._in_wall(scene, *entity.pos):
                    message = "this edge door is in a wall; choose Scene › Remake edge doors"
                    location = FileLocation(scene.path, f"entity {entity.id!r}", entity.id)
                    yield location.problem("arrival-in-wall", message, "warning")
            elif self._in_wall(scene, x, y):
                message = (
                    f"the player arrives to the {entity.facing} of this, inside a wall; turn it to face free ground"
                )
                yield FileLocation(scene.path, f"entity {entity.id!r}", entity.id).problem(
                    "arrival-in-wall", message, "warning"
                )

    def _in_wall(self, scene: SceneSource, x: float, y: float) -> bool:
        tilemap = generate_scene(self._index.project, scene).tilemap
        width, height = tilemap.dimensions.size
        if not (0 <= x < width and 0 <= y < height):
            return True
        return bool(tilemap.blocked(self._tilesets, CellRect(int(x), int(y), int(x) + 1, int(y) + 1)).any())

    def _check_reachability(self) -> Iterator[Problem]:
        project = self._index.project
        scenes = project.registered()
        if not scenes or not self._index.knows_every_scene:
            return  # with a scene's doors unknown, these warnings would mislead
        forward: dict[str | None, list[str | None]] = defaultdict(list)
        backward: dict[str | None, list[str | None]] = defaultdict(list)
        # None stands for anywhere: every scene leads to it, and the game's own rules lead on from it.
        edges = [
            (link.origin, link.to) for file_index in self._index.game_files() for link in file_index.links if link.to
        ]
        # A scene that a script names may be requested from anywhere.
        named = self._index.scripts.texts()
        edges += [(None, each.model.id) for each in scenes if {each.model.id, each.model.title} & named]
        for origin, to in [*edges, *((scene.model.id, None) for scene in scenes)]:
            forward[origin].append(to)
            backward[to].append(origin)
        startup = scenes[0].model
        reached = _reachable(startup.id, forward)
        returning = _reachable(startup.id, backward)
        for scene in scenes[1:]:
            location = FileLocation(scene.path, "")
            title = scene.model.title
            if scene.model.id not in reached:
                yield location.problem(
                    "unreachable", f"no chain of doors leads from {startup.title} to {title}", "warning"
                )
            elif scene.model.id not in returning:
                yield location.problem(
                    "no-way-back", f"no chain of doors leads from {title} back to {startup.title}", "warning"
                )


def _entity_named(model: SceneModel, name: str) -> Placement | None:
    by_id = (entity for entity in model.entities if entity.id == name)
    return next(by_id, None) or next((entity for entity in model.entities if entity.archetype == name), None)


def _reachable(start: str, edges: Mapping[str | None, list[str | None]]) -> set[str | None]:
    seen: set[str | None] = {start}
    stack = list(seen)
    while stack:
        unseen = set(edges.get(stack.pop(), ())) - seen
        seen |= unseen
        stack += unseen
    return seen
