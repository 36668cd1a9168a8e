"""Starting a script from a template."""

from doorsmith.core.files import replace_files
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith_editor.project.document.naming import slug, unique_name

_BODIES = {
    "Behaviour": """\
    speed: float = 2.0  # an annotated field is a property in the inspector, and is saved

    def start(self) -> None:
        print(f"{self.entity.id} is at {self.entity.position}")

    def fixed_update(self, dt: float) -> None:
        towards_player = self.game.player.position - self.entity.position
        self.entity.velocity = towards_player.unit() * (self.speed if towards_player.length > 1.5 else 0)
""",
    "SceneSystem": """\
    def on_scene_enter(self, scene: Scene) -> None:
        self.game.say(f"Welcome to {scene.name}")
""",
    "WorldSystem": """\
    scenes_entered: int = 0  # an annotated field is saved

    def on_scene_enter(self, scene: Scene) -> None:
        self.scenes_entered += 1
        print(f"{scene.name} is scene number {self.scenes_entered}")
""",
}


def write_script(files: ProjectFiles, name: str, base: str) -> str:
    """Write a new script to disk, for a text editor to open, and return its class's reference. Raises `InputError`."""
    stem = slug(name, "script").replace("-", "_")
    stem = stem if stem[0].isalpha() else f"script_{stem}"
    taken = (path.removesuffix(".py") for path in files.find("scripts", ".py"))
    path = f"{unique_name(f'scripts/{stem}', taken, '_')}.py"
    title = stem.title().replace("_", "")
    title = f"My{title}" if title in ("None", "True", "False", "Scene", "Behaviour", base) else title
    imports = base if base == "Behaviour" else f"Scene, {base}"
    text = f"from doorsmith import {imports}\n\n\nclass {title}({base}):\n{_BODIES[base]}"
    replace_files({files.locate(path): text.encode()})
    return f"{path}:{title}"
