"""A static check of whether a script may keep state outside its annotated fields."""

import ast

from doorsmith.model.schema.script_fields import field_kind

_ENTITY_ATTRIBUTES = frozenset({"position", "velocity", "facing"})
_IMMUTABLE_TYPES = frozenset({"Vec", "Tile", "Particles", "frozenset"})
_STATEFUL_NAMES = frozenset(
    {"setattr", "vars", "globals", "__dict__", "exec", "scheduler", "cancel", "cache", "lru_cache", "cached_property"}
    | {"resources", "options", "seed", "damage"}
)
_LOAD_HOOKS = frozenset({"start", "on_world_load", "on_world_ready", "on_scene_load", "on_scene_enter"})


def may_hide_state(module: ast.Module) -> bool:
    """It errs towards yes: members, globals, closures, scheduled calls and listeners that a load would not make."""
    classes = [node for node in module.body if isinstance(node, ast.ClassDef)]
    outermost = [*module.body, *(node for each in classes for node in each.body)]
    fields = {node: name for each in classes for node in each.body if (name := _field_name(node))}
    if not all(node in fields or _is_immutable(node) for node in outermost):
        return True
    hooks = [node for node in outermost if isinstance(node, ast.FunctionDef) and node.name in _LOAD_HOOKS]
    calls = [line.value for hook in hooks for line in hook.body if isinstance(line, ast.Expr)]
    always_called = {call.func for call in calls if isinstance(call, ast.Call)}
    for body in [module.body, *(each.body for each in classes)]:
        own = {fields[node] for node in body if node in fields}
        for node in (node for line in body if line not in classes for node in ast.walk(line)):
            match node:
                case ast.Global() | ast.Nonlocal() | ast.Lambda():
                    return True
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() if node not in outermost:
                    return True
                case ast.Name(id=name) | ast.Attribute(attr=name) if name in _STATEFUL_NAMES:
                    return True
                case ast.Attribute(attr="listen" | "on") if node not in always_called:
                    return True
                case ast.Attribute(ctx=ast.Store(), value=owner, attr=name):
                    if name not in (own if isinstance(owner, ast.Name) and owner.id == "self" else _ENTITY_ATTRIBUTES):
                        return True
    return False


def _field_name(node: ast.stmt) -> str | None:
    if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
        return node.target.id if field_kind(node.target.id, ast.unparse(node.annotation)) else None
    return None


def _is_immutable(node: ast.AST | None) -> bool:
    """Whether a line outside any function makes nothing that could change later."""
    match node:
        case None | ast.Constant() | ast.Name() | ast.Import() | ast.ImportFrom() | ast.Pass() | ast.ClassDef():
            return True
        case ast.FunctionDef(args=args) | ast.AsyncFunctionDef(args=args):
            return all(map(_is_immutable, [*args.defaults, *args.kw_defaults]))
        case ast.Assign(value=value) | ast.AnnAssign(value=value) | ast.Expr(value=value) | ast.UnaryOp(operand=value):
            return _is_immutable(value)
        case ast.BinOp(left=left, right=right):
            return _is_immutable(left) and _is_immutable(right)
        case ast.Tuple(elts=items):
            return all(map(_is_immutable, items))
        case ast.Call(func=ast.Name(id=name)):
            return name in _IMMUTABLE_TYPES
    return False
