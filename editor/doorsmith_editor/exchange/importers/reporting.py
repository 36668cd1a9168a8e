"""What an import tells the user about its links, and about how much of the game can be walked."""

from functools import cache

from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.exchange.importers.assembly.reach import SceneReach
from doorsmith_editor.exchange.importers.common.records import past_imports
from doorsmith_editor.exchange.importers.common.source import ImportResult
from doorsmith_editor.exchange.importers.common.walkable import WalkableCells
from doorsmith_editor.project.document.naming import counted

_NAMES_SHOWN = 8


def link_summary(imported: ImportResult) -> str:
    """A sentence, or nothing if the import has no links."""
    made = imported.link_count
    parts = {
        f"{counted(made, 'link')} became {'a door' if made == 1 else 'doors'}": made,
        f"{counted(imported.dead_link_count, 'link')} found nowhere to lead": imported.dead_link_count,
        f"{counted(imported.completed_links, 'link')} of earlier imports can now be followed": imported.completed_links,
    }
    text = "; ".join(part for part, applies in parts.items() if applies)
    return text and f"{text}."


def reach_summary(project: ProjectSource, imported: ImportResult) -> list[str]:
    """After an import: the scenes that cannot be walked to, if any, and then how many can.

    It counts the scenes of all the project's imports, from the game's start if that is one of them.
    """
    made = {project.scenes[scene.path] for scene in imported.scenes if scene.path in project.scenes}
    if len(made) < len(project.scenes):  # reading the records is slow
        made = {scene for past in past_imports(project, "") for scene in past.readable_scenes()}
    scenes = [scene for scene in project.registered() if scene in made]
    first = project.scenes.get(imported.scenes[0].path)
    if (start := startup if (startup := project.startup()) in made else first) is None:
        return []
    scenes += [] if start in scenes else [start]
    tilesets = project.tilesets_by_id()
    cells = cache(lambda scene: WalkableCells(scene, project.game.model, tilesets))
    reached = SceneReach(scenes, project.catalogue(), cells).reached_from(start)
    lines = []
    if missed := [scene.model.title for scene in scenes if scene not in reached]:
        more = f" and {len(missed) - _NAMES_SHOWN} more" if len(missed) > _NAMES_SHOWN else ""
        lines.append(f"No way leads to {', '.join(missed[:_NAMES_SHOWN])}{more}.")
    total = counted(len(scenes), "scene")
    return [*lines, f"{len(reached)} of {total} can be reached from the start, in {start.model.title}."]
