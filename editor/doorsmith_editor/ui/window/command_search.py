"""The command palette's entries, and its fuzzy search."""

import heapq
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from doorsmith.model.project.sources import Source
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith_editor.analysis.layout.scene_graph import group_of
from doorsmith_editor.project.document.titles import Titles, archetype_title
from doorsmith_editor.project.edits.notes_edits import folder_of
from doorsmith_editor.ui.window.keymap import Keymap, keys_text
from doorsmith_editor.ui.workspace.workspace import Workspace


class PaletteEntry(NamedTuple):
    """One thing that the palette can find."""

    title: str
    detail: str
    """What it is, and where. It is searched too."""
    icon: str
    run: Callable[[], object] | None
    """None for an action that cannot be run now."""
    keys: str = ""
    id: str = ""
    """An entity's, which is searched and not shown."""


def action_entries(keymap: Keymap) -> Iterator[PaletteEntry]:
    for name, action in keymap.actions.items():
        if name != "commands":
            run = action.trigger if action.isEnabled() else None
            detail = "Action" if run else "Not available here"
            yield PaletteEntry(
                keymap.titles[name], detail, action.property("icon name"), run, keys_text(keymap.keys(name))
            )


def project_entries(workspace: Workspace) -> Iterator[PaletteEntry]:
    session = workspace.session
    project = workspace.session.project
    scenes = project.all_scenes()
    for scene in scenes:
        yield PaletteEntry(
            scene.model.title, _in_folder("Scene", group_of(scene)), "map-outline", partial(session.open_scene, scene)
        )
    for archetype in project.archetypes.values():
        detail = _in_folder("Archetype", folder_of(archetype.model))
        yield PaletteEntry(
            archetype_title(archetype.model.id), detail, "shape-outline", partial(_inspect, workspace, archetype)
        )
    for tileset in project.tilesets.values():
        yield PaletteEntry(tileset.model.title, "Tileset", "view-grid-outline", partial(_inspect, workspace, tileset))
    titles = Titles(project)
    for title in workspace.docks.slots:
        yield PaletteEntry(title, "Panel", "dock-window", partial(workspace.docks.show, title))
    for scene in sorted(scenes, key=lambda scene: scene is not session.scene):
        title = scene.model.title
        go = partial(session.open_scene, scene)
        for name in generate_scene(project, scene).model.places:
            yield PaletteEntry(name, f"Place in {title}", "map-marker", partial(go, name))
        names = titles.in_scene(scene)
        for entity in scene.model.entities:
            detail = f"{archetype_title(entity.archetype or 'entity')} in {title}"
            yield PaletteEntry(names[entity.id], detail, "cube-outline", partial(go, entity.id), id=entity.id)


def _in_folder(kind: str, folder: str | None) -> str:
    return f"{kind} in {folder}" if folder else kind


def _inspect(workspace: Workspace, source: Source[Any]) -> None:
    workspace.session.select(source)
    workspace.docks.show("Inspector")


class CommandSearch:
    """Ranks entries against a query."""

    def __init__(self, entries: Sequence[PaletteEntry]) -> None:
        self._entries = entries
        self._titles = [entry.title.casefold() for entry in entries]
        self._details = [f"{entry.detail} {entry.id}".casefold() for entry in entries]

    def best(self, query: str, limit: int) -> list[PaletteEntry]:
        """The best matches. Each word must be a subsequence of the title, or a substring of the detail."""
        costs = {index: 0.0 if entry.run else 1.5 for index, entry in enumerate(self._entries)}
        for word in query.casefold().split():
            # Possessive quantifiers prevent backtracking, so a long name cannot make this slow.
            subsequence = re.compile("".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, word)))
            fits = ((index, self._cost(index, word, subsequence)) for index in costs)
            costs = {index: costs[index] + cost for index, cost in fits if cost is not None}
        return [self._entries[index] for index in heapq.nsmallest(limit, costs, key=costs.__getitem__)]

    def _cost(self, index: int, word: str, subsequence: re.Pattern[str]) -> float | None:
        title = self._titles[index]
        if (start := title.find(word)) >= 0:
            return (0 if start == 0 else 2 if title[start - 1].isalnum() else 1) + len(title) / 100
        if word in self._details[index]:
            return 3
        if match := subsequence.match(title):
            return 4 + (title[0] != word[0]) + match.end() / 100
        return None
