"""Loading a project's scripts afresh for one run."""

import ast
import builtins
import io
import posixpath
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any

from doorsmith.banks.build import Build
from doorsmith.core.problems import suggestion
from doorsmith.core.script_code import SCRIPTS, ScriptStuck
from doorsmith.scripting.hidden_state import may_hide_state

_STUCK = "__doorsmith_stuck__"


class ScriptLoader:
    """Scripts import each other as `util`, `scripts.util` or `.util`. Each run has a loader, and so its own globals."""

    def __init__(self, build: Build, log: Callable[[str], None]) -> None:
        self._read = build.read_asset
        self._paths = {path for path in build.assets if path.startswith(SCRIPTS) and path.endswith(".py")}
        self._log = log
        self.has_hidden_state = False
        """Whether a script that has been loaded may remember what no snapshot holds."""
        self._package = f"doorsmith_scripts_{id(self):x}"
        self._modules: dict[str, ModuleType] = {}
        self._builtins = vars(builtins) | {"__import__": self._import, "print": self._print, _STUCK: ScriptStuck}

    def __bool__(self) -> bool:
        return bool(self._paths)

    def find_class(self, reference: str) -> type:
        """As in `scripts/rat.py:Rat`. Raises `LookupError`, or whatever running the file raises."""
        file, _, name = reference.rpartition(":")
        if (path := posixpath.normpath(file)) not in self._paths:
            raise LookupError(f"there is no script {file or reference!r}{suggestion(file, self._paths)}")
        found = getattr(self._load(path.removeprefix(SCRIPTS).removesuffix(".py").replace("/", ".")), name, None)
        if not isinstance(found, type):
            raise LookupError(f"{path} has no class {name!r}")
        return found

    def reference_to(self, kind: type) -> str | None:
        """The reverse of `find_class`, for a class at the top of a script."""
        for module in self._modules.values() if self.defines(kind) else ():
            if module.__name__ == kind.__module__ and getattr(module, kind.__name__, None) is kind:
                return f"{module.__file__}:{kind.__name__}"
        return None

    def defines(self, thing: object) -> bool:
        """Whether a class or a function is from one of the scripts."""
        return str(getattr(thing, "__module__", "")).partition(".")[0] == self._package

    def globals(self) -> Iterator[tuple[str, str, object]]:
        """The file, the name and the value of each, in the scripts that have been loaded."""
        for module in self._modules.values():
            for name, value in vars(module).items():
                if not (name.startswith("__") or isinstance(value, ModuleType)):
                    yield module.__file__ or "", name, value

    def close(self) -> None:
        while self._modules:
            sys.modules.pop(self._modules.popitem()[1].__name__, None)

    def _file(self, name: str) -> str | None:
        stem = posixpath.join(SCRIPTS, name.replace(".", "/"))
        return next((path for path in (f"{stem}.py", posixpath.join(stem, "__init__.py")) if path in self._paths), None)

    def _exists(self, name: str) -> bool:
        folder = f"{SCRIPTS}{name.replace('.', '/')}/"
        return not name or bool(self._file(name)) or any(path.startswith(folder) for path in self._paths)

    def _load(self, name: str) -> ModuleType:
        if name in self._modules:
            return self._modules[name]
        if not self._exists(name):
            raise ModuleNotFoundError(f"there is no script {SCRIPTS}{name.replace('.', '/')}.py")
        parent_name, _, last = name.rpartition(".")
        parent = self._load(parent_name) if name else None
        if name in self._modules:  # its package imported it
            return self._modules[name]
        module = ModuleType(f"{self._package}.{name}".rstrip("."))
        file = self._file(name)
        is_package = file is None or file.endswith("__init__.py")
        vars(module).update(__builtins__=self._builtins, __file__=file, __folder__=name if is_package else parent_name)
        # dataclasses and typing look a class's module up here, so it is listed, under this run's own name.
        self._modules[name] = sys.modules[module.__name__] = module
        try:
            if file:
                tree = ast.parse(self._read(file), file)
                self.has_hidden_state |= may_hide_state(tree)
                exec(compile(_interruptible(tree), file, "exec"), vars(module))
        except BaseException:
            del self._modules[name], sys.modules[module.__name__]
            raise
        if parent:
            setattr(parent, last, module)
        return module

    def _import(
        self,
        name: str,
        scope: Mapping[str, Any] | None = None,
        _: object = None,
        names: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        head, _, rest = name.partition(".")
        if level:
            folders = [part for part in (scope or {})["__folder__"].split(".") if part]
            top = target = ".".join([*folders[: len(folders) - level + 1], *filter(None, [name])])
        elif head == "scripts":
            top = ""
            target = rest
        elif head not in sys.stdlib_module_names and head != "doorsmith" and self._exists(head):
            top = head
            target = name
        else:
            return _InterruptibleTime() if name == "time" else __import__(name, None, None, names, 0)
        module = self._load(target)
        for each in names or ():
            if not hasattr(module, each) and self._exists(inner := f"{target}.{each}".lstrip(".")):
                setattr(module, each, self._load(inner))
        return module if names else self._load(top)

    def _print(self, *values: object, file: Any = None, **options: Any) -> None:
        """Into the console, and never into the output of `--json`."""
        text = io.StringIO()
        print(*values, file=text if file is None else file, **options)
        if file is None:
            self._log(text.getvalue().removesuffix("\n"))


class _InterruptibleTime(ModuleType):
    """The time module, with a sleep that the watchdog can end."""

    def __init__(self) -> None:
        super().__init__("time")
        vars(self).update(vars(time) | {"sleep": _sleep})


def _sleep(seconds: float) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        time.sleep(min(left, 0.02))


def _interruptible(tree: ast.Module) -> ast.Module:
    """Make every `try` let the watchdog's exception through, so that a bare `except` in a loop cannot swallow it."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Try) and node.handlers:
            handler = ast.ExceptHandler(ast.Name(_STUCK, ast.Load()), None, [ast.Raise(None, None)])
            node.handlers.insert(0, ast.copy_location(handler, node.handlers[0]))
    return ast.fix_missing_locations(tree)
