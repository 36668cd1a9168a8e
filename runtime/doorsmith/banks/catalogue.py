"""One language's translations, compiled. The editor makes them from PO files, which a game never reads."""

import gettext
from contextlib import suppress
from typing import Annotated

from pydantic import AfterValidator

from doorsmith.core.text_template import PluralRule
from doorsmith.model.schema.base import FileModel

_MAX_COUNT = 10**15


def plural_rule(formula: str) -> PluralRule:
    """Raises `ValueError` unless the formula is short arithmetic on `n`. A fraction takes the last form."""
    try:
        form_for = gettext.c2py(formula)
    except (SyntaxError, MemoryError):  # it lets through some formulas that Python then refuses
        raise ValueError("it cannot be read") from None

    def rule(count: object) -> int:
        if isinstance(count, int | float) and abs(count) < _MAX_COUNT and count == int(count):
            with suppress(ZeroDivisionError):
                return max(0, form_for(abs(int(count))))
        return _MAX_COUNT

    return rule


def _checked(formula: str) -> str:
    plural_rule(formula)
    return formula


PluralFormula = Annotated[str, AfterValidator(_checked)]


class Catalogue(FileModel):
    """The stored form. Its field names are part of the format."""

    plural: PluralFormula = "n != 1"
    """As in a PO file's Plural-Forms."""
    texts: dict[str, dict[str, str | tuple[str, ...]]] = {}  # noqa: RUF012
    """By context, and then by msgid: a translation, or one for each plural form."""
