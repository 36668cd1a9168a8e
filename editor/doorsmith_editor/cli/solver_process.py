"""The command by which the editor starts its solver's process. It is not for people."""

from argparse import Namespace

from doorsmith_editor.solver.process.worker import serve


def run(_: Namespace) -> int:
    serve()
    return 0
