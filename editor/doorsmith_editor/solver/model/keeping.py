"""The facts of the entities that say what they keep."""

from collections.abc import Collection, Iterator

from doorsmith.model.components.keeps import SPANS, Span
from doorsmith.model.logic.actions import ActivateAction
from doorsmith.model.logic.flow import find_actions
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.world import SolverWorld


def spans_of_facts(world: SolverWorld, kinds: Collection[str]) -> dict[tuple[str, ...], Span]:
    """How long each of their facts of these kinds lasts."""
    return {
        (kind, entity.scene, entity.id): keeps.gone if kind == "gone" else keeps.changes
        for entity in world.entities()
        if (keeps := entity.parts.keeps)
        for kind in kinds
    }


def unmodelled_keeping(world: SolverWorld, counted_archetypes: Collection[str]) -> Iterator[Assumption]:
    """The spans of facts do for a single placed entity that nothing counts, and that leaves no mark on another."""
    for entity in world.entities():
        parts = entity.parts
        if keeps := parts.keeps:
            is_single = not (entity.spawned or entity.zone or entity.parent or parts.children)
            is_simple = not (parts.plate or parts.pushable or entity.archetype in counted_archetypes)
            forgets_in_order = SPANS.index(keeps.changes) <= SPANS.index(keeps.gone) or _is_only_taken(world, entity)
            if not (is_single and is_simple and forgets_in_order):
                text = f"the solver has no model of what {entity.title} keeps"
                yield world.scenes[entity.scene].assume(text, entity, Chance.UNMODELLED)


def _is_only_taken(world: SolverWorld, entity: SolverEntity) -> bool:
    """As ammunition that comes back is: nothing else can happen to it, so it has no changes to keep."""
    parts = entity.parts
    if not parts.pickup or parts.rules or parts.follow or parts.health or entity.is_mobile:
        return False
    scene = world.scenes[entity.scene]
    switched = (x.activate for model in world.models() for _, x in find_actions(model) if isinstance(x, ActivateAction))
    is_alone = sum(bool(mechanic.respond) for mechanic, _ in entity.mechanics) == 1
    return is_alone and not any(entity in scene.named(name) for name in switched)
