"""What a project's scripts hold, read with `ast`. They are never run here."""

import ast
import warnings
from dataclasses import dataclass, field

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project_files import ProjectFiles


@dataclass
class Outline:
    names: set[str] = field(default_factory=set)
    """The classes that it defines or imports."""
    texts: set[str] = field(default_factory=set)
    """Its text literals. An item or a latch that is among them may well be given by the script."""
    problems: tuple[Problem, ...] = ()


def outline_scripts(files: ProjectFiles) -> dict[str, Outline]:
    return {path: _outline(files, path) for path in files.find("scripts", ".py")}


def _outline(files: ProjectFiles, path: str) -> Outline:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(files.read(path), path)
    except InputError as error:
        return Outline(problems=error.problems)
    except SyntaxError as error:
        return Outline(problems=(Problem("bad-script", path, f"line {error.lineno or 1}", error.msg),))
    except (ValueError, RecursionError, MemoryError):
        return Outline(problems=(Problem("bad-script", path, "", "this cannot be read as Python"),))
    outline = Outline()
    for node in ast.walk(tree):
        match node:
            case ast.ClassDef(name=name) | ast.alias(asname=str() as name) | ast.alias(name=name):
                outline.names.add(name)
            case ast.Constant(value=str() as text):
                outline.texts.add(text)
    return outline
