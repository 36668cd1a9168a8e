"""`python -m doorsmith_editor` is the `doorsmith` command."""

import sys

from doorsmith_editor.cli.main import main

sys.exit(main())
