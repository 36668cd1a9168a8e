"""Selecting an export's contents: everything reachable by references from the scenes and the game's settings."""

import ast
import posixpath
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from doorsmith.banks.build import Build, Language
from doorsmith.model.io.bitmap_fonts import font_pages
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.analysis.index.include_list import included, matches
from doorsmith_editor.analysis.lint.media import media_kind
from doorsmith_editor.exchange.exporters.contents.script_files import ScriptFiles
from doorsmith_editor.exchange.exporters.contents.script_imports import imported_scripts
from doorsmith_editor.exchange.exporters.contents.script_texts import ScriptTexts, is_specific
from doorsmith_editor.exchange.exporters.contents.uses import UsedNames, bank_uses, model_uses
from doorsmith_editor.languages.compile import exported_languages


@dataclass
class ExportContents:
    """The archetypes, tilesets, scripts and files that an export holds."""

    archetypes: set[str] = field(default_factory=set)
    tilesets: set[str] = field(default_factory=set)
    scripts: dict[str, ast.Module] = field(default_factory=dict)
    files: set[str] = field(default_factory=set)
    """All but the scripts."""
    included_files: set[str] = field(default_factory=set)
    """Those of `files` that the include list names."""
    has_notes: bool = False
    languages: list[Language] = field(default_factory=list)

    def applied_to(self, build: Build) -> Build:
        """A build reduced to these contents."""
        game = build.game.without("world")  # the banks already hold the generated maps
        if renamed := game.uids.get("archetype"):
            game = game.changed(
                uids=game.uids | {"archetype": {k: v for k, v in renamed.items() if k in self.archetypes}}
            )
        return replace(
            build,
            game=game,
            archetypes={name: components for name, components in build.archetypes.items() if name in self.archetypes},
            tilesets={name: tileset for name, tileset in build.tilesets.items() if name in self.tilesets},
            assets=sorted(self.files.union(self.scripts)),
            left_out={},
            languages=self.languages,
        )


def select_contents(project: ProjectSource, build: Build, scenes: Iterable[UsedNames] | None = None) -> ExportContents:
    """Select the contents for a project with no errors. Pass `scenes` if the export has more banks than `build`."""
    if scenes is None:
        scenes = (bank_uses(entry.load()) for entry in build.banks)
    return _Selector(project, build).select(
        [model_uses(build.game.without("world", "scenes", "uids", "include")), *scenes]
    )


class _Selector:
    def __init__(self, project: ProjectSource, build: Build) -> None:
        self._project = project
        self._build = build
        self._contents = ExportContents()
        self._all_scripts = set(project.files.find("scripts", ".py"))
        self._script_files = ScriptFiles(project)
        self._trees = self._contents.scripts
        self._texts: set[str] = set()

    def select(self, roots: list[UsedNames]) -> ExportContents:
        contents = self._contents
        files = self._project.files
        for uses in roots:
            self._add(uses)
        self._add_included()
        size = -1
        while self._trees and size != (size := len(self._texts) + len(contents.files) + len(self._trees)):
            self._add_what_scripts_name()
        contents.files |= set(filter(files.stamp, font_pages(contents.files, files.read)))
        contents.languages = exported_languages(self._project, self._texts, self._trees)
        return contents

    def _add(self, uses: UsedNames) -> None:
        contents = self._contents
        build = self._build
        pending = [uses]
        while pending:
            uses = pending.pop()
            contents.files |= uses.files
            contents.has_notes |= uses.has_notes
            self._add_classes(uses.texts - self._texts)
            self._texts |= uses.texts
            for name in (uses.tilesets - contents.tilesets) & build.tilesets.keys():
                contents.tilesets.add(name)
                contents.files.add(build.tilesets[name].image)
            for name in (uses.archetypes - contents.archetypes) & build.archetypes.keys():
                contents.archetypes.add(name)
                self._texts.add(name)
                pending.append(model_uses(build.archetypes[name]))

    def _add_classes(self, texts: Iterable[str]) -> None:
        """Add the scripts named by strings that are class references, as in scripts/rat.py:Rat."""
        paths = {posixpath.normpath(text.rpartition(":")[0]) for text in texts if ".py:" in text}
        self._add_scripts(paths & self._all_scripts)

    def _add_scripts(self, paths: set[str]) -> None:
        while paths := paths - self._trees.keys():
            path = paths.pop()
            with warnings.catch_warnings(action="ignore"):
                self._trees[path] = ast.parse(self._project.files.read(path), path)
            paths |= imported_scripts(path, self._trees[path], self._all_scripts)

    def _add_included(self) -> None:
        project = self._project
        paths = included(self._project)
        archetypes = {project.archetypes[path].model.id for path in paths & project.archetypes.keys()}
        tilesets = {project.tilesets[path].model.id for path in paths & project.tilesets.keys()}
        files = self._contents.included_files = paths.difference(
            project.archetypes, project.tilesets, self._all_scripts
        )
        self._add(UsedNames(archetypes=frozenset(archetypes), tilesets=frozenset(tilesets), files=frozenset(files)))
        self._add_scripts(paths & self._all_scripts)

    def _add_what_scripts_name(self) -> None:
        scripts = ScriptTexts(self._trees.values())
        files = self._contents.files
        self._add_classes(scripts.texts)
        for path in [path for path in files if scripts.loads_data and not media_kind(path)]:
            self._texts |= self._script_files.texts_in(path)
        self._add(
            UsedNames(
                archetypes=self._named(scripts, "archetype", self._build.archetypes),
                tilesets=self._named(scripts, "tileset", self._build.tilesets),
                files=frozenset(self._script_files.loadable(scripts, self._texts, files)),
            )
        )

    def _named(self, scripts: ScriptTexts, kind: str, known: Mapping[str, object]) -> frozenset[str]:
        if scripts.could_name_any(kind):
            return frozenset(known)
        found = scripts.texts & known.keys()
        if scripts.passes_on(kind):
            patterns = [pattern for pattern, _ in scripts.patterns if is_specific(pattern)]
            # A name may also be quoted in an expression that sets a variable.
            quoted = {part for text in self._texts for part in (text, *text.replace('"', "'").split("'"))}
            found |= {name for name in known if name in quoted or any(matches(each, name) for each in patterns)}
        return frozenset(found)
