"""Reporting a source that is beyond what a project can hold."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.schema.error_messages import BadValue


@contextmanager
def within_limits(path: Path | str) -> Iterator[None]:
    """Turn a value that the models reject, or running out of memory, into an `InputError`."""
    try:
        yield
    except BadValue as error:
        # The readers check the usual limits where they know the line; the models hold the rest.
        raise InputError(Problem("import-limit", str(path), error.where, f"this does not fit: {error.cause}")) from None
    except ValidationError as error:
        first = error.errors()[0]
        where = " ".join([error.title.lower(), *map(str, first["loc"])])
        raise InputError(Problem("import-limit", str(path), where, f"this does not fit: {first['msg']}")) from None
    except MemoryError:
        raise InputError(Problem("import-limit", str(path), "", "there is not enough memory to import it")) from None
