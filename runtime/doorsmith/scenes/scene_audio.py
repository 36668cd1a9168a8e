"""The sounds of a run: music, effects, and the entities that own them. None of it is state."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

import doorsmith.audio as audio
from doorsmith.assets import AssetScope
from doorsmith.audio.output import SilentOutput
from doorsmith.audio.voice import Bus
from doorsmith.core.events import EventScope
from doorsmith.core.problems import InputError
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.world import World
from doorsmith.host import Host
from doorsmith.model.components.effects import Sound
from doorsmith.model.io.media import sound_error

T = TypeVar("T")


@dataclass(eq=False)
class _ActiveVoice:
    voice: audio.Voice
    owner: Entity | None
    release_slot: Callable[[], None]


class SceneAudio:
    """Plays the current scene's music and effects, and each entity's `Sound` component."""

    def __init__(self, world: World, notices: EventScope, host: Host) -> None:
        self.mixer = audio.Mixer()
        self._world = world
        self._notices = notices
        self._host = host
        self._device_was_tried = False
        self._output: audio.Output = SilentOutput(self.mixer)
        self._scope: AssetScope | None = None
        self._playing: list[_ActiveVoice] = []
        self._music: audio.Voice | None = None
        self._entity_voices: dict[Entity, audio.Voice | None] = {}
        self._waiting_to_start: dict[Entity, None] = {}
        world.on_component_set(Sound, self._on_component)
        world.events.on("enabled", lambda event: self._on_component(event["entity"], event["entity"].get(Sound)))
        world.events.on("disabled", lambda event: self._silence([event["entity"]]))
        world.events.on("destroying", lambda event: self._silence(event["entities"]))

    @property
    def quiet(self) -> bool:
        """Whether the mixer has let go of every sound."""
        self.advance(0)
        return not self._playing

    def decode(self, data: bytes, path: str) -> audio.Sound:
        """The decoder to give an asset scope. Raises `InputError`."""
        try:
            return self._host.decode_sound(data, path)
        except audio.SoundError as error:
            raise sound_error(path, error) from None

    def begin_scene(self, scope: AssetScope, music: str | None, volume: float) -> None:
        self._scope = scope
        # The player's loops were stopped with the rest.
        self._waiting_to_start |= dict.fromkeys(entity for entity in self._entity_voices if entity[Sound].loop)
        if music:
            self.play_or_report(lambda: self.play_music(music, volume))

    def end_scene(self) -> None:
        self._scope = None
        for playing in self._playing:
            playing.voice.stop()

    def play(
        self, path: str, volume: float = 1.0, loop: bool = False, owner: Entity | None = None, bus: Bus = "effects"
    ) -> audio.Voice:
        """Raises `InputError` for a missing or damaged file. Between scenes, or for an inactive owner, it is silent."""
        if self._scope is None or (owner and not (owner.alive and owner.active)):
            return silent_voice()
        sound = self._scope.load(path, self.decode).get()
        self._open_device()
        voice = self.mixer.play(sound, volume, loop, bus=bus)
        # The slot is not used again while the mixer may still be reading for it.
        self._playing.append(_ActiveVoice(voice, owner, self._world.slots.hold([owner.slot] if owner else [])))
        return voice

    def play_music(self, path: str | None, volume: float = 1.0) -> None:
        if self._music:
            self._music.stop()
        self._music = self.play(path, volume, loop=True, bus="music") if path else None

    def play_effect(self, path: str | None) -> None:
        if path:
            self.play_or_report(lambda: self.play(path))

    def play_or_report(self, play: Callable[[], T]) -> T | None:
        """Call `play`. If a file is missing or damaged, log that and give None."""
        try:
            return play()
        except InputError as error:
            self._notices.emit("log", text=str(error))
            return None

    def advance(self, seconds: float) -> None:
        """Once a frame: start the entities' new sounds, and forget the voices that have ended."""
        while self._waiting_to_start and self._scope:
            self._start_entity_sound(self._waiting_to_start.popitem()[0])
        self._output.advance(seconds)
        for each in self._playing.copy():
            if each.voice.released:
                self._playing.remove(each)
                each.release_slot()

    def close(self) -> None:
        self.end_scene()
        self._output.close()
        while self._playing:
            self._playing.pop().release_slot()

    def _open_device(self) -> None:
        # Not until the first sound, so that a silent game neither waits for a device nor complains of one.
        if self._device_was_tried:
            return
        self._device_was_tried = True
        if output := self._host.open_output(self.mixer):
            self._output = output
        else:
            self._notices.emit("log", text="There is no sound device, so the game runs silently.")

    def _on_component(self, entity: Entity, sound: Sound | None) -> None:
        if voice := self._entity_voices.pop(entity, None):
            voice.stop()
        if sound:
            self._entity_voices[entity] = self._waiting_to_start[entity] = None

    def _start_entity_sound(self, entity: Entity) -> None:
        if entity in self._entity_voices and (sound := entity.get(Sound)) and (file := sound.file):
            self._entity_voices[entity] = self.play_or_report(lambda: self.play(file, sound.volume, sound.loop, entity))

    def _silence(self, entities: Iterable[Entity]) -> None:
        owners = set(entities)
        for owner in owners & self._entity_voices.keys():
            del self._entity_voices[owner]
        for playing in self._playing:
            if playing.owner in owners:
                playing.voice.stop()


def silent_voice() -> audio.Voice:
    """A voice that has already ended."""
    mixer = audio.Mixer()
    voice = mixer.play(audio.Sound(np.zeros((1, 2), np.float32), "silence"))
    voice.stop()
    mixer.skip(0)
    return voice
