"""Turning a sound file's bytes into samples."""

import re
from contextlib import closing

import numpy as np

from doorsmith.audio.ogg import is_intact
from doorsmith.audio.sound import SAMPLE_RATE, Samples, Sound, SoundError

MAX_SECONDS = 600
_CHUNK = 16_384
_SIGNATURES = (b"RIFF", b"RIFX", b"RF64", b"riff", b"FORM", b"OggS", b"fLaC", b"ID3")
_MP3_FRAME = re.compile(rb"\xff[\xe0-\xff]")
_NOT_A_SOUND = "it is damaged, or is not a WAV, Ogg Vorbis, MP3 or FLAC file"


def decode(data: bytes, name: str) -> Sound:
    """Decode WAV, Ogg Vorbis, MP3 or FLAC. `name` is for messages.

    Raises `SoundError` if the data is none of these, is damaged or empty, or lasts more than ten minutes.
    """
    import miniaudio

    check_wrapping(data, name)
    pcm = bytearray()
    try:
        rate = _rate_to_decode_at(data)
        # In chunks, since a small file can hold hours of silence and its header may say otherwise.
        with closing(miniaudio.stream_memory(data, miniaudio.SampleFormat.FLOAT32, 2, rate, _CHUNK)) as chunks:
            for chunk in chunks:
                pcm += chunk
                if len(pcm) // 8 > MAX_SECONDS * rate:
                    raise SoundError(f"{name}: it lasts more than {MAX_SECONDS // 60} minutes; shorten it")
    except miniaudio.MiniaudioError as error:
        raise SoundError(f"{name}: {_NOT_A_SOUND}") from error
    return Sound(_resample(np.frombuffer(pcm, np.float32).reshape(-1, 2), rate), name)


def check_wrapping(data: bytes, name: str) -> None:
    """Raises `SoundError` for what is plainly no sound. It runs no decoder, so it is safe for any file."""
    if data[:4] == b"OggS" and not is_intact(data):
        raise SoundError(f"{name}: it is damaged, cut short or empty; export it again")
    if not (data.startswith(_SIGNATURES) or _MP3_FRAME.search(data, 0, 1 << 16)):
        raise SoundError(f"{name}: {_NOT_A_SOUND}")


def _rate_to_decode_at(data: bytes) -> int:
    """The file's own rate where that is usual: miniaudio's resampler starts from silence, which clicks in a loop."""
    import miniaudio

    readers = {b"RIFF": miniaudio.wav_get_info, b"OggS": miniaudio.vorbis_get_info, b"fLaC": miniaudio.flac_get_info}
    reader = readers.get(data[:4])
    try:
        rate: int = reader(data).sample_rate if reader else SAMPLE_RATE
    except ZeroDivisionError as error:
        raise miniaudio.DecodeError("the sample rate is zero") from error
    return rate if rate <= 48_000 else SAMPLE_RATE  # higher rates need miniaudio's low-pass filter


def _resample(source: Samples, rate: int) -> Samples:
    if rate == SAMPLE_RATE or not len(source):
        return source
    result = np.empty((max(1, round(len(source) * SAMPLE_RATE / rate)), 2), np.float32)
    for start in range(0, len(result), _CHUNK):
        at = np.arange(start, min(start + _CHUNK, len(result))) * (len(source) / len(result))
        index = at.astype(np.intp)
        before, after = source[index], source[(index + 1) % len(source)]
        result[start : start + _CHUNK] = before + (after - before) * (at - index)[:, None]
    return result
