"""Set up this checkout, then run, test or lint it. Needs only Python 3.11 or newer.

python3 packaging/bootstrap.py run [ARGS]          start the editor, or any doorsmith command
python3 packaging/bootstrap.py test [PYTEST ARGS]  run the tests
python3 packaging/bootstrap.py lint                run ruff, mypy and import-linter
"""

# An old Python must get as far as the version check, so this file keeps to old syntax and imports the rest late.
import sys


def main() -> int:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        found = ".".join(map(str, sys.version_info[:2]))
        sys.exit("Doorsmith needs Python 3.11 or newer, but this is Python " + found + ". Run this with a newer one.")

    from bootstrap_commands import COMMANDS, perform

    command = sys.argv[1] if len(sys.argv) > 1 else ""
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    if command not in COMMANDS or (command == "lint" and sys.argv[2:]):
        print(__doc__, file=sys.stderr)
        return 2
    return perform(command, sys.argv[2:])


if __name__ == "__main__":
    sys.exit(main())
