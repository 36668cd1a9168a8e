"""A recording, and its file."""

import base64
import json
import zlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.metadata import PackageNotFoundError, version
from itertools import groupby
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from doorsmith.core.input import ACTION_NAME, Controls
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.schema.base import Boolean, Integer, Model, Name
from doorsmith.run import HASH_VERSION
from doorsmith.scenes.observer import RunCommand
from doorsmith.scenes.savegames.snapshot_schema import first_invalid_path
from doorsmith.scenes.start_options import StartOptions

SUFFIX = ".recording"
FINGERPRINT_BYTES = 2
_MAX_INPUT_BYTES = 100_000_000
_MAX_STEPS = 5_000_000  # about a day


@dataclass(frozen=True, slots=True)
class RecordedStep:
    """A tick, an update of a covering screen, or a `RunCommand`."""

    controls: Controls = field(default_factory=Controls)
    screen: float | None = None
    """For a screen's update: the seconds that it was given."""
    selected: int = 0
    """The entry that a panel had under the mouse."""
    order: RunCommand | None = None
    slot: str = ""


@dataclass
class Recording:
    """A run's start and its input, with the checksums that show where a replay differs."""

    opening: StartOptions = field(default_factory=StartOptions)
    only: str | None = None
    """The scene that was played alone, or None for the whole game."""
    saves: dict[str, bytes] = field(default_factory=dict)
    """The saved games that there were at its start."""
    steps: list[RecordedStep] = field(default_factory=list)
    prints: bytearray = field(default_factory=bytearray)
    """A short fingerprint of the state after each step."""
    hashes: dict[int, str] = field(default_factory=dict)
    """The start of the whole state's hash, before some of the steps."""
    final_hash: str | None = None
    """None if it ended during a transition."""
    made_by: str = ""
    """Doorsmith's version, if it was read from a file that another version wrote."""
    shares_routes: bool = True
    """Whether crowds of chasers share their routes in it."""

    def until(self, step: int) -> "Recording":
        """A copy, with only the steps before this one."""
        return replace(
            self,
            steps=self.steps[:step],
            prints=self.prints[: step * FINGERPRINT_BYTES],
            hashes={index: text for index, text in self.hashes.items() if index < step},
            final_hash=None,
        )


_Action = Annotated[str, Field(pattern=f"^{ACTION_NAME}$")]
_Axis = Annotated[float, Field(ge=-1.001, le=1.001)]


class _Repeat(Model):
    """`n` equal steps in a row."""

    n: Annotated[Integer, Field(ge=1, le=_MAX_STEPS)] = 1
    move: tuple[_Axis, _Axis] = (0.0, 0.0)
    held: tuple[_Action, ...] = ()
    pressed: tuple[_Action, ...] = ()
    clicked: str | None = None
    screen: Annotated[float, Field(ge=0, le=1e6)] | None = None
    selected: Annotated[Integer, Field(ge=0)] = 0
    order: RunCommand | None = None
    slot: str = ""


class _Input(Model):
    stretches: tuple[_Repeat, ...]


class _File(Model):
    """The stored form. Its field names are part of the format."""

    format: Literal[1]
    doorsmith: str = ""
    hash_version: Integer = HASH_VERSION
    shares_routes: Boolean = False
    hash: str | None = None
    only: Name | None = None
    opening: StartOptions = StartOptions()
    saves: dict[str, str] = Field(default_factory=dict)
    input: str
    """An `_Input` as JSON, deflated, in base64."""
    prints: str
    hashes: dict[int, str] = Field(default_factory=dict)


def write_recording(recording: Recording) -> bytes:
    stretches = tuple(_repeat(step, sum(1 for _ in equal)) for step, equal in groupby(recording.steps))
    text = json.dumps(_Input(stretches=stretches).model_dump(exclude_defaults=True), separators=(",", ":"))
    stored = _File(
        format=1,
        shares_routes=recording.shares_routes,
        hash=recording.final_hash,
        only=recording.only,
        opening=recording.opening,
        saves={name: base64.b64encode(data).decode() for name, data in recording.saves.items()},
        input=base64.b64encode(zlib.compress(text.encode(), 9)).decode(),
        prints=base64.b64encode(recording.prints).decode(),
        hashes=recording.hashes,
    )
    head = {"format": 1, "doorsmith": _this_version(), "hash_version": HASH_VERSION}
    return json.dumps(head | stored.model_dump(exclude_defaults=True), separators=(",", ":")).encode() + b"\n"


def read_recording(data: bytes, file: str) -> Recording:
    """Raises `InputError`."""
    stored = read_model(_File, data, file)
    if stored.opening.state is not None and (part := first_invalid_path(stored.opening.state)):
        raise InputError(Problem("bad-recording", file, "opening.state", f"the starting state is damaged, at {part}"))
    try:
        text = zlib.decompressobj().decompress(_decoded(stored.input, file, "input"), _MAX_INPUT_BYTES)
        stretches = _Input.model_validate_json(text).stretches
    except (zlib.error, ValidationError):
        raise InputError(Problem("bad-recording", file, "input", "this cannot be unpacked, so it is damaged")) from None
    prints = _decoded(stored.prints, file, "prints")
    length = sum(each.n for each in stretches)
    if len(prints) != length * FINGERPRINT_BYTES:
        cause = (
            f"it has input for {length} ticks but fingerprints for {len(prints) // FINGERPRINT_BYTES}, so it is damaged"
        )
        raise InputError(Problem("bad-recording", file, "input", cause))
    steps: list[RecordedStep] = []
    for each in stretches:
        controls = Controls(each.move, frozenset(each.held), frozenset(each.pressed), each.clicked)
        steps += [RecordedStep(controls, each.screen, each.selected, each.order, each.slot)] * each.n
    comparable = stored.hash_version == HASH_VERSION  # the fingerprints belong to the format, so they always are
    return Recording(
        stored.opening,
        stored.only,
        {name: _decoded(text, file, f"saves.{name}") for name, text in stored.saves.items()},
        steps,
        bytearray(prints),
        dict(stored.hashes) if comparable else {},
        stored.hash if comparable else None,
        "" if stored.doorsmith == _this_version() else stored.doorsmith,
        stored.shares_routes,
    )


def _repeat(step: RecordedStep, count: int) -> _Repeat:
    controls = step.controls
    return _Repeat(
        n=count,
        move=controls.move,
        held=tuple(sorted(controls.held)),
        pressed=tuple(sorted(controls.pressed)),
        clicked=controls.clicked,
        screen=step.screen,
        selected=step.selected,
        order=step.order,
        slot=step.slot,
    )


def _decoded(text: str, file: str, where: str) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        raise InputError(Problem("bad-recording", file, where, "this is not base64, so it is damaged")) from None


def _this_version() -> str:
    with suppress(PackageNotFoundError):
        return version("doorsmith")
    return ""
