"""Finding state in a script's source that a saved game cannot hold."""

import ast
from collections.abc import Container, Iterator

from doorsmith.core.problems import Problem

Function = ast.FunctionDef | ast.AsyncFunctionDef

_SET_UP_HOOKS = frozenset(
    {"__init__", "start", "on_world_load", "on_world_ready", "on_scene_load", "on_scene_enter", "on_staged"}
)
"""Hooks that run again on a load, and so recreate their lambdas."""
_KEEP_CALLBACKS = frozenset({"listen", "on", "add", "Tween", "Sequence"})
_OPAQUE_STATE = frozenset({"iter", "cycle", "Random", "default_rng", "open"})
_CONTAINERS = frozenset({"list", "dict", "set", "deque", "defaultdict", "Counter"})
_MUTATORS = frozenset(
    {"append", "appendleft", "extend", "insert", "add", "update", "pop", "remove", "discard", "clear"}
)
_USE_A_METHOD = "pass a method of the script, or functools.partial(self.method, ...)"


def save_warnings(path: str, module: ast.Module) -> Iterator[Problem]:
    classes = [node for node in module.body if isinstance(node, ast.ClassDef)]
    containers = {name for line in module.body for name in _container_names(line)}
    found: list[tuple[ast.expr | ast.stmt, str]] = []
    scopes: list[ast.Module | ast.ClassDef] = [module, *classes]
    for scope in scopes:
        functions = {node.name: node for node in scope.body if isinstance(node, Function)}
        set_up = _set_up_functions(functions) if scope is not module else set()
        generators = {name for name, function in functions.items() if _is_generator(function)}
        for name, function in functions.items():
            found += _callbacks(function, name in set_up)
            found += _members(function, generators)
            found += _globals(function, containers, {each.name for each in classes})
    for line, message in sorted({(node.lineno, message) for node, message in found}):
        yield Problem("unsaved-state", path, f"line {line}", message, "warning")


def _callbacks(function: Function, is_set_up: bool) -> Iterator[tuple[ast.expr, str]]:
    nested = {node.name for node in ast.walk(function) if isinstance(node, Function) and node is not function}
    nested |= {name for node in ast.walk(function) for name in _lambda_names(node)}

    def closures(node: ast.expr) -> Iterator[ast.expr]:
        match node:
            case ast.Lambda():
                yield node
            case ast.Name(id=name) if name in nested:
                yield node
            case ast.List(elts=parts) | ast.Tuple(elts=parts):
                yield from (each for part in parts for each in closures(part))
            case ast.ListComp(elt=part) | ast.GeneratorExp(elt=part):
                yield from closures(part)
            case ast.Call(args=[part, *_]) if _called(node) == "partial":
                yield from closures(part)

    for node in ast.walk(function):
        values = list[ast.expr]()
        what = "one that is set up during play"
        if isinstance(node, ast.Call) and (_called(node) == "call_later" or not is_set_up):
            if _called(node) in ("call_later", *_KEEP_CALLBACKS):
                values = [*node.args, *(keyword.value for keyword in node.keywords)]
            what = "a scheduled one" if _called(node) == "call_later" else what
        elif isinstance(node, ast.Assign | ast.AnnAssign) and not is_set_up and node.value and _sets_member(node):
            values = [node.value]
        for closure in (each for value in values for each in closures(value)):
            kind = "a lambda" if isinstance(closure, ast.Lambda) else "a nested function"
            yield closure, f"this is {kind}, and a saved game cannot keep {what}; {_USE_A_METHOD}"


def _members(function: Function, generators: Container[str]) -> Iterator[tuple[ast.expr, str]]:
    for node in ast.walk(function):
        if isinstance(node, ast.Assign | ast.AnnAssign) and (value := node.value) and _sets_member(node):
            name = _called(value) if isinstance(value, ast.Call) else ""
            if isinstance(value, ast.GeneratorExp) or name in generators:
                yield value, "a saved game cannot keep how far a generator has got; use a Sequence or a StateMachine"
            elif name in _OPAQUE_STATE:
                advice = "use a RandomSource" if name in ("Random", "default_rng") else "keep a list and an index"
                yield value, f"a saved game cannot keep the state of what {name}() gives; {advice}"


def _globals(function: Function, containers: set[str], classes: Container[str]) -> Iterator[tuple[ast.expr, str]]:
    nodes = list(ast.walk(function))
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    local = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    shared = containers - (local - declared) - {node.arg for node in nodes if isinstance(node, ast.arg)}
    for node in nodes:
        match node:
            case ast.Name(id=name, ctx=ast.Store()) if name in declared:
                pass
            case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store() | ast.Del()) if name in shared:
                pass
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=attr)) if (
                name in shared and attr in _MUTATORS
            ):
                pass
            case ast.Attribute(value=ast.Name(id=owner), attr=attr, ctx=ast.Store()) if owner in classes:
                name = f"{owner}.{attr}"
            case _:
                continue
        yield node, f"a saved game cannot keep changes to the global {name!r}; use game.variables, or a WorldSystem"


def _set_up_functions(methods: dict[str, Function]) -> set[str]:
    """The set-up hooks, and the methods that only they use."""
    users: dict[str, set[str]] = {}
    for name, method in methods.items():
        called = {node.func for node in ast.walk(method) if isinstance(node, ast.Call)}
        for node in ast.walk(method):
            if isinstance(node, ast.Attribute) and node.attr in methods:
                users.setdefault(node.attr, set()).add(name if node in called else "a later caller")
    found = set(_SET_UP_HOOKS)
    while more := {name for name, each in users.items() if each <= found} - found:
        found |= more
    return found


def _called(call: ast.Call) -> str:
    return call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")


def _targets(node: ast.AST) -> list[ast.expr]:
    return node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []


def _sets_member(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Attribute) and getattr(each.value, "id", "") == "self" for each in _targets(node))


def _lambda_names(node: ast.AST) -> list[str]:
    is_lambda = isinstance(getattr(node, "value", None), ast.Lambda)
    return [each.id for each in _targets(node) if is_lambda and isinstance(each, ast.Name)]


def _container_names(node: ast.stmt) -> list[str]:
    value = getattr(node, "value", None)
    is_literal = isinstance(value, ast.List | ast.Dict | ast.Set | ast.ListComp | ast.DictComp | ast.SetComp)
    is_container = is_literal or (isinstance(value, ast.Call) and _called(value) in _CONTAINERS)
    return [each.id for each in _targets(node) if is_container and isinstance(each, ast.Name)]


def _is_generator(function: Function) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(function))
