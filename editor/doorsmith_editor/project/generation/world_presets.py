"""Ready-made generator settings, which use the starter art."""

from doorsmith.model.io.json_reader import read_model
from doorsmith.model.map.generator_settings import WorldSettings
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits.ready_files import add_dependencies
from doorsmith_resources import FOLDER

PRESETS = ("Marsh", "Grotto", "Forest clearing", "Open ground")


def read_preset(title: str) -> WorldSettings:
    path = FOLDER / "worlds" / f"{title.lower().replace(' ', '_')}.json"
    return read_model(WorldSettings, path.read_bytes(), path.name)


def preset(document: Document, title: str) -> WorldSettings:
    """A preset's settings. Any starter art that they use and the project lacks is added."""
    world = read_preset(title)
    with document.history.step("Add starter art"):
        add_dependencies(document, world)
    return world
