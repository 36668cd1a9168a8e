"""The descriptions of models' fields, read on demand from the docstrings in the source."""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise
from pathlib import Path


def field_description(model_class: type, field: str) -> str:
    """The docstring under a field. Empty if it has none, or the program was shipped without its source."""
    owner = next((each for each in model_class.__mro__ if field in inspect.get_annotations(each)), None)
    return _docstrings(owner.__module__).get((owner.__name__, field), "") if owner else ""


@cache
def _docstrings(module: str) -> dict[tuple[str, str], str]:
    try:
        tree = ast.parse(Path(sys.modules[module].__file__ or "").with_suffix(".py").read_bytes())
    except (OSError, ValueError):
        return {}
    found = {}
    for model_class in (each for each in tree.body if isinstance(each, ast.ClassDef)):
        for pair in pairwise(model_class.body):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=field)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[model_class.name, field] = inspect.cleandoc(text)
    return found
