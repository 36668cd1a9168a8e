"""Which language is shown, and loading it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from doorsmith.banks.build import Build, Language
from doorsmith.banks.catalogue import Catalogue, plural_rule
from doorsmith.core.problems import InputError, Problem
from doorsmith.presentation.languages.matching import best_match
from doorsmith.presentation.languages.pseudo import PSEUDO, PseudoTranslator
from doorsmith.presentation.languages.translator import Translator


class LanguageChoice:
    """It goes by `forced`, then the player's option, then `system`, and last by the language that the game is in."""

    def __init__(self) -> None:
        self.forced: str | None = None
        """From the command line or the editor. It lasts until the player picks another."""
        self.system: Sequence[str] = ()
        """What the system or the browser asks for, the favourite first."""
        self.edited: Sequence[Language] | None = None
        """From the editor, in place of the build's own, since a translation is no reason to start a run anew."""
        self.offered: Sequence[Language] = ()
        self.code = ""
        self.translator: Translator | None = None
        self._loaded: tuple[object, str] | None = None

    def settle(self, build: Build, option: str | None, on_failure: Callable[[InputError], None]) -> bool:
        """Load the language that is now wanted, and give whether it is another. One that cannot be read is not used."""
        build = build if self.edited is None else replace(build, languages=self.edited)
        self.offered = build.languages
        offered = [each.code for each in build.languages]
        picked = (code for code in (self.forced, option) if code in offered)
        code = PSEUDO if self.forced == PSEUDO else next(picked, None) or best_match(self.system, offered)
        code = code or build.game.language
        if self._loaded == (build.languages, code):
            return False
        self._loaded = build.languages, code
        before = self.code
        try:
            self.translator = _translator(build, code)
            self.code = code
        except InputError as error:
            self.code = before or build.game.language
            on_failure(error)
        return self.code != before

    def retry(self) -> None:
        """Make the next `settle` load its language afresh."""
        self._loaded = None


def offered_language(build: Build, wanted: str | None) -> str | None:
    """The game's own code for a language that a command line names. Raises `InputError` if it has no such one."""
    offered = [each.code for each in build.languages] or [build.game.language]
    if wanted in (None, PSEUDO):
        return wanted
    if code := best_match([wanted or ""], offered):
        return code
    message = f"the game has no language {wanted!r}; it has {', '.join(offered)}"
    raise InputError(Problem("unknown-language", "", "--language", message))


def _translator(build: Build, code: str) -> Translator | None:
    if code == PSEUDO:
        return PseudoTranslator()
    languages = {each.code: each for each in build.languages}
    if code not in languages:
        return None
    source = languages.get(build.game.language)
    return Translator(languages[code].load(), plural_rule((source or Catalogue()).plural))
