"""An index of a project's scripts, made by parsing them. They are never run here."""

import ast
import posixpath
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.schema.script_fields import field_kind
from doorsmith_editor.analysis.lint.script_imports import (
    ScriptImport,
    browser_import_warnings,
    own_modules,
    required_imports,
)
from doorsmith_editor.analysis.lint.script_state import save_warnings


@dataclass(frozen=True)
class ScriptField:
    """An annotated field of a script's class."""

    kind: str
    default: object
    """None if it is not a plain literal."""


@dataclass(frozen=True)
class ClassOutline:
    """What can be known of a script's class without running it."""

    base: str | None
    """Which of the runtime's classes it extends. None if it extends none, or that cannot be told."""
    fields: dict[str, ScriptField]
    certain: bool
    """Whether all its ancestors could be read, so that it has no other base or field."""


@dataclass
class _ParsedScript:
    stamp: object
    classes: dict[str, ast.ClassDef] = field(default_factory=dict)
    other_names: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)
    sounds: list[tuple[int, str]] = field(default_factory=list)
    imports: tuple[ScriptImport, ...] = ()
    problems: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = ()


class ScriptIndex:
    """The classes, attribute names and string literals of every script."""

    def __init__(self, files: ProjectFiles) -> None:
        self.revision = 0
        self._source = files
        self._files: dict[str, _ParsedScript] = {}

    @property
    def paths(self) -> list[str]:
        return list(self._files)

    def refresh(self) -> bool:
        """Read the scripts that changed on disk, and say whether any did."""
        stamps = {path: self._source.stamp(path) for path in self._source.find("scripts", ".py")}
        if stamps == {path: file.stamp for path, file in self._files.items()}:
            return False
        known = {path: file for path, file in self._files.items() if file.stamp == stamps.get(path)}
        self._files = {path: known.get(path) or _read(self._source, path, stamp) for path, stamp in stamps.items()}
        self.revision += 1
        return True

    def problems(self) -> Iterator[Problem]:
        from doorsmith_editor.analysis.lint.script_classes import class_warnings

        used = self.attributes()
        own = own_modules(self._files)
        for path, file in self._files.items():
            yield from file.problems + file.warnings
            yield from browser_import_warnings(path, file.imports, own)
            for node in file.classes.values():
                if base := self._outline(file, node, set()).base:
                    yield from class_warnings(path, node, base, used)

    def attributes(self) -> set[str]:
        """Every attribute name that any script uses."""
        return set[str]().union(*(file.attributes for file in self._files.values()))

    def texts(self) -> set[str]:
        """Every string literal. An item, a latch or an event with such a name may be provided by a script."""
        return set[str]().union(*(file.texts for file in self._files.values()))

    def sounds(self) -> Iterator[tuple[str, int, str]]:
        """The script, line and path of each sound that a script plays by a literal path."""
        return ((path, *sound) for path, file in self._files.items() for sound in file.sounds)

    def class_names(self, path: str) -> list[str]:
        return list(self._files[path].classes)

    def references(self, bases: tuple[str, ...]) -> list[str]:
        """The classes that extend one of these, as in scripts/rat.py:Rat."""
        every = (f"{path}:{name}" for path, file in self._files.items() for name in file.classes)
        return [reference for reference in every if (found := self.find(reference)) and found.base in bases]

    def find(self, reference: str) -> ClassOutline | None:
        """The outline of a class such as scripts/rat.py:Rat. None only if the class certainly does not exist."""
        path, _, name = reference.rpartition(":")
        if (file := self._files.get(posixpath.normpath(path))) is None:
            return None
        if name in file.classes:
            return self._outline(file, file.classes[name], set())
        return ClassOutline(None, {}, certain=False) if file.problems or {name, "*"} & file.other_names else None

    def _outline(self, file: _ParsedScript, node: ast.ClassDef, seen: set[ast.ClassDef]) -> ClassOutline:
        from doorsmith_editor.analysis.lint.script_classes import HOOKS

        base = None
        fields = dict[str, ScriptField]()
        certain = True
        for name in (ast.unparse(each).rpartition(".")[2] for each in reversed(node.bases)):
            defining = (
                [file] if name in file.classes else [each for each in self._files.values() if name in each.classes]
            )
            if name in HOOKS:
                base = name
            elif len(defining) == 1 and defining[0].classes[name] not in {node, *seen}:
                inherited = self._outline(defining[0], defining[0].classes[name], {node, *seen})
                base = inherited.base or base
                fields = fields | inherited.fields
                certain = certain and inherited.certain
            else:
                certain = False
        for line in node.body:
            match line:
                case ast.AnnAssign(target=ast.Name(id=name)) if kind := field_kind(name, ast.unparse(line.annotation)):
                    fields[name] = ScriptField(kind, _literal(line.value))
                case ast.Assign(targets=[ast.Name(id=name)]) if name in fields:
                    fields[name] = ScriptField(fields[name].kind, _literal(line.value))
        return ClassOutline(base, fields, certain)


def _literal(node: ast.expr | None) -> object:
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Vec"):
        node = ast.Tuple(node.args)
    try:
        return ast.literal_eval(node) if node else None
    except (ValueError, TypeError):
        return None


def _read(files: ProjectFiles, path: str, stamp: object) -> _ParsedScript:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(files.read(path), path)
    except InputError as error:
        return _ParsedScript(stamp, problems=error.problems)
    except SyntaxError as error:
        return _ParsedScript(stamp, problems=(Problem("bad-script", path, f"line {error.lineno or 1}", error.msg),))
    except (ValueError, RecursionError, MemoryError):
        return _ParsedScript(stamp, problems=(Problem("bad-script", path, "", "this cannot be read as Python"),))
    file = _ParsedScript(stamp, imports=tuple(required_imports(tree)), warnings=tuple(save_warnings(path, tree)))
    for node in ast.walk(tree):
        match node:
            case ast.ClassDef(name=name):
                file.classes.setdefault(name, node)
            case ast.alias(asname=str() as name) | ast.alias(name=name) | ast.Name(id=name, ctx=ast.Store()):
                file.other_names.add(name)
            case ast.Attribute(attr=name):
                file.attributes.add(name)
            case ast.Call(ast.Attribute(attr="play_sound" | "play_music"), [ast.Constant(str() as sound), *_]):
                # A script's own method of that name may take something shorter than a path.
                file.sounds += [(node.lineno, sound)] if sound.startswith("assets/") else []
            case ast.Constant(value=str() as text):
                file.texts.add(text)
    return file
