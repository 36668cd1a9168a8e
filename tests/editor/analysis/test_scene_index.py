"""The quick lists of links and wins, beside those of the whole index."""

from pathlib import Path

import pytest

from doorsmith.model.project.project import read_project
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.project.storage.new_project import create_project
from support.games import thing

TRAVEL = [{"on": "used", "do": [{"travel": "vault"}]}]
PORTAL = {"id": "inner", "archetype": "portal", "pos": [0, 0]}


def links_and_wins(folder):
    project = read_project(folder)
    assert not project.unreadable
    index = ProjectIndex(project)
    links, wins = index.links(), index.wins()
    assert links == [link for each in index.all_files() for link in each.links]
    assert wins == [win for each in (index.library, *index.game_files()) for win in each.wins]
    return links, wins


@pytest.mark.parametrize(
    ("archetype", "components", "added"),
    [
        ("portal", {}, 1),
        ("portal", {"door": {"at": "west"}}, 1),
        ("portal", {"door": None}, 0),
        ("missing", {"door": {"to": "vault"}}, 1),
        ("crate", {"door": {}}, 1),
        ("crate", {"rules": TRAVEL}, 1),
        ("crate", {"children": [PORTAL]}, 1),
        ("crate", {"children": [{"id": "inner", "pos": [0, 0], "components": {"door": {}}}]}, 1),
        ("lift", {}, 1),
        ("lift", {"rules": None}, 0),
        ("nest", {}, 1),
    ],
)
def test_every_way_out_of_a_scene_is_listed(game, archetype, components, added):
    game.archetype("portal", door={"to": "vault", "needs": "gem"})
    game.archetype("lift", rules=TRAVEL)
    game.archetype("nest", rules=[{"on": "used", "do": [{"spawn": "nest"}, {"spawn": "portal"}]}])
    game.add("hall", thing("added", archetype, 5.5, 5.5, **components))
    assert len({link.entity for link in links_and_wins(game.path)[0]}) == 2 + added


def test_a_scenes_own_rules_may_travel_and_win(game):
    game.set("hall", rules=TRAVEL)
    game.set("vault", rules=[{"on": "used", "do": [{"win": True}]}])
    links, wins = links_and_wins(game.path)
    assert (len(links), [win.file for win in wins]) == (3, ["scenes/vault.json"])


def test_whole_games_have_the_same_links_either_way(tmp_path):
    create_project(tmp_path / "sample", "sample")
    for folder in (tmp_path / "sample", Path(__file__).parents[2] / "games/dungeon"):
        assert links_and_wins(folder)[0]
