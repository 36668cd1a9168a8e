"""Causes that no item or switch would remove: nothing gives it, or nothing leads there."""

from collections.abc import Hashable, Iterator
from functools import cached_property

from doorsmith.model.logic.actions import WinAction
from doorsmith.model.logic.flow import find_actions
from doorsmith.model.logic.rules import ROOM_CLEARED
from doorsmith.model.schema.base import DIRECTIONS, Model
from doorsmith.model.schema.references import find_references
from doorsmith_editor.solver.actions.player_actions import USE
from doorsmith_editor.solver.causes.ways import Need, Ways
from doorsmith_editor.solver.causes.wording import entity_of, named, placed, remark
from doorsmith_editor.solver.model.arrivals import Arrival
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.facts import WON, Fact
from doorsmith_editor.solver.model.ground import Patch
from doorsmith_editor.solver.model.shapes import geometry_of
from doorsmith_editor.solver.model.titles import in_words, listed, mentions, sentence, with_article
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.depths import Depth
from doorsmith_editor.solver.report.verdict import Remark
from doorsmith_editor.solver.search.scene_regions import SceneRegions

_ON_A_KILL = ("death", "hurt", ROOM_CLEARED)
_NOT_ITS_OWN = ("entities", "children", "world")


def why_unhurt(world: SolverWorld, entity: SolverEntity) -> Remark | None:
    """For one that has health, and that the player's attack cannot hurt."""
    attack = world.player.attack
    health = entity.parts.health
    if health is None or world.hits_to_kill(entity):
        return None
    who = placed(world, entity)
    if attack is None:
        return remark(f"the player has no attack with which to beat {who}", entity)
    if not (damage := health.scaled(attack.damage, attack.kind)):
        return remark(f"{who} is immune to the player's attack", entity)
    text = f"the armour of {who} stops the player's attack: it is {health.armour}, and the attack deals {damage}"
    return remark(text, entity)


def why_never_given(world: SolverWorld, need: Need) -> Remark:
    """For a fact that no action makes true."""
    fact = need[0]
    if fact[0] == "latch" and fact[1].startswith("scene:"):
        return remark(f"nothing leads to {named(world, need)}", None)
    entity = entity_of(world, fact)
    suspects = list(_suspects(world, fact, entity))
    if cause := next(filter(None, (why_unhurt(world, each) for each in suspects)), None):
        return cause
    if entity and fact[0] == "off":
        return remark(f"nothing switches {placed(world, entity)} {'off' if need[1] else 'on'}", entity)
    if entity and entity.parts.switch and entity.parts.switch.on == "strike" and not world.player.attack:
        return remark(f"{placed(world, entity)} has to be struck, and the player has no attack", entity)
    if entity and fact[0] == "loaded":
        return remark(f"nothing can be brought onto {placed(world, entity)}", entity)
    if entity and fact[0] != "latch":
        verb = {"gone": "removes", "population": "removes", "spawned": "brings out"}.get(fact[0], "works")
        return remark(f"nothing {verb} {placed(world, entity)}", entity)
    what = with_article(world.item_title(fact[1])) if fact[0] == "item" else f"the {fact[0]} {fact[-1]!r}"
    deed = (
        "wins the game" if fact == WON else f"{'sets' if fact[0] != 'item' else 'gives' if need[1] else 'takes'} {what}"
    )
    if owner := next((each for each in world.entities() if _writes(each.parts, fact)), None):
        return remark(f"only {placed(world, owner)} {deed}, and nothing makes that happen", owner)
    if scene := next((each for each in world.scenes.values() if _writes(each.model, fact)), None):
        return Remark(sentence(f"only the logic of {scene.model.title} {deed}, and that part never runs"), scene.id)
    if _writes(world.game, fact):
        return remark(f"only the game's logic {deed}, and that part never runs", None)
    return remark(f"nothing {deed}", None)


