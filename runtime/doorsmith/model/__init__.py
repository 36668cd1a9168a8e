"""The file format: models of each file, and reading and writing them."""

# If a host has imported pydantic and then PySide6, the latter's import hook trips over this module, unless it is first.
import pydantic.errors  # noqa: F401
