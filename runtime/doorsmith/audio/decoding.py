"""Turning a sound file's bytes into samples, and finding out quickly whether that would work."""

import re
from collections.abc import Generator
from contextlib import closing
from typing import Any

import numpy as np

from doorsmith.audio.ogg import is_intact
from doorsmith.audio.sound import SAMPLE_RATE, LazySound, Samples, Sound, SoundError

MAX_SECONDS = 600
_CHUNK = 16_384
_SIGNATURES = (b"RIFF", b"RIFX", b"RF64", b"riff", b"FORM", b"OggS", b"fLaC", b"ID3")
_MP3_FRAME = re.compile(rb"\xff[\xe0-\xff]")
_NOT_A_SOUND = "it is damaged, or is not a WAV, Ogg Vorbis, MP3 or FLAC file"
_OTHER_CODECS = {
    "Ogg Opus": re.compile(rb"OggS.{24}OpusHead", re.DOTALL),
    "Ogg FLAC": re.compile(rb"OggS.{24}\x7fFLAC", re.DOTALL),
    "MP4 audio (M4A)": re.compile(rb".{4}ftyp", re.DOTALL),
    "WebM": re.compile(rb"\x1a\x45\xdf\xa3"),
}
"""Often saved under the name of a format that can be played."""


def decode(data: bytes, name: str) -> Sound:
    """Decode WAV, Ogg Vorbis, MP3 or FLAC. `name` is for messages.

    Raises `SoundError` if the data is none of these, is damaged or empty, or lasts more than ten minutes.
    """
    _check_container(data, name)
    samples, rate = _at_its_own_rate(data, name)
    return Sound(_resample(samples, rate), name)


def decode_when_heard(data: bytes, name: str) -> Sound:
    """`decode`, for a run with no device. It does now only what it must to find the sound's length, or any damage."""
    _check_container(data, name)
    header = _header(data, name) if data.startswith(b"OggS") else None  # its checksums have shown that it is whole
    if header and 0 < header.duration < MAX_SECONDS - 1:
        frames, rate = header.num_frames, header.sample_rate
    else:
        samples, rate = _at_its_own_rate(data, name)
        frames = Sound(samples, name).length
    return LazySound(_resampled_length(frames, rate), name, lambda: decode(data, name))


def check(data: bytes, name: str) -> Generator[None, None, None]:
    """Raises `SoundError` where `decode` would. It keeps no samples, and yields often.

    Decoding all of a game's music takes seconds, so a file whose header gives its length is only begun.
    """
    import miniaudio

    _check_container(data, name)
    header = _header(data, name)
    rate = _rate_to_decode_at(header)
    is_empty = True
    if data.startswith(b"ID3") or _MP3_FRAME.match(data):
        header = _mp3_header(data)
    # Any sample of a floating-point WAV may be NaN.
    is_float = data.startswith(b"RIFF") and header.sample_format == miniaudio.SampleFormat.FLOAT32
    start_is_enough = header and 0 < header.duration < MAX_SECONDS - 1 and not is_float
    with closing(_chunks(data, name, rate)) as chunks:
        for chunk in chunks:
            Sound(_samples(chunk), name)
            if start_is_enough:
                return
            is_empty = False
            yield
    if is_empty:
        raise SoundError(f"{name}: there is no sound in it")


def _at_its_own_rate(data: bytes, name: str) -> tuple[Samples, int]:
    rate = _rate_to_decode_at(_header(data, name))
    pcm = bytearray()
    for chunk in _chunks(data, name, rate):
        pcm += chunk
    return _samples(pcm), rate


def _check_container(data: bytes, name: str) -> None:
    for codec, signature in _OTHER_CODECS.items():
        if signature.match(data):
            raise SoundError(f"{name}: it is {codec}, which cannot be played; convert it to Ogg Vorbis, MP3 or WAV")
    if data[:4] == b"OggS" and not is_intact(data):
        raise SoundError(f"{name}: it is damaged, cut short or empty; export it again")
    if not (data.startswith(_SIGNATURES) or _MP3_FRAME.search(data, 0, 1 << 16)):
        raise SoundError(f"{name}: {_NOT_A_SOUND}")


def _header(data: bytes, name: str) -> Any:
    """The `miniaudio.SoundFileInfo` of a WAV, Ogg or FLAC file. None for any other."""
    import miniaudio

    readers = {b"RIFF": miniaudio.wav_get_info, b"OggS": miniaudio.vorbis_get_info, b"fLaC": miniaudio.flac_get_info}
    try:
        return readers[data[:4]](data) if data[:4] in readers else None
    except (miniaudio.MiniaudioError, ZeroDivisionError) as error:  # the second is for a sample rate of zero
        raise SoundError(f"{name}: {_NOT_A_SOUND}") from error


def _mp3_header(data: bytes) -> Any:
    """None if it is not an MP3: other formats can have an ID3 tag too."""
    import miniaudio

    try:
        return miniaudio.mp3_get_info(data)
    except (miniaudio.MiniaudioError, ZeroDivisionError):
        return None


def _rate_to_decode_at(header: Any) -> int:
    """The file's own rate where that is usual: miniaudio's resampler starts from silence, which clicks in a loop."""
    rate: int = header.sample_rate if header else SAMPLE_RATE
    return rate if rate <= 48_000 else SAMPLE_RATE  # higher rates need miniaudio's low-pass filter


def _chunks(data: bytes, name: str, rate: int) -> Generator[bytes, None, None]:
    """In chunks, since a small file can hold hours of silence and its header may say otherwise."""
    import miniaudio

    frames = 0
    try:
        with closing(miniaudio.stream_memory(data, miniaudio.SampleFormat.FLOAT32, 2, rate, _CHUNK)) as chunks:
            for chunk in chunks:
                frames += len(chunk) // 2
                if frames > MAX_SECONDS * rate:
                    raise SoundError(f"{name}: it lasts more than {MAX_SECONDS // 60} minutes; shorten it")
                yield chunk.tobytes()
    except miniaudio.MiniaudioError as error:
        raise SoundError(f"{name}: {_NOT_A_SOUND}") from error


def _samples(pcm: bytes | bytearray) -> Samples:
    return np.frombuffer(pcm, np.float32).reshape(-1, 2)


def _resampled_length(frames: int, rate: int) -> int:
    return max(1, round(frames * SAMPLE_RATE / rate))


def _resample(source: Samples, rate: int) -> Samples:
    if rate == SAMPLE_RATE or not len(source):
        return source
    result = np.empty((_resampled_length(len(source), rate), 2), np.float32)
    for start in range(0, len(result), _CHUNK):
        at = np.arange(start, min(start + _CHUNK, len(result))) * (len(source) / len(result))
        index = at.astype(np.intp)
        before, after = source.take(index, axis=0), source.take(index + 1, axis=0, mode="wrap")
        result[start : start + _CHUNK] = before + (after - before) * (at - index)[:, None]
    return result
