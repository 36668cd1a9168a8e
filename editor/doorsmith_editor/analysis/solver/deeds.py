"""All that a player can do in a scene, each as a function on the machine."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from doorsmith.kits.doors import lock_latch
from doorsmith.kits.ground import Point
from doorsmith.model.actions import TimerAction
from doorsmith.model.dialogue import Dialogue
from doorsmith.model.hints import Passage
from doorsmith.model.mentions import mentions
from doorsmith.model.things import own_latch
from doorsmith_editor.analysis.solver.cast import Cast, Piece, Room
from doorsmith_editor.analysis.solver.machine import Journey, Machine
from doorsmith_editor.analysis.solver.memory import Impossible

_TOUCH_EVENTS = {"touch", "area.entered", "area.left"}


@dataclass(eq=False)
class Deed:
    kind: str
    """use, touch, harvest, fight, strike, passage, timer, puzzle, walk or start."""
    scene: str
    run: Callable[[Machine], object]
    steps: tuple[str, ...] | None
    """For a tour. None if the bot cannot do it."""
    piece: Piece | None = None
    point: Point | None = None
    """Where it is done, if not at the piece. With neither, it can be done anywhere in the scene."""
    assumes: str = ""


def deeds_in(cast: Cast, room: Room, timers: dict[str, float]) -> Iterator[Deed]:
    scene, hints = room.model.id, room.model.solver
    shared = {rule.on for rule in (*cast.game.rules, *room.model.rules)}
    for piece in room.pieces.values():
        parts, name = piece.parts, piece.tour_name
        heard = shared | {rule.on for rule in parts.rules or ()}
        triggers = {each.on for each in (parts.door, parts.pickup, parts.switch) if each}
        is_usable = "use" in triggers | heard or parts.dialogue or parts.chest
        if is_usable:
            yield Deed("use", scene, partial(use, piece), (f"use {name}",), piece)
        if "touch" in triggers or heard & _TOUCH_EVENTS or parts.plate or (parts.checkpoint and "checkpoint" in heard):
            # The bot uses a thing if it can, and only otherwise touches it.
            steps = None if "use" in triggers or parts.dialogue or parts.chest else (f"use {name}",)
            yield Deed("touch", scene, partial(touch, piece), steps, piece)
        if parts.harvest:
            yield Deed("harvest", scene, partial(_harvest, piece), (f"harvest {name}",), piece)
        if "strike" in triggers:
            yield Deed("strike", scene, partial(_strike, piece), (f"fight {name}",), piece)
        if parts.health:
            yield _fight(room, piece)
    for passage in hints.passages if hints else ():
        yield from _passages(room, passage)
    for name, seconds in timers.items():
        assumes = f"The timer {name!r} is assumed to run out only when the player is ready for it"
        yield Deed("timer", scene, partial(_run_out, name), (f"wait {round(seconds * 60) + 1}",), assumes=assumes)


def timers_of(cast: Cast) -> dict[str, float]:
    """The longest time of each."""
    holders = (each.holder for model in cast.models() for each in mentions(model))
    actions = sorted((each for each in holders if isinstance(each, TimerAction)), key=lambda each: each.seconds)
    return {action.timer: action.seconds for action in actions}


def use(piece: Piece, machine: Machine) -> None:
    _require(machine.is_active(piece))
    machine.emit("use", piece)
    _respond(piece, machine, "use")
    if (chest := piece.parts.chest) and not machine.memory.read(done := ("done", piece.scene, piece.id)):
        if machine.has(chest.needs):
            if chest.needs and chest.consumes:
                machine.memory.add(("item", chest.needs), -1)
            machine.memory.write(done, True)
            _give(machine, "opened", piece, chest.item, chest.count)
        else:
            machine.emit("door.locked", piece, needs=chest.needs)
    _take(piece, machine, "use")
    if piece.parts.dialogue and not machine.pending:
        _talk(piece, piece.parts.dialogue, machine)


def touch(piece: Piece, machine: Machine) -> None:
    _require(machine.is_active(piece))
    is_area, plate = piece.parts.body is not None and piece.parts.body.trigger, piece.parts.plate
    if is_area:
        machine.emit("area.entered", piece)
    machine.emit("touch", piece)
    _respond(piece, machine, "touch")
    if piece.parts.checkpoint:
        machine.emit("checkpoint", piece)
    if (
        plate
        and plate.by != "blocks"
        and not machine.memory.read(latch := ("latch", own_latch(piece.scene, piece.id, plate)))
    ):
        machine.memory.write(latch, True)
        machine.emit("switched", piece, on=True)
        if not plate.stays:
            machine.memory.write(latch, False)
            machine.emit("switched", piece, on=False)
    _take(piece, machine, "touch")
    if is_area and not machine.pending:
        machine.emit("area.left", piece)


def _respond(piece: Piece, machine: Machine, trigger: str) -> None:
    if piece.parts.switch and piece.parts.switch.on == trigger:
        _flip(piece, machine)
    if (door := piece.parts.door) and door.on == trigger and door.to:
        latch = lock_latch(piece.scene, piece.id, door)
        needs = None if door.needs and machine.memory.read(("latch", latch)) else door.needs
        if not machine.has(needs):
            machine.emit("door.locked", piece, needs=needs)
        elif not machine.holds(door.when, piece):
            machine.emit("door.locked", piece, needs=None)
        else:
            machine.pending = (
                Journey(door.to, door.at, needs, latch) if needs and door.consumes else Journey(door.to, door.at)
            )


def _take(piece: Piece, machine: Machine, trigger: str) -> None:
    if (pickup := piece.parts.pickup) and pickup.on == trigger and machine.exists(piece):
        machine.remove(piece)
        _give(machine, "pickup", piece, pickup.item, pickup.count)


def _flip(piece: Piece, machine: Machine) -> None:
    lever = piece.parts.switch
    assert lever is not None
    was_on = machine.memory.read(latch := ("latch", own_latch(piece.scene, piece.id, lever)))
    if not (was_on and lever.stays):
        machine.memory.write(latch, not was_on)
        machine.emit("switched", piece, on=not was_on)


def _strike(piece: Piece, machine: Machine) -> None:
    _require(machine.is_active(piece) and _is_armed(machine))
    _flip(piece, machine)


def _harvest(piece: Piece, machine: Machine) -> None:
    crop, done = piece.parts.harvest, ("done", piece.scene, piece.id)
    assert crop is not None
    _require(machine.is_active(piece) and not (crop.remains and machine.memory.read(done)) and machine.has(crop.needs))
    if crop.remains:
        machine.memory.write(done, True)
    else:
        machine.remove(piece)
    _give(machine, "harvest", piece, crop.item, crop.count)


def _fight(room: Room, piece: Piece) -> Deed:
    hints = room.model.solver.fights if room.model.solver else ()
    hint = next((each for each in hints if each.enemy in (piece.id, piece.archetype)), None)

    def run(machine: Machine) -> None:
        _require(machine.is_active(piece))
        _require(machine.has(hint.needs) and machine.holds(hint.when) if hint else _is_armed(machine))
        machine.emit("hurt", piece, by="@player", amount=1)
        machine.kill(piece)

    steps = _recorded(hint.input) if hint and hint.input else (f"fight {piece.tour_name}",)
    how = "as its note says" if hint else "whenever the player has an attack"
    assumes = (
        f"The fight with {piece.title} is assumed to be won {how}"
        if piece.parts.harm or piece.parts.attack or hint
        else ""
    )
    return Deed("fight", room.model.id, run, steps, piece, assumes=assumes)


def _passages(room: Room, passage: Passage) -> Iterator[Deed]:
    def run(end: str, machine: Machine) -> None:
        _require(machine.has(passage.needs) and machine.holds(passage.when))
        machine.pending = Journey(room.model.id, end)

    ways = [(passage.start, passage.end, passage.input), (passage.end, passage.start, None)][: 1 + passage.both_ways]
    for start, end, recorded in ways:
        if start in room.model.places and end in room.model.places:
            steps = (f"goto {start}", *_recorded(recorded), f"goto {end}") if recorded else None
            assumes = f"The way from {start!r} to {end!r} is assumed to be open as its note says"
            yield Deed("passage", room.model.id, partial(run, end), steps, None, room.model.places[start], assumes)


def _run_out(name: str, machine: Machine) -> None:
    _require(machine.memory.read(("timer", name)))
    machine.memory.write(("timer", name), False)
    machine.emit("timer", timer=name)


def _talk(piece: Piece, dialogue: Dialogue, machine: Machine) -> None:
    pages, visits = dialogue.pages, Counter[int]()
    start: int | None = 0
    while start is not None and not machine.pending:
        index = next((at for at in range(start, len(pages)) if machine.holds(pages[at].when, piece)), None)
        if index is None:
            break
        visits[index] += 1
        _require(visits[index] <= 2)  # a longer round of a shop is so many short ones
        offered = [choice for choice in pages[index].choices if machine.holds(choice.when, piece)]
        choice = offered[number := machine.memory.choose(len(offered))] if offered else None
        if choice:
            words = " ".join(choice.text.split())
            alone = sum(words.casefold() in other.text.casefold() for other in pages[index].choices) == 1
            plain = alone and words == choice.text and not words.isdecimal() and not set(words) & set("{}#'\"")
            machine.steps.append(f"choose {words if plain and words else number + 1}")
        machine.run((*pages[index].do, *(choice.do if choice else ())), piece)
        start = dialogue.after(index, choice)
    if visits:
        machine.emit("dialogue.ended", piece)


def _is_armed(machine: Machine) -> bool:
    return machine.cast.player.attack is not None and machine.has(machine.cast.player.attack.needs)


def _give(machine: Machine, event: str, piece: Piece, item: str | None, count: int) -> None:
    if item:
        machine.memory.add(("item", item), count)
    machine.emit(event, piece, item=item, count=count)


def _recorded(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.replace("\n", ";").split(";"))))


def _require(condition: object) -> None:
    if not condition:
        raise Impossible
