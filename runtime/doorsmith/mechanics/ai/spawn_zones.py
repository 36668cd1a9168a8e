"""Deciding, at each visit, which spawn zones fill.

The compiler has made their things ordinary entities of the scene, so they have lasting ids, are saved like any others
and cannot pile up. To fill a zone again is to forget what became of them.
"""

from doorsmith.core.events import Event
from doorsmith.model.scene.spawn_zones import Zone
from doorsmith.scenes.context import RunContext
from doorsmith.worlds.spawn_zones import is_gated
from doorsmith.worlds.zone_variation import varied_positions

_MOST_SEED = 2**31 - 1


class SpawnZoneSystem:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        context.events.on("*", self._on_event)  # as the rules do, since listeners to every event are called first

    def _on_event(self, event: Event) -> None:
        if event.name == "scene.left":
            self._forget()
        elif event.name == "scene.entered":
            self._fill()
            if not event["first"]:  # the first visit is as the editor shows it
                self._vary()

    def _fill(self) -> None:
        context = self._context
        scene = context.scene.model
        latches = context.state.latches
        for zone in scene.zones:
            due = self._is_due(scene.id, zone)
            if not is_gated(zone, scene) or not (due or scene.revisit == "reset"):
                continue
            members = list(filter(None, (context.world.find(zone.member_id(n + 1)) for n in range(zone.count))))
            if due and context.holds(zone.when):
                latches.add(filled_latch(scene.id, zone.identity))
                for member in members:
                    member.set_active(True)
            else:
                context.world.destroy(*members)

    def _vary(self) -> None:
        context = self._context
        bank, build = context.scene.bank, context.build
        for zone in bank.scene.zones:
            if zone.varies and zone.visit == "every" and zone.area:
                seed = context.state.random.randint(0, _MOST_SEED)
                found = varied_positions(zone, bank.scene, bank.tilemap, seed, build.archetypes, build.tilesets)
                for name, position in found.items():
                    if member := context.world.find(name):
                        member.position = position

    def _forget(self) -> None:
        left = self._context.departed
        stashes = self._context.state.stashes
        if left is None or left.id not in stashes:
            return
        scene = left.model
        for zone in scene.zones:
            if zone.visit == "every" or (is_gated(zone, scene) and self._is_due(scene.id, zone)):
                stash = stashes[scene.id]
                stashes[scene.id] = stash | {
                    "rows": {name: row for name, row in stash["rows"].items() if not zone.owns(name)},
                    "dead": [name for name in stash["dead"] if not zone.owns(name)],
                }

    def _is_due(self, scene_id: str, zone: Zone) -> bool:
        return zone.visit == "every" or filled_latch(scene_id, zone.identity) not in self._context.state.latches


def filled_latch(scene_id: str, zone_identity: str) -> str:
    return f"zone:{scene_id}/{zone_identity}"
