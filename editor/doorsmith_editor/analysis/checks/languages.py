"""Checks of the translations: what is missing, what is broken, and what the font cannot draw."""

from collections.abc import Iterator, Sequence

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project.project import GAME_FILE, ProjectSource
from doorsmith_editor.analysis.checks.font_letters import has_fonts, letter_problems
from doorsmith_editor.languages.gather import GameText, gathering_texts, script_calls
from doorsmith_editor.languages.language_files import FOLDER, code_of, language_paths, read_language
from doorsmith_editor.languages.locales import ENGINE_LANGUAGE, base_language, is_right_to_left, tidy_code
from doorsmith_editor.languages.po_file import PoFile
from doorsmith_editor.languages.review import faults_in, progress_of

_MAX_QUOTED = 3
_MAX_QUOTE_LENGTH = 40


def language_problems(project: ProjectSource) -> Iterator[Problem | None]:
    """None marks a point to pause."""
    files = project.files
    own = project.game.model.language
    paths = language_paths(files)
    yield from _file_name_problems(project)
    for script, calls in script_calls(files).items():
        for call in (call for call in calls if call.source is None):
            message = 'tr() cannot translate words that are put together; write tr("Score: {n}", n=score)'
            yield Problem("untranslatable", script, f"line {call.line}", message, "warning")
    if own not in paths and base_language(own) != ENGINE_LANGUAGE:
        message = f"the menus are still in English; add the language {own} to translate the engine's words"
        yield Problem("missing-translation", GAME_FILE, "language", message, "warning")
    if not (paths or has_fonts(project.game.model)):
        return
    texts = yield from gathering_texts(project)
    yield from letter_problems(files, project.game.model, texts, None, None)
    for path in paths.values():
        try:
            po = read_language(files, path)
        except InputError as error:
            yield from error.problems
        else:
            yield from _translation_problems(path, po, texts, own)
            yield from letter_problems(files, project.game.model, texts, path, po)
        yield None


def _file_name_problems(project: ProjectSource) -> Iterator[Problem]:
    seen: dict[str | None, str] = {}
    for path in project.files.find(FOLDER, ".po"):
        if (code := code_of(path)) is None:
            message = f"this is not used; name it after its language's code, as {FOLDER}/es.po or {FOLDER}/pt_BR.po"
            yield Problem("bad-language", path, "", message, "warning")
        elif (first := seen.setdefault(tidy_code(code), path)) != path:
            yield Problem("bad-language", path, "", f"{first} is for the same language; keep one", "warning")
        elif is_right_to_left(code):
            message = "this language is written from right to left, which a game does not lay out rightly"
            yield Problem("right-to-left", path, "", message, "warning")


def _translation_problems(path: str, po: PoFile, texts: Sequence[GameText], own: str) -> Iterator[Problem | None]:
    by_status = progress_of(texts, po, own)
    yield None
    if missing := by_status["missing"]:
        message = f"{_subject(missing, 'has', 'have')} no translation: {_quoted(missing)}"
        yield Problem("missing-translation", path, "", message, "warning")
    if changed := by_status["changed"]:
        message = f"{_subject(changed, 'is', 'are')} marked fuzzy, and not used until reviewed: {_quoted(changed)}"
        yield Problem("fuzzy-translation", path, "", message, "warning")
    for text in (*by_status["broken"], *by_status["done"]):
        for fault in faults_in(po.live[text.key], text.template, po.plurals[0]):
            used = "is not used" if fault.is_fatal else "may be wrong"
            message = f"the translation of {_quoted([text])} {used}: {fault.message}"
            yield Problem(fault.code, path, f"line {po.lines[text.key]}", message, "warning")


def _subject(texts: Sequence[GameText], one: str, many: str) -> str:
    return f"1 text {one}" if len(texts) == 1 else f"{len(texts)} texts {many}"


def _quoted(texts: Sequence[GameText]) -> str:
    sources = [text.key[1] for text in texts[:_MAX_QUOTED]]
    short = [each if len(each) <= _MAX_QUOTE_LENGTH else f"{each[:_MAX_QUOTE_LENGTH]}..." for each in sources]
    return ", ".join(map(repr, short)) + (f" and {len(texts) - len(short)} more" if len(texts) > len(short) else "")
