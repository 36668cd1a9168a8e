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
    """One of the designer's fields. A prop with no definition has the type of its value, or else "json"."""

    type: str
    value: JsonValue
    definition: FieldDefinition | None


class ResolvedScene:
    def __init__(self, source: SceneSource, bank: Bank, game: "ResolvedGame") -> None:
        self.source, self.bank, self._game = source, bank, game
        self.model, self.terrain, self.dimensions = without_notes(bank.scene), bank.terrain, bank.terrain.dimensions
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
        tilesets, marked = self._game.build.tilesets, self.terrain.marked
        return {
            "solid": self.bank.blocked,
            "platform": marked(tilesets, "platform"),
            "ladder": marked(tilesets, "ladder"),
        }


class ResolvedGame:
    def __init__(self, project: ProjectSource, folder: Path, progress: ExportProgress) -> None:
        """Raises `InputError` if the project has errors, or the folder is no place for an export."""
        check_target(project, folder)
        progress.report("Checking and compiling the scenes")
        self.project, self.survey = project, ProjectIndex(project)
        whole = checked_build(self.survey, Compiler(project))
        self.contents = select_contents(project, whole)
        self.unused = tuple(left_out_lines(project, self.contents, whole.left_out.values()))
        """What is left out as no part of the game. It holds private names, so it must not be written out."""
        build = self.contents.applied_to(whole)
        archetypes = {name: without_notes(parts) for name, parts in build.archetypes.items()}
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
        if grown := [entry.name for entry in self.build.banks if entry.stamp]:
            yield f"The generator's settings of {abbreviated_list(grown)}. What they grew is written out."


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


def components_with_defaults(parts: Components) -> dict[str, Any]:
    """The components that are there, with every default. Fields and children are listed apart."""
    whole = parts.model_dump(mode="json", exclude=set(_OWN_FIELDS))
    return {name: part for name, part in whole.items() if part is not None}


def abbreviated_list(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
