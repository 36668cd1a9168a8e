"""Whether a build fits its game's budget."""

from collections.abc import Iterator

from doorsmith.banks.bank_file import write_bank
from doorsmith.banks.build import Build
from doorsmith.banks.textures import extent
from doorsmith.core.problems import Problem
from doorsmith.model.project import GAME_FILE


def budget_problems(build: Build) -> Iterator[Problem]:
    limits = build.game.limits
    banks = [entry.load() for entry in build.banks]

    def exceeded(message: str) -> Problem:
        return Problem("budget", GAME_FILE, "budget", message)

    if limits.banks is not None and len(banks) > limits.banks:
        yield exceeded(f"the game has {len(banks)} banks, and the budget allows {limits.banks}")
    if limits.bank_bytes is not None:
        sizes = sorted(((len(write_bank(bank)), bank.scene.title) for bank in banks), reverse=True)
        if (total := sum(size for size, _ in sizes)) > limits.bank_bytes:
            largest = ", ".join(f"{name} ({size:,})" for size, name in sizes[:3])
            yield exceeded(f"the banks take {total:,} bytes of {limits.bank_bytes:,}; the largest are {largest}")
    if limits.sound_bytes is not None:
        for bank in banks:
            sizes = sorted(((len(build.read_asset(path)), path) for path in bank.sounds), reverse=True)
            if (total := sum(size for size, _ in sizes)) > limits.sound_bytes:
                yield exceeded(
                    f"the sounds of {bank.scene.title} take {total:,} bytes of {limits.sound_bytes:,}; "
                    f"the largest is {sizes[0][1]}"
                )
    if sheet := limits.texture_size:
        for bank in banks:
            width, height = extent(bank.textures)
            if width > sheet[0] or height > sheet[1]:
                largest = max(bank.textures, key=lambda texture: texture.width * texture.height).image
                yield exceeded(
                    f"the images of {bank.scene.title} take {width} × {height} texels, and the budget allows "
                    f"{sheet[0]} × {sheet[1]}; the largest is {largest}"
                )
