"""Compiling a project's PO files into the catalogues that a build carries."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from doorsmith.banks.build import Build, Language
from doorsmith.banks.catalogue import Catalogue
from doorsmith.core.text_template import escape, message_ids, stray_brace
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.languages.gather import engine_uses, script_calls
from doorsmith_editor.languages.language_files import readable_languages
from doorsmith_editor.languages.locales import ENGINE_LANGUAGE
from doorsmith_editor.languages.po_file import PoFile


@dataclass(frozen=True)
class _Loader:
    """It equals another that would give the same catalogue, so a running game knows when to load again."""

    po: PoFile
    only: Collection[str] | None

    def __call__(self) -> Catalogue:
        count, formula = self.po.plurals
        texts: dict[str, dict[str, str | tuple[str, ...]]] = {}
        for (context, source), entry in self.po.live.items():
            forms = entry.forms[:count]
            is_whole = all(forms) and not entry.is_fuzzy and (not entry.plural_source or len(forms) == count)
            has_strays = stray_brace(source) is None and any(stray_brace(form) is not None for form in forms)
            if is_whole and not has_strays and (self.only is None or source in self.only):
                texts.setdefault(context, {})[source] = forms if entry.plural_source else forms[0]
        return Catalogue(format=1, plural=formula, texts=texts)


def project_languages(project: ProjectSource, only: Collection[str] | None = None) -> list[Language]:
    """Those whose files can be read. With `only`, their catalogues hold just those msgids."""
    own = project.game.model.language
    files = {po.code: po for po in readable_languages(project.files).values()}
    if not files and own == ENGINE_LANGUAGE:
        return []
    ordered = {own: files.get(own) or PoFile.new(own, "")} | files
    return [Language(po.code, po.name, po.plurals[1], _Loader(po, only)) for po in ordered.values()]


def with_languages(build: Build, project: ProjectSource) -> Build:
    return replace(build, languages=project_languages(project))


def exported_languages(project: ProjectSource, strings: Iterable[str], scripts: Iterable[str]) -> list[Language]:
    """With only the translations of what an export holds: `strings` from its data, and what its scripts mark."""
    if not project_languages(project):
        return []
    calls = script_calls(project.files)
    game = project.game.model
    names = {*strings, game.name, *(action.title for action in game.input_actions().values())}
    templates = {*names, *map(escape, names), *(use.template for use in engine_uses())}
    templates |= {call.source for path in scripts for call in calls.get(path, ()) if call.source}
    return project_languages(project, {message_ids(template)[0] for template in templates})
