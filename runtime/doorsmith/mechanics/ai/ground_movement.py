"""How creatures move under gravity: each tick, one works the player's controller with a stick and a jump key."""

from functools import lru_cache

from doorsmith.core.input import Controls
from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.ai.ai_movement import THINK_TICKS, idle
from doorsmith.mechanics.ai.brain_memory import BrainMemory, note_stopped
from doorsmith.mechanics.ai.drawn_routes import corners_of, next_corner, pass_corner
from doorsmith.mechanics.base.live import ticks_in
from doorsmith.mechanics.movement.bodies import falls, turn, walker_of
from doorsmith.mechanics.movement.falling import apply_state, platformer_map, platformer_state, shift_subtree
from doorsmith.model.components.brain import Brain, State
from doorsmith.model.components.movement import Walker
from doorsmith.navigation.ground_moves import SINK, Ground
from doorsmith.physics import platformer
from doorsmith.physics.box import Box
from doorsmith.physics.platforms import stands_on
from doorsmith.scenes.context import RunContext

_FAR = 1000.0
_NEAR = 0.02
_LEVEL = 0.75
"""A goal whose foot is no higher or lower than this is on the same floor."""
_RETRY_TICKS = 15
_BOUNCE = 6.0
_BOUNCE_TICKS = 30
_SIGHT = 12.0
"""Bodies that are further off do not count in its plans."""
_SHORTEST_WANDER = 40
_LONGEST_WANDER = 110
_SHARE_OF_RESTS = 0.3
_PLAIN_ACTS = ("idle", "wander", "patrol", "chase", "flee")


def is_steered(context: RunContext, entity: Entity, brain: Brain, state: State) -> bool:
    """On whole tiles, one that only walks needs no steering between its thoughts, and is left to `ai_movement`."""
    if not falls(context, entity) or entity is context.player:
        return False
    geometry = context.scene.tilemap.geometry
    is_rough = geometry and (geometry.has_shapes or geometry.has_surfaces)
    is_agile = brain.jump or brain.climbs or brain.drops or any(each.acts not in _PLAIN_ACTS for each in brain.states)
    return bool(is_rough or is_agile or state.pause or corners_of(entity))


def steer_creature(context: RunContext, entity: Entity, brain: Brain, state: State, memory: BrainMemory) -> int:
    """Sets its velocity for this tick, and gives the ticks until it should be asked again."""
    if _bounce_off_player(context, entity):
        return 1
    is_at_rest = state.acts == "idle" and not any(entity.velocity) and "leap" not in memory
    if not is_at_rest:
        _Steering(context, entity, brain, state, memory).step()
    if state.acts == "idle":
        idle(context, entity, state, memory)
    return THINK_TICKS if is_at_rest else 1


def _bounce_off_player(context: RunContext, entity: Entity) -> bool:
    """Both are solid, so one that comes down on the player's head would stay there. Gives whether it is bouncing."""
    body, player = platformer_state(entity), context.player
    is_solid = context.world.columns.solid
    if is_solid[entity.slot] and is_solid[player.slot] and stands_on(body.box, body.vy, Box.of(player)):
        level = platformer_map(context, entity, 2, ignoring=[player])
        if body.on_ground and not level.slide(body.box, 0.0, SINK).landed:
            way = _sign(body.box.x - player.position.x)
            way = -way if level.slide(body.box, way * body.box.half_width, 0.0).wall else way
            apply_state(entity, platformer.launch(body, way * _BOUNCE, -_BOUNCE, _BOUNCE_TICKS))
            return True
    return False


@lru_cache(maxsize=256)
def _walker(own: Walker, speed: float, jump: float, gravity: float) -> Walker:
    return own.model_copy(update={"speed": speed, "jump": jump, "gravity": gravity})


