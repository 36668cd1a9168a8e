"""How scripts' code is told from the engine's, and how it is stopped."""

SCRIPTS = "scripts/"
"""The start of the file name of every script's code objects."""


class ScriptStuck(BaseException):
    """Raised inside a script that does not return."""
