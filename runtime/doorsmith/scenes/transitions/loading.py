"""Loading a scene's bank, assets and systems, without holding up the overlay."""

from collections.abc import Callable, Generator
from concurrent.futures import Executor, wait
from functools import partial
from typing import TypeVar

from doorsmith.assets import LoadPlan
from doorsmith.banks.build import BankEntry, Download
from doorsmith.core.incremental import IncrementalTask
from doorsmith.core.texts import named
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.live_scene import LiveScene
from doorsmith.scenes.transitions.transition_state import Frames, TransitionState

T = TypeVar("T")
_LARGE_SCENE_ENTITIES = 1000
_THREAD = "doorsmith-loading"
_WAIT_SECONDS = 0.002  # so that small files do not each cost a frame

BANK_READ = 0.1
ASSETS_DOWNLOADED = 0.35
ASSETS_READ = 0.45
SYSTEMS_READY = 0.75
"""The overlay's progress at the end of each part. The rest is for making the entities."""


def as_bytes(data: bytes, path: str) -> bytes:
    """The decoder for images, which only the presentation adapter can decode."""
    return data


def load_scene(context: RunContext, entry: BankEntry, transition: TransitionState) -> Generator[None, None, LiveScene]:
    """Step 7 of a transition. Raises `InputError`. If it fails or is closed, all that it made is ended."""
    transition.destination = named(entry.name, "scene")
    transition.progress = 0.0
    yield from _wait_for(entry.download(), transition, 0, BANK_READ)
    with context.host.new_executor(_THREAD) as worker:
        bank = entry.load() if entry.resident else (yield from _in_background(entry.load, transition, worker))
    assets = [*(texture.image for texture in bank.textures), *bank.sounds]
    yield from _wait_for(context.build.download_assets(assets), transition, BANK_READ, ASSETS_DOWNLOADED)
    if len(bank.scene.entities) >= _LARGE_SCENE_ENTITIES and not (transition.is_cut or transition.overlay):
        yield from transition.wait()  # the first scene of a run has had no overlay so far
    scene = LiveScene(bank, context.build, context.world, context.assets.scope(), context.registrations)
    plan = LoadPlan()
    for texture in bank.textures:
        plan.add(f"image {texture.image}", partial(scene.assets.load, texture.image, as_bytes))
    start = max(BANK_READ, transition.progress)
    try:
        for done, _ in enumerate(plan.run(), 1):
            transition.progress = start + done / len(assets) * (ASSETS_READ - start)
            yield from transition.yield_to_overlay()
        with context.host.new_executor(_THREAD) as worker:
            for done, sound in enumerate(bank.sounds, len(bank.textures) + 1):
                load = partial(scene.assets.load, sound, context.sounds.decode)
                if context.assets.is_resident(sound, context.sounds.decode):
                    load()
                else:
                    yield from _in_background(load, transition, worker)
                transition.progress = start + done / len(assets) * (ASSETS_READ - start)
        for share in context.systems.load(scene):
            transition.progress = ASSETS_READ + share * (SYSTEMS_READY - ASSETS_READ)
            yield from transition.wait()
    except BaseException:
        context.systems.destroy(scene)
        context.world.discard_deferred()
        scene.end()
        scene.assets.dispose()
        raise
    return scene


def _wait_for(download: Download, transition: TransitionState, start: float, end: float) -> Frames:
    for share in download:
        transition.progress = start + share * (end - start)
        yield from transition.wait()


def _in_background(work: Callable[[], T], transition: TransitionState, worker: Executor) -> IncrementalTask[T]:
    """For work that can take many frames, such as decoding music. With no overlay to animate, it is done here."""
    if not transition.overlay:
        return work()
    outcome = worker.submit(work)
    while wait([outcome], timeout=_WAIT_SECONDS).not_done:
        yield
    return outcome.result()
