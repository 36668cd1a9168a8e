"""`python -m doorsmith_editor` is the `doorsmith` command."""

import sys

# `-m` puts the current folder first on the path, where a project's `secrets.py` would be imported in place of Python's.
if not sys.flags.safe_path:
    del sys.path[0]

from doorsmith_editor.cli.main import main

sys.exit(main())
