"""Loading a scene's bank, assets and systems, without holding up the overlay."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

from doorsmith.assets import LoadPlan
from doorsmith.banks.build import BankEntry
from doorsmith.core.breaths import Breathing
from doorsmith.scenes.curtain import Curtain
from doorsmith.scenes.scene import Scene
from doorsmith.scenes.soundscape import decode_sound
from doorsmith.scenes.stage import Stage

T = TypeVar("T")
_CROWDED = 1000
_PATIENCE = 0.002  # so that small files do not each cost a frame

BANK_READ, ASSETS_READ, SYSTEMS_READY = 0.15, 0.45, 0.75
"""The overlay's progress at the end of each part. The rest is for making the entities."""


def as_bytes(data: bytes, path: str) -> bytes:
    """The decoder for images, which only the presentation adapter can decode."""
    return data


def load_scene(stage: Stage, entry: BankEntry, curtain: Curtain) -> Generator[None, None, Scene]:
    """Raises `InputError`. If it fails or is closed, all that it made is ended."""
    curtain.destination, curtain.progress = entry.name, 0.0
    bank = entry.load() if entry.resident else (yield from _in_background(entry.load, curtain))
    if len(bank.scene.entities) >= _CROWDED and not (curtain.is_cut or curtain.overlay):
        yield from curtain.wait()  # the first scene of a run has had no overlay so far
    scene = Scene(bank, stage.build, stage.world, stage.assets.scope(), stage.listen, stage.registrations)
    plan = LoadPlan()
    for texture in bank.textures:
        plan.add(f"image {texture.image}", partial(scene.assets.load, texture.image, as_bytes))
    steps = len(bank.textures) + len(bank.sounds)
    try:
        for done, _ in enumerate(plan.run(), 1):
            curtain.progress = BANK_READ + done / steps * (ASSETS_READ - BANK_READ)
            yield from curtain.breathe()
        for done, sound in enumerate(bank.sounds, len(bank.textures) + 1):
            yield from _in_background(partial(scene.assets.load, sound, decode_sound), curtain)
            curtain.progress = BANK_READ + done / steps * (ASSETS_READ - BANK_READ)
        for share in stage.systems.load(scene):
            curtain.progress = ASSETS_READ + share * (SYSTEMS_READY - ASSETS_READ)
            yield from curtain.wait()
    except BaseException:
        stage.systems.destroy(scene)
        stage.world.discard_deferred()
        scene._end()
        scene.assets.dispose()
        raise
    return scene


def _in_background(work: Callable[[], T], curtain: Curtain) -> Breathing[T]:
    """Inflating a bank or decoding music can take many frames. With no overlay to keep moving, it is done here."""
    if not curtain.overlay:
        return work()
    with ThreadPoolExecutor(1, "doorsmith-loading") as worker:
        outcome = worker.submit(work)
        while wait([outcome], timeout=_PATIENCE).not_done:
            yield
    return outcome.result()