def _suspects(world: SolverWorld, fact: Fact, entity: SolverEntity | None) -> Iterator[SolverEntity]:
    """Those whose death might have made a fact true."""
    if entity and fact[0] == "spawned":
        for each in world.scenes[entity.scene].entities.values():
            if each.parts.health and any(drop.archetype == entity.archetype for drop in each.parts.health.drops):
                yield each
    elif entity and fact[0] in ("gone", "population"):
        yield entity
    for each in world.entities():
        shared = (*world.game.rules, *world.scenes[each.scene].model.rules) if each.parts.health else ()
        about_it = (rule for rule in shared if not rule.where or _names(rule.where, each))
        rules = (
            rule for rule in (*(each.parts.rules or ()), *about_it) if rule.on in ("death", "hurt", "room.cleared")
        )
        timelines = world.game.timelines | world.scenes[each.scene].model.timelines if each.parts.health else {}
        for rule in rules:
            started = (timelines.get(one.name) for one in find_references(rule) if one.mark.kind == "timeline")
            if any(_writes(model, fact) for model in (rule, *filter(None, started))):
                yield each


def _names(expression: str, entity: SolverEntity) -> bool:
    return mentions(expression, entity.id) or mentions(expression, entity.archetype or "")


def _writes(model: Model, fact: Fact) -> bool:
    if fact == WON:
        return any(isinstance(each, WinAction) for _, each in find_actions(model, _NOT_ITS_OWN))
    found = find_references(model, skip=_NOT_ITS_OWN)
    return any(each.mark.writes and (each.mark.kind, each.name) == fact for each in found)


