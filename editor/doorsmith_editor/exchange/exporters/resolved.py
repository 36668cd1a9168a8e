"""What the exports for other engines share: scenes as they are played, with nothing left to look up."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import JsonValue

from doorsmith.banks.build import Bank
from doorsmith.banks.compiler import Compiler
from doorsmith.banks.strip_notes import without_notes
from doorsmith.model.components.entity import Components
from doorsmith.model.entities.hierarchy import ResolvedEntity, resolve_hierarchy
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import Mask
from doorsmith.model.schema.custom_fields import FieldDefinition, with_defaults
from doorsmith_editor.analysis.checks.run import checked_build
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.exchange.exporters.contents.report import left_out_lines
from doorsmith_editor.exchange.exporters.contents.selection import select_contents
from doorsmith_editor.exchange.exporters.folder import check_target
from doorsmith_editor.exchange.exporters.progress import ExportProgress
from doorsmith_editor.project.document.naming import counted

_OWN_FIELDS = ("fields", "props", "children")
_PLAIN_TYPES = {bool: "switch", int: "number", float: "number", str: "text"}


class TypedValue(NamedTuple):
    """A custom field's value and type. A prop with no definition has the type of its value, or else "json"."""

    type: str
    value: JsonValue
    definition: FieldDefinition | None


class ResolvedScene:
    """A compiled scene, with its entities' archetypes resolved."""

    def __init__(self, source: SceneSource, bank: Bank, game: "ResolvedGame") -> None:
        self.source = source
        self.bank = bank
        self._game = game
        self.model = without_notes(bank.scene)
        self.tilemap = bank.tilemap
        self.dimensions = bank.tilemap.dimensions
        self.world = source.model.editor.world if source.model.editor else None

    @cached_property
    def members(self) -> list[ResolvedEntity]:
        """Every entity and child, the generated ones and those of spawn zones too."""
        return [
            member
            for entity in self.model.entities
            for member in resolve_hierarchy(entity, self._game.build.archetypes)
        ]

    def collision(self) -> dict[str, Mask]:
        tilesets = self._game.build.tilesets
        marked = self.tilemap.marked
        return {
            "solid": self.bank.blocked,
            "platform": marked(tilesets, "platform"),
            "ladder": marked(tilesets, "ladder"),
        }


class ResolvedGame:
    """A checked and compiled game, reduced to what it uses."""

    def __init__(self, project: ProjectSource, folder: Path, progress: ExportProgress) -> None:
        """Check and compile. Raises `InputError` if the project has errors, or the folder cannot take an export."""
        check_target(project, folder)
        progress.report("Checking and compiling the scenes")
        self.project = project
        self.index = ProjectIndex(project)
        full = checked_build(self.index, Compiler(project))
        self.contents = select_contents(project, full)
        self.unused = tuple(left_out_lines(project, self.contents, full.left_out.values()))
        """The report of unused content. It holds private names, so it must not be written into the export."""
        build = self.contents.applied_to(full)
        archetypes = {name: without_notes(components) for name, components in build.archetypes.items()}
        self.build = replace(build, game=without_notes(build.game), archetypes=archetypes)
        pairs = zip(project.registered(), self.build.banks, strict=True)
        self.scenes = [ResolvedScene(source, entry.load(), self) for source, entry in pairs]

    def each_scene(self, progress: ExportProgress) -> Iterator[ResolvedScene]:
        for number, scene in enumerate(self.scenes):
            progress.report(scene.model.title, number / len(self.scenes))
            yield scene

    def left_out(self) -> Iterator[str]:
        """What no format for another engine can hold."""
        if scripts := self.contents.scripts:
            yield f"The code of {counted(len(scripts), 'Python script')}. Entities keep their classes' names and props."
        if any(scene.source.model.terrains for scene in self.scenes):
            yield "The pattern rules of terrains. The tiles that they drew are written out."
        if generated := [entry.name for entry in self.build.banks if entry.stamp]:
            yield f"The generator's settings of {abbreviated_list(generated)}. What they grew is written out."


def typed_fields(
    fields: Mapping[str, FieldDefinition] | None, props: Mapping[str, JsonValue] | None
) -> dict[str, TypedValue]:
    known = fields or {}
    return {
        name: TypedValue(
            known[name].type if name in known else _PLAIN_TYPES.get(type(value), "json"), value, known.get(name)
        )
        for name, value in with_defaults(fields, props).items()
    }


def components_with_defaults(components: Components) -> dict[str, Any]:
    """The components as JSON, with every default filled in, and without custom fields and children."""
    full = components.model_dump(mode="json", exclude=set(_OWN_FIELDS))
    return {name: part for name, part in full.items() if part is not None}


def abbreviated_list(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
