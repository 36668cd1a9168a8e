"""Setting off a dialogue or a timeline. Each is only a note in the state, which its own kit then carries out."""

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.movement.bodies import turn
from doorsmith.model.dialogue import Dialogue
from doorsmith.scenes.stage import Actor, Stage


def first_page(stage: Stage, entity: Entity, start: int) -> int | None:
    """The first page from `start` on whose condition holds."""
    pages = dialogue.pages if (dialogue := entity.get(Dialogue)) else ()
    return next((at for at in range(start, len(pages)) if stage.holds(pages[at].when, me=entity.id)), None)


def start_talk(stage: Stage, entity: Entity) -> None:
    if stage.state.talk is None and (page := first_page(stage, entity, 0)) is not None:
        stage.state.talk = {"entity": entity.id, "page": page}
        turn(stage.player, *(entity.position - stage.player.position))


def start_timeline(stage: Stage, name: str, me: Actor | None) -> bool:
    """It takes its first step in the next tick. Gives False if there is no such timeline."""
    scene = stage.scene_id if stage.current and name in stage.scene._bank.scene.timelines else None
    if scene is None and name not in stage.build.game.timelines:
        return False
    cursor = {"name": name, "scene": scene, "self": me and me.id}
    if not any(cursor.items() <= running.items() for running in stage.state.timelines):
        stage.state.timelines.append(cursor | {"at": me and list(me.position), "step": 0})
    return True
