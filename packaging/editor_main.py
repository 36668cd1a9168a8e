"""Where the frozen editor starts."""

import multiprocessing
import sys

from doorsmith_editor.cli.main import main

multiprocessing.freeze_support()
sys.exit(main())
