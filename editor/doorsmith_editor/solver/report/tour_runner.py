"""Playing tours in the real runtime, with no window, no art and no sound."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple, Self

from doorsmith.banks.build import Bank, BankEntry, Build
from doorsmith.core.events import Event
from doorsmith.core.problems import InputError, Problem
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.combat.health import SURVIVED, health_of
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.project.tour import read_tour
from doorsmith.model.schema.base import PLAYER
from doorsmith.run import Run
from doorsmith.scenes.faults import ScriptError
from doorsmith.testing.bot import TourError, iterate_tour, settle
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.report.fights import is_a_fair_fight
from doorsmith_editor.solver.report.tour_cache import Checkpoint, Stretch, TourCache, steps_of
from doorsmith_editor.solver.report.tour_writer import TourLine

_TICKS_A_SCENE_SEEN = 4
"""A checkpoint holds every scene that was visited, so they are taken further apart as a game goes on."""


class Failure(NamedTuple):
    line: int
    """The index of the line that failed."""
    cause: str


def hedged_cause(cause: str) -> str:
    """The bot's error, reworded: its failing to find a route does not prove that there is none."""
    return cause.rstrip(".").replace("there is no way", "it found no way")


def without_scripts(build: Build) -> Build:
    """It reads no file either, so it can be played on any thread."""
    return replace(
        build,
        game=build.game.model_copy(update={"systems": ()}),
        archetypes={name: _parts_without_scripts(parts) for name, parts in build.archetypes.items()},
        banks=[
            replace(entry, load=cache(partial(_bank_without_scripts, entry)), resident=True) for entry in build.banks
        ],
        assets=(),
        read_asset=_refuse,
    )


