"""Which of a script's annotated names are fields: properties in the inspector, and part of the game's state."""

import re

_SAVEABLE = frozenset(
    {"bool", "int", "float", "str", "None", "list", "dict", "tuple", "set", "Vec", "Handle"}
    | {"Optional", "Union", "Any", "Literal", "List", "Dict", "Tuple", "Set"}
)
_LITERAL = re.compile(r"Literal\[[^\]]*\]")
_NAME = re.compile(r"(?:\w+\.)*([A-Za-z_]\w*)")


def field_kind(name: str, annotation: str) -> str | None:
    """The name of a field's outermost type, such as "float" or "list". None if the member is not a field.

    It goes by the annotation's text, so the editor, which never runs a script, agrees with the runtime.
    """
    names = _NAME.findall(_LITERAL.sub("Literal", annotation))
    if name.startswith("_") or not names or not _SAVEABLE.issuperset(names):
        return None
    kinds: list[str] = [each for each in names if each not in ("None", "Optional", "Union")] or ["Any"]
    kind = kinds[0].lower() if kinds[0] in ("List", "Dict", "Tuple", "Set") else kinds[0]
    return f"list[{kinds[1]}]" if kind == "list" and kinds[1:] in (["Vec"], ["Handle"]) else kind


def item_kind(kind: str) -> str | None:
    """For a list of points or of handles, the kind of its items."""
    return kind.removeprefix("list[").removesuffix("]") if kind.startswith("list[") else None


def type_mismatch(kind: str, value: object) -> str | None:
    """A description of the expected value if `value` does not fit a field of this kind, or else None."""
    if (item := item_kind(kind)) and value is not None:
        expected = next(
            filter(None, (type_mismatch(item, each) for each in (value if isinstance(value, list) else [{}]))), None
        )
        return expected and f"a list, with {expected} for each item"
    pair = isinstance(value, list) and len(value) == 2 and all(type(each) in (int, float) for each in value)
    fits, expected = {
        "bool": (type(value) is bool, "true or false"),
        "int": (type(value) is int, "a whole number"),
        "float": (type(value) in (int, float), "a number"),
        "str": (type(value) is str, "text"),
        "Handle": (type(value) is str, "an entity's id"),
        "Vec": (pair, "two numbers"),
        "dict": (type(value) is dict, "an object"),
        **dict.fromkeys(("list", "tuple", "set"), (type(value) is list, "a list")),
    }.get(kind, (True, ""))
    return None if fits or value is None else expected
