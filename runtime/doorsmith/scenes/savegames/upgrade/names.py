"""What each thing in a save is called now."""

from collections.abc import Container, Iterable, Mapping

from doorsmith.model.identity.save_index import ROOT, GameIndex, SceneIndex
from doorsmith.model.identity.uids import UidNamespace

Spawned = tuple[str, str, str | None]
"""The scene, the id and the archetype of an entity that no scene lists."""


class NewNames:
    """Maps a save's names to the present game's. None means that the thing is gone, and another has its name."""

    def __init__(self, old: GameIndex, new: GameIndex, spawned: Iterable[Spawned]) -> None:
        self.old = old
        self.new = new
        self._old_scenes, self._new_scenes = (
            UidNamespace({name: scene.uid for name, scene in index.scenes.items() if scene.uid}) for index in (old, new)
        )
        self._scene_identities = {*map(self._old_scenes.identity, old.scenes)}
        self._scene_identities.update(map(self._new_scenes.identity, new.scenes))
        old_uids, new_uids = _entity_uids(old, self._old_scenes), _entity_uids(new, self._new_scenes)
        for scene, root, archetype in spawned:
            home = f"{self._old_scenes.identity(scene)}/{root}"
            old_uids |= _under(home, old.children.get(archetype or "", {}))
            new_uids |= _under(home, new.children.get(self.of("archetype", archetype or "") or "", {}))
        self._old_entities = UidNamespace(old_uids)
        self._new_entities = UidNamespace(new_uids)

    def of(self, kind: str, name: str) -> str | None:
        """The new name of a scene, a latch, or one of the game's archetypes, items, variables or timelines."""
        if kind == "scene":
            return self.scene(name)
        if kind == "latch" and (latch := self._engine_latch(name)) != name:
            return latch
        return _followed(name, kind, self.old, self.new)

    def scene(self, name: str) -> str | None:
        # A run of one scene saves what it knows of the others, but has no index of them.
        return self._new_scenes.follow(name, self._old_scenes) if name in self.old.scenes else name

    def indexes(self, scene: str) -> tuple[SceneIndex, SceneIndex] | None:
        """The scene's old and new index. None unless both versions have the scene."""
        before, after = self.old.scenes.get(scene), self.new.scenes.get(self.scene(scene) or "")
        return None if before is None or after is None else (before, after)

    def in_scene(self, scene: str, kind: str, name: str) -> str | None:
        """The new name of one of a scene's places or timelines."""
        return _followed(name, kind, *pair) if (pair := self.indexes(scene)) else name

    def entity(self, scene: str, path: str) -> tuple[str, str] | None:
        """An entity's new scene and path."""
        if scene not in self.old.scenes:
            return scene, path
        name = self._new_entities.follow(f"{self._old_scenes.identity(scene)}/{path}", self._old_entities)
        if name is None:
            return None
        home, new_path = split_path(name, self._scene_identities)
        new_scene = self._new_scenes.name(home)
        if new_scene not in self.new.scenes:  # it may be missing only from this run
            new_scene = self.scene(scene)
            new_path = path
        return None if new_scene is None else (new_scene, new_path)

    def entity_here(self, scene: str, path: str) -> str | None:
        """An entity's new path, if it is still in that scene."""
        found = self.entity(scene, path)
        return found[1] if found and found[0] == self.scene(scene) else None

    def target(self, scene: str, name: str | None) -> str | None:
        """The new name of a place, an entity or an archetype."""
        if name is None:
            return None
        candidates = self.in_scene(scene, "place", name), self.entity_here(scene, name), self.of("archetype", name)
        return next((each for each in candidates if each not in (name, None)), name)

    def _engine_latch(self, latch: str) -> str | None:
        """The new name of a latch that the engine names after a scene or an entity."""
        kind, _, owner = latch.partition(":")
        if kind not in ("scene", "alive", "zone", "door", "switch", "once"):
            return latch
        owner, colon, rule = owner.rpartition(":") if kind == "once" else (owner, "", "")
        scene, path = split_path(owner, self.old.scenes)
        if scene not in self.old.scenes:
            return latch
        if path and kind != "zone":
            found = self.entity(scene, path)
        else:
            found = (new_scene, path) if (new_scene := self.scene(scene)) else None
        return found and f"{kind}:{'/'.join(filter(None, found))}{colon}{rule}"


def split_path(text: str, scenes: Container[str]) -> tuple[str, str]:
    """A scene and a path in it, from the two joined by a slash. A scene's id may hold slashes too."""
    parts = text.split("/")
    count = next((count for count in range(len(parts), 1, -1) if "/".join(parts[:count]) in scenes), 1)
    return "/".join(parts[:count]), "/".join(parts[count:])


def _followed(name: str, kind: str, old: GameIndex | SceneIndex, new: GameIndex | SceneIndex) -> str | None:
    return UidNamespace(new.uids.get(kind, {})).follow(name, UidNamespace(old.uids.get(kind, {})))


def _entity_uids(index: GameIndex, scenes: UidNamespace) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, scene in index.scenes.items():
        home = scenes.identity(name)
        found |= {f"{home}/{path}": home + uid if uid.startswith("/") else uid for path, uid in scene.entities.items()}
    return found


def _under(home: str, children: Mapping[str, str]) -> dict[str, str]:
    return {
        home + path.removeprefix(ROOT): home + uid.removeprefix(f"/{ROOT}")
        for path, uid in children.items()
        if uid.startswith("/")
    }