class TourRunner:
    """One new game. Use it in a `with` block."""

    def __init__(self, build: Build, budget: Budget, trusts_notes: bool, cache: TourCache | None = None) -> None:
        """With `trusts_notes`, a designer's passage is crossed by moving the player, even if it has input."""
        self._scenes_entered: set[str] = set()
        self._watch(Run(build))
        self.first_win: int | None = None
        """The index of the line during which the game was won."""
        self.used_only_input = True
        """False once a passage with no input has been crossed, which no tour can do."""
        self.hits: list[tuple[int, str]] = []
        """Those that the player took in fair fights: the index of the line, and the foe's name in a tour."""
        self.has_died = False
        self.survived: dict[tuple[str, str], None] = {}
        """The scene's title and the foe's name, for each fight that a `survive` step has passed."""
        self._foes_that_hit: list[str] = []
        self._foes_seen: set[tuple[str | None, str]] = set()
        self._cache = cache
        self._budget = budget
        self._trusts_notes = trusts_notes
        self._lines_played = 0
        self._lines_in_all = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(ScriptError):
            self.run.close()

    def play_whole(self, lines: Sequence[TourLine]) -> Failure | None:
        """From the start of the game. It skips the stretches that the cache has, and may replace `run`."""
        if self._cache is None or not lines:
            return self.play(lines)
        self._lines_in_all = len(lines)
        start = reached = None
        while rest := lines[self._lines_played :]:
            if (stretch := self._cache.find(start, rest)) and len(stretch.steps) < len(rest):
                self._skip(stretch)
                start = stretch.end
                continue
            if start and start is not reached:
                self.__exit__()
                self._watch(start.restored(self.run.context.build))
            if not isinstance(played := self._play_a_stretch(rest), Stretch):
                return played
            self._cache.add(start, played, self._scenes_entered)
            start = reached = played.end
        return None

    def play(self, lines: Sequence[TourLine]) -> Failure | None:
        """It goes on from where the last call ended."""
        self._lines_in_all = max(self._lines_in_all, self._lines_played + len(lines))
        for (place, _), group in groupby(lines, key=lambda line: (line.noted, line.noted and line.move)):
            texts = [line.text for line in group]
            if place and (self._trusts_notes or len(texts) == 1):
                self.used_only_input &= len(texts) > 1
                self.run.mechanics.place_player(place)
            elif failure := self._follow(texts):
                return failure
            self._lines_played += len(texts)
        return None if lines else self._follow([])

    def _watch(self, run: Run) -> None:
        self.run = run
        run.context.events.on("hurt", self._note_hit)
        run.context.events.on("scene.entered", lambda event: self._scenes_entered.add(event["scene"]))

    def _skip(self, stretch: Stretch) -> None:
        self.hits += [(self._lines_played + line, foe) for line, foe in stretch.hits]
        self.survived |= dict.fromkeys(stretch.survived)
        self.has_died |= stretch.has_died
        self.used_only_input &= stretch.used_only_input
        self._lines_played += len(stretch.steps)

    def _play_a_stretch(self, lines: Sequence[TourLine]) -> Stretch | Failure | None:
        """As far as an arrival in a scene. None if it came to the end of the lines first."""
        context = self.run.context
        first, hits, tick = self._lines_played, len(self.hits), context.state.tick
        earlier = self.survived, self.has_died, self.used_only_input
        self.survived, self.has_died, self.used_only_input = {}, False, True
        self._foes_seen.clear()
        self._scenes_entered.clear()
        arrivals = (at for at, line in enumerate(lines, 1) if line.is_arrival)
        result: Stretch | Failure | None = None
        for end in (*arrivals, len(lines)):
            if (part := lines[self._lines_played - first : end]) and (result := self.play(part)):
                break
            is_due = context.state.tick - tick >= _TICKS_A_SCENE_SEEN * len(context.state.stashes)
            if is_due and end < len(lines) and not (context.covered or context.state.won):
                taken = tuple((line - first, foe) for line, foe in self.hits[hits:])
                found = taken, tuple(self.survived), self.has_died, self.used_only_input
                result = Stretch(steps_of(lines[:end]), Checkpoint.of(self.run), *found)
                break
        self.survived = earlier[0] | self.survived
        self.has_died |= earlier[1]
        self.used_only_input &= earlier[2]
        return result

    def _note_hit(self, event: Event) -> None:
        context = self.run.context
        if event.data.get("entity") == PLAYER:
            self.has_died |= not health_of(context.player)
            foe = context.world.find(event.data.get("by") or "")
            if foe and is_a_fair_fight(context, foe):
                self._foes_that_hit.append(_tour_name(foe))

    def _note_survived(self) -> str | None:
        """Gives a foe with which the fight is not fair, if the step in hand passes one."""
        context = self.run.context
        for name in SURVIVED.get(context.player):
            if (context.scene_id, name) not in self._foes_seen and (foe := context.world.find(name)):
                if not is_a_fair_fight(context, foe):
                    return name
                self._foes_seen.add((context.scene_id, name))
                self.survived[context.scene.name, foe.archetype or name if "#" in name else name] = None
        return None

    def _follow(self, texts: Sequence[str]) -> Failure | None:
        run = self.run
        line = 0
        try:
            settle(run)
            steps = read_tour("\n".join(texts).encode(), "tour") if texts else []
            for step in iterate_tour(run, steps, "tour", self._budget.check):
                if step.line != line:
                    self._budget.tell(f"Playing a tour, step {self._lines_played + step.line} of {self._lines_in_all}")
                line = step.line
                self.hits += [(self._lines_played + line - 1, foe) for foe in self._foes_that_hit]
                self._foes_that_hit.clear()
                if not run.holding and (unfair := self._note_survived()):
                    return Failure(self._lines_played + line - 1, f"the player cannot hurt {unfair!r}")
                if not run.holding:  # the bot gives a transition only so long by the clock
                    self._budget.check()
                if self.first_win is None and run.context.state.won:
                    self.first_win = self._lines_played + line - 1
        except ScriptError as error:
            return Failure(self._lines_played + max(line, 1) - 1, str(error))
        except (TourError, InputError) as error:
            problem = error.problems[0]
            return Failure(self._lines_played + int(problem.where.removeprefix("line ") or 1) - 1, problem.message)
        return None


def _tour_name(foe: Entity) -> str:
    """A spawned one may have another number in the next play."""
    return f"{foe.archetype}#" if foe.id.startswith(f"{foe.archetype}#") else foe.id


def _bank_without_scripts(entry: BankEntry) -> Bank:
    bank = entry.load()
    entities = tuple(map(_placement_without_scripts, bank.scene.entities))
    return replace(
        bank, scene=bank.scene.model_copy(update={"systems": (), "entities": entities}), textures=(), sounds=()
    )


def _placement_without_scripts(placement: Placement) -> Placement:
    parts = _parts_without_scripts(placement.components)
    return placement if parts is placement.components else placement.model_copy(update={"components": parts})


def _parts_without_scripts(parts: Components) -> Components:
    if parts.scripts:
        parts = parts.model_copy(update={"scripts": ()})
    if parts.children:
        parts = parts.model_copy(update={"children": tuple(map(_placement_without_scripts, parts.children))})
    return parts


def _refuse(path: str) -> bytes:
    raise InputError(Problem("missing-file", path, "", "the solver plays without files"))
