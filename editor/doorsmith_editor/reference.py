"""The format's JSON Schemas and reference tables, generated from the models.

Run as `python -m doorsmith_editor.reference DOCS_FOLDER`.
"""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from doorsmith.core.files import replace_files
from doorsmith.model.components.entity import Archetype
from doorsmith.model.game.settings import GameModel
from doorsmith.model.map.terrain_set import TerrainSet
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.json_schema import PublishedNames

_FILES: tuple[type[BaseModel], ...] = (GameModel, SceneModel, Archetype, Tileset, TerrainSet)
_MARKER = "<!-- The rest of this page is generated from the models. -->\n"
_KINDS = {"string": "text", "integer": "whole number", "boolean": "true or false", "array": "list"}

Schema = dict[str, Any]


def generated_files(docs: Path) -> dict[Path, bytes]:
    """The contents of each generated file, by its path in the docs folder."""
    models: dict[str, Schema] = {}
    for schema in (model.model_json_schema() for model in _FILES):
        models |= {schema["title"]: schema} | schema.get("$defs", {})
    page = (docs / "format.md").read_text("utf-8").partition(_MARKER)[0] + _MARKER
    page += "".join(_table(name, model) for name, model in models.items() if "properties" in model)
    schemas = [model.model_json_schema(schema_generator=PublishedNames) for model in _FILES]
    texts = {docs / f"schema/{each['title'].lower()}.json": json.dumps(each, indent=1) + "\n" for each in schemas}
    return {path: text.encode() for path, text in (texts | {docs / "format.md": page}).items()}


def _table(name: str, model: Schema) -> str:
    lines = [
        f"\n### {name}\n\n{model.get('description', '')}\n",
        "| Key | Type | Default | Meaning |",
        "| --- " * 4 + "|",
    ]
    for key, field in model["properties"].items():
        default = field.get("default")
        shown = (
            "required"
            if key in model.get("required", ())
            else ""
            if default in (None, [], {})
            else f"`{json.dumps(default)}`"
        )
        if key != "format":
            lines.append(f"| `{key}` | {_kind(field)} | {shown} | {field.get('description', '')} |")
    return "\n".join(lines) + "\n"


def _kind(field: Schema) -> str:
    if reference := field.get("$ref"):
        name = reference.rpartition("/")[2]
        return "any value" if name == "JsonValue" else f"[{name}](#{name.lower()})"
    if choices := field.get("anyOf") or field.get("oneOf"):
        return " or ".join(_kind(choice) for choice in choices if choice.get("type") != "null")
    if "enum" in field:
        return ", ".join(f"`{value}`" for value in field["enum"])
    if "prefixItems" in field:
        return f"{len(field['prefixItems'])} {_kind(field['prefixItems'][0])}s"
    if members := field.get("additionalProperties") or next(iter(field.get("patternProperties", {}).values()), None):
        return f"{_kind(members)}, by name"
    kind = str(_KINDS.get(field["type"], field["type"]))
    return f"list of {_kind(field['items'])}" if "items" in field else kind


if __name__ == "__main__":
    replace_files(generated_files(Path(sys.argv[1])))
