import io
import wave
from pathlib import Path

import numpy as np
import pytest

from doorsmith.audio import SoundError, decode
from doorsmith.audio.decoding import decode_when_heard


def wav(samples, rate):
    stream = io.BytesIO()
    with wave.open(stream, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((np.asarray(samples) * 32767).astype("<i2").tobytes())
    return stream.getvalue()


def tone(rate):
    return 0.5 * np.cos(2 * np.pi * 100 * np.arange(rate) / rate)


@pytest.mark.parametrize("rate", [8000, 22050, 44100, 48000])
def test_usual_rates_are_converted_with_both_ends_fit_to_loop(rate):
    sound = decode(wav(tone(rate), rate), "tone.wav")
    assert sound.seconds == 1
    assert np.allclose(sound.samples, tone(44100)[:, None], atol=0.001)


def test_a_high_rate_keeps_its_length():
    assert decode(wav(tone(96000), 96000), "tone.wav").seconds == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize("name", ["tone.ogg", "tone.mp3", "tone.flac"])
def test_compressed_formats(name):
    """Each file is a fifth of a second at 440 Hz."""
    sound = decode(Path(__file__).with_name(name).read_bytes(), name)
    spectrum = np.abs(np.fft.rfft(sound.samples[:, 0]))
    assert spectrum.argmax() / sound.seconds == pytest.approx(440, abs=5)


@pytest.mark.parametrize("name", ["tone.ogg", "tone.mp3", "tone.flac", "tone.wav"])
def test_a_sound_that_is_decoded_when_heard_is_the_same_and_its_damage_is_found_at_once(name):
    data = wav(tone(8000), 8000) if name == "tone.wav" else Path(__file__).with_name(name).read_bytes()
    lazy, eager = decode_when_heard(data, name), decode(data, name)
    assert lazy.seconds == eager.seconds
    assert np.array_equal(lazy.samples, eager.samples)
    with pytest.raises(SoundError, match=name):
        decode_when_heard(data[:30], name)


@pytest.mark.parametrize(
    "data", [b"", b"not a sound", b"OggS" + bytes(99), b"fLaC", wav([], 8000), wav([0], 8000)[:30]]
)
def test_bad_data_is_refused_by_name(data):
    with pytest.raises(SoundError, match=r"^bad\.wav: "):
        decode(data, "bad.wav")


def test_a_small_file_that_lasts_for_hours_is_refused():
    with pytest.raises(SoundError, match="more than 10 minutes"):
        decode(wav(np.zeros(100_000), 1), "long.wav")


def test_an_ogg_damaged_anywhere_is_refused_before_it_can_crash_the_decoder():
    whole = Path(__file__).with_name("tone.ogg").read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x80]) + whole[at + 1 :]):
            with pytest.raises(SoundError):
                decode(damaged, "tone.ogg")
    assert decode(whole + b"TAG" + bytes(125), "tagged.ogg").seconds == 0.2
