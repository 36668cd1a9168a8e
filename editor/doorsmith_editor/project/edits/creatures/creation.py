"""Adding an enemy to a project."""

from pathlib import Path

from doorsmith.core.files import read_bytes
from doorsmith.model.components.entity import Archetype, Components
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.project.sources import Source
from doorsmith.model.schema.references import find_references
from doorsmith_editor.project.document.commands import AddAsset
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits.archetype_edits import find_archetype
from doorsmith_editor.project.edits.creatures.presets import SHOT, Preset
from doorsmith_editor.project.edits.creatures.sheet import Look
from doorsmith_editor.project.edits.library_edits import add_archetype, add_image
from doorsmith_resources import FOLDER

_STARTER = FOLDER / "starter"


def starter_sheet(preset: Preset) -> Path:
    return _STARTER / "assets" / f"{preset.example}.png"


def enemy_components(preset: Preset, look: Look, image: str) -> Components:
    parts = Components.model_validate(preset.components | {"body": {"size": look.body_size, **preset.body}})
    if brain := parts.brain:
        known = [None, *look.clip_names]
        states = [state if state.clip in known else state.without("clip") for state in brain.states]
        parts = parts.changed(brain=brain.changed(states=states))
    return parts.changed(sprite=look.sprite.changed(image=image))


def add_enemy(document: Document, name: str, preset: Preset, sheet: Path, look: Look) -> Source[Archetype]:
    """One undo step, which also adds the shot and the sounds if the project lacks them. Raises `InputError`."""
    project = document.project
    with document.history.step(f"Add a {preset.title.lower()}"):
        parts = enemy_components(preset, look, _add_sheet(document, sheet))
        if health := parts.health:
            drops = [drop for drop in health.drops if find_archetype(project, drop.archetype)]
            parts = parts.changed(health=health.changed(drops=drops))
        _add_starter_files(document, parts)
        if parts.attack and not find_archetype(project, SHOT):
            path = f"archetypes/{SHOT}.json"
            shot = read_model(Archetype, read_bytes(_STARTER / path), path).components
            _add_starter_files(document, shot)
            add_archetype(document, SHOT, shot)
        return add_archetype(document, name, parts)


def _add_sheet(document: Document, sheet: Path) -> str:
    """A project that has the same picture under the same name gets no second copy."""
    files = document.project.files
    path = f"assets/{sheet.name}"
    return (
        path if files.stamp(path) is not None and files.read(path) == read_bytes(sheet) else add_image(document, sheet)
    )


def _add_starter_files(document: Document, parts: Components) -> None:
    files = document.project.files
    for each in find_references(parts):
        if each.mark.kind in ("image", "sound") and files.stamp(each.name) is None:
            document.history.do(AddAsset(files, each.name, read_bytes(_STARTER / each.name)))
