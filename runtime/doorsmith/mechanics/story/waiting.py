"""A rule, a page or a brain's state whose actions take time goes on as a timeline with no name."""

from doorsmith.mechanics.base.facts import EventData
from doorsmith.mechanics.base.live import ticks_in
from doorsmith.mechanics.story import bookmarks
from doorsmith.model.logic.actions import WaitStep
from doorsmith.model.logic.flow import Actions, ActionStack, takes_time
from doorsmith.model.schema.base import PLAYER
from doorsmith.scenes.context import Actor, RunContext


def is_waiting(context: RunContext, actions: Actions, me: Actor | None) -> bool:
    """Whether this list was started for this entity before, and has not ended."""
    cursors = [
        each
        for each in context.state.timelines
        if "source" in each and each["self"] == (me and me.id) and each["scene"] in (None, context.scene_id)
    ]
    return (
        bool(cursors)
        and takes_time(actions, context.build.game.routines)
        and any(bookmarks.located(context, each["source"]) is actions for each in cursors)
    )


def begin_waiting(context: RunContext, stack: ActionStack, me: Actor | None, event: EventData | None) -> bool:
    """Leave the stack's current action, and the rest, to the timelines. Gives False if that cannot be done."""
    if (source := bookmarks.locate(context, stack.frames[0].actions, me)) is None:
        context.report("Actions that a script has made cannot wait, so they ran at once.")
        return False
    owner = source["owner"][0]
    follows_the_player = owner == "game" or (owner == "archetype" and me is not None and me.id == PLAYER)
    cursor = {
        "name": "",
        "scene": None if follows_the_player else context.scene_id,
        "self": me and me.id,
        "at": me and list(me.position),
        "step": 0,
        "source": source,
        "inside": bookmarks.to_data(stack.frames),
        "event": {key: value for key, value in (event or {}).items() if isinstance(value, bool | int | float | str)},
    }
    if isinstance(step := stack.current(), WaitStep):
        cursor["until"] = context.state.tick + ticks_in(step.wait)
    context.state.timelines.append(cursor)
    return True
