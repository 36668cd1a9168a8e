"""Faults planted in the side-view sample, and its shuffles. They take most of an hour, so CI leaves them out.

LONG_TESTS=1 runs them, and SHUFFLE_SEEDS=21:41 tries other seeds.
"""

import os
from dataclasses import replace

import pytest

from doorsmith.banks.compiler import Compiler
from doorsmith.model.components.entity import Placement
from doorsmith.model.project.project import read_project
from doorsmith.testing import HeadlessRun
from doorsmith_editor.cli.main import main
from doorsmith_editor.solver.solving import solve

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not os.environ.get("LONG_TESTS"), reason="set LONG_TESTS=1")]
SEEDS = range(*map(int, os.environ.get("SHUFFLE_SEEDS", "1:21").split(":")))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "bell"
    assert main(["new", str(folder), "--template", "metroidvania"]) == 0
    return folder


class Sample:
    """Edited in memory, so that the rooms which a fault leaves alone keep their proofs."""

    def __init__(self, folder):
        self.project = read_project(folder)
        self.compiler = Compiler(self.project)
        self._scenes, self._game = dict(self.project.scenes), self.project.game.model

    def restore(self):
        self.project.scenes.update(self._scenes)
        self.project.game.model = self._game

    def take(self, scene, name):
        entities = self.project.scenes[f"scenes/{scene}.json"].model.entities
        self._set(scene, [each for each in entities if each.id != name])
        (taken,) = (each for each in entities if each.id == name)
        return taken.model_dump(mode="json", exclude_unset=True, by_alias=True)

    def put(self, scene, entity, **fields):
        entities = self.project.scenes[f"scenes/{scene}.json"].model.entities
        self._set(scene, [*entities, Placement.model_validate(entity | fields)])

    def move(self, scene, name, to, x, y):
        self.put(to, self.take(scene, name), pos=[x, y])

    def change(self, scene, name, **components):
        entity = self.take(scene, name)
        self.put(scene, entity, components=entity.get("components", {}) | components)

    def drop_rules(self, event):
        self.project.game.model = self._game.changed(rules=tuple(x for x in self._game.rules if x.on != event))

    def _set(self, scene, entities):
        source = self.project.scenes[f"scenes/{scene}.json"]
        model = source.model.changed(entities=tuple(entities))
        self.project.scenes[source.path] = replace(source, model=model, original=None, derived={})


FAULTS = {
    "no clapper": (lambda s: s.take("library", "library_clapper"), "Nothing gives"),
    "claws in the belfry": (lambda s: s.move("chimney", "chimney_claws", "library", 8.5, 4.15), "Claws"),
    "moth outside": (lambda s: s.move("loft", "moth", "loft", 70, 8), "outside its scene"),
    "moth in armour": (lambda s: s.change("loft", "moth", health={"armour": 5}), "armour"),
    "wrong latch": (lambda s: s.change("loft", "way_on", follow={"latch": "moth_dead"}), "moth_dead"),
    "door to nowhere": (lambda s: s.change("loft", "to_bell", door={"on": "touch", "edge": "east"}), "Moth's Loft"),
    "fins under water": (lambda s: s.move("throne", "hoard_flippers", "chapel", 22.5, 10.15), "Fins"),
    "cloak on a high ledge": (lambda s: s.move("vault", "vault_wings", "nest", 7, 8.15), "Cloak in Magpie"),
    "no way back": (lambda s: s.take("larder", "to_gears"), "Larder"),
    "arena stays shut": (lambda s: s.drop_rules("respawn"), "_fight' stays on"),
}


@pytest.fixture(scope="module")
def sample(folder):
    return Sample(folder)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_explained(sample, fault):
    plant, words = FAULTS[fault]
    sample.restore()
    plant(sample)
    verdict = solve(sample.compiler.whole_game())
    said = [*(x.root.text for x in verdict.causes), *(x.message for x in verdict.traps), *map(str, verdict.doubts)]
    print(fault, verdict.headline, said[:3])
    assert not verdict.is_fine
    assert words in said[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_shuffle_is_won_by_its_own_tour(folder, tmp_path, seed):
    copy = tmp_path / "copy"
    assert main(["shuffle", str(folder), "-o", str(copy), "--seed", str(seed)]) == 0
    with HeadlessRun(copy) as play:
        play.tour(*(copy / "tours/win.tour").read_text("utf-8").splitlines())
        assert len(play.events("game.won")) == 1
