"""A made-up language that shows what would overflow, and what would not be translated."""

import math
import re

from doorsmith.banks.catalogue import Catalogue
from doorsmith.core.text_template import BRACES
from doorsmith.core.texts import Text
from doorsmith.presentation.languages.translator import Translator

PSEUDO = "pseudo"
_STRETCH = 1.4
_BRACES_OR_VOWEL = re.compile(f"{BRACES.pattern}|(?P<vowel>[aeiouAEIOU])")


class PseudoTranslator(Translator):
    """New game becomes [Neew gaamee]. It adds only ASCII, so that it is drawn in the game's own font."""

    def __init__(self) -> None:
        super().__init__(Catalogue())

    def translation(self, text: Text) -> str | None:
        if text.context is None or not text:
            return None
        longer = _BRACES_OR_VOWEL.sub(lambda found: found[0] + (found["vowel"] or "").lower(), text.source)
        letters = len(BRACES.sub("", text.source))
        lacking = math.ceil(letters * _STRETCH) - len(BRACES.sub("", longer)) - 2
        padding = "".join(" " if index % 6 == 0 and lacking > 4 else "~" for index in range(lacking))
        return f"[{longer}{padding}]"
