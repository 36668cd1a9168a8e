"""The commands that make and check a project."""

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
