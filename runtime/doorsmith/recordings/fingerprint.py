"""A digest of the state that is cheap enough to take at every tick."""

import json
import zlib
from itertools import islice

import numpy as np

from doorsmith.run import Run

_MAX_SCRIPTED_ENTITIES = 16


def fingerprint(run: Run, events: list[str]) -> bytes:
    """A checksum of every position, the game's values, the step's events, the player's state and some script fields.

    What goes into it is part of the recording's format. The whole hash, taken now and then, covers the rest.
    """
    context = run.context
    state = run.context.state
    columns = run.context.world.columns
    bits = (columns.position[columns.active] + 0.0).view(np.uint64)  # adding 0 makes -0 into 0
    with context.faults.overlooked():
        parts = [
            context.scene_id,
            bits.sum(axis=0).tolist(),  # a sum, because slots are not state
            state.random.state,
            context.scene.random.state,
            +state.inventory,
            len(state.latches),
            sorted(state.latches) if events else None,
            context.codec.encode(state.variables, "a variable"),
            state.talk,
            state.pending and (state.pending.scene, state.pending.at),
            events,
            context.player.record.state,
            context.systems.to_data(),
            [context.behaviours.to_data(entity) for entity in islice(run.behaviours.scripted, _MAX_SCRIPTED_ENTITIES)],
        ]
    return zlib.crc32(json.dumps(parts, sort_keys=True).encode()).to_bytes(4, "big")[:2]
