"""The words of the page round the game. The page shows them before Python runs, so an export writes them into it."""

from doorsmith.core.texts import tr

PAGE_TEXTS = (
    tr("Loading", "page"),
    tr("Loading…", "page"),
    tr("Starting…", "page"),
    tr("Try again", "page"),
    tr("OK", "page"),
    tr("Full screen", "page"),
    tr("This browser is too old for the game, or has WebAssembly turned off.", "page"),
    tr("Part of the game could not be downloaded. Check your connection.", "page"),
    tr("{file} could not be downloaded: {cause}.", "page", file="{file}", cause="{cause}"),
    tr("the connection was lost", "page"),
    tr("The game could not start.", "page"),
    tr("The game could not start in this browser.", "page"),
    tr("The game has stopped. Your saves are kept.", "page"),
    tr("This browser does not let the game store data, so saves last only until this page is closed.", "page"),
    tr("This browser cannot play {type} files, so some sound is missing.", "page", type="{type}"),
)
"""Each value stays in its braces, for the page to fill in."""


def html_language(code: str) -> str:
    """A language's code as HTML's `lang` spells it."""
    return code.partition("@")[0].replace("_", "-")
