"""What pickups, crops, chests, switches and checkpoints do when the player acts on them."""

from doorsmith.ecs.entity import Entity
from doorsmith.kits.poses import Poses
from doorsmith.model.components import Pickup
from doorsmith.model.things import Chest, Harvest, Lever, own_latch
from doorsmith.scenes.stage import Stage


def is_done(entity: Entity) -> bool:
    """Whether a chest has been opened, or a crop harvested."""
    return bool(entity._notes.get("done"))


def take(stage: Stage, entity: Entity, pickup: Pickup) -> None:
    stage.sounds.play_effect(pickup.sound)
    _give(stage, pickup.item, pickup.count)
    stage.announce_end(entity, "pickup", item=pickup.item, count=pickup.count)


def work(stage: Stage, entity: Entity, crop: Harvest, poses: Poses) -> None:
    if is_done(entity) or _lacks(stage, entity, crop.needs):
        return
    stage.sounds.play_effect(crop.sound)
    poses.play(entity, "hurt")
    entity._notes["work"] = entity._notes.get("work", 0) + 1
    if entity._notes["work"] >= crop.work:
        _finish(stage, entity, crop.item, crop.count)
        if crop.remains:
            stage.announce(entity, "harvest", item=crop.item, count=crop.count)
        else:
            stage.world.defer(lambda: stage.announce_end(entity, "harvest", item=crop.item, count=crop.count), entity)


def open_chest(stage: Stage, entity: Entity, chest: Chest) -> None:
    if is_done(entity) or _lacks(stage, entity, chest.needs):
        return
    if chest.needs and chest.consumes:
        stage.state.inventory[chest.needs] -= 1
    stage.sounds.play_effect(chest.sound)
    _finish(stage, entity, chest.item, chest.count)
    stage.announce(entity, "opened", item=chest.item, count=chest.count)


def can_flip(stage: Stage, entity: Entity, lever: Lever) -> bool:
    return not (lever.stays and own_latch(stage.scene_id, entity.id, lever) in stage.state.latches)


def flip(stage: Stage, entity: Entity, lever: Lever) -> None:
    if can_flip(stage, entity, lever):
        latch = own_latch(stage.scene_id, entity.id, lever)
        stage.state.latches ^= {latch}
        stage.sounds.play_effect(lever.sound)
        stage.announce(entity, "switched", on=latch in stage.state.latches)


def strike(stage: Stage, entity: Entity, poses: Poses) -> bool:
    """The player's attack lands on it. Gives whether it is a thing that heeds that."""
    crop, lever = entity.get(Harvest), entity.get(Lever)
    if crop and not is_done(entity):
        work(stage, entity, crop, poses)
    elif lever and lever.on == "strike":
        flip(stage, entity, lever)
    else:
        return False
    return True


def _lacks(stage: Stage, entity: Entity, item: str | None) -> bool:
    if lacking := item is not None and stage.state.inventory[item] <= 0:
        stage.announce(entity, "door.locked", needs=item)
    return lacking


def _finish(stage: Stage, entity: Entity, item: str | None, count: int) -> None:
    entity._notes["done"] = True
    stage.spawner.mirrors.write_look(entity)
    _give(stage, item, count)


def _give(stage: Stage, item: str | None, count: int) -> None:
    if item:
        stage.state.inventory[item] += count
