"""Decoding, mixing and playing sound. miniaudio is loaded only to decode or to open a device."""

from doorsmith.audio.decoding import decode
from doorsmith.audio.device import open_device
from doorsmith.audio.mixer import Mixer
from doorsmith.audio.output import Output
from doorsmith.audio.sound import SAMPLE_RATE, Sound, SoundError
from doorsmith.audio.voice import Voice

__all__ = ["SAMPLE_RATE", "Mixer", "Output", "Sound", "SoundError", "Voice", "decode", "open_device"]