class DeadEnds:
    """Explains what stays out of reach even with every key, switch and ability."""

    def __init__(self, ways: Ways) -> None:
        self._ways = ways
        self._world = ways.graph.world
        self._places, self._done = ways.spread(lambda _: True)
        self._scenes = {at[0] for at in self._places if isinstance(at, tuple) and at[0] in self._world.scenes}

    def of_entity(self, entity: SolverEntity) -> list[Remark]:
        if misplaced := self._misplaced(entity):
            return [misplaced]
        return [self._cut_off(entity)] if entity.scene in self._scenes else self.of_scene(entity.scene)

    def of_scene(self, scene: str) -> list[Remark]:
        lost = [scene]
        for each in lost:
            doors = (door for door, to in self._doors.items() if to == each and door.scene not in self._scenes)
            lost += dict.fromkeys(door.scene for door in doors if door.scene not in lost)
        if found := self.broken_doors(set(lost), self._scenes):
            return found
        title = self._world.title(lost[-1])
        loose = (
            door for door, to in self._doors.items() if to not in self._world.scenes and door.scene in self._scenes
        )
        if door := next(loose, None):
            return [remark(f"no door leads to {title}, and {placed(self._world, door)} leads nowhere", door)]
        from_where = " from where the player can get to" if lost[-1] in self._doors.values() else ""
        return [Remark(sentence(f"no door leads to {title}{from_where}"), lost[-1])]

    def broken_doors(self, lost: set[str], reached: set[str]) -> list[Remark]:
        """Those in the scenes that are `reached` which were meant to lead to a `lost` one, and never can."""
        world = self._world
        causes = []
        opened = {each.action.entity for each in self._done if isinstance(each.leaf.arrival, Arrival)}
        for door, to in self._doors.items():
            if door.scene not in reached or door in opened:
                continue
            if to in lost:
                causes.append(self._misplaced(door) or self._stays_shut(door) or self._cut_off(door))
            elif to not in world.scenes and (beyond := self._meant_for(door, lost)):
                only = "" if beyond in self._doors.values() else "only "
                text = f"the {only}door to {world.title(beyond)} leads nowhere: see {placed(world, door)}"
                causes.insert(0, remark(text, door))
        return causes

    @cached_property
    def _doors(self) -> dict[SolverEntity, str | None]:
        return {each: each.parts.door.to for each in self._world.entities() if each.parts.door}

    def _meant_for(self, door: SolverEntity, lost: set[str]) -> str | None:
        """The scene whose own door comes out at this one."""
        back = (each for each, to in self._doors.items() if to == door.scene and each.scene in lost)
        return next((each.scene for each in back if each.parts.door and each.parts.door.at == door.id), None)

    def _stays_shut(self, door: SolverEntity) -> Remark | None:
        options = self._ways.options_of(lambda action: action.entity is door)
        if any(isinstance(each.leaf.arrival, Arrival) for each in options):
            return None
        when = door.parts.door and door.parts.door.when
        why = f"its condition, {when}, is never true" if when else "it is switched off"
        return remark(f"{placed(self._world, door)} never opens: {why}", door)

    def _misplaced(self, entity: SolverEntity) -> Remark | None:
        walls = self._world.scenes[entity.scene].walls
        (height, width), (x, y) = walls.shape, entity.box[:2]
        title = self._world.title(entity.scene)
        if not entity.has_home or entity.edge:
            return None
        if not (0 <= x < width and 0 <= y < height):
            return remark(f"{entity.title} stands outside its scene, {title}", entity)
        if walls[int(y), int(x)] and not (entity.parts.door and self._sources(entity)):
            return remark(f"{entity.title} stands inside a wall in {title}", entity)
        return None

    def _sources(self, entity: SolverEntity) -> set[Hashable]:
        return self._ways.sources(set(self._ways.options_of(lambda action: action.entity is entity)))

    def _cut_off(self, entity: SolverEntity) -> Remark:
        world = self._world
        what = placed(world, entity)
        if solid := self._solid_before(entity):
            text = f"{solid.title} shuts the way to {what}, and nothing removes it"
            return why_unhurt(world, solid) or remark(text, solid)
        if hazard := self._hazard_before(entity):
            at = entity if isinstance(hazard, Patch) else hazard
            return remark(f"{what} lies beyond {hazard.title}, which the player cannot cross", at)
        scene = world.scenes[entity.scene]
        danger = ", or lies beyond a hazard that the player cannot cross" if self._has_hazards(entity.scene) else ""
        if not scene.is_side_view:
            return remark(f"{what} is walled off{danger}", entity)
        abilities = [f"the {in_words(name)}" for name, each in world.player.abilities or () if each]
        even = f", even with {listed(abilities)}" if abilities else ""
        return remark(f"{what} is too high, too far or walled off{even}{danger}", entity)

    def _hazard_before(self, entity: SolverEntity) -> SolverEntity | None:
        """From above: one on a way from the entity to where the player gets."""
        divided = self._ways.graph.scene_regions[entity.scene]
        if not isinstance(divided, SceneRegions):
            return None
        regions = divided.regions
        crossed: dict[int, SolverEntity | None] = dict.fromkeys(regions.near(entity.box, USE))
        waiting = list(crossed)
        for region in waiting:
            if (entity.scene, region) in self._places:
                return crossed[region]
            depths = (area.entity for area in regions.in_order(regions.areas[region]))
            hazard = next((each.hazards[0] for each in depths if isinstance(each, Depth)), crossed[region])
            waiting += (fresh := [one for one, other in regions.borders if other == region and one not in crossed])
            crossed |= dict.fromkeys(fresh, hazard)
        return None

    def _has_hazards(self, scene_id: str) -> bool:
        scene = self._world.scenes[scene_id]
        surfaces = (each.surface for each in geometry_of(self._world.build, scene).kinds)
        is_placed = any(each.parts.harm and not each.parts.brain for each in scene.entities.values())
        return is_placed or any(each and (each.pit or each.damage) for each in surfaces)

    def _solid_before(self, entity: SolverEntity) -> SolverEntity | None:
        """One that has the player on one side, and the ground beside the entity on another."""
        world = self._world
        divided = self._ways.graph.scene_regions[entity.scene]
        beyond = self._sources(entity)
        for solid in world.scenes[entity.scene].entities.values():
            if solid is not entity and world.can_block(solid):
                box = solid.box
                across = box.half_width + world.body.half_width + 0.125
                down = box.half_height + world.body.half_height + 0.125
                points = [(box.x + dx * across, box.y + dy * down) for dx, dy in DIRECTIONS.values()]
                points += ((box.x + dx * across, box.y + box.half_height - world.body.half_height) for dx in (-1, 1))
                sides = {(entity.scene, divided.region_at(point)) for point in points}
                if sides & beyond and sides & self._places:
                    return solid
        return None
