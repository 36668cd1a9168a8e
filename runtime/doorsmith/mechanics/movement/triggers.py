"""Telling triggers, and the bodies in them, of entering, staying and leaving."""

import numpy as np

from doorsmith.ecs.columns import Columns, Slots
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.listing import Listing
from doorsmith.physics.box import SKIN
from doorsmith.physics.bulk import overlapping
from doorsmith.scenes.context import RunContext


class TriggerSystem:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        context.world.events.on("destroying", lambda event: self._leave_triggers(event["entities"]))

    def step(self) -> None:
        context = self._context
        world = self._context.world
        before, now = context.state.overlaps, self._overlaps()
        if not (before or now):
            return
        context.state.overlaps = {(trigger.id, body.id) for trigger, body in now}
        for ids in sorted(before - context.state.overlaps):
            if (trigger := world.find(ids[0])) and (body := world.find(ids[1])):
                self._tell("trigger.exit", trigger, body)
                if body is context.player:
                    context.announce(trigger, "area.left")
        for trigger, body in now:
            stays = (trigger.id, body.id) in before
            self._tell("trigger.stay" if stays else "trigger.enter", trigger, body)
            if body is context.player and not stays:
                context.announce(trigger, "area.entered")

    def _overlaps(self) -> list[tuple[Entity, Entity]]:
        """A body that passed right through a trigger within this tick counts too."""
        world = self._context.world
        columns = self._context.world.columns
        if (listing := world.listing()) and not (listing.triggers and _any_near_a_trigger(columns, listing)):
            return []
        triggers = columns.derived(_triggers)
        if not len(triggers):
            return []
        bodies = np.flatnonzero(columns.active & columns.has_body & ~columns.trigger)
        way = columns.position - columns.previous
        middles = columns.position - way / 2
        swept = columns.half + np.abs(way) / 2
        a, b = overlapping(middles[triggers], swept[triggers], middles[bodies], swept[bodies])
        a, b = triggers[a], bodies[b]
        reach = columns.half[a] + columns.half[b] - SKIN
        start, end = columns.previous[b] - columns.previous[a], columns.position[b] - columns.position[a]
        with np.errstate(divide="ignore", invalid="ignore"):
            near, far = (-reach - start) / (end - start), (reach - start) / (end - start)
            enters = np.minimum(near, far).max(axis=1)
            leaves = np.maximum(near, far).min(axis=1)
        inside = (np.abs(end) < reach).all(axis=1)
        crossed = (enters >= 0) & (enters < leaves) & (leaves <= 1)
        noticed = ((columns.mask[a] & columns.layer[b]) != 0) & (columns.family[a] != columns.family[b])
        a, b = a[(inside | crossed) & noticed], b[(inside | crossed) & noticed]
        order = np.lexsort((columns.order[b], columns.order[a]))
        return list(zip(world.at_slots(a[order].tolist()), world.at_slots(b[order].tolist()), strict=True))

    def _leave_triggers(self, dying: list[Entity]) -> None:
        context = self._context
        if context.state.overlaps:
            gone = {entity.id: entity for entity in dying}
            for ids in sorted(pair for pair in context.state.overlaps if pair[0] in gone or pair[1] in gone):
                context.state.overlaps.discard(ids)
                trigger, body = (gone.get(each) or context.world.find(each) for each in ids)
                if trigger and body:
                    self._tell("trigger.exit", trigger, body)

    def _tell(self, name: str, trigger: Entity, body: Entity) -> None:
        for one, other in ((trigger, body), (body, trigger)):
            if one.alive:
                self._context.tell(one, name, other=other)


def _triggers(columns: Columns) -> Slots:
    return np.flatnonzero(columns.active & columns.trigger)


def _any_near_a_trigger(columns: Columns, listing: Listing) -> bool:
    """False only if no body can have been in a trigger during this tick."""
    axes = (columns.x, columns.previous_x, columns.half_width), (columns.y, columns.previous_y, columns.half_height)
    for trigger in listing.triggers:
        slot = trigger.slot
        near = list(listing.by_slot)
        for now, before, half in axes:
            middle, reach = now[slot], half[slot] + abs(now[slot] - before[slot])
            near = [
                each for each in near if abs(now[each] - middle) < reach + half[each] + abs(now[each] - before[each])
            ]
        for each in near:
            if (body := listing.by_slot[each]).has_body and not body.trigger and trigger.heeds(body):
                return True
    return False
