"""Finding the conflicts between files, which git does not see: it merges each file by itself."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.project.project import GAME_FILE, SOURCE_FOLDERS
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import FileModel
from doorsmith_editor.project.merge import consistency
from doorsmith_editor.project.merge.git_driver import read_blobs, run_git

_Tree = dict[str, str]
"""The id of each file's content, by path."""
_LIBRARY_FOLDERS = ("stamps/", "templates/")
"""Files here keep the ids of their source scenes and are not part of the game, so they are not checked."""


def conflicts_in_merge(folder: Path) -> list[str]:
    """The cross-file conflicts of the git merge in progress, for each project in the repository.

    Raises `InputError`.
    """
    # Git has not written MERGE_HEAD yet when it runs the hook, but names the other side in the environment.
    named = [key.removeprefix("GITHEAD_") for key in os.environ if key.startswith("GITHEAD_")]
    head = run_git(folder, "rev-parse", "HEAD")
    merged = run_git(folder, "write-tree")
    others = [x for x in named if x != head] or (run_git(folder, "rev-parse", "--verify", "MERGE_HEAD") or "").split()
    if not (others and merged):
        cause = "no merge is under way here, or it has conflicts that you have not yet resolved and added"
        raise InputError(Problem("bad-target", str(folder), "", cause))
    conflicts: list[str] = []
    for other in others:
        if base := run_git(folder, "merge-base", "HEAD", other):
            trees = [_tree(folder, revision) for revision in (base, "HEAD", other, merged)]
            for root in (path.removesuffix(GAME_FILE) for path in trees[3] if PurePosixPath(path).name == GAME_FILE):
                conflicts += _conflicts(folder, [_project_files(tree, root) for tree in trees])
    return conflicts


def _tree(folder: Path, revision: str) -> _Tree:
    entries = (run_git(folder, "ls-tree", "-r", "-z", "--full-tree", revision) or "").split("\0")
    parts = (entry.partition("\t") for entry in entries if entry.lower().endswith(".json"))
    return {path: head.split()[2] for head, _, path in parts if head.split()[1] == "blob"}


def _project_files(tree: _Tree, root: str) -> _Tree:
    inside = {path.removeprefix(root): blob for path, blob in tree.items() if path.startswith(root)}
    return {path: blob for path, blob in inside.items() if _kind_of(path) and not path.startswith(_LIBRARY_FOLDERS)}


def _kind_of(path: str) -> type[FileModel] | None:
    return GameModel if path == GAME_FILE else SOURCE_FOLDERS.get(path.partition("/")[0])


def _conflicts(folder: Path, trees: list[_Tree]) -> Iterator[str]:
    """`trees` are the base, ours, theirs and the merge."""
    if trees[0] in trees[1:3] or not all(GAME_FILE in tree for tree in trees):
        return
    blobs = read_blobs(folder, {blob for tree in trees for blob in tree.values()})

    @cache
    def read(path: str, blob: str) -> FileModel | None:
        try:
            return read_model(_kind_of(path) or GameModel, blobs[blob], path)
        except InputError:
            return None

    sides = [{path: model for path, blob in tree.items() if (model := read(path, blob))} for tree in trees]
    if any(len(side) < len(tree) for side, tree in zip(sides[:3], trees, strict=False)):
        return  # what an unreadable file defines is not known, and the checks report it
    base, ours, theirs, merged = (list(side.values()) for side in sides)
    yield from (f"{path}, so that it cannot be read" for path in trees[3] if not _loads(path, sides, trees))
    yield from consistency.new_duplicates(ours, theirs, merged)
    yield from consistency.contested_moves(base, ours, theirs)
    yield from consistency.broken_references(base, ours, theirs, merged)


def _loads(path: str, sides: list[dict[str, FileModel]], trees: list[_Tree]) -> bool:
    """Whether a merged file loads. A scene's grids must fit game.json's tile size, which the other side may change."""
    model = sides[3].get(path)
    game = sides[3].get(GAME_FILE)
    if not (isinstance(model, SceneModel) and isinstance(game, GameModel)):
        return model is not None
    if any(all(tree.get(each) == trees[3][each] for each in (path, GAME_FILE)) for tree in trees[1:3]):
        return True
    try:
        SceneSource.from_model(path, model, game)
    except InputError:
        return False
    return True
