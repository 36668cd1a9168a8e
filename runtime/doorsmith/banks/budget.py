"""Measuring a build against the game's budget: the number of banks, their size, sounds and textures."""

from collections.abc import Iterator, Mapping

from doorsmith.banks.bank_file import write_bank
from doorsmith.banks.build import Bank, Build
from doorsmith.banks.texture_packing import packed_size
from doorsmith.core.problems import Problem
from doorsmith.model.project.project import GAME_FILE


def sound_sizes(build: Build, bank: Bank) -> dict[str, int]:
    return {path: len(build.read_asset(path)) for path in bank.sounds}


def texture_sizes(bank: Bank) -> dict[str, int]:
    """The area of each of a bank's images, in texels."""
    return {texture.image: texture.width * texture.height for texture in bank.textures}


def describe_largest(sizes: Mapping[str, int]) -> str:
    """The three largest entries, as text for a message."""
    top = sorted(sizes, key=lambda name: (-sizes[name], name))[:3]
    return f"the largest {'are' if len(top) > 1 else 'is'} " + ", ".join(f"{name} ({sizes[name]:,})" for name in top)


def budget_problems(build: Build) -> Iterator[Problem]:
    limits = build.game.limits
    banks = [entry.load() for entry in build.banks]

    def exceeded(message: str) -> Problem:
        return Problem("budget", GAME_FILE, "budget", message)

    if limits.banks is not None and len(banks) > limits.banks:
        over = banks[limits.banks :]
        names = ", ".join(bank.scene.title for bank in over[:3]) + (" and more" if len(over) > 3 else "")
        yield exceeded(f"the game has {len(banks)} banks, and the budget allows {limits.banks}; past it: {names}")
    if limits.bank_bytes is not None:
        sizes = {bank.scene.title: len(write_bank(bank)) for bank in banks}
        if (total := sum(sizes.values())) > limits.bank_bytes:
            yield exceeded(f"the banks take {total:,} bytes of {limits.bank_bytes:,}; {describe_largest(sizes)}")
    if limits.sound_bytes is not None:
        for bank in banks:
            sizes = sound_sizes(build, bank)
            if (total := sum(sizes.values())) > limits.sound_bytes:
                yield exceeded(
                    f"the sounds of {bank.scene.title} take {total:,} bytes of {limits.sound_bytes:,}; "
                    f"{describe_largest(sizes)}"
                )
    if sheet := limits.texture_size:
        for bank in banks:
            width, height = packed_size(bank.textures)
            if width > sheet[0] or height > sheet[1]:
                yield exceeded(
                    f"the images of {bank.scene.title} take {width} × {height} texels, and the budget allows "
                    f"{sheet[0]} × {sheet[1]}; {describe_largest(texture_sizes(bank))}"
                )
