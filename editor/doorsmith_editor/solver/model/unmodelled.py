"""Rare uses of components that the solver has no model of. With any of them, it rules nothing out."""

from collections.abc import Iterator

from doorsmith.core.loop import TICK
from doorsmith.mechanics.base.declarations import ToTheSolver
from doorsmith.model.components.entity import Components
from doorsmith.model.components.movement import Body, Walker
from doorsmith.model.components.switches import Follow
from doorsmith.model.entities.hierarchy import plain_instance, resolve_hierarchy
from doorsmith.model.schema.references import find_references
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.model.entities import mechanics_of
from doorsmith_editor.solver.model.facts import FactTable
from doorsmith_editor.solver.model.keeping import unmodelled_keeping
from doorsmith_editor.solver.model.plate_latches import contested_latches
from doorsmith_editor.solver.model.shapes import unmodelled_shapes
from doorsmith_editor.solver.model.world import SolverWorld


def unmodelled(world: SolverWorld, facts: FactTable) -> list[Assumption]:
    return [
        *(Assumption(text, chance=Chance.UNMODELLED) for text in _of_the_game(world)),
        *_of_plates(world, facts),
        *_of_crumbling(world),
        *unmodelled_shapes(world),
        *unmodelled_keeping(world, facts.counted_archetypes),
    ]


def _of_the_game(world: SolverWorld) -> Iterator[str]:
    archetypes = world.build.archetypes
    player = world.player
    party = resolve_hierarchy(plain_instance("player", world.game.player), archetypes)[1:]
    if player.brain or player.follow or any(_has_logic(each.components) for each in party):
        yield "The player has a brain, follows a latch, or carries a child with logic of its own."
    dash = player.abilities.dash if player.abilities else None
    if max((player.walker or Walker()).speed, dash.speed if dash else 0) * TICK > 2 * min(world.body[2:]):
        yield "The player is so fast that they may pass through a thing without touching it."
    if player.attack and player.attack.bounce:
        yield "The solver has no model of bouncing on a downward blow."
    everyone = (world.player_entity, *world.entities())
    for kind in {m.component: None for each in everyone for m, _ in each.mechanics if m.solver is ToTheSolver.UNKNOWN}:
        yield f"The solver has no model of the component {kind.__name__}."
    if any(each.is_enemy and (follow := each.parts.follow) and _follows_clearing(follow) for each in everyone):
        yield "An enemy follows whether its own room is cleared."
    attacks = (each.parts.attack for each in everyone)
    for name in sorted({attack.shoots for attack in attacks if attack and attack.shoots}):
        if any(_has_logic(each.components) for each in resolve_hierarchy(plain_instance("shot", name), archetypes)):
            yield f"The shot {name!r} has logic of its own."


def _follows_clearing(follow: Follow) -> bool:
    return follow.cleared or "cleared" in (follow.when or "")


def _has_logic(parts: Components) -> bool:
    kinds = (mechanic for mechanic, _ in mechanics_of(parts) if mechanic.component is not Body)
    return bool(parts.rules) or any(mechanic.solver is not ToTheSolver.NOTHING for mechanic in kinds)


def _of_crumbling(world: SolverWorld) -> Iterator[Assumption]:
    """No fact says whether one has crumbled, so nothing but movement may depend on that."""
    if not (crumbling := [each for each in world.entities() if each.parts.crumble]):
        return
    texts = (each.name for model in world.models() for each in find_references(model) if each.mark.kind == "expression")
    asking = [text for text in texts if "active" in text]
    for entity in crumbling:
        is_asked_about = any(name and name in text for name in (entity.id, entity.archetype) for text in asking)
        rest = entity.parts.model_copy(update=dict.fromkeys(("crumble", "mover", "spring")))
        if is_asked_about or entity.parts.children or _has_logic(rest):
            text = f"{entity.title} crumbles, and has a part in the game's logic too"
            yield world.scenes[entity.scene].assume(text, entity, Chance.UNMODELLED)


def _of_plates(world: SolverWorld, facts: FactTable) -> Iterator[Assumption]:
    """The search of a scene's blocks takes each plate to be alone in setting its latch."""
    for scene in world.scenes.values():
        has_blocks = any(each.parts.pushable for each in scene.entities.values())
        for latch, (entity, *_) in contested_latches(world, scene).items() if has_blocks else ():
            if facts.is_read("latch", latch):
                text = f"the latch of {entity.title} is also set by a switch or an action"
                yield scene.assume(text, entity, Chance.UNMODELLED, "Give the plate a latch of its own.")
