"""The names of an Aseprite file's tags as clips, and the order of their frames."""

import re
from itertools import cycle, islice
from typing import NamedTuple

from doorsmith.model.io.aseprite.chunks import MAX_FRAMES, AsepriteFile, Tag, UnsupportedError

_MAX_STEPS = 16 * MAX_FRAMES
_SIDEWAYS = {"left": "west", "right": "east"}
_FROM_ABOVE = {"up": "north", "down": "south"}


class Animation(NamedTuple):
    frames: list[int]
    loops: bool


def animations(file: AsepriteFile) -> dict[str, Animation]:
    """By clip name. Of tags with one name the first counts, and an animated file with none is all idle."""
    last = len(file.frames) - 1
    tags = file.tags or ([Tag("idle", 0, last, False, False, 0)] if last else [])
    names = ["_".join(re.split(r"[\s-]+", tag.name.strip().lower()))[:190] for tag in tags]
    # From the side, attack_up is a clip of its own.
    is_from_above = any(re.fullmatch("(idle|walk)_(up|down)", name) for name in names)
    facings = _SIDEWAYS | _FROM_ABOVE if is_from_above else _SIDEWAYS
    found: dict[str, Animation] = {}
    steps = 0
    for name, tag in zip(names, tags, strict=True):
        stem, _, ending = name.rpartition("_")
        clip = f"{stem}_{facings[ending]}" if stem and ending in facings else name
        if clip and clip not in found and tag.first <= min(tag.last, last):
            found[clip] = _animation(tag._replace(last=min(tag.last, last)))
            if (steps := steps + len(found[clip].frames)) > _MAX_STEPS:
                raise UnsupportedError(f"its tags, with their repeats, can play at most {_MAX_STEPS} frames in all")
    return found


def _animation(tag: Tag) -> Animation:
    frames = list(range(tag.first, tag.last + 1))[:: -1 if tag.reverse else 1]
    length = len(frames) * tag.repeats
    if tag.ping_pong and len(frames) > 1:
        length -= tag.repeats - 1  # a frame at which it turns shows once
        frames += frames[-2:0:-1]
    if not tag.repeats or length > MAX_FRAMES:
        return Animation(frames, loops=True)
    return Animation(list(islice(cycle(frames), length)), loops=False)
