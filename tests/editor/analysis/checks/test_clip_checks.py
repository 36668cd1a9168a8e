from doorsmith.banks.compiler import Compiler
from doorsmith.model.project.project import read_project
from doorsmith_editor.analysis.checks.run import find_problems
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from support.games import thing

SPRITE = {"image": "assets/bird.png", "clips": {"idle": {"frames": [[0, 0]]}}}
BRAIN = {"states": [{"name": "rest", "clip": "idel"}]}


def test_a_wrong_clip_is_found_when_it_is_edited_into_what_was_checked_before(game):
    game.archetype("bird", sprite=SPRITE)
    game.scene("hall", [thing("gull", "bird", 5.5, 5.5)])
    project = read_project(game.path)
    index, compiler = ProjectIndex(project), Compiler(project)

    def files_with_wrong_clips():
        return {each.file for each in find_problems(index, compiler) if each.code == "unknown-clip"}

    assert not files_with_wrong_clips()
    game.archetype("bird", sprite=SPRITE, brain=BRAIN)
    game.scene("hall", [thing("gull", "bird", 5.5, 5.5, brain=BRAIN)])
    edited = read_project(game.path)
    project.scenes["scenes/hall.json"].model = edited.scenes["scenes/hall.json"].model
    assert files_with_wrong_clips() == {"scenes/hall.json"}
    assert not compiler.whole_game().archetypes["bird"].brain
    project.archetypes["archetypes/bird.json"].model = edited.archetypes["archetypes/bird.json"].model
    assert files_with_wrong_clips() == {"scenes/hall.json", "archetypes/bird.json"}
    assert compiler.whole_game().archetypes["bird"].brain
