"""Properties as plain JSON, for the layers and tiles that keep them."""

from collections.abc import Mapping

from pydantic import JsonValue

from doorsmith_editor.exchange.importers.common.source import Reference, Value


def plain_props(values: Mapping[str, Value]) -> dict[str, JsonValue]:
    """A reference to an object becomes the id that the source gave it."""
    return {_storable(name): _plain(value) for name, value in values.items()}


def _plain(value: Value) -> JsonValue:
    if isinstance(value, Reference):
        return value.object_id
    if isinstance(value, dict):
        return plain_props(value)
    if isinstance(value, list):
        return [_plain(each) for each in value]
    return _storable(value) if isinstance(value, str) else value


def _storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
