"""Actions: what rules, dialogue, brains and timelines can do. One whose target is not there does nothing."""

from collections.abc import Iterable
from typing import Any

from doorsmith.core.texts import tr
from doorsmith.mechanics.base.declarations import ActionKind, ToTheSolver
from doorsmith.mechanics.base.facts import EventData, Facts
from doorsmith.mechanics.base.live import LiveGame
from doorsmith.mechanics.inventory.equipment import equip
from doorsmith.mechanics.story.tile_changes import set_tiles
from doorsmith.mechanics.story.waiting import begin_waiting, is_waiting
from doorsmith.model.logic import actions as act
from doorsmith.model.logic.flow import TIMED, ActionStack, Frame, RunawayError
from doorsmith.scenes.context import Actor
from doorsmith.scenes.state import SceneChange


def run_actions(
    game: LiveGame, actions: Iterable[act.Action], me: Actor | None, event: EventData | None = None
) -> None:
    """From the first action that takes time, the list goes on later. It is not started again meanwhile."""
    context = game.context
    if not (actions := tuple(actions)) or is_waiting(context, actions, me):
        return
    stack = ActionStack([Frame(actions)], context.build.game.routines)
    try:
        while action := stack.current():
            if isinstance(action, TIMED) and begin_waiting(context, stack, me, event):
                return
            run_current(game, stack, action, me, event)
    except RunawayError as error:
        context.report(str(error))


def run_current(
    game: LiveGame, stack: ActionStack, action: act.Action, me: Actor | None, event: EventData | None
) -> None:
    """Run the stack's current action, and step past it or into it. Raises `RunawayError`."""
    kind = ACTION_KINDS[type(action)]
    if kind.branch:
        stack.enter(action, kind.branch(game, action, me, event))
        return
    if (game.context.current or not kind.needs_scene) and (run := kind.run or kind.run_live):
        run(game, action, me, event)
    stack.advance()


def _draw(game: Facts, action: act.RandomAction, me: Any, event: EventData | None) -> int | None:
    return game.draw_lots([outcome.weight for outcome in action.random], me) if action.random else None


def _set_latch(game: Facts, action: act.LatchAction, me: Any, event: EventData | None) -> None:
    game.set_latch(action.latch, not game.latch(action.latch) if action.to == "opposite" else action.to == "on")


def _set_variable(game: Facts, action: act.SetAction, me: Any, event: EventData | None) -> None:
    if (value := game.value(action.to, me, event)) is not None:
        game.set_variable(action.set, value)


def _activate(game: Facts, action: act.ActivateAction, me: Any, event: EventData | None) -> None:
    game.activate(action.activate, me, None if action.to == "opposite" else action.to == "on")


def _restart(game: Facts, action: act.RestartAction, me: Any, event: EventData | None) -> None:
    game.change_scene(SceneChange(game.scene_id or "", game.entrance, restart=True))


def _show_screen(game: Facts, action: act.ScreenAction, me: Any, event: EventData | None) -> None:
    if action.screen == "shop":
        game.show_shop(action.of, me)
    else:
        game.show_screen(action.screen)


def _say(game: LiveGame, action: act.SayAction, me: Actor | None, event: EventData | None) -> None:
    words = game.context.words(action.say, event, me and me.id, "dialogue")
    speaker = game.context.words(action.speaker or "", event, me and me.id, "speaker")
    text = tr("{speaker}: {words}", "message", speaker=speaker, words=words) if speaker else words
    game.context.notices.emit("notice", text=text, **({"portrait": action.portrait} if action.portrait else {}))


def _play_sound(game: LiveGame, action: act.SoundAction, me: Actor | None, event: EventData | None) -> None:
    sounds = game.context.sounds
    sounds.play_or_report(lambda: sounds.play(action.sound, action.volume))


def _heal(game: LiveGame, action: act.HealAction, me: Actor | None, event: EventData | None) -> None:
    for entity in game.context.entities(action.heal, me):
        game.heal(entity, action.amount)


def _attack(game: LiveGame, action: act.AttackAction, me: Actor | None, event: EventData | None) -> None:
    for entity in game.context.entities(action.attack, me):
        game.attack(entity, game.context.point(action.towards, me))


def _change_music(game: LiveGame, action: act.MusicAction, me: Actor | None, event: EventData | None) -> None:
    chosen = {"file": action.music, "volume": action.volume, "lasts": action.lasts == "until changed"}
    game.context.state.music = None if action.usual else chosen


