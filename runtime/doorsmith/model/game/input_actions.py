"""The game's input actions, and the keys and gamepad buttons that are bound to them."""

import re
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import AfterValidator

from doorsmith.core.input import ACTION_NAME, BUILT_IN_ACTIONS
from doorsmith.model.schema.base import Boolean, Model, Name

Keys = tuple[Name, ...]
"""Key names, such as W, Space, Return, Esc, Left and Shift. `key_names` has them all."""

Button = Literal[
    "A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "LS", "RS", "Up", "Down", "Left", "Right", "Guide"
]
"""A place on a gamepad, named as on an Xbox pad, in the order of the W3C standard mapping."""
BUTTONS: tuple[Button, ...] = get_args(Button)
Buttons = tuple[Button, ...]


ACTION_NAME_RULE = "use up to 40 lower-case letters, digits and _, starting with a letter"


def _check_name(name: str) -> str:
    if not re.fullmatch(ACTION_NAME, name):
        raise ValueError(f"cannot name an action: {ACTION_NAME_RULE}")
    if name in BUILT_IN_ACTIONS:
        raise ValueError("is a built-in action; bind it under keys and buttons")
    return name


ActionName = Annotated[str, AfterValidator(_check_name)]


class InputAction(Model):
    """Something more that the player can press."""

    title: Name | None = None
    """What the player is told it is called. Made from its name if not given."""
    keys: Keys = ()
    """Its keys."""
    buttons: Buttons = ()
    """Its gamepad buttons."""
    touch: Boolean = True
    """Whether it has a button on a touch screen."""


class ActionInfo(NamedTuple):
    """A built-in or a declared action, with its defaults filled in."""

    name: str
    title: str
    keys: Keys
    buttons: Buttons
    touch: bool
    """Whether it has a touch button. The four directions have none, as a stick does for them."""


class InputMap(Model):
    """The keys for each built-in action."""

    up: Keys = ("Up", "W")
    """Walks north, climbs, and moves up a menu."""
    down: Keys = ("Down", "S")
    """Walks south, climbs down, drops through a platform, and moves down a menu."""
    left: Keys = ("Left", "A")
    """Walks west."""
    right: Keys = ("Right", "D")
    """Walks east."""
    use: Keys = ("E", "Space", "Return", "Enter")
    """Uses a thing, reads on, and picks from a menu."""
    jump: Keys = ("Space", "Z", "K")
    """Jumps. In a platformer scene, a key that jumps does not also use."""
    attack: Keys = ("X", "J")
    """Attacks."""
    menu: Keys = ("Esc",)
    """Opens and closes the pause menu."""


class ButtonMap(Model):
    """The gamepad buttons for each built-in action. The left stick always moves."""

    up: Buttons = ("Up",)
    """Walks north, climbs, and moves up a menu."""
    down: Buttons = ("Down",)
    """Walks south, climbs down, drops through a platform, and moves down a menu."""
    left: Buttons = ("Left",)
    """Walks west."""
    right: Buttons = ("Right",)
    """Walks east."""
    use: Buttons = ("A", "Y")
    """Uses a thing, reads on, and picks from a menu."""
    jump: Buttons = ("A",)
    """Jumps. In a platformer scene, a button that jumps does not also use."""
    attack: Buttons = ("X",)
    """Attacks."""
    menu: Buttons = ("Start",)
    """Opens and closes the pause menu."""
