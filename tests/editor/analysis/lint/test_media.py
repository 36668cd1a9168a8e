import io
import struct
import wave
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from doorsmith.audio import SoundError, decode
from doorsmith.audio.ogg import page_checksum
from doorsmith.backends.qt.images import ImageCache

TONES = Path(__file__).parents[3] / "runtime/audio"


def wav(frames, rate):
    stream = io.BytesIO()
    with wave.open(stream, "wb") as file:
        file.setparams((1, 1, rate, 0, "NONE", ""))
        file.writeframes(bytes(frames))
    return stream.getvalue()


def float_wav(samples):
    data = np.array(samples, "<f4").tobytes()
    head = struct.pack("<4s4sIHHIIHH4sI", b"WAVE", b"fmt ", 16, 3, 1, 8000, 32000, 4, 32, b"data", len(data))
    return b"RIFF" + struct.pack("<I", len(head) + len(data)) + head + data


def ogg(packet):
    """One whole page, with a right checksum."""
    page = struct.pack("<4sBBqIIIBB", b"OggS", 0, 6, 960, 1, 0, 0, 1, len(packet)) + packet
    return page[:22] + struct.pack("<I", page_checksum(page)) + page[26:]


def png(side, rows):
    """RGBA, at 16 bits a channel."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    packer, row = zlib.compressobj(1), b"\0" + b"\xff" * (8 * side)
    pixels = b"".join(packer.compress(row) for _ in range(rows)) + packer.flush()
    head = struct.pack(">IIBBBBB", side, side, 16, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def picture(kind):
    stream = io.BytesIO()
    Image.fromarray(np.random.default_rng(1).integers(0, 255, (40, 40, 3), np.uint8)).save(stream, kind)
    return stream.getvalue()


def errors(game):
    return [(each.code, str(each)) for each in game.problems() if each.severity == "error"]


BAD_SOUNDS = {
    "Ogg Opus": ogg(b"OpusHead" + bytes(11)),
    "is not a WAV": ogg(b"Speex   " + bytes(72)),
    "M4A": b"\0\0\0\x1cftypM4A " + b"\xff\xfb" * 99,
    "it is damaged": b"ID3\4\0\0\0\0\0\0" + b"\xff\xf1\x50\x80" * 99,
    "more than 10 minutes": wav(660 * 100, 100),
    "no sound in it": wav(0, 8000),
    "not numbers": float_wav([0] * 40_000 + [np.nan]),
}


@pytest.mark.parametrize("cause", BAD_SOUNDS)
def test_a_sound_that_cannot_be_played_is_named_with_the_cause(game, cause):
    with pytest.raises(SoundError):
        decode(BAD_SOUNDS[cause], "theme")
    game.write("assets/theme.ogg", BAD_SOUNDS[cause])
    game.set("hall", music="assets/theme.ogg")
    ((code, message),) = errors(game)
    assert code == "bad-sound"
    assert message.startswith("scenes/hall.json: music: assets/theme.ogg: ")
    assert cause in message


def test_sounds_that_can_be_played_pass(game):
    sounds = {f"assets/{file.name}": file.read_bytes() for file in TONES.glob("tone.*")}
    sounds |= {"assets/long.wav": wav(600 * 100, 100), "assets/float.wav": float_wav([0.5] * 99)}
    for path, data in sounds.items():
        game.write(path, data)
    game.set(music=[{"file": path} for path in sounds])
    assert len(sounds) == 5
    assert errors(game) == []


def test_a_sound_that_only_a_script_names_is_checked(game):
    game.write("assets/bell.ogg", BAD_SOUNDS["Ogg Opus"])
    assert errors(game) == []
    game.write("scripts/bell.py", "def ring(game):\n    game.play_sound('assets/bell.ogg')\n")
    assert [code for code, _ in errors(game)] == ["bad-sound"]
    game.write("scripts/bell.py", "BELL = 'assets/bell.ogg'\ndef ring(game):\n    game.play_sound('assets/bel.ogg')\n")
    assert [message.partition(";")[0][:60] for _, message in errors(game)] == [
        "scripts/bell.py: line 3: there is no file 'assets/bel.ogg'",
        "assets/bell.ogg: it is Ogg Opus, which cannot be played",
    ]


@pytest.mark.parametrize("kind", ["JPEG", "BMP", "GIF", "WEBP"])
def test_an_image_that_is_cut_short_is_named(game, kind):
    game.set(transition={"image": "assets/logo"})
    game.write("assets/logo", data := picture(kind))
    assert errors(game) == []
    game.write("assets/logo", data[: len(data) * 3 // 4])
    assert [code for code, _ in errors(game)] == ["bad-image"]


def test_a_file_that_is_no_font_is_named(game):
    game.write("assets/pixel.ttf", b"\0\1\0\0" + bytes(99))
    game.set(display={"font": "assets/pixel.ttf"})
    assert [code for code, _ in errors(game)] == ["bad-font"]


def test_a_16_bit_image_over_qts_own_limit_is_drawn(qapp):
    image = ImageCache({"big.png": png(5800, 5800)}.__getitem__).get("big.png")
    assert image.pixelColor(5799, 5799).name() == "#ffffff"
