"""Fuzzes one reader, guided by coverage. It needs `pip install atheris`.

    python tests/fuzz/fuzz.py ProjectFile -max_total_time=600

The readers are in tests/support/readers.py, and the flags are libFuzzer's. An input's first byte picks the sound file
that it stands in for.
"""

import random
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))
with atheris.instrument_imports(include=["doorsmith", "doorsmith_editor"]):
    from doorsmith.core.problems import InputError
    from support.mutation import mutated
    from support.readers import READERS

LONGEST = 1 << 17


def fuzz(kind, flags, scratch):
    reader = READERS[kind](scratch)
    samples = sorted(reader.samples().items())
    (corpus := scratch / "corpus").mkdir()
    for index, (_, data) in enumerate(samples):
        (corpus / str(index)).write_bytes(bytes([index]) + data)

    def read(data):
        if data:
            with suppress(InputError):
                reader.read(samples[data[0] % len(samples)][0], data[1:])

    def mutate(data, longest, seed):
        dice = random.Random(seed)
        changed = atheris.Mutate(data, longest) if dice.random() < 0.2 else data[:1] + mutated(data[1:], dice)
        return changed[:longest]

    arguments = [sys.argv[0], f"-max_len={LONGEST}", "-timeout=30", "-rss_limit_mb=4096", *flags, str(corpus)]
    atheris.Setup(arguments, read, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in READERS:
        sys.exit(f"Name a reader: {', '.join(READERS)}")
    with tempfile.TemporaryDirectory() as folder:
        fuzz(sys.argv[1], sys.argv[2:], Path(folder))
