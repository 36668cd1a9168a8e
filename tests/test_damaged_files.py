"""A damaged file gives a result or a clear error. tests/fuzz/ does the same for longer, guided by coverage."""

import random

import pytest

from doorsmith.core.problems import InputError
from support.mutation import mutated
from support.readers import READERS

TRIES = {"ProjectPlayed": 25, "Manifest": 40, "Save": 6, "ResealedSave": 25, "Recording": 100, "Ldtk": 150}
TRIES["ScriptedSave"] = 60


@pytest.mark.parametrize("kind", READERS)
def test_a_damaged_file_gives_a_result_or_a_clear_error(kind, tmp_path):
    reader, dice = READERS[kind](tmp_path), random.Random(kind)
    samples = sorted(reader.samples().items())
    for sound in samples[:3]:
        reader.read(*sound)
    for _ in range(TRIES.get(kind, 300)):
        name, data = dice.choice(samples)
        try:
            reader.read(name, mutated(data, dice))
        except InputError as error:
            assert error.problems
            assert all(problem.message.encode() for problem in error.problems)
