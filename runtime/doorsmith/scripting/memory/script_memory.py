"""Taking and restoring the part of a snapshot that is named `script_memory`."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, cast

from doorsmith.core.scheduler import ScheduledCall
from doorsmith.effects.camera_control import CameraOverride
from doorsmith.scenes.registrations import Registration
from doorsmith.scenes.state import Data
from doorsmith.scripting.classes import ScriptInstance
from doorsmith.scripting.context import ScriptContext
from doorsmith.scripting.game import Game
from doorsmith.scripting.loader import ScriptLoader
from doorsmith.scripting.memory import members
from doorsmith.scripting.memory.objects import KnownObjects
from doorsmith.scripting.memory.reader import UNREADABLE, ValueReader
from doorsmith.scripting.memory.writer import ValueWriter

_NOT_STARTED = members.InitialState({}, [])


@dataclass
class _RestorePlan:
    """How one script is to be restored."""

    instance: ScriptInstance[Any]
    saved: Data
    members: Data
    registrations: list[tuple[Data, Registration | None]] = field(default_factory=list)
    """Each saved one, with its match among those that the hooks have just made."""
    to_cancel: list[Registration] = field(default_factory=list)


class ScriptMemory:
    """Saves and restores the live scripts' members and registrations. A script in a scene that was left has none."""

    def __init__(
        self,
        game: Game,
        context: ScriptContext,
        loader: ScriptLoader,
        instances: Callable[[], Iterable[ScriptInstance[Any]]],
    ) -> None:
        self._game = game
        self._context = context
        self._loader = loader
        self._instances = instances
        self._registrations = context.run.registrations

    def to_data(self) -> Data:
        instances = list(self._instances())
        registrations = self._registrations
        orphans = [each for each in registrations.active(None) if each.kind == "call"]
        camera = self._context.camera.override
        if not (instances or self._context.music or any(camera)):
            return {}
        owned = [list(registrations.active(instance.script)) for instance in instances]
        in_order = sorted((each for listed in (*owned, orphans) for each in listed), key=lambda each: each.order)
        numbers = {id(each.handle): number for number, each in enumerate(in_order)}
        writer = ValueWriter(
            self._context.run, self._loader, KnownObjects(self._game, self._loader, instances), numbers
        )
        scripts = []
        for instance, listed in zip(instances, owned, strict=True):
            first = instance.initial_state or _NOT_STARTED
            parts = {
                "entity": instance.entity_id and {"$entity": instance.entity_id},
                "key": instance.key,
                "members": {name: writer.write(value) for name, value in members.members_of(instance).items()},
                "unchanged": members.unchanged(instance, first),
                "registrations": [self._registration_data(each, numbers, writer) for each in listed],
                "first": first.labels,
            }
            scripts.append({name: part for name, part in parts.items() if part})
        music = self._context.music
        return {
            "scripts": scripts,
            "calls": [self._registration_data(each, numbers, writer) for each in orphans],
            "music": [music.path, music.volume] if music and music.scene is self._context.run.scene else None,
            "objects": writer.table(),
            **({"camera": [camera.focus and list(camera.focus), camera.zoom]} if any(camera) else {}),
        }

    def restore(self, data: Data) -> None:
        """Call once the hooks have run. A script with anything that cannot be restored stays as they left it."""
        game = self._game
        edited = data.get("edited", False)
        instances = list(self._instances())
        reader = ValueReader(
            game, self._context.run.codec, self._loader, KnownObjects(game, self._loader, instances), data["objects"]
        )
        by_name = {(instance.entity_id, instance.key): instance for instance in instances}
        plans = [
            self._plan(instance, saved, reader, edited)
            for saved in data["scripts"]
            if (instance := by_name.get((saved["entity"]["$entity"] if "entity" in saved else None, saved["key"])))
        ]
        plans = [plan for plan in plans if self._is_readable(plan, reader)]
        wanted: list[tuple[Any, Data, Registration | None]] = []
        for plan in plans:
            wanted += [(plan.instance.script, saved, fresh) for saved, fresh in plan.registrations]
            for registration in plan.to_cancel:
                registration.handle.cancel()
        for saved in data["calls"]:
            with suppress(*UNREADABLE):
                reader.check([saved["callback"]])
                wanted.append((None, saved, None))
        for owner, saved, fresh in sorted(wanted, key=lambda each: each[1]["order"]):
            reader.registrations[saved["order"]] = self._register(owner, saved, fresh, reader).handle
        reader.fill()
        for plan in plans:
            _set_members(plan, reader, edited)
        focus, zoom = data.get("camera") or (None, None)
        self._context.camera.override = CameraOverride(focus and (focus[0], focus[1]), zoom)
        if music := data["music"]:
            self._context.run.sounds.play_or_report(lambda: game.play_music(*music))

    def _registration_data(self, registration: Registration, numbers: dict[int, int], writer: ValueWriter) -> Data:
        handle = registration.handle
        return {
            "kind": registration.kind,
            "label": registration.label,
            "order": numbers[id(handle)],
            "callback": writer.write(registration.callback),
            "event": registration.event,
            "entity": writer.write(registration.entity),
            "wait": self._context.run.scene.scheduler.flicks_until(handle) if isinstance(handle, ScheduledCall) else 0,
        }

    def _plan(self, instance: ScriptInstance[Any], saved: Data, reader: ValueReader, edited: bool) -> _RestorePlan:
        plan = _RestorePlan(instance, saved, dict(saved.get("members", {})))
        marks = saved.get("unchanged", {}) if edited else {}
        for name, value in members.members_of(instance).items():
            if name in plan.members:
                mark = marks.get(name)
                is_kept = mark == "value" or (mark == "object" and not _is_in_table(plan.members[name]))
                reader.pair(plan.members[name], value, keep=is_kept, keep_settings=mark == "object")
                if is_kept:
                    del plan.members[name]
        made = dict[str, list[Registration]]()
        first = saved.get("first", ())
        for registration in self._registrations.active(instance.script):
            made.setdefault(registration.label, []).append(registration)
        for each in saved.get("registrations", ()):
            matches = made.get(each["label"], [])
            if fresh := next((one for one in matches if one.event == each["event"]), matches[0] if matches else None):
                matches.remove(fresh)
                reader.pair(each["callback"], fresh.callback)
            elif edited and each["label"] in first and (each["kind"] != "call" or _is_in_table(each["callback"])):
                continue  # the edited script no longer sets it up
            plan.registrations.append((each, fresh))
        known = {*first, *(each["label"] for each, _ in plan.registrations)}
        plan.to_cancel = [each for label, matches in made.items() if not edited or label in known for each in matches]
        return plan

    def _is_readable(self, plan: _RestorePlan, reader: ValueReader) -> bool:
        """All or nothing: a flag that came back without the timer that clears it would stay set for ever."""
        try:
            callbacks = (saved[key] for saved, _ in plan.registrations for key in ("callback", "entity"))
            reader.check([*plan.members.values(), *callbacks])
        except UNREADABLE as error:
            text = f"{plan.instance.of.reference} keeps only its annotated fields from this save: {error}."
            self._context.run.notices.emit("log", text=text)
            return False
        return True

    def _register(self, owner: Any, saved: Data, fresh: Registration | None, reader: ValueReader) -> Registration:
        game = self._game
        registrations = self._registrations
        callback = reader.read(saved["callback"])
        entity = reader.read(saved["entity"])
        kind = saved["kind"]
        # One that the hooks made is kept, since they may hold its timer or its subscription.
        if fresh and (kind == "stage" or (fresh.callback, fresh.entity) != (callback, entity)):
            fresh.handle.cancel()
            fresh = None
        if fresh is None:
            adders: dict[str, Callable[[], object]] = {
                "call": lambda: game.scene.scheduler.call_later(0, callback),
                "stage": lambda: game.damage.add(callback),
                "listener": lambda: owner.listen(saved["event"], callback),
                "scene listener": lambda: game.scene.listen(saved["event"], callback),
                "entity listener": lambda: entity.events.on(saved["event"], callback),
            }
            registrations.call_as(owner, adders[kind])
            fresh = cast(Registration, registrations.latest)
        registrations.move_last(fresh)
        if isinstance(fresh.handle, ScheduledCall):
            fresh.event = saved["event"]
            self._context.run.scene.scheduler.reschedule(fresh.handle, saved["wait"])
        return fresh


def _is_in_table(data: object) -> bool:
    return isinstance(data, dict) and "$object" in data


def _set_members(plan: _RestorePlan, reader: ValueReader, edited: bool) -> None:
    instance = plan.instance
    values = vars(plan.instance.script)
    shared = plan.instance.of.shared
    for name in members.members_of(instance).keys() - plan.saved.get("members", {}).keys() if not edited else ():
        values.pop(name, None)
    for name, data in plan.members.items():
        if name not in instance.of.fields and name not in instance.given:
            value = reader.read(data)
            if name in values or name not in shared or value is not shared[name]:
                values[name] = value
    labels = [*plan.saved.get("first", ()), *((instance.initial_state or _NOT_STARTED).labels if edited else ())]
    instance.initial_state = members.after_load(instance, plan.saved.get("unchanged", {}), list(dict.fromkeys(labels)))
