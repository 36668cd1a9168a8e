"""The commands that make, check and import into a project."""

import json
from argparse import Namespace

from doorsmith.banks.compiler import Compiler
from doorsmith.core.problems import InputError
from doorsmith.model.project.project import read_project
from doorsmith_editor.analysis.checks.run import find_problems
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.storage.new_project import create_project


def new(options: Namespace) -> int:
    create_project(options.folder, options.template)
    print(f"Made a project in {options.folder}")
    return 0


def check(options: Namespace) -> int:
    try:
        project = read_project(options.project)
        problems = find_problems(ProjectIndex(project), Compiler(project))
    except InputError as error:
        problems = list(error.problems)
    errors = sum(problem.severity == "error" for problem in problems)
    if options.json:
        print(json.dumps({"problems": [problem.data() for problem in problems]}))
    else:
        for problem in problems:
            print(f"{problem.severity}: {problem} [{problem.code}]")
        print(
            f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}" if problems else "No problems"
        )
    return 1 if errors else 0


def import_map(options: Namespace) -> int:
    from doorsmith_editor.cli.import_flags import chosen_options, describe_offer
    from doorsmith_editor.exchange.importers.apply_import import ImportOf, ImportTarget, import_to_folder
    from doorsmith_editor.exchange.importers.convert import open_source

    reader = open_source(options.file)
    chosen = chosen_options(options, reader.offer)
    if options.list:
        print(describe_offer(reader.offer, chosen))
        return 0
    target: ImportTarget = "new" if options.as_new else ImportOf(options.update) if options.update else "recognised"
    plan = import_to_folder(options.file, reader, options.output, chosen, target=target)
    if plan.namesake:
        flag = f"--update {plan.namesake.scenes[0].model.id}"
        print(f"note: This is not the {options.file.name} that was imported before. To update that one, give {flag}.")
    for note in plan.imported.notes:
        print(f"note: {note}")
    for conflict in plan.update.conflicts:
        print(f"conflict: {conflict}")
    for scene in plan.update.removed:
        print(f"removed: the scene {scene}, which is no longer in {options.file.name}")
    print(f"{plan.summary} into {options.output}")
    return 0
