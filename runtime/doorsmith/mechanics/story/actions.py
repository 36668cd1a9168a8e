"""Carrying out actions."""

from bisect import insort
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from doorsmith.kits.cues import start_timeline
from doorsmith.mechanics.combat.attack import Combat
from doorsmith.mechanics.combat.health import HealthSystem, Hit
from doorsmith.mechanics.movement.bodies import ticks_in
from doorsmith.model import actions as act
from doorsmith.scenes.spawner import Start
from doorsmith.scenes.stage import Actor, Stage
from doorsmith.scenes.state import Move


class Actions:
    """An action whose target is not there does nothing: it may well have died, or be in another scene."""

    def __init__(
        self, stage: Stage, health_system: HealthSystem, combat: Combat, save: Callable[[str], object]
    ) -> None:
        self._stage, self._vitals, self._combat, self._save = stage, health_system, combat, save

    def run(self, actions: Iterable[act.Action], me: Actor | None, event: Mapping[str, Any] | None = None) -> None:
        for action in actions:
            self._on_game(action, me, event)
            if self._stage.current:
                self._on_scene(action, me)

    def win(self) -> None:
        if not self._stage.state.won:
            self._stage.state.won = True
            self._stage.events.emit("game.won")

    def _on_game(self, action: act.Action, me: Actor | None, event: Mapping[str, Any] | None) -> None:
        stage, state, my_id = self._stage, self._stage.state, me.id if me else None
        match action:
            case act.TravelAction():
                stage.request(Move(action.travel, action.at))
            case act.GiveAction():
                state.inventory[action.give] += action.count
            case act.TakeAction():
                state.inventory[action.take] = max(0, state.inventory[action.take] - action.count)
            case act.LatchAction():
                on = _switched(action.latch in state.latches, action.to)
                (state.latches.add if on else state.latches.discard)(action.latch)
            case act.SetAction() if (value := stage.value(action.to, event, my_id)) is not None:
                state.variables[action.set] = value
            case act.SayAction():
                words = stage.words(action.say, event, my_id)
                speaker = stage.words(action.speaker or "", event, my_id)
                stage.notices.emit("notice", text=f"{speaker}: {words}" if speaker else words)
            case act.SoundAction():
                stage.sounds.play_or_report(lambda: stage.sounds.play(action.sound, action.volume))
            case act.TimelineAction() if not start_timeline(stage, action.timeline, me):
                stage.report(f"There is no timeline {action.timeline!r} here.")
            case act.TimerAction():
                self._set_timer(action)
            case act.EmitAction():
                stage.events.emit(action.emit)
            case act.SaveAction():
                self._save(action.save)
            case act.WinAction():
                self.win()
            case act.ScreenAction():
                state.screen = action.screen

    def _on_scene(self, action: act.Action, me: Actor | None) -> None:
        stage = self._stage
        match action:
            case act.SpawnAction() if action.spawn not in stage.build.archetypes:
                stage.report(f"A rule spawns {action.spawn!r}, but there is no such archetype.")
            case act.SpawnAction():
                stage.spawner.spawn_later(action.spawn, Start(stage.point(action.at, me) or stage.spawn_point()))
            case act.DestroyAction():
                for entity in stage.entities(action.destroy, me):
                    if entity is stage.player:
                        stage.report("An action destroys the player, which cannot be done; hurt them instead.")
                    else:
                        entity.destroy()
            case act.ActivateAction():
                for entity in stage.entities(action.activate, me):
                    entity.set_active(_switched(entity.switched_on, action.to))
            case act.HurtAction():
                for entity in stage.entities(action.hurt, me):
                    self._vitals.hurt(Hit(entity, action.amount, me.id if me else None))
            case act.HealAction():
                for entity in stage.entities(action.heal, me):
                    self._vitals.heal(entity, action.amount)
            case act.AttackAction():
                for entity in stage.entities(action.attack, me):
                    self._combat.attack(entity, stage.point(action.towards, me))
            case act.RestartAction():
                entrance = stage.state.entrance
                stage.request(Move(stage.scene.id, entrance[1] if entrance else None, restart=True))

    def _set_timer(self, action: act.TimerAction) -> None:
        state, fields = self._stage.state, {"timer": action.timer}
        state.timers[:] = [timer for timer in state.timers if timer[1:] != ("timer", fields)]
        if action.seconds:
            due = state.tick + max(1, ticks_in(action.seconds))
            insort(state.timers, (due, "timer", fields), key=lambda timer: timer[0])


def _switched(now: bool, to: str) -> bool:
    return not now if to == "opposite" else to == "on"
