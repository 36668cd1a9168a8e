"""The `texts` command."""

from argparse import Namespace

from doorsmith.core.files import replace_files
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project.project import read_project
from doorsmith_editor.languages.gather import gather_texts
from doorsmith_editor.languages.language_files import TEMPLATE_FILE, language_paths, path_for, read_language
from doorsmith_editor.languages.po_file import PoFile
from doorsmith_editor.languages.review import describe_progress, progress_of
from doorsmith_editor.languages.update import updated
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits.language_edits import language_code, up_to_date


def texts(options: Namespace) -> int:
    project = read_project(options.project)
    if project.unreadable:  # their texts would count as gone
        raise InputError(*project.read_problems())
    files = project.files
    game = project.game.model
    try:
        asked = [path_for(files, language_code(code)) for code in options.language]
    except EditError as error:
        raise InputError(Problem("bad-language", "", "--language", str(error))) from None
    gathered = gather_texts(project)
    languages = {path: up_to_date(project, path) for path in asked or language_paths(files).values()}
    written = {path: po for path, po in languages.items() if not files.stamp(path) or read_language(files, path) != po}
    if options.template or not languages or files.stamp(TEMPLATE_FILE):
        written[TEMPLATE_FILE] = updated(PoFile.new("", game.name), gathered)
    replace_files({files.locate(path): po.encode() for path, po in written.items()})
    for path, po in languages.items():
        print(f"{path}: {describe_progress(progress_of(gathered, po, game.language))}")
    if TEMPLATE_FILE in written:
        print(f"{TEMPLATE_FILE}: {len(gathered)} texts" + ("" if languages else ". Give --language CODE to add one."))
    return 0
