"""Files that ship with Doorsmith: the icon, the starter art and the project templates."""

from pathlib import Path

FOLDER = Path(__file__).parent
