"""What is known of chance drops. A scene draws from its own seed, and starts again from that when it resets."""

from collections.abc import Collection, Iterable

from doorsmith.core.random_source import RandomSource
from doorsmith.model.components.combat import Drop
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.world import SolverWorld


def drops_by_chance(entity: SolverEntity) -> list[Drop]:
    return [each for each in entity.parts.health.drops if 0 < each.chance < 1] if entity.parts.health else []


def fixed_drops(world: SolverWorld, scene: SolverScene, entity: SolverEntity) -> list[Drop] | None:
    """What it leaves in every play, if its death is the only thing that ever draws there."""
    health = entity.parts.health
    comes_back = entity.spawned or entity.zone or any(each.parts.keeps for each in scene.entities.values())
    if not (health and drops_by_chance(entity)) or comes_back or any(p.endswith(".py") for p in world.build.assets):
        return None
    for each in scene.entities.values():
        wanders = each.parts.brain and any(state.acts == "wander" for state in each.parts.brain.states)
        if wanders or (each is not entity and each.parts.health and each.parts.health.drops):
            return None
    dice = RandomSource(scene.model.seed or 0)
    return [drop for drop in health.drops if dice.chance(drop.chance)]


def depends_on_timing(scene: SolverScene, entity: SolverEntity) -> bool:
    """Whether something keeps drawing until it dies, so that a player who tries again has a new chance."""
    lasting = (each for each in scene.entities.values() if each is entity or not (each.parts.health or each.spawned))
    return any(
        each.active and (brain := each.parts.brain) and all(state.acts == "wander" for state in brain.states)
        for each in lasting
    )


def notes_on_fixed_drops(
    world: SolverWorld, entities: Iterable[SolverEntity], needed: Collection[str | None]
) -> list[str]:
    """For a verdict, since it would change with the seed. `needed` are the archetypes that matter."""
    return [
        world.noted(
            entity.scene,
            f"{entity.title} drops {drop.archetype!r} by chance, "
            f"and with the game's seed {'always' if drop in fixed else 'never'} does",
        )
        for entity in dict.fromkeys(entities)
        if (fixed := fixed_drops(world, world.scenes[entity.scene], entity)) is not None
        for drop in drops_by_chance(entity)
        if drop.archetype in needed
    ]
