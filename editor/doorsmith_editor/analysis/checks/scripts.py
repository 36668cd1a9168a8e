"""Checks that the script classes and properties that a project's files name exist and fit."""

import posixpath
from collections.abc import Iterator

from doorsmith.core.problems import Problem, suggestion
from doorsmith.model.schema.script_fields import type_mismatch
from doorsmith_editor.analysis.index.file_index import ScriptUse
from doorsmith_editor.analysis.index.script_index import ScriptIndex


def script_problems(index: ScriptIndex, use: ScriptUse) -> Iterator[Problem]:
    path, _, name = use.reference.rpartition(":")
    if not path:
        yield use.location.problem(
            "unknown-script", f"{use.reference!r} should be a file and a class, as in 'scripts/rat.py:Rat'"
        )
    elif (path := posixpath.normpath(path)) not in index.paths:
        yield use.location.problem("unknown-script", f"there is no script {path!r}{suggestion(path, index.paths)}")
    elif (found := index.find(use.reference)) is None:
        yield use.location.problem(
            "unknown-script", f"{path} has no class {name!r}{suggestion(name, index.class_names(path))}"
        )
    elif found.certain and found.base not in use.bases:
        yield use.location.problem("wrong-script", f"to be listed here, {name} must extend {' or '.join(use.bases)}")
    else:
        for key, value in use.props.items():
            if key in found.fields and (expected := type_mismatch(found.fields[key].kind, value)):
                yield use.location.problem("bad-property", f"the property {key!r} of {name} should be {expected}")
            elif key not in found.fields and found.certain:
                yield use.location.problem(
                    "bad-property", f"{name} has no annotated field {key!r}{suggestion(key, found.fields)}"
                )
