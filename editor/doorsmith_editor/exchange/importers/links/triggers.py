"""Guessing whether a door opens at a touch, or needs a key press."""

import re
from collections.abc import Sequence

from doorsmith_editor.exchange.importers.common.link_rules import LinkTrigger
from doorsmith_editor.exchange.importers.links.inference import Candidate
from doorsmith_editor.exchange.importers.links.vocabulary import CONTROLS, NOT_A_LINK, PRESSING, says

_AT_A_TOUCH = {"instant", "auto", "automatic", "touch", "immediate", "walk", "collide", "overlap", "contact", "step"}
_USED = PRESSING | {"use", "action", "activate", "prompt"}
_SETTINGS = {"trigger", "triggered", "on", "activation", "mode", "when", "cond", "condition", "event", "type"}
_NEEDING = {"key", "requires", "required", "needs"}
_NO = {"false", "0", "no", "off"}
_YES = {"true", "1", "yes", "on"}


def guess_triggers(doors: Sequence[Candidate], from_the_side: bool) -> list[LinkTrigger]:
    """For each door of one rule. Where only some are marked as one kind, the others are the other kind."""
    stated = [_stated(door) for door in doors]
    marks = set(stated) - {None}
    opposite: LinkTrigger | None = "use" if marks == {"touch"} else "touch" if marks == {"use"} else None
    return [own or opposite or _by_its_look(door, from_the_side) for door, own in zip(doors, stated, strict=True)]


def _stated(door: Candidate) -> LinkTrigger | None:
    for key, value in door.properties.items():
        if key.startswith("@") or not isinstance(value, str):
            continue
        is_yes, is_no = value.lower() in _YES, value.lower() in _NO
        if says(key, _AT_A_TOUCH) and (is_yes or is_no):
            return "touch" if is_yes else "use"
        if says(key, _USED if is_yes or is_no else PRESSING) and not says(key, NOT_A_LINK - _NEEDING):
            return "touch" if is_no else "use"
        if says(key, _NEEDING) and (value.lower() in CONTROLS or (is_yes and says(key, CONTROLS))):
            return "use"
        if says(key, _SETTINGS):
            is_one_word = re.fullmatch(r"\w+", value)
            if says(value, _USED if is_one_word else PRESSING):
                return "use"
            if is_one_word and says(value, _AT_A_TOUCH | {"enter"}):
                return "touch"
    return None


def _by_its_look(door: Candidate, from_the_side: bool) -> LinkTrigger:
    obj = door.obj
    if (obj.sprite and obj.sprite.image and not obj.has_swatch) or says(obj.kind, PRESSING):
        return "use"
    # From the side, the player has to walk past a door in the back wall to get anywhere.
    height, width = door.level.scene.walls.shape
    half_width, half_height = (side / 2 for side in obj.size or (1, 1))
    is_inside = (
        half_width + 0.5 < obj.pos[0] < width - half_width - 0.5 and half_height < obj.pos[1] < height - half_height
    )
    return "use" if from_the_side and is_inside and says(obj.kind, {"door", "doorway"}) else "touch"
