"""Opens the editor for a location in a project's files, such as that of a problem."""

import re

from doorsmith_editor.languages.language_files import code_of
from doorsmith_editor.project.document.titles import Titles, archetype_title
from doorsmith_editor.ui.state.game_sections import GAME_FIELDS
from doorsmith_editor.ui.state.session import Session

_FIELD_PATH = re.compile(r"(?:entity .*?, )?(?:components\.)?(\w+)(?:(?:\.pages|\.states)?\[(\d+)]|\.(.*))?")
"""Captures the first field of a location, and the index or the name of a member of it."""
_MEMBERS = {"rules": "rule", "dialogue": "page", "brain": "state", "timelines": "timeline", "routines": "routine"}
_MEMBERS |= {"items": "item"}


def in_words(session: Session, file: str, where: str, subject: str | None) -> str:
    """A location in some logic, as in "rule 2 of lever, in Cellar"."""
    project = session.project
    part = _FIELD_PATH.match(where)
    field, number, name = (part[1], part[2], (part[3] or "").partition(".")[0]) if part else ("", None, "")
    noun = _MEMBERS.get(field, field)
    member = f"{noun} {int(number) + 1}" if number else f"the {noun} {name if field in _MEMBERS else ''}".strip()
    if scene := project.scenes.get(file):
        owner = f"{Titles(project).of(scene, subject)}, in " if subject else ""
        return f"{member} of {owner}{scene.model.title}"
    archetype = project.archetypes.get(file)
    return f"{member} of {archetype_title(archetype.model.id) if archetype else 'the game'}"


def go_to(session: Session, file: str, where: str, subject: str | None) -> bool:
    """Show the editor for a location. Returns False if there is none, as for a script."""
    project = session.project
    part = _FIELD_PATH.match(where)
    field, member = (part[1], part[2] or part[3] or "") if part else ("", "")
    owner = project.scenes.get(file) or project.archetypes.get(file)
    if owner and field in ("rules", "timelines", "dialogue", "brain"):
        session.logic_requested.emit(owner, subject if file in project.scenes else None, field, member)
    elif file == project.game.path and field in GAME_FIELDS:
        session.logic_requested.emit(project.game, None, field, member)
    elif code_of(file) or (file == project.game.path and field == "language_fonts"):
        session.translation_requested.emit(file, where)
    elif scene := project.scenes.get(file):
        session.open_scene(scene, subject)
    elif source := project.archetypes.get(file) or project.tilesets.get(file):
        session.select(source)
    elif file == project.game.path and where.startswith(("world", "systems")):
        session.select(project.game)
    else:
        return False
    return True