def _flash(game: LiveGame, action: act.FlashAction, me: Actor | None, event: EventData | None) -> None:
    game.camera.flash.begin(action.flash, action.seconds)


def _animate(game: LiveGame, action: act.AnimateAction, me: Actor | None, event: EventData | None) -> None:
    for entity in game.context.entities(action.animate, me):
        game.clips.play_for_script(entity, action.clip, loop=False)


def _face(game: LiveGame, action: act.FaceStep, me: Actor | None, event: EventData | None) -> None:
    for entity in game.context.entities(action.face, me):
        entity.facing = action.to


def _set_tiles(game: LiveGame, action: act.TilesAction, me: Actor | None, event: EventData | None) -> None:
    set_tiles(game.context, action, me)


_SHARED = ToTheSolver.SHARED
_NOTHING = ToTheSolver.NOTHING
_KINDS: tuple[ActionKind[Any], ...] = (
    ActionKind(act.GiveAction, _SHARED, lambda game, it, me, event: game.add_item(it.give, it.count)),
    ActionKind(act.TakeAction, _SHARED, lambda game, it, me, event: game.add_item(it.take, -it.count)),
    ActionKind(act.LatchAction, _SHARED, _set_latch),
    ActionKind(act.SetAction, _SHARED, _set_variable),
    ActionKind(act.TravelAction, _SHARED, lambda game, it, me, event: game.change_scene(SceneChange(it.travel, it.at))),
    ActionKind(act.RestartAction, _SHARED, _restart, needs_scene=True),
    ActionKind(act.TimelineAction, _SHARED, lambda game, it, me, event: game.start_timeline(it.timeline, me)),
    ActionKind(act.TimerAction, _SHARED, lambda game, it, me, event: game.set_timer(it.timer, it.seconds)),
    ActionKind(act.EmitAction, _SHARED, lambda game, it, me, event: game.emit(it.emit)),
    ActionKind(act.WinAction, _SHARED, lambda game, it, me, event: game.win()),
    ActionKind(act.ScreenAction, _SHARED, _show_screen),
    ActionKind(act.SpawnAction, _SHARED, lambda game, it, me, event: game.spawn(it.spawn, it.at, me), needs_scene=True),
    ActionKind(act.DestroyAction, _SHARED, lambda game, it, me, event: game.destroy(it.destroy, me), needs_scene=True),
    ActionKind(act.ActivateAction, _SHARED, _activate, needs_scene=True),
    ActionKind(
        act.HurtAction,
        _SHARED,
        lambda game, it, me, event: game.hurt(it.hurt, me, it.amount, it.kind),
        needs_scene=True,
    ),
    ActionKind(act.IfAction, _SHARED, branch=lambda game, it, me, event: 0 if game.holds(it.if_, me, event) else 1),
    ActionKind(act.RandomAction, _SHARED, branch=_draw),
    ActionKind(act.CallAction, _SHARED, branch=lambda game, it, me, event: 0),
    *(ActionKind(timed, ToTheSolver.MODELLED) for timed in TIMED),
    # The solver passes over one that can only change the picture.
    ActionKind(act.TilesAction, ToTheSolver.MODELLED, run_live=_set_tiles, needs_scene=True),
    ActionKind(act.FaceStep, _NOTHING, run_live=_face, needs_scene=True),
    ActionKind(act.AnimateAction, _NOTHING, run_live=_animate, needs_scene=True),
    ActionKind(act.MusicAction, _NOTHING, run_live=_change_music),
    ActionKind(act.FlashAction, _NOTHING, run_live=_flash),
    ActionKind(act.SayAction, _NOTHING, run_live=_say),
    # The solver takes equipped() to have any value.
    ActionKind(act.EquipAction, _NOTHING, run_live=lambda game, it, me, event: equip(game.context, it.equip, it.slot)),
    ActionKind(act.SoundAction, _NOTHING, run_live=_play_sound),
    ActionKind(act.ShakeAction, _NOTHING, run_live=lambda game, it, me, event: game.camera.shake(it.shake, it.seconds)),
    ActionKind(act.SaveAction, _NOTHING, run_live=lambda game, it, me, event: game.save(it.save)),
    # The solver does not follow health, and takes whatever has an attack to be able to use it at any time.
    ActionKind(act.HealAction, _NOTHING, run_live=_heal, needs_scene=True),
    ActionKind(act.AttackAction, _NOTHING, run_live=_attack, needs_scene=True),
)
ACTION_KINDS = {kind.model: kind for kind in _KINDS}
