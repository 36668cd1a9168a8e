import io
import wave

from doorsmith_editor.ui.play.decoded_sounds import DecodedSounds

BYTES_A_FRAME = 8


def silence(frames):
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 44_100, 0, "NONE", ""))
        file.writeframes(bytes(2 * frames))
    return data.getvalue()


def test_a_sound_is_decoded_again_only_once_it_is_edited_or_crowded_out():
    sounds = DecodedSounds(250 * BYTES_A_FRAME)
    step, door = (sounds.decode(silence(100), name) for name in ("step.wav", "door.wav"))
    assert sounds.decode(silence(1000), "music.wav").length == 1000
    assert sounds.decode(silence(100), "step.wav") is step
    assert sounds.decode(silence(90), "step.wav").length == 90
    assert sounds.decode(silence(100), "door.wav") is not door
