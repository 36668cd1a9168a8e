"""Ids, names and file names that do not collide."""

import re
import secrets
import unicodedata
from collections.abc import Iterable
from itertools import count

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # no look-alikes, since people type ids into tours
_RANDOM_ENDING = re.compile(rf"(.+)_([{_ALPHABET}]{{4}})", re.DOTALL)
_LIKE_A_WORD = re.compile(
    r"(?:[bcdfgpt]r|[cstw]h|s[ckmnptw]|[b-dfghjkmnpr-tvw])?(?:[aeu]|e[ae])(?:[b-dgkmnpr-tvwxy][aesy\d]?|ck|[cst]h|[nrs][dkt]|mp|n[gy]|r[mnp])"
)
"""Endings such as gate, east and key2, which a person is more likely to have chosen."""
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def slug(text: str, fallback: str = "unnamed") -> str:
    """`text` in lower-case ASCII letters, digits, - and _: safe as a file name on every system."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    word = re.sub(r"[^a-z0-9-]+", "_", plain)[:60].strip("_-") or fallback
    return f"{word}_" if _WINDOWS_DEVICES.fullmatch(word) else word


def random_id(stem: str, taken: Iterable[str]) -> str:
    """An id with a random ending, so that two branches will not both pick it."""
    used = set(taken)
    while True:
        candidate = f"{slug(stem)}_{''.join(secrets.choice(_ALPHABET) for _ in range(4))}"
        # With a digit, it is not taken for words that someone chose.
        if candidate not in used and random_stem(candidate) and not candidate[-4:].isalpha():
            return candidate


def random_stem(name: str) -> str | None:
    """What comes before the ending of an id that looks like one of `random_id`'s. None for any other."""
    parts = _RANDOM_ENDING.fullmatch(name)
    return parts[1] if parts and not _LIKE_A_WORD.fullmatch(parts[2]) else None


def unique_name(name: str, taken: Iterable[str], separator: str = " ") -> str:
    """`name`, or else `name 2`, `name 3` and so on. Case is ignored, as some file systems ignore it."""
    used = {other.casefold() for other in taken}
    candidates = (f"{name}{separator}{number}" if number > 1 else name for number in count(1))
    return next(candidate for candidate in candidates if candidate.casefold() not in used)


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in "1 door" and "2 doors"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"
