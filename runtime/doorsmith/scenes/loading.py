"""Loading a scene's bank, assets and systems, without holding up the overlay."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from doorsmith.assets import LoadPlan
from doorsmith.banks.build import Bank, BankEntry
from doorsmith.scenes.curtain import Curtain
from doorsmith.scenes.scene import Scene
from doorsmith.scenes.soundscape import decode_sound
from doorsmith.scenes.stage import Stage

BANK_READ, ASSETS_READ, SYSTEMS_READY = 0.15, 0.45, 0.75
"""The overlay's progress at the end of each part. The rest is for making the entities."""


def as_bytes(data: bytes, path: str) -> bytes:
    """The decoder for images, which only the presentation adapter can decode."""
    return data


def load_scene(stage: Stage, entry: BankEntry, curtain: Curtain) -> Generator[None, None, Scene]:
    """Raises `InputError`. If it fails or is closed, all that it made is ended."""
    curtain.destination, curtain.progress = entry.name, 0.0
    bank = yield from _read_bank(entry, curtain)
    scene, plan = Scene(bank, stage.build.tilesets, stage.world, stage.assets.scope(), stage.listen), LoadPlan()
    for texture in bank.textures:
        plan.add(f"image {texture.image}", partial(scene.assets.load, texture.image, as_bytes))
    for sound in bank.sounds:
        plan.add(f"sound {sound}", partial(scene.assets.load, sound, decode_sound))
    try:
        for share in plan.run():
            curtain.progress = BANK_READ + share * (ASSETS_READ - BANK_READ)
            yield from curtain.breathe()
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


def _read_bank(entry: BankEntry, curtain: Curtain) -> Generator[None, None, Bank]:
    if entry.resident or not curtain.overlay:
        return entry.load()
    with ThreadPoolExecutor(1, "doorsmith-bank") as worker:
        reading = worker.submit(entry.load)
        while not reading.done():
            yield
    return reading.result()
