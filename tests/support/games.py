"""Small projects for tests."""

import json
import textwrap

from PIL import Image

from doorsmith.banks.compiler import Compiler
from doorsmith.model.project.project import read_project
from doorsmith.model.project.tour import read_tour
from doorsmith.run import Run
from doorsmith.testing.bot import follow_tour, settle
from doorsmith_editor.analysis.checks.run import find_problems
from doorsmith_editor.analysis.index.project_index import ProjectIndex


def room(width, height):
    return ["#" * width, *["#" + "." * (width - 2) + "#"] * (height - 2), "#" * width]


def thing(name, archetype, x, y, facing="south", **components):
    return {"id": name, "archetype": archetype, "pos": [x, y], "facing": facing, "components": components}


class Folder:
    def __init__(self, path):
        self.path = path
        scenes = ["scenes/hall.json", "scenes/vault.json"]
        self.write("game.json", {"name": "Keep", "seed": 3, "player": "hero", "scenes": scenes, "id": "keep"})
        self.archetype("hero", body={"size": [0.75, 0.75]})
        self.archetype("door", body={"size": [1, 1]})
        self.archetype("crate", body={"size": [1, 1]})
        self.archetype("moth", body={"size": [0.5, 0.5], "solid": False})
        self.scene("hall", [thing("east", "door", 9.5, 3.5, "west", door={"to": "vault", "at": "west"})])
        gem = thing("gem", "moth", 6.5, 5.5, pickup={"item": "gem"})
        self.scene("vault", [thing("west", "door", 1.5, 3.5, "east", door={"to": "hall", "at": "east"}), gem])

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content, indent=1) if isinstance(content, dict) else content
        file.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return file

    def read(self, name):
        return json.loads((self.path / name).read_text("utf-8"))

    def set(self, name="game.json", /, **fields):
        """A field that is given as ... is removed."""
        name = name if name.endswith(".json") else f"scenes/{name}.json"
        self.write(name, {key: value for key, value in (self.read(name) | fields).items() if value is not ...})

    def archetype(self, name, extends=None, **components):
        self.write(f"archetypes/{name}.json", {"id": name, "extends": extends, "components": components})

    def scene(self, name, /, entities=(), **fields):
        model = {"id": name, "name": name.title(), "size": [11, 8], "walls": room(11, 8), "spawn": "start"}
        self.write(
            f"scenes/{name}.json", model | {"places": {"start": [3.5, 3.5]}, "entities": list(entities)} | fields
        )

    def add(self, scene, *entities):
        self.set(scene, entities=[*self.read(f"scenes/{scene}.json")["entities"], *entities])

    def door(self, scene, **fields):
        """Change the scene's first door."""
        entities = self.read(f"scenes/{scene}.json")["entities"]
        entities[0]["components"]["door"] |= fields
        self.set(scene, entities=entities)

    def image(self, name, size, colour="green"):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGBA", size, colour).save(self.path / name)

    def build(self):
        return Compiler(read_project(self.path)).whole_game()

    def start(self, tour=""):
        return walk(Run(self.build()), tour)

    def problems(self):
        project = read_project(self.path)
        return find_problems(ProjectIndex(project), Compiler(project))

    def files(self):
        return contents(self.path)


def walk(run, tour):
    """Follow steps that are split by semicolons."""
    follow_tour(run, read_tour(tour.replace(";", "\n").encode(), "test.tour") if tour else [], "test.tour")
    return run


def hold(run, action, ticks):
    run.input.press(action)
    for _ in range(ticks):
        run.frame(1 / 60)
        settle(run)
    run.input.release(action)


def heard(run, name):
    return [event for event in run.log if event["name"] == name]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
