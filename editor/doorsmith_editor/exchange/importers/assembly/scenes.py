"""Assembling a reader's levels into scenes with spawns, doors and a world layout."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.model.game.editor_notes import EditorNotes
from doorsmith.model.map.layers import with_project_layers
from doorsmith.model.map.tiles import TileGrid
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.scene.scene import SceneModel
from doorsmith_editor.exchange.importers.assembly import starts
from doorsmith_editor.exchange.importers.assembly.earlier_levels import remember_level
from doorsmith_editor.exchange.importers.assembly.entities import EntityConverter
from doorsmith_editor.exchange.importers.assembly.reach import SceneReach
from doorsmith_editor.exchange.importers.assembly.survey import GameSurvey
from doorsmith_editor.exchange.importers.assembly.wiring import DoorWiring, facing_free_ground
from doorsmith_editor.exchange.importers.assembly.world_layout import graph_nodes, world_corners
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.link_rules import StoredLink
from doorsmith_editor.exchange.importers.common.reader import SourceReader
from doorsmith_editor.exchange.importers.common.source import ImportOptions, ImportResult, SourceLevel, SourceObject
from doorsmith_editor.exchange.importers.links.finder import Link
from doorsmith_editor.exchange.importers.links.names import map_stem
from doorsmith_editor.project.links.edge_doors import entities_with_edge_doors
from doorsmith_editor.project.refactor.rewriter import ReferenceRewriter, ReferenceSite, Symbol


def assemble(
    reader: SourceReader, options: ImportOptions, builder: ImportBuilder, nearby: Collection[str] = ()
) -> ImportResult:
    """Convert a reader's levels into files for the project. Raises `InputError`.

    `nearby` are the names of the map files beside the reader's, which its links may be waiting for.
    """
    return _Assembly(GameSurvey(reader, options, builder, nearby), options, builder).finish()


class _Assembly:
    def __init__(self, survey: GameSurvey, given: ImportOptions, builder: ImportBuilder) -> None:
        builder.progress("Finding the links", None)
        self._survey = survey
        self._builder = builder
        self._finder = survey.finder(given)
        rules = survey.rules(self._finder, given)
        found = self._finder.find(rules, False)
        movement = given.movement or survey.movement(given, found)
        if movement == "platformer":
            found = self._finder.find(rules, True)
        self._links = found.links
        self._options = replace(given.over(survey.offer), movement=movement, link_rules=found.rules)
        self._incoming = self._links_from_earlier_imports()
        self._converter = EntityConverter(
            survey.levels, survey.offer, self._options, builder, self._links, [*self._links, *self._incoming]
        )
        self._scenes = {level: self._scene(level) for level in survey.levels}

    def finish(self) -> ImportResult:
        result = self._builder.result
        result.options = self._options
        self._wire_doors(result)
        # The guess is kept, so that a link which is added later does not take the edge doors away.
        if self._options.edge_doors is None and sum(level.corner is not None for level in self._scenes) > 1:
            result.options = replace(self._options, edge_doors=self._survey.wants_edge_doors(self._links))
        project = self._imported_project(result)
        self._lay_out(project, result.options.edge_doors is not False)
        first = self._add_starts(project)
        result.scenes = list(dict.fromkeys([first, *self._scenes.values()]))
        return self._builder.finish()

    def _links_from_earlier_imports(self) -> list[Link]:
        """Those that name one of these levels, with their arrivals."""
        everything = [*self._links, *self._survey.earlier.links]
        for link in self._survey.earlier.links:
            self._finder.find_target(link)
        incoming = [link for link in self._survey.earlier.links if link.target in self._survey.levels]
        unit = self._finder.unit_of("", [link for link in incoming if not link.unit], everything)
        for link in incoming:
            link.unit = link.unit or unit
        self._finder.find_arrivals(incoming, everything)
        return incoming

    def _scene(self, level: SourceLevel) -> SceneSource:
        ids = self._converter.id_table.ids
        scene_id, name = self._converter.id_table.scenes[level]
        self._builder.progress(f"Placing the objects of {name}", None)
        contents = self._converter.convert_level(level)
        remember_level(level, ids, self._builder)
        cells = self._survey.walkable(level)
        if cells.clear.all() and not cells.footing.any():
            self._builder.note("Nothing blocks the player until you paint walls or mark tiles as solid, in", name)
        sizes = {ids[obj]: obj.size or (1, 1) for obj in level.objects if self._converter.is_door(obj)}
        from_the_side = self._options.movement == "platformer"
        contents.entities = [
            facing_free_ground(each, sizes[each.id], cells, from_the_side) if each.id in sizes else each
            for each in contents.entities
        ]
        stated = {key: value for key, value in vars(contents).items() if value}
        if self._options.movement != "top-down" and not level.exported:
            stated["movement"] = self._options.movement
        model = level.scene.model.changed(id=scene_id, name=name, **stated)
        if level.exported:
            model = self._with_new_scene_ids(model)
        scene = replace(level.scene, path=f"scenes/{scene_id}.json", model=model, derived={})
        starts.free_marked_spawn(scene, cells, self._builder)
        _add_project_layers(scene, self._builder.project)
        return scene

    def _with_new_scene_ids(self, model: SceneModel) -> SceneModel:
        """The rules of an exported scene name others, whose ids may have been taken here."""
        ids = {x.exported.id: new for x, (new, _) in self._converter.id_table.scenes.items() if x.exported}

        def renamed(symbol: Symbol, _: ReferenceSite) -> Symbol:
            return replace(symbol, name=ids.get(symbol.name, symbol.name)) if symbol.kind == "scene" else symbol

        return ReferenceRewriter(renamed).model(model, ReferenceSite())

    def _wire_doors(self, result: ImportResult) -> None:
        scenes = {level: level.scene for level in self._survey.earlier.levels} | self._scenes
        wiring = DoorWiring({level: scene.model for level, scene in scenes.items()}, self._id_of)
        for link in self._links:
            wiring.connect(link)
            if link.address.map:
                at = link.address.at if isinstance(link.address.at, str) else None
                ends = {"level": link.level.source_id, "entity": self._id_of(link.obj), "map": link.address.map}
                result.links.append(StoredLink(**ends, at=at, point=link.address.point, unit=link.unit))
        completed = []
        for link in self._incoming:
            door = wiring.door_of(link)
            if door and link.target and door.to in (None, scenes[link.target].model.id):
                wiring.connect(link)
                completed += [] if door.to else [link]
        result.link_count = sum(link.target is not None for link in self._links)
        result.completed_links = len(completed)
        result.dead_link_count = len(self._links) - result.link_count
        alike: dict[tuple[SourceLevel, str], list[Link]] = {}
        for link in (each for each in [*self._links, *completed] if each.fault):
            alike.setdefault((link.level, link.fault), []).append(link)
        for (level, fault), links in alike.items():
            names = ", ".join([scenes[level].model.title, *(self._id_of(link.obj) for link in links)])
            (result.moved_arrivals if links[0].target else result.dead_links).append(f"{names}: {fault}")
        for level, model in wiring.changed_models().items():
            if level in self._scenes:
                scenes[level].model = model
            else:
                result.amended.append(replace(level.scene, model=model, original=None))

    def _id_of(self, obj: SourceObject) -> str:
        return self._converter.id_table.ids.get(obj, obj.source_id)

    def _imported_project(self, result: ImportResult) -> ProjectSource:
        """A project whose only scenes are the import's."""
        project = self._builder.project
        scenes = {scene.path: scene for scene in self._scenes.values()}
        return ProjectSource(
            project.files,
            Source(project.game.path, project.game.model.changed(scenes=list(scenes))),
            scenes,
            project.archetypes | {each.path: each for each in result.archetypes},
            project.tilesets | {each.path: each for each in result.tilesets},
        )

    def _lay_out(self, project: ProjectSource, has_edge_doors: bool) -> None:
        if not has_edge_doors and self._survey.touching_levels():
            self._builder.note("Maps that touch have no edge doors, so only the game's own links join them")
        corners = world_corners(self._scenes, self._builder)
        for level, node in graph_nodes(self._scenes, corners, self._builder).items():
            scene = self._scenes[level]
            notes = (scene.model.editor or EditorNotes()).changed(node=node, world=corners[level])
            scene.model = scene.model.changed(editor=notes if has_edge_doors else notes.changed(edge_doors=False))
        if corners and has_edge_doors:
            # They are part of the import's result, so that the next import does not take them for the user's edits.
            for scene, entities in entities_with_edge_doors(project).items():
                scene.model = scene.model.changed(entities=entities)

    def _add_starts(self, project: ProjectSource) -> SceneSource:
        """Give every scene a spawn. Returns the scene to start in."""
        self._builder.progress("Choosing the start", None)
        cells = {scene: self._survey.walkable(level) for level, scene in self._scenes.items()}
        reach = SceneReach(list(cells), project.catalogue(), cells.__getitem__)
        ranks = {scene: self._converter.start_rank(level) for level, scene in self._scenes.items()}
        for level, scene in self._scenes.items():
            if not scene.model.spawn:
                name = starts.add_spawn(scene, cells[scene], reach, self._builder)
                self._builder.remember(f"start:{level.source_id}/{name}", "added")
        reach.forget_spawns()
        if self._options.start:
            return self._scenes[_named(self._survey.levels, self._options.start, self._builder)]
        return starts.first_scene([scene for scene, rank in ranks.items() if rank == max(ranks.values())], reach)


def _named(levels: Sequence[SourceLevel], name: str, builder: ImportBuilder) -> SourceLevel:
    known = {level.name: level for level in reversed(levels)} | {level.source_id: level for level in levels}
    if found := known.get(name) or known.get(map_stem(name)):
        return found
    hint = suggestion(name, (level.name for level in levels))
    raise InputError(Problem("bad-option", "", "", f"there is no map {name!r} to start in{hint}"))


def _add_project_layers(scene: SceneSource, project: ProjectSource) -> None:
    """Add the project's shared layers, as reading the scene's file would."""
    if shared := project.game.model.layers:
        layers = with_project_layers(scene.model.layers, shared)
        dimensions = scene.dimensions(project.game.model)
        scene.model = scene.model.model_copy(update={"layers": layers})
        scene.grids = {each.id: scene.grids.get(each.id) or TileGrid.empty(*dimensions.cells(each)) for each in layers}
