"""The `export` command."""

from argparse import Namespace

from doorsmith.banks.compiler import Compiler
from doorsmith.banks.export import export
from doorsmith.model.project import read_project
from doorsmith_editor.analysis.checks import checked_build
from doorsmith_editor.analysis.survey import Survey
from doorsmith_editor.project.naming import counted


def export_banks(options: Namespace) -> int:
    project = read_project(options.project)
    manifest = export(checked_build(Survey(project), Compiler(project)), options.output)
    banks, assets = counted(len(manifest.banks), "bank"), counted(len(manifest.assets), "asset")
    print(f"Exported {banks} and {assets} to {options.output}")
    return 0
