"""Sound through Web Audio. The browser decodes and mixes, on threads of its own, so a slow frame does not crackle."""

import weakref
from itertools import count

from doorsmith.audio import Mixer, Sound
from doorsmith.audio.output import check_seconds
from doorsmith.audio.voice import Playhead
from doorsmith.backends.web.page_api import PageAudio


class WebSound(Sound):
    """Stands for a file that the page keeps decoded for as long as this lasts."""

    def __init__(self, page: PageAudio, path: str, file: str) -> None:
        super().__init__([0.0], path)
        self.file = file
        page.load(file)
        weakref.finalize(self, page.unload, file)


class WebOutput:
    """An `Output` that keeps one of the page's voices in step with each of the mixer's."""

    def __init__(self, page: PageAudio, mixer: Mixer) -> None:
        self._page = page
        self._mixer = mixer
        self._numbers = count()
        self._voices: dict[Playhead, tuple[int, float]] = {}
        """The page's number for each, and the gain that it was last given."""
        self._paused = False

    def advance(self, seconds: float) -> None:
        check_seconds(seconds)
        if self._paused != self._mixer.paused:
            self._paused = self._mixer.paused
            self._page.setPaused(self._paused)
        for head in self._mixer.playheads():
            if head.stopped or not self._keep_playing(head):
                self._end(head)
        self._mixer.skip(0)

    def close(self) -> None:
        for head in self._mixer.playheads():
            self._end(head)
        self._mixer.skip(0)

    def _keep_playing(self, head: Playhead) -> bool:
        """Start the voice, or update its gain. False if it has ended."""
        gain = self._mixer.gain_of(head)
        if head in self._voices:
            number, last_gain = self._voices[head]
            if gain != last_gain:
                self._page.setGain(number, gain)
        elif isinstance(head.sound, WebSound):
            number = next(self._numbers)
            self._page.play(number, head.sound.file, gain, head.loop, head.pan)
        else:
            return False
        self._voices[head] = number, gain
        return self._page.isPlaying(number)

    def _end(self, head: Playhead) -> None:
        if voice := self._voices.pop(head, None):
            self._page.stop(voice[0])
        head.release()
