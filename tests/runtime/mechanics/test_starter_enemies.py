import shutil
from itertools import groupby

import pytest

from doorsmith.presentation.scene.poses import current_poses
from doorsmith_editor.project.edits.creatures.presets import PRESETS
from doorsmith_resources import FOLDER
from support.games import thing
from support.side_view import hall, level

ENEMIES = [preset.example for preset in PRESETS]


def arena(game, enemy, movement, x=8.5):
    shutil.copytree(FOLDER / "starter/assets", game.path / "assets", ignore=shutil.ignore_patterns("*.ogg"))
    for name in (enemy, "hero", "slash", "spit", "coin", "heart"):
        shutil.copy(FOLDER / f"starter/archetypes/{name}.json", game.path / "archetypes")
    y = {"wasp": 7.5, "horned_king": 8.0}.get(enemy, 8.5)
    level(game, hall(18, 10), thing("it", enemy, x, y, "west"), movement=movement)
    game.scene("vault")


@pytest.mark.parametrize("movement", ["top-down", "platformer"])
@pytest.mark.parametrize("enemy", ENEMIES)
def test_the_bot_beats_each_preset_without_dying(game, play, enemy, movement):
    arena(game, enemy, movement)
    run = play()
    run.tour("fight it", "wait 2", "expect cleared()")
    assert not run.events("respawn")


def test_a_hopper_shows_its_warning_and_then_its_jump_even_after_a_load(game, play):
    arena(game, "toad", "platformer")
    run = play()
    shown = []
    for _ in range(12):
        run.tour("wait 8", "save s", "load s")
        pose = current_poses(run.run).get(run.game.scene.find("it"))
        shown.append(pose and pose.clip)
    assert [clip for clip, _ in groupby(shown)][:4] == [None, "alert", "jump", "fall"]
