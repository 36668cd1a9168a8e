"""Crops: they give an item after several uses or blows."""

from functools import partial
from typing import Any

from doorsmith.core.texts import tr
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.facts import Facts
from doorsmith.mechanics.base.live import BotTask, LiveGame, Pilot, StepError
from doorsmith.mechanics.items.loot import LOOTED, is_full, yields
from doorsmith.model.components.items import Harvest
from doorsmith.model.project.tour import TourStep
from doorsmith.scenes.state_fields import StateField, Tally

WORK_DONE = StateField("work", Tally, 0)
_SPARE_USES = 20


def reap(game: Facts, entity: Any, crop: Harvest) -> None:
    """The last use. The solver does not count the others, and calls this at once."""
    game.set_flag(entity, LOOTED)
    game.add_item(crop.item, crop.count)
    if crop.remains:
        game.announce(entity, "harvest", item=crop.item, count=crop.count)
    else:
        game.defer(entity, partial(game.destroy_and_announce, entity, "harvest", item=crop.item, count=crop.count))


def _work(game: LiveGame, entity: Entity, crop: Harvest) -> None:
    if yields(game, entity, crop.needs):
        game.play_sound(crop.sound)
        game.clips.play(entity, "hurt")
        WORK_DONE.set(entity, WORK_DONE.get(entity) + 1)
        if WORK_DONE.get(entity) >= crop.work:
            reap(game, entity, crop)


def _harvest_all(pilot: Pilot, step: TourStep) -> BotTask:
    """Work an entity down, or every instance of an archetype, the nearest first."""

    def is_standing(entity: Entity) -> bool:
        return entity.alive and entity.get(Harvest) is not None and not LOOTED.get(entity)

    if not any(each.get(Harvest) for each in pilot.targets(step.target)):
        raise StepError(f"{step.target!r} cannot be harvested")
    while crop := pilot.nearest([each for each in pilot.targets(step.target) if each.active and is_standing(each)]):
        if not pilot.game.has(crop[Harvest].needs):
            raise StepError(f"harvesting {crop.id!r} needs {crop[Harvest].needs!r}")
        for _ in range(crop[Harvest].work + _SPARE_USES):
            if is_standing(crop):
                yield from pilot.use(crop)
        if is_standing(crop):
            raise StepError(f"{crop.id!r} did not yield")


HARVEST = Mechanic(
    Harvest,
    ToTheSolver.MODELLED,
    triggers=lambda _: ["use", "strike"],
    is_ready=is_full,
    respond_live=_work,
    removes_entity=lambda crop: not crop.remains,
    prompt=(50, tr("Harvest", "prompt")),
    tour_verbs={"harvest": _harvest_all},
)