class _Steering:
    """One creature's one tick. A method that gives None has found that it can go no further."""

    def __init__(self, context: RunContext, entity: Entity, brain: Brain, state: State, memory: BrainMemory) -> None:
        self._context = context
        self._entity = entity
        self._brain = brain
        self._state = state
        self._memory = memory
        self._tick = context.state.tick
        self._body = platformer_state(entity)
        jump = state.height if state.acts == "hop" else brain.jump
        walker = _walker(walker_of(entity), state.speed, jump, walker_of(context.player).gravity)
        # The player is no obstacle, or it would turn just short of them, and never hurt anyone.
        self._ground = Ground(walker, platformer_map(context, entity, _SIGHT, ignoring=[context.player]))

    def step(self) -> None:
        controls = self._choose() or self._towards(self._body.box.x)
        steered = platformer.steer(self._body, controls, *self._ground)
        turn(self._entity, controls.move[0] if abs(controls.move[0]) > 0.5 else 0, 0)
        apply_state(self._entity, steered)

    def _choose(self) -> Controls | None:
        body, memory, state = self._body, self._memory, self._state
        if "leap" in memory:
            is_taking_off = self._tick < memory.get("until", 0) and body.box.x != memory["leap"]
            if not body.on_ground:
                memory.pop("until", None)
            if is_taking_off or not body.on_ground:
                return self._towards(memory["leap"])
            del memory["leap"]
            if state.acts == "hop":
                memory["rest"] = self._tick + max(1, ticks_in(state.pause))
                note_stopped(state, memory)
        if not (body.on_ground or body.climbing) or self._tick < memory.get("rest", 0):
            return None
        match state.acts:
            case "idle":
                return None
            case "hop":
                return self._hop()
            case "wander":
                return self._wander()
            case "patrol" | "crawl":
                return self._patrol()
            case "charge":
                controls = self._charge()
            case "flee":
                controls = self._flee()
            case "return":
                controls = self._go_to(Vec(*memory["home"]))
            case "chase":
                controls = self._go_to(self._context.target(state.target))
        note_stopped(state, memory, controls is None)
        return controls

    def _towards(self, x: float) -> Controls:
        return self._ground.controls(self._body.box, x)

    def _way_to_target(self) -> int:
        point = self._context.point(self._state.target)
        return self._body.facing if not point or point.x == self._body.box.x else _sign(point.x - self._body.box.x)

    def _hop(self) -> Controls:
        """Onto its target or as near as it gets, or else a short hop, or else on the spot: the first that is safe."""
        box, ground = self._body.box, self._ground
        way = self._way_to_target()
        deepest = _FAR if self._brain.drops else self._state.height
        short = ground.jump_length() / 2
        point = self._context.point(self._state.target)
        lengths = (max(abs(point.x - box.x), short) if point else _FAR, short)
        landings = ((x, ground.landing(self._body, x, True)) for x in (box.x + way * each for each in lengths))
        x = next((x for x, there in landings if there and there.y - box.y <= deepest), box.x)
        self._memory["leap"] = x
        note_stopped(self._state, self._memory, False)
        turn(self._entity, way, 0)
        return ground.controls(box, x, jump=True)

    def _wander(self) -> Controls | None:
        memory, random = self._memory, self._context.scene.random
        if self._tick >= memory.get("until", 0) or "spot" not in memory:
            memory["until"] = self._tick + int(random.uniform(_SHORTEST_WANDER, _LONGEST_WANDER))
            spot = memory["home"][0] + random.uniform(-self._state.radius, self._state.radius)
            memory["spot"] = self._body.box.x if random.chance(_SHARE_OF_RESTS) else spot
        way = _sign(memory["spot"] - self._body.box.x)
        return None if self._is_blocked(way) else self._towards(memory["spot"])

    def _patrol(self) -> Controls | None:
        context, entity, state, memory = self._context, self._entity, self._state, self._memory
        if state.route:
            leg = memory.get("leg", 0) % len(state.route)
            if (controls := self._go_to(context.target(state.route[leg]))) is None:
                memory["leg"] = (leg + 1) % len(state.route)
                memory["rest"] = self._tick + ticks_in(state.pause)
                memory.pop("retry", None)
            return controls
        if corners_of(entity):
            if (corner := next_corner(entity, memory)) is None:
                note_stopped(state, memory)
                return None
            if (controls := self._go_to(corner)) is None:
                pass_corner(context, entity, state, memory)
                memory["rest"] = max(memory.get("rest", 0), self._tick + 2)
                memory.pop("retry", None)
            return controls
        return self._pace()

    def _pace(self) -> Controls | None:
        way, memory = self._body.facing, self._memory
        has_rested = memory.pop("rest", None) is not None
        if not has_rested and (controls := self._walk(self._body.box.x + way * _FAR)):
            return controls
        note_stopped(self._state, memory)
        if self._state.pause and not has_rested:
            memory["rest"] = self._tick + ticks_in(self._state.pause)
        elif not self._is_blocked(-way) or self._tick % (2 * _RETRY_TICKS) == 0:  # one that is boxed in does not spin
            turn(self._entity, -way, 0)
            memory.pop("retry", None)
            return None if self._is_blocked(-way) else self._towards(self._body.box.x - way * _FAR)
        return None

    def _charge(self) -> Controls | None:
        way = int(self._memory.setdefault("way", [float(self._way_to_target()), 0.0])[0])
        if way and not self._is_blocked(way):
            return self._towards(self._body.box.x + way * _FAR)
        self._memory["way"] = [0.0, 0.0]
        return None

    def _flee(self) -> Controls | None:
        return self._walk(self._body.box.x - self._way_to_target() * _FAR)

    def _is_blocked(self, way: int) -> bool:
        return self._ground.at_wall(self._body.box, way) or self._ground.at_ledge(self._body.box, way)

    def _go_to(self, goal: Entity | Vec | None) -> Controls | None:
        if goal is None:
            return None
        box = self._body.box
        target = Box.of(goal) if isinstance(goal, Entity) else box.at(goal)
        rise = box.y + box.half_height - target.y - target.half_height
        if self._body.climbing:
            return self._climb(target.x, rise)
        if abs(rise) > _LEVEL and (controls := self._change_floor(target, rise)):
            return controls
        if abs(target.x - box.x) <= _NEAR or (isinstance(goal, Entity) and box.distance(target) < _NEAR):
            return None
        return self._walk(target.x, -rise)

    def _walk(self, x: float, depth: float = _FAR) -> Controls | None:
        """Along the floor, and over or down what is in the way. `depth` is how far below it its goal is."""
        box, ground, brain = self._body.box, self._ground, self._brain
        way = _sign(x - box.x)
        at_wall = ground.at_wall(box, way)
        if not (at_wall or ground.at_ledge(box, way)):
            return self._towards(x)
        if not (brain.jump or brain.drops) or self._tick < self._memory.get("retry", 0):
            return None
        beyond = box.x + way * (2 * box.half_width + 0.25)
        tries = [(box.x + way * _FAR, True), (beyond, True)] if brain.jump else []
        if not at_wall:
            tries.insert(0 if depth > _LEVEL else len(tries), (beyond, False))
        deepest = _FAR if brain.drops else brain.jump
        for aim, jump in tries:
            there = ground.landing(self._body, aim, jump)
            if there and (there.x - box.x) * way > box.half_width and there.y - box.y <= deepest:
                return self._leap(aim, jump)
        self._memory["retry"] = self._tick + _RETRY_TICKS
        return None

    def _leap(self, x: float, jump: bool) -> Controls:
        self._memory["leap"] = x
        self._memory.pop("route", None)
        if not jump:  # it has yet to walk to the edge
            stride = max(self._state.speed * TICK, _NEAR / 10)
            self._memory["until"] = self._tick + int(abs(x - self._body.box.x) / stride) + THINK_TICKS
        return self._ground.controls(self._body.box, x, jump)

    def _change_floor(self, target: Box, rise: float) -> Controls | None:
        box, ground, brain = self._body.box, self._ground, self._brain
        length = ground.jump_length()
        if self._tick % THINK_TICKS == 0 or abs(target.x - box.x) <= _NEAR:
            aim = max(box.x - length, min(target.x, box.x + length))
            is_due = self._tick >= self._memory.get("retry", 0)
            if rise > 0 and is_due and ground.has_floor_above(box, aim):
                if (there := ground.landing(self._body, aim, True)) and there.y < box.y - _LEVEL:
                    return self._leap(aim, True)
                self._memory["retry"] = self._tick + THINK_TICKS
            if rise < 0 and brain.drops and is_due and ground.is_on_platform(box):
                if ground.landing(self._body._replace(box=box.shifted(0, SINK)), box.x, False):
                    self._sink()
                    return self._towards(box.x)
                self._memory["retry"] = self._tick + _RETRY_TICKS
        if (x := self._way_off_floor(target.x, rise > 0)) is None:
            return None
        if abs(x - box.x) <= 0.2 and brain.climbs and ground.can_climb(box, rise > 0):
            self._memory.pop("route", None)
            return self._climb(x, rise)
        return self._walk(x) if abs(x - box.x) > _NEAR else None

    def _way_off_floor(self, towards: float, up: bool) -> float | None:
        """The x of a ladder or of a ledge. Finding one is slow, so it is remembered for a while."""
        box, brain, memory = self._body.box, self._brain, self._memory
        if "route" not in memory or self._tick >= memory["replan"]:
            x = self._ground.ladder(box, up, towards) if brain.climbs else None
            if x is None and brain.drops and not up:
                x = self._ground.way_down(box, towards)
            memory["route"] = [] if x is None else [[x, box.y]]
            memory["replan"] = self._tick + 2 * _RETRY_TICKS
        return memory["route"][0][0] if memory["route"] else None

    def _climb(self, x: float, rise: float) -> Controls | None:
        """It leaves a ladder sideways only where there is a floor to step onto."""
        box, ground = self._body.box, self._ground
        way = _sign(x - box.x)
        if abs(rise) <= ground.walker.climb * TICK and self._body.climbing:
            beside = ground.level.slide(box, way * 1.0, 0.2)
            if abs(x - box.x) > 0.5 and beside.landed and not beside.wall:
                return self._towards(x)
            if not ground.level.floor_at(box.x, box.y + box.half_height):
                return None
            rise = rise or 1.0
        if not ground.can_climb(box, rise > 0) and rise > 0:
            return None if ground.level.on_ladder(box) else Controls(move=(0.0, -1.0))
        if rise < 0 and ground.is_on_platform(box) and ground.level.slide(box, 0.0, SINK * 2).landed:
            self._sink()
        return Controls(move=(0.0, -1.0 if rise > 0 else 1.0))

    def _sink(self) -> None:
        """A creature has no Down key to hold while bodies move, so it is put just into the platform."""
        self._body = self._body._replace(box=self._body.box.shifted(0, SINK))
        shift_subtree(self._context, self._entity, self._body.box[:2])


def _sign(value: float) -> int:
    return -1 if value < 0 else 1
