"""The player's options, and their file."""

import json
from collections.abc import Callable
from typing import Annotated

from pydantic import ConfigDict, Field

from doorsmith.audio import Mixer
from doorsmith.core.problems import InputError
from doorsmith.model.game.input_actions import Buttons, Keys
from doorsmith.model.game.key_names import key_codes
from doorsmith.model.game.skin import TextSpeed
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.schema.base import Boolean, FileModel, Integer
from doorsmith.save import Storage

OPTIONS_FILE = "options.json"
FULL_VOLUME = 10

VolumeLevel = Annotated[Integer, Field(ge=0, le=FULL_VOLUME)]


class Options(FileModel):
    """The stored form. Its field names are part of the format."""

    model_config = ConfigDict(extra="ignore")  # a later version of the game may have written more

    master: VolumeLevel = FULL_VOLUME
    music: VolumeLevel = FULL_VOLUME
    effects: VolumeLevel = FULL_VOLUME
    full_screen: Boolean | None = None
    """None leaves it to the game."""
    language: str | None = None
    """None leaves it to the system."""
    text_speed: TextSpeed | None = None
    """None leaves it to the game."""
    keys: dict[str, Keys] = Field(default_factory=dict)
    """Only the actions that the player has rebound."""
    buttons: dict[str, Buttons] = Field(default_factory=dict)

    def set_volumes(self, mixer: Mixer) -> None:
        mixer.master_volume = _gain(self.master)
        mixer.bus_volumes = {"music": _gain(self.music), "effects": _gain(self.effects)}


class OptionsStore:
    """Holds the options, and writes each change at once. What cannot be read or written goes to `log`."""

    def __init__(self, storage: Storage, log: Callable[[str], None]) -> None:
        self.options = Options()
        self.on_change: Callable[[], None] = lambda: None
        self._storage = storage
        self._log = log

    def load(self) -> None:
        try:
            data = self._storage.read(OPTIONS_FILE)
            options = Options() if data is None else read_model(Options, data, OPTIONS_FILE)
        except (OSError, InputError) as error:
            self._log(f"The options cannot be read, so the defaults are used: {error}")
            return
        keys = {action: names for action, names in options.keys.items() if all(map(key_codes, names))}
        for action in options.keys.keys() - keys.keys():
            self._log(f"{OPTIONS_FILE}: keys.{action}: one of these is no key, so the game's own are used.")
        self.options = options.changed(keys=keys)
        self.on_change()

    def change(self, **fields: object) -> None:
        self.options = self.options.changed(**fields)
        self.on_change()
        text = json.dumps({"format": 1} | self.options.model_dump(mode="json", exclude_defaults=True), indent=2)
        try:
            self._storage.write(OPTIONS_FILE, text.encode() + b"\n")
        except OSError as error:
            self._log(f"The options cannot be saved, so they last only until the game ends: {error}")


def _gain(level: int) -> float:
    """Squared, so that the steps sound about even."""
    return (level / FULL_VOLUME) ** 2
