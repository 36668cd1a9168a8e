"""What is known of a language from its code. Babel is slow to import, so only these functions do."""

import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from doorsmith.banks.catalogue import plural_rule
from doorsmith.model.game.settings import LANGUAGE_CODE

if TYPE_CHECKING:
    from babel import Locale

ENGINE_LANGUAGE = "en"
_TWO_FORMS = "nplurals=2; plural=(n != 1);"


def tidy_code(typed: str) -> str | None:
    """As gettext spells it: pt-br gives pt_BR. None if it cannot be a language's code."""
    code, at, variant = typed.strip().partition("@")
    language, *rest = re.split("[-_]", code)
    details = (part.title() if len(part) == 4 else part.upper() for part in rest)
    tidy = "_".join([language.lower(), *details]) + at + variant
    return tidy if re.fullmatch(LANGUAGE_CODE, tidy) else None


def base_language(code: str) -> str:
    return re.split("[-_@]", code)[0]


@cache
def own_name(code: str) -> str:
    """As its speakers write it. The code, for a language that is not known."""
    name = ((locale := _locale(code)) and locale.get_display_name()) or code
    return name[:1].upper() + name[1:] if locale else name


@cache
def plural_forms(code: str) -> str:
    """The usual Plural-Forms header."""
    from babel.messages.plurals import get_plural

    if (locale := _locale(code)) is None:
        return _TWO_FORMS
    usual = get_plural(locale)
    # Spanish, French and others have a third form for whole millions, which gettext and Poedit leave out.
    rule = plural_rule(usual.plural_expr)
    plural_for = [rule(number) != rule(1) for number in range(200)]
    if len(set(map(rule, range(200)))) == 2 and all(plural_for[2:]):
        return _TWO_FORMS if plural_for[0] else "nplurals=2; plural=(n > 1);"
    return str(usual)


def is_right_to_left(code: str) -> bool:
    return bool((locale := _locale(code)) and locale.text_direction == "rtl")


@cache
def known_languages() -> dict[str, str]:
    """The English name of each living language that has a two-letter code, and of the usual regional ones."""
    from babel import Locale, localedata

    english = Locale(ENGINE_LANGUAGE)
    codes = [code for code in map(str, english.languages) if len(code) == 2 and localedata.exists(code)]
    names = {code: english.languages[code] for code in codes}
    for code in ("en_GB", "es_419", "fr_CA", "pt_BR", "pt_PT", "zh_Hans", "zh_Hant"):
        names[code] = Locale.parse(code).get_display_name(english) or code
    return dict(sorted(names.items(), key=lambda each: each[1]))


def _locale(code: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    for spelling in (code.replace("-", "_").replace("@latin", "_Latn"), base_language(code)):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(spelling)
    return None
