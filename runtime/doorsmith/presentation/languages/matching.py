"""Which of a game's languages is nearest to those that a system or a browser asks for."""

import re
from collections.abc import Iterable, Sequence

_TRADITIONAL_CHINESE = {"tw", "hk", "mo", "hant"}
_OTHER_SPELLINGS = {"no": "nb", "iw": "he", "in": "id", "tl": "fil"}


def best_match(wanted: Iterable[str], offered: Sequence[str]) -> str | None:
    """`wanted` is in order of preference. pt_BR gets pt_BR, or else pt, or else pt_PT."""
    for code in wanted:
        language, details = _split(code)
        alike = {each: _split(each)[1] for each in offered if _split(each)[0] == language}
        if fit := {each: (len(has & details), -len(has - details)) for each, has in alike.items()}:
            return max(fit, key=fit.__getitem__)
    return None


def _split(code: str) -> tuple[str, set[str]]:
    """The language, and its script and region."""
    language, *rest = re.split("[-_@]", code.partition(".")[0].lower())
    details = set(rest)
    if language == "zh":  # the region says which script is read
        details.add("hant" if details & _TRADITIONAL_CHINESE and "hans" not in details else "hans")
    return _OTHER_SPELLINGS.get(language, language), details
