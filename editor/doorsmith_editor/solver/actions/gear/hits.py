"""Blows, shots and blasts from equipped items; and the player's own attack, on tiles and with upgrades."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from doorsmith.mechanics.combat.attack import BLOW_WIDTH
from doorsmith.model.logic.actions import HurtAction
from doorsmith.model.schema.base import PLAYER
from doorsmith_editor.solver.actions.gear import lanes, targets
from doorsmith_editor.solver.actions.gear.using import (
    damage_now,
    require_held,
    require_usable,
    title_of,
    use_once,
    uses_to_kill,
)
from doorsmith_editor.solver.actions.player_actions import Effect, PlayerAction, with_mobility
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.tile_gates import TileGate
from doorsmith_editor.solver.model.weapons import Weapon, damage_upgrades
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.lattice import Reach

_MOST_USES = 40
_ANY_BONUS = 1 << 30
_BESIDE = 0.5
_PLACED_AHEAD = 1.5
"""More than the gap between the player and the middle of what they set down, less its size."""
_SURE_RADIUS = 1.5
"""A smaller blast may miss what the bot sets it beside."""
_FUSE = "@fuse "
"""Begins the name in a `done` fact, for a bomb that burns beside an entity."""


def hits_by(world: SolverWorld, scene: SolverScene, weapon: Weapon) -> Iterator[PlayerAction]:
    affected = [each for each in targets.targets_in(scene) if _may_affect(world, weapon, each)]
    for target in affected:
        if weapon.item or isinstance(target, TileGate) or not world.hits_to_kill(target):
            for action in _Hits(world, scene, weapon, target, affected).actions():
                yield from with_mobility(world, scene, action) if action.reach else [action]


def _may_affect(world: SolverWorld, weapon: Weapon, target: SolverEntity) -> bool:
    if isinstance(target, TileGate):
        return any(map(target.is_broken_by, weapon.kinds))
    bonus = _ANY_BONUS if damage_upgrades(world.game, weapon) else 0
    is_struck = bool(weapon.item and weapon.kinds) and targets.is_struck(target)
    return is_struck or bool(target.parts.health and weapon.damage_to(target.parts.health, bonus))


class _Hits:
    """Of one weapon on one thing."""

    def __init__(
        self, world: SolverWorld, scene: SolverScene, weapon: Weapon, target: SolverEntity, all_: list[SolverEntity]
    ) -> None:
        self._world = world
        self._scene = scene
        self._weapon = weapon
        self._target = target
        self._name = title_of(world, weapon)
        self._kind = "fight" if target.parts.health else "strike"
        self._near_by = [each for each in all_ if each is not target and self._may_share_a_hit(each)]
        self._may_hit = scene.assume(f"{self._name} may hit {target.title} from a distance", target, Chance.UNLIKELY)

    def actions(self) -> Iterator[PlayerAction]:
        world, scene, weapon, target = self._world, self._scene, self._weapon, self._target
        attack = weapon.attack
        near = Reach(min(attack.reach, 0.6) - 0.01 if attack and not attack.shoots else _BESIDE, sideways=0)
        is_a_foe = target.parts.health and (target.parts.harm or target.parts.attack)
        note = f"the fight with {target.title} is trusted to be won by skill, with {self._name}" if is_a_foe else ""
        sure = partial(self._aimed, self._doubt())
        steps = None if target.parts.harvest else ()
        if not self._is_easy_prey:
            yield PlayerAction(self._kind, scene.id, sure, steps, target, near, note=note)
        elif target.roams:  # the player's own attack does all that this could, and costs nothing
            return
        if lanes.has_lanes(scene, weapon, target) and weapon.item and steps is not None:
            for spot in lanes.spots(world, scene, weapon, target):
                yield replace(lanes.from_spot(self._kind, spot, target, sure), note=note)
        yield from self._from_afar(self._lucky, steps)
        if self._near_by and weapon.ammunition and not target.parts.health:
            yield from self._from_afar(self._along_with_another, ())
        if target.parts.health and (target.displaceable or scene.has_listener(target, "hurt")):
            yield from self._from_afar(self._wound, None)
        if weapon.placed.blast and (self._is_struck or scene.has_listener(target, "death")):
            yield from self._from_afar(self._light, None)
            why = scene.assume("a bomb may go off after the player has walked on")
            yield PlayerAction("blast", scene.id, self._go_off, ("wait 120",), target, automatic=why)

    @property
    def _is_struck(self) -> bool:
        return targets.is_struck(self._target)

    @property
    def _is_easy_prey(self) -> bool:
        """Whether the player can always kill it for nothing, once they are beside it."""
        own = self._world.player.attack
        return bool(own and own.needs is None and self._world.hits_to_kill(self._target)) and not self._is_struck

    def _from_afar(self, run: Effect, steps: tuple[()] | None) -> Iterator[PlayerAction]:
        weapon, target = self._weapon, self._target
        if lanes.has_lanes(self._scene, weapon, target) and not weapon.blast:
            stretches = lanes.stretches(self._world, self._scene, weapon, target)
            yield from (replace(lanes.from_stretch(self._kind, x, target, run), steps=steps) for x in stretches)
        else:
            yield PlayerAction(self._kind, self._scene.id, run, steps, target, self._furthest())

    def _furthest(self) -> Reach:
        weapon = self._weapon
        attack, blast, placed = weapon.attack, weapon.blast, weapon.placed
        if attack and not (attack.shoots or blast):
            return Reach(attack.reach, BLOW_WIDTH)
        furthest = (attack.range + 2 if attack.shoots else attack.reach) if attack else 0
        if placed.blast:
            furthest += _PLACED_AHEAD + (max(placed.body.size) if placed.body else 0)
            furthest += placed.liftable.range + 1 if placed.liftable else 0
        drops = self._scene.is_side_view and (blast or (weapon.shot.projectile and weapon.shot.projectile.gravity))
        return Reach(furthest + (blast.radius if blast else 0) + (self._scene.walls.shape[0] if drops else 0))

    def _may_share_a_hit(self, other: SolverEntity) -> bool:
        weapon, target = self._weapon, self._target
        attack, projectile = weapon.attack, weapon.shot.projectile
        is_wide = attack and attack.shoots and (attack.shots > 1 or (projectile and projectile.pierces))
        return bool(is_wide or other.is_mobile or target.is_mobile) or other.box.distance(target.box) < self._width()

    def _width(self) -> float:
        """Of what one use hits."""
        attack, blast, shot = self._weapon.attack, self._weapon.blast, self._weapon.shot
        blow = attack.reach + 2 * (BLOW_WIDTH + max(self._world.body[2:])) if attack and not attack.shoots else 0
        return max(blow, 2 * blast.radius if blast else 0, 2 * max(shot.body.size) if shot.body else 0.1)

    def _doubt(self) -> Assumption | None:
        """Why a use from beside it, or from a spot, is not certain to do just what is meant."""
        scene, weapon, target = self._scene, self._weapon, self._target
        blast = weapon.placed.blast
        if other := targets.bystander(scene, target, self._width()):
            return scene.assume(f"{self._name} may hit {other.title} as well as {target.title}", target)
        is_odd_target = target.heals or (target.parts.health and self._is_struck)
        is_odd_shot = weapon.shot.blast or (weapon.attack and weapon.attack.shots > 1)
        may_miss = blast and (blast.fuse is None or blast.radius < _SURE_RADIUS or target.is_mobile)
        if scene.is_side_view or is_odd_target or is_odd_shot or may_miss:
            return scene.assume(f"the player may be unable to hit {target.title} with {self._name}", target)
        return None

    def _damage(self, game: RuleInterpreter) -> int:
        """0 for a hit that only breaks it, or flips it."""
        health = self._target.parts.health
        damage = damage_now(self._weapon, health, game) if health else 0
        require(damage or not health or self._is_struck)
        return damage

    def _aimed(self, doubt: Assumption | None, game: RuleInterpreter) -> None:
        target = self._target
        require(game.is_active(target))
        require_held(self._weapon, game)
        game.assume(doubt)
        damage = self._damage(game)
        uses = uses_to_kill(damage, target.parts.health) if damage and target.parts.health else 1
        if uses > _MOST_USES or (uses > 1 and game.scene.has_listener(target, "hurt")):
            game.assume(game.scene.assume(f"the solver does not follow each hit on {target.title}", target))
        for _ in range(min(uses, _MOST_USES) - 1):
            use_once(self._weapon, game)
            game.emit("hurt", target, by=PLAYER, amount=damage)
        use_once(self._weapon, game)
        game.steps += self._steps(uses)
        targets.finish(target, damage, game)

    def _steps(self, uses: int) -> list[str]:
        target, item = self._target, self._weapon.item
        if target.parts.health and (item is None or target.is_mobile):
            return [f"fight {target.tour_name}"]
        return [f"apply {item} to {targets.aim_at(target)}" if item else f"strike {targets.aim_at(target)}"] * uses

    def _lucky(self, game: RuleInterpreter) -> None:
        """What may be hurt already, or be hit along with another, costs nothing. That keeps the moves few."""
        target = self._target
        require(game.is_active(target))
        require_held(self._weapon, game)
        game.assume(self._may_hit)
        damage = self._damage(game)
        if damage and self._is_struck and game.memory.choose([None, None]):
            damage = 0
        uses = uses_to_kill(damage, target.parts.health) if damage and target.parts.health else 1
        if not target.parts.health or self._is_hurt_by_nothing_else(game):
            for _ in range(min(uses, _MOST_USES)):
                use_once(self._weapon, game)
        elif not (self._is_easy_prey and target.parts.health.drops):  # each drop multiplies the cases to try
            require_usable(self._weapon, game)
        game.steps += self._steps(uses)
        targets.finish(target, damage, game)

    def _is_hurt_by_nothing_else(self, game: RuleInterpreter) -> bool:
        world, weapon, health = self._world, self._weapon, self._target.parts.health
        if health is None or self._near_by or (weapon.attack and (weapon.blast or weapon.attack.shots > 1)):
            return False
        others = (each for each in world.weapons if each is not weapon)
        parts = [each.parts for each in (world.player_entity, *self._scene.entities.values())]
        harms = (each.harm if each.harm and each.harm.hurts != "player" else None for each in parts)
        missiles = (source for each in parts for source in (each.blast, each.liftable))
        sources = filter(None, (*harms, *missiles, weapon.placed.liftable))
        return not (
            any(_may_affect(world, each, self._target) for each in others)
            or any(health.suffered(each.damage, each.kind) for each in sources)
            or HurtAction in game.facts.action_kinds
        )

    def _along_with_another(self, game: RuleInterpreter) -> None:
        """It costs nothing, since the use is paid for by the other."""
        target = self._target
        require(game.is_active(target))
        if any(each.parts.health or targets.is_struck(each) for each in self._near_by):
            require_usable(self._weapon, game)  # the facts may not show the other hit, so this one comes first
        else:
            require(not all(map(game.is_active, self._near_by)))
        text = f"one use of {self._name} may hit both {target.title} and {self._near_by[0].title}"
        game.assume(game.scene.assume(text, target, Chance.UNLIKELY))
        targets.finish(target, self._damage(game), game)

    def _wound(self, game: RuleInterpreter) -> None:
        target = self._target
        require_held(self._weapon, game)
        text = f"{target.title} may be hurt, or knocked aside, and not killed"
        game.assume(game.scene.assume(text, target, Chance.UNLIKELY))
        require(target.parts.health and 0 < (damage := self._damage(game)) < target.parts.health.most)
        targets.wound(target, damage, game)

    def _light(self, game: RuleInterpreter) -> None:
        game.assume(self._may_hit)
        use_once(self._weapon, game)
        game.memory.write(("done", self._scene.id, _FUSE + self._target.id), True)

    def _go_off(self, game: RuleInterpreter) -> None:
        require(game.memory.read(fuse := ("done", self._scene.id, _FUSE + self._target.id)))
        game.memory.write(fuse, False)
        if game.is_active(self._target):
            health = self._target.parts.health
            targets.finish(self._target, self._weapon.damage_to(health) if health else 0, game)
