"""Measures each bank's size, textures and sounds."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from doorsmith.banks.bank_file import write_bank
from doorsmith.banks.budget import sound_sizes, texture_sizes
from doorsmith.banks.build import Bank, Build
from doorsmith.banks.texture_packing import packed_size
from doorsmith.core.problems import InputError

MEASURES = ("Bank size", "Textures", "Sounds")


class UsageBar(NamedTuple):
    """One bank's value, whether it is over budget, and what contributes to it."""

    bank: Bank
    value: float
    over: bool
    parts: Mapping[str, int]


class UsageChart(NamedTuple):
    """The data for one measure's chart."""

    bars: list[UsageBar]
    unit: str
    limit: float | None
    summary: str


class BankMeasurer:
    """Measures a build. Compressed sizes are cached until a bank is compiled again."""

    def __init__(self) -> None:
        self._sizes: WeakKeyDictionary[Bank, int] = WeakKeyDictionary()

    def chart(self, build: Build, measure: str) -> UsageChart:
        banks = [entry.load() for entry in build.banks]
        limits = build.game.limits
        if measure == "Textures":
            sheet = limits.texture_size
            extents = [packed_size(bank.textures) for bank in banks]
            bars = [
                UsageBar(bank, height, bool(sheet and (width > sheet[0] or height > sheet[1])), texture_sizes(bank))
                for bank, (width, height) in zip(banks, extents, strict=True)
            ]
            summary = f"Each must fit {sheet[0]} × {sheet[1]} texels" if sheet else "No limit"
            return UsageChart(bars, "Sheet rows", sheet[1] if sheet else None, summary)
        if measure == "Sounds":
            most = limits.sound_bytes
            bars = []
            for bank in banks:
                sizes = {}
                with suppress(InputError):  # Problems names the file
                    sizes = sound_sizes(build, bank)
                total = sum(sizes.values())
                bars.append(UsageBar(bank, total / 1024, most is not None and total > most, sizes))
            summary = "No limit" if most is None else f"Each may take {_kib(most)}"
            return UsageChart(bars, "KiB", None if most is None else most / 1024, summary)
        self._sizes.update({bank: len(write_bank(bank)) for bank in banks if bank not in self._sizes})
        most = limits.bank_bytes
        total = sum(self._sizes[bank] for bank in banks)
        bars = [UsageBar(bank, self._sizes[bank] / 1024, most is not None and total > most, {}) for bank in banks]
        # The limit is on all of them together, so the line is at an even share of it.
        limit = None if most is None else most / 1024 / len(banks)
        return UsageChart(bars, "KiB", limit, f"{_kib(total)} in all" + ("" if most is None else f", of {_kib(most)}"))


def _kib(size: int) -> str:
    return f"{size / 1024:,.1f}".removesuffix(".0") + " KiB"
